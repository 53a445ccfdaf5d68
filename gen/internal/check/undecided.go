package check

import (
	"iter"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// undecided yields each leaf that must decide some events and does not, with those events.
func undecided(m *plan.Plan) iter.Seq2[*machine.State, []*machine.Event] {
	return func(yield func(*machine.State, []*machine.Event) bool) { undecidedIn(m, m.Root, m.Events, yield) }
}

// undecidedIn visits the states in s, given the events that the states around s leave undecided.
func undecidedIn(
	m *plan.Plan, s *machine.State, open []*machine.Event, yield func(*machine.State, []*machine.Event) bool,
) bool {
	if s.Partial || s.Final || m.Of(s).IgnoresAll() || len(open) == 0 {
		return true
	}
	var decided machine.EventSet
	for _, r := range m.Of(s).Offers {
		decided.Add(r.Events...)
	}
	open = slices.DeleteFunc(slices.Clone(open), decided.Has)
	if s.IsLeaf() {
		return len(open) == 0 || yield(s, open)
	}
	var named machine.EventSet
	if s.Parallel {
		for _, region := range s.Children {
			named.AddSet(&m.Of(region).Named)
		}
	}
	for _, child := range s.Children {
		left := open
		if s.Parallel { // A region need not decide an event that only its siblings name.
			own := &m.Of(child).Named
			left = slices.DeleteFunc(slices.Clone(open), func(e *machine.Event) bool {
				return named.Has(e) && !own.Has(e)
			})
		}
		if !undecidedIn(m, child, left, yield) {
			return false
		}
	}
	return true
}
