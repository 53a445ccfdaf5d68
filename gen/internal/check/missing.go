package check

import (
	"fmt"
	"slices"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// reportMissing reports each undecided event. The message is at the leaf, or at the outermost parent in which
// no leaf decides the event. If that makes many messages for one event, they are merged.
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
	undecidedAt := map[*machine.State][]*machine.Event{}
	var states []*machine.State
	for _, s := range c.m.States {
		events := filter(open[s], open[s.Parent], false)
		if len(events) > 0 && s.Any(func(leaf *machine.State) bool { return c.Missing[leaf] != nil }) {
			undecidedAt[s] = events
			states = append(states, s)
		}
	}
	widespread := c.reportWidespread(states, undecidedAt)
	for _, s := range states {
		events := filter(undecidedAt[s], widespread, false)
		if len(events) == 0 {
			continue
		}
		problem := c.Problems.Add(s.Pos, diag.Missing, "%s does not say what to do on %s",
			s.Name, words.List(machine.Spellings(events), "and"))
		problem.Detail("add an on rule, or this line above %s:", s.Name)
		offerToIgnore(problem, s.Name, s, events)
	}
}

func offerToIgnore(problem *diag.Diagnostic, declaration string, s *machine.State, events []*machine.Event) {
	problem.Detail("//fsm:ignore %s", machine.Spell(events))
	problem.OfferAbove(declaration, s.Pos, "ignore "+machine.Spell(events))
	problem.OfferAbove(declaration, s.Pos, "partial")
}

const (
	manyStates = 4  // An event that this many states leave undecided gets one message for all of them.
	maxNamed   = 20 // That message names at most this many.
)

// reportWidespread reports the events that many of the states leave undecided, and returns those events.
// Events that the same states leave undecided share a message.
func (c *checker) reportWidespread(
	states []*machine.State, undecidedAt map[*machine.State][]*machine.Event,
) []*machine.Event {
	statesOf := map[*machine.Event][]*machine.State{}
	for _, s := range states {
		for _, e := range undecidedAt[s] {
			statesOf[e] = append(statesOf[e], s)
		}
	}
	var reported []*machine.Event
	for _, e := range c.m.Events {
		if len(statesOf[e]) < manyStates || slices.Contains(reported, e) {
			continue
		}
		alike := slices.DeleteFunc(slices.Clone(c.m.Events), func(other *machine.Event) bool {
			return !slices.Equal(statesOf[other], statesOf[e])
		})
		reported = append(reported, alike...)
		c.reportUndecidedBy(statesOf[e], alike)
	}
	return reported
}

// reportUndecidedBy reports several states at once, at the nearest state that is around them all.
func (c *checker) reportUndecidedBy(states []*machine.State, events []*machine.Event) {
	around := states[0]
	for _, s := range states {
		for !around.Contains(s) {
			around = around.Parent
		}
	}
	names := machine.NamesOf(states)
	if len(names) > maxNamed {
		names = append(names[:maxNamed-1], fmt.Sprintf("%d more states", len(names)-maxNamed+1))
	}
	problem := c.Problems.Add(around.Pos, diag.Missing, "%s do not say what to do on %s",
		words.List(names, "and"), words.List(machine.Spellings(events), "and"))
	declaration := around.Name
	if around == c.m.Root {
		declaration = "type " + c.m.StateType.Name
	}
	problem.Detail("add on rules, or this line above %s:", declaration)
	offerToIgnore(problem, declaration, around, events)
	for _, s := range states[:min(len(states), maxNamed)] {
		problem.See(s.Pos, "%s is one of them", s.Name)
	}
}

// filter returns either the events that are among the others, or the events that are not.
func filter(events, others []*machine.Event, among bool) []*machine.Event {
	var set machine.EventSet
	set.Add(others...)
	return slices.DeleteFunc(slices.Clone(events), func(e *machine.Event) bool { return set.Has(e) != among })
}
