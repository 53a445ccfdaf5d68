package check

import (
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// A survey works out what runs may do by following one leaf at a time, with the
// depth of the stack, and knowing nothing of other regions. Its facts hold all
// that the explorer's would, and perhaps more.
type survey struct {
	*checker
	facts
	queue    []*visit
	seen     map[spot]bool
	followed map[firing]bool
	escaped  map[*machine.State]bool // parallel states that a rule inside them may leave
	overflow *visit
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

// A visit is how the survey first came to a spot.
type visit struct {
	spot
	from    *visit
	event   *machine.Event
	rule    *machine.Rule
	certain bool // nothing that the survey cannot see stands in the way
}

func (v *visit) In(s *machine.State) machine.Truth {
	switch {
	case s.Contains(v.leaf):
		return machine.True
	case s.Excludes(v.leaf):
		return machine.False
	}
	return machine.Maybe
}

func (v *visit) stackEmpty() bool { return v.depth == 0 }

func (v *visit) spent(r *machine.Rule) machine.Truth {
	if r.Spends() && r.Moves() {
		return machine.Maybe
	}
	return machine.False
}

// survey surveys the runs that may Force the given states.
func (c *checker) survey(forced func(*machine.State) bool) *survey {
	s := &survey{checker: c, facts: newFacts(c.m), seen: map[spot]bool{}, followed: map[firing]bool{}, escaped: map[*machine.State]bool{}}
	s.enter(c.m.Root, c.m.Root, visit{certain: true})
	for _, target := range c.m.States {
		if forced(target) {
			s.enter(c.m.Root, target, visit{})
		}
	}
	for i := 0; i < len(s.queue); i++ {
		s.expand(s.queue[i])
	}
	for parallel := range s.escaped {
		for inner := range parallel.Tree() {
			s.left[inner.Index] = true
		}
	}
	return s
}

func (s *survey) enter(top, target *machine.State, how visit) {
	machine.Entered(top, target, func(entered *machine.State) { s.reach(entered, how) })
}

func (s *survey) reach(state *machine.State, how visit) {
	s.entered[state.Index] = true
	if how.leaf = state; s.m.StackRegion == nil || !s.m.StackRegion.Contains(state) {
		how.depth = 0
	}
	if state.IsLeaf() && !s.seen[how.spot] {
		s.seen[how.spot], s.queue = true, append(s.queue, &how)
		s.depth = max(s.depth, how.depth)
	}
}

func (s *survey) expand(v *visit) {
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
			s.enabled[r.Index] = s.enabled[r.Index] || truth(r, v) != machine.False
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
			if passes, _ := s.index.offer(state, e, v, func(r *machine.Rule) { s.take(v, e, r) }); !passes {
				break
			}
		}
	}
	for _, state := range slices.Backward(chain) {
		stays := poll(state, v, func(r *machine.Rule) { s.take(v, nil, r) }, func(r *machine.Rule) { s.taken[r.Index] = true })
		if !stays && !state.Parallel {
			break
		}
	}
}

func (s *survey) take(v *visit, e *machine.Event, r *machine.Rule) {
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
	how := visit{spot: v.spot, from: v, event: e, rule: r}
	if r.Stack == machine.Push {
		how.depth++
	} else if s.m.EmptiesStack(r) {
		how.depth = 0
	}
	if s.followed[firing{r, how.depth}] {
		return
	}
	s.followed[firing{r, how.depth}] = true
	how.certain = v.certain && s.m.StackRegion != nil && s.isCertain(v, e, r)
	if how.depth > machine.MaxStackDepth {
		if how.leaf = r.Target.FirstLeaf(); s.overflow == nil || how.certain && !s.overflow.certain {
			s.overflow = &how
		}
		return
	}
	if parallel := r.Escapes(); parallel != nil {
		s.escaped[parallel] = true
	}
	s.enter(scope.Top(r.Target), r.Target, how)
	switch {
	case !r.Recalls():
	case s.m.StackRegion != nil: // history may bring back any leaf at another depth
		for inner := range r.Target.Tree() {
			s.reach(inner, how)
		}
	case r.History == machine.Shallow: // it may start afresh a child that was only ever entered at another leaf
		for _, child := range r.Target.Children {
			if !child.IsLeaf() {
				s.enter(child, child, how)
			}
		}
	}
}

// isCertain reports whether r can be taken from v whatever the other regions, the history and the spent rules are.
func (s *survey) isCertain(v *visit, e *machine.Event, r *machine.Rule) bool {
	if r.Recalls() || r.Spends() || r.Owner.Region() != v.leaf.Region() {
		return false
	}
	for state := range v.leaf.Outward() {
		for _, other := range slices.Concat(state.On, state.Polls) {
			if (e == nil && other.Kind != machine.On || e != nil && other.Covers(e)) && other.Formula.Tests(func(in *machine.State) bool { return v.In(in) == machine.Maybe }) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(s.m.Rules, func(other *machine.Rule) bool {
		sameStep := e == nil && other.Kind == machine.When || e != nil && other.Covers(e)
		return sameStep && v.In(other.Owner) == machine.Maybe && !other.Formula.Allows(false) && other.Escapes() != nil
	})
}

// leak describes an overflow. Its path ends at the first push that finds itself on the stack.
func (v *visit) leak() leak {
	var visits []*visit
	for ; v.from != nil; v = v.from {
		visits = append(visits, v)
	}
	var l leak
	pushed := map[*machine.Rule]bool{}
	for _, v := range slices.Backward(visits) {
		l.path = append(l.path, hop{step{event: v.event}, []*machine.Rule{v.rule}, []*machine.State{v.from.leaf}, []*machine.State{v.leaf}})
		if isPush(v.rule) {
			if l.push, l.endless = v.rule, pushed[v.rule]; l.endless {
				break
			}
			pushed[v.rule] = true
		}
	}
	return l
}
