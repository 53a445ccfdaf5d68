package check

import (
	"cmp"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// A survey works out what runs may do by following one leaf at a time, with the
// depth of the stack, and knowing nothing of other regions. Its facts hold all
// that the explorer's would, and perhaps more.
type survey struct {
	*checker
	facts
	queue    []spot
	seen     map[spot]bool
	followed map[firing]bool
	escaped  map[*machine.State]bool // parallel states that a rule inside them may leave
	overflow *machine.Rule           // a push that may go past the limit
}

// A spot is a leaf with the depth of the stack, which is 0 outside the stack's region.
type spot struct {
	leaf  *machine.State
	depth int
}

type firing struct {
	rule  *machine.Rule
	depth int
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

func (v spot) spent(r *machine.Rule) machine.Truth {
	if r.Spends() && r.Moves() {
		return machine.Maybe
	}
	return machine.False
}

// survey surveys the runs that may Force the given states.
func (c *checker) survey(forced func(*machine.State) bool) *survey {
	s := &survey{checker: c, facts: newFacts(c.m), seen: map[spot]bool{}, followed: map[firing]bool{}, escaped: map[*machine.State]bool{}}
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
			s.left[leaf.Index] = s.left[leaf.Index] || slices.ContainsFunc(code.Forces, func(f *machine.Force) bool { return f.Target != leaf })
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
		s.seen[at], s.queue = true, append(s.queue, at)
		s.depth = max(s.depth, depth)
	}
}

func (s *survey) expand(v spot) {
	var chain []*machine.State // the states whose rules apply, from the leaf outward
	var events []*machine.Event
	var listed machine.EventSet
	for state := range v.leaf.Outward() {
		if v.leaf.Final && state == v.leaf.Parent {
			continue
		}
		chain = append(chain, state)
		for _, r := range slices.Concat(state.On, state.Polls) {
			s.stacked[r.Index] = s.stacked[r.Index] || v.depth > 0
			s.enabled[r.Index] = s.enabled[r.Index] || s.index.truth(r, v) != machine.False
			for _, e := range r.Events {
				if !listed.Has(e) {
					listed.Add(e)
					events = append(events, e)
				}
			}
		}
	}
	for _, e := range events {
		for _, state := range chain {
			if passes, _ := s.index.offer(state, e, v, func(r *machine.Rule) { s.take(v, r) }); !passes {
				break
			}
		}
	}
	for _, state := range slices.Backward(chain) {
		stays := s.index.poll(state, v, func(r *machine.Rule) { s.take(v, r) }, func(r *machine.Rule) { s.taken[r.Index] = true })
		if !stays && !state.Parallel {
			break
		}
	}
}

func (s *survey) take(v spot, r *machine.Rule) {
	s.taken[r.Index] = true
	if r.Stack == machine.Pop { // it returns to a spot that was visited before the push
		s.left[v.leaf.Index] = true
		return
	}
	if !r.Moves() {
		return
	}
	scope := r.Scope()
	if scope.Covers(v.leaf) && !s.left[v.leaf.Index] {
		s.left[v.leaf.Index] = r.Recalls() || !machine.Enters(scope.Top(r.Target), r.Target, v.leaf)
	}
	depth := v.depth
	switch {
	case isPush(r) && depth == machine.MaxStackDepth:
		s.overflow = cmp.Or(s.overflow, r)
	case isPush(r):
		depth++
	case s.m.EmptiesStack(r):
		depth = 0
	}
	if s.followed[firing{r, depth}] {
		return
	}
	s.followed[firing{r, depth}] = true
	if parallel := r.Escapes(); parallel != nil {
		s.escaped[parallel] = true
	}
	s.enter(scope.Top(r.Target), r.Target, depth)
	switch {
	case !r.Recalls():
	case s.m.StackRegion != nil: // history may bring back any leaf at another depth
		for inner := range r.Target.Tree() {
			s.reach(inner, depth)
		}
	case r.History == machine.Shallow: // it may start afresh a child that was only ever entered at another leaf
		for _, child := range r.Target.Children {
			if !child.IsLeaf() {
				s.enter(child, child, depth)
			}
		}
	}
}
