package check

import (
	"slices"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// reportMissing reports each undecided event. The message is at the leaf, or at the outermost parent in which
// no leaf decides the event.
func (c *checker) reportMissing(f facts) {
	open := map[*machine.State][]*machine.Event{} // the events that no leaf in a state decides
	for leaf, events := range undecided(c.m) {
		open[leaf] = events
		if f.entered[leaf.Index] {
			c.Missing[leaf] = events
		}
	}
	if len(c.Missing) == 0 {
		return
	}
	var gather func(s *machine.State) []*machine.Event
	gather = func(s *machine.State) []*machine.Event {
		first := true
		for _, child := range s.Children {
			events := gather(child)
			switch {
			case !child.Any(func(s *machine.State) bool { return s.IsLeaf() && !s.Final }):
			case first:
				open[s] = events
				first = false
			default:
				open[s] = filter(open[s], events, true)
			}
		}
		return open[s]
	}
	for _, top := range c.m.Root.Children {
		gather(top)
	}
	for _, s := range c.m.States {
		events := filter(open[s], open[s.Parent], false)
		if len(events) == 0 || !s.Any(func(leaf *machine.State) bool { return c.Missing[leaf] != nil }) {
			continue
		}
		c.Problems.Add(s.Pos, diag.Missing, "%s does not say what to do on %s",
			s.Name, words.List(machine.Spellings(events), "and")).
			Detail("add an on rule, or this line above %s:", s.Name).
			Detail("//fsm:ignore %s", machine.Spell(events)).
			OfferAbove(s.Name, s.Pos, "ignore "+machine.Spell(events)).OfferAbove(s.Name, s.Pos, "partial")
	}
}

// filter returns either the events that are among the others, or the events that are not.
func filter(events, others []*machine.Event, among bool) []*machine.Event {
	var set machine.EventSet
	set.Add(others...)
	return slices.DeleteFunc(slices.Clone(events), func(e *machine.Event) bool { return set.Has(e) != among })
}
