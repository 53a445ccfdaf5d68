package check

import (
	"cmp"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// A survey works out what runs may do, without visiting every config. It follows one leaf at a time, together
// with the depth of the stack, and assumes that other regions can be in any state. So it finds everything
// that the explorer would find, and it may find more.
type survey struct {
	*checker
	facts
	queue    []spot
	seen     map[spot]bool
	followed map[firing]bool
	escaped  map[*machine.State]bool // parallel states that a rule inside them may leave
	overflow *plan.Rule              // a push that may go past the limit
}

// A spot is a leaf with the depth of the stack, which is 0 outside the stack's region.
type spot struct {
	leaf  *machine.State
	depth int
}

type firing struct {
	branch *plan.Branch
	depth  int
}

func (v spot) In(s *machine.State) machine.Truth {
	switch {
	case s.Contains(v.leaf):
		return machine.True
	case s.Excludes(v.leaf):
		return machine.False
	}
	return machine.Maybe
}

func (v spot) stackEmpty() bool { return v.depth == 0 }

func (v spot) spent(r *plan.Rule) machine.Truth {
	if r.Spent != nil && r.Moves() {
		return machine.Maybe
	}
	return machine.False
}

// survey makes a survey of the runs in which the given states can be forced.
func (c *checker) survey(forced func(*machine.State) bool) *survey {
	s := &survey{
		checker:  c,
		facts:    newFacts(c.m),
		seen:     map[spot]bool{},
		followed: map[firing]bool{},
		escaped:  map[*machine.State]bool{},
	}
	s.enter(c.m.Root, c.m.Root, 0)
	for _, target := range c.m.States {
		if forced(target) {
			s.enter(c.m.Root, target, 0)
		}
	}
	for i := 0; i < len(s.queue); i++ {
		s.expand(s.queue[i])
	}
	for _, code := range forcing(c.m) {
		for _, leaf := range c.m.States {
			s.left[leaf.Index] = s.left[leaf.Index] ||
				slices.ContainsFunc(code.Forces, func(f *machine.Force) bool { return f.Target != leaf })
		}
	}
	for parallel := range s.escaped {
		for inner := range parallel.Tree() {
			s.left[inner.Index] = true
		}
	}
	return s
}

func (s *survey) enter(top, target *machine.State, depth int) {
	machine.Entered(top, target, func(entered *machine.State) { s.reach(entered, depth) })
}

func (s *survey) reach(state *machine.State, depth int) {
	s.entered[state.Index] = true
	if s.m.StackRegion == nil || !s.m.StackRegion.Contains(state) {
		depth = 0
	}
	if at := (spot{state, depth}); state.IsLeaf() && !s.seen[at] {
		s.seen[at] = true
		s.queue = append(s.queue, at)
		s.depth = max(s.depth, depth)
	}
}

func (s *survey) expand(v spot) {
	chain := slices.Collect(s.m.Of(v.leaf).Applying)
	take := func(r *plan.Rule) {
		s.taken[r.ID] = true
		for _, b := range r.Branches {
			if b.Resting(v) != machine.True {
				s.take(v, b)
			}
		}
	}
	consider := func(rules []*plan.Rule) {
		for _, r := range rules {
			s.stacked[r.ID] = s.stacked[r.ID] || v.depth > 0
			s.enabled[r.ID] = s.enabled[r.ID] || s.index.truth(r, v) != machine.False
		}
	}
	var events []*machine.Event
	var listed machine.EventSet
	for _, n := range chain {
		consider(n.Offers)
		consider(n.Periods)
		consider(n.Polls)
		s.index.repeat(n, v, take)
		for _, t := range s.index.offers[n.Index] {
			if e := s.m.Events[t.event]; !listed.Has(e) {
				listed.Add(e)
				events = append(events, e)
			}
		}
	}
	for _, e := range events {
		for _, n := range chain {
			if passes, _ := s.index.offer(n, e, v, take); !passes {
				break
			}
		}
	}
	walk := func(midFrame bool) {
		for _, n := range slices.Backward(chain) {
			if stays := s.index.poll(n, v, midFrame, take); !stays && !n.Parallel {
				break
			}
		}
	}
	walk(false)
	if s.m.Exact {
		walk(true)
	}
	for around := range v.leaf.Outward() {
		if n := s.m.Of(around); len(n.Joins) > 0 && n.Finished(v) != machine.False {
			consider(n.Joins)
			s.index.join(n, v, take)
		}
	}
}

func (s *survey) take(v spot, b *plan.Branch) {
	if b.Has(plan.Pop) { // A pop returns to a spot that was visited before the push.
		s.left[v.leaf.Index] = true
		return
	}
	if b.Target == nil {
		return
	}
	recalls := b.Has(plan.Recall)
	if b.Scope.Covers(v.leaf) && !s.left[v.leaf.Index] {
		s.left[v.leaf.Index] = recalls || !machine.Enters(b.Top(), b.Target, v.leaf)
	}
	depth := v.depth
	switch {
	case b.Has(plan.Push) && depth == machine.MaxStackDepth:
		s.overflow = cmp.Or(s.overflow, b.Rule)
	case b.Has(plan.Push):
		depth++
	case b.Has(plan.EmptyStack):
		depth = 0
	}
	if s.followed[firing{b, depth}] {
		return
	}
	s.followed[firing{b, depth}] = true
	if b.Escapes != nil {
		s.escaped[b.Escapes] = true
	}
	s.enter(b.Top(), b.Target, depth)
	switch {
	case !recalls:
	case s.m.StackRegion != nil: // History may bring back any leaf, at a different depth of the stack.
		for inner := range b.Target.Tree() {
			s.reach(inner, depth)
		}
	case b.Rule.History == machine.Shallow:
		// Shallow history enters the child at its initial leaf, which may be new.
		for _, child := range b.Target.Children {
			if !child.IsLeaf() {
				s.enter(child, child, depth)
			}
		}
	}
}
