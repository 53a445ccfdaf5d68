package machine

import (
	"iter"
	"slices"
)

// Undecided yields each leaf that must decide some events and does not, with those events.
func (m *Machine) Undecided() iter.Seq2[*State, []*Event] {
	return func(yield func(*State, []*Event) bool) { m.undecided(m.Root, m.Events, yield) }
}

// undecided goes through the states in s, given the events that those around s leave open.
func (m *Machine) undecided(s *State, open []*Event, yield func(*State, []*Event) bool) bool {
	if s.Partial || s.Final || s.IgnoresAll() || len(open) == 0 {
		return true
	}
	var decided EventSet
	for _, r := range slices.Concat(s.On, s.Fallback) {
		decided.Add(r.Events...)
	}
	open = slices.DeleteFunc(slices.Clone(open), decided.Has)
	if s.IsLeaf() {
		return len(open) == 0 || yield(s, open)
	}
	var named EventSet
	if s.Parallel {
		for _, region := range s.Children {
			named.AddSet(region.Named())
		}
	}
	for _, child := range s.Children {
		left := open
		if s.Parallel { // a region need not decide an event that only its siblings name
			own := child.Named()
			left = slices.DeleteFunc(slices.Clone(open), func(e *Event) bool { return named.Has(e) && !own.Has(e) })
		}
		if !m.undecided(child, left, yield) {
			return false
		}
	}
	return true
}
