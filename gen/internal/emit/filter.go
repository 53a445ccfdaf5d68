package emit

import (
	"go/constant"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// The filter keeps one bit for each event that the active leaf drops. Fire tests it
// inline, which spares the call, the defer and a branch that is hard to predict.

// heard is some leaves, and the events whose offer to them can have an effect.
type heard struct {
	leaves []*machine.State
	events []*machine.Event
}

// findHeard groups the leaves by what they hear. It returns nil if a filter is impossible, useless or long.
func (g *generator) findHeard() []heard {
	if !g.Guarded || len(g.Lanes) > 1 || g.HasRegions || g.EventType == nil || g.filterBits() > 64 {
		return nil
	}
	var groups []heard
	index := map[string]int{}
	length, drops := 0, false
	for _, leaf := range g.Root.Leaves() {
		events := slices.DeleteFunc(slices.Clone(g.Events), func(e *machine.Event) bool {
			return len(e.Params) == 0 && !g.isBufferable(e) && leaf.Drops(e)
		})
		key := eventList(events)
		if _, known := index[key]; !known {
			index[key], groups = len(groups), append(groups, heard{events: events})
			length += len(events)
		}
		groups[index[key]].leaves = append(groups[index[key]].leaves, leaf)
		drops = drops || len(events) < len(g.Events)
	}
	if !drops || length > 2*(len(g.States)+len(g.Rules)) {
		return nil
	}
	return groups
}

// filterBits returns how many bits it takes to give each event the one at its value.
func (g *generator) filterBits() int {
	bits := 0
	for _, e := range g.Events {
		if e.Value.Kind() != constant.Int {
			return 65
		}
		value, exact := constant.Uint64Val(e.Value)
		if !exact || value > 63 {
			return 65
		}
		bits = max(bits, int(value)+1)
	}
	return bits
}

// EventBit returns the shift for the event being fired.
func (g *generator) EventBit() string {
	if g.EventType.Kind == machine.Signed {
		return g.text("uint64($e)")
	}
	return g.text("$e")
}

// refilter returns the statement that brings the filter up to date with a leaf, if there is a filter.
func (g *generator) refilter(leaf string) block {
	if !g.Filters {
		return nil
	}
	return block{g.code("fsm.ignored = ^@Heard(%s)", leaf)}
}

func (g *generator) heardFunction() jen.Code {
	var cases block
	for _, group := range g.heard {
		var bits []string
		for _, e := range group.events {
			bits = append(bits, "1<<"+e.Go)
		}
		if len(bits) > 0 {
			cases = append(cases, g.clause(stateList(group.leaves), jen.Return(g.splice(wrap(bits, " | ", " |\n")))))
		}
	}
	return g.function(g.comment("@Heard returns a bit for each event that can have an effect in $leaf."),
		g.helper("Heard"), g.text("($leaf %s) %s", g.State, unsignedFor(g.filterBits())),
		append(g.switchOn(g.text("$leaf"), cases), jen.Return(jen.Lit(0)))...)
}
