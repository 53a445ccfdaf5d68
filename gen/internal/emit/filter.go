package emit

import (
	"fmt"
	"go/constant"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// The filter has a bit for each event that has no effect in the active leaves. Fire tests it inline,
// which spares a call, a defer and branches that are hard to predict.

func (g *generator) filterType() *jen.Statement { return jen.Id(unsigned(g.FilterSize)) }

// refilter returns the statements that bring the filter up to date with the leaves of some lanes.
func (g *generator) refilter(leaf func(*machine.Lane) *jen.Statement, lanes ...*machine.Lane) block {
	switch {
	case !g.Filters:
		return nil
	case !g.HasRegions:
		return block{g.field("ignored").Op("=").Op("^").Add(g.helper("Heard")).Call(leaf(lanes[0]))}
	}
	var b, all block
	for _, lane := range lanes {
		b = append(b, fsm().Dot(g.hearsFields[lane.Index]).Op("=").Add(g.helper("Heard")).Call(leaf(lane)))
	}
	for _, field := range g.hearsFields {
		all = append(all, fsm().Dot(field))
	}
	return append(b, g.field("ignored").Op("=").Op("^").Parens(joined("|", all...)))
}

func (g *generator) filter() block {
	if !g.Filters {
		return nil
	}
	var always machine.EventSet // Fire must reject them, or take them out of the buffer
	always.Add(g.Buffered...)
	for _, e := range g.Events {
		if len(e.Params) > 0 {
			always.Add(e)
		}
	}
	var masks []uint64
	leaves, events, length := map[uint64][]string{}, map[uint64][]*machine.Event{}, 0
	for _, leaf := range g.States {
		var heard machine.EventSet
		if !leaf.IsLeaf() {
			continue
		}
		heard.AddSet(&g.Of(leaf).Heard)
		heard.AddSet(&always)
		list := heard.In(g.Events)
		mask := maskOf(list)
		if leaves[mask] == nil {
			masks, events[mask], length = append(masks, mask), list, length+len(list)
		}
		leaves[mask] = append(leaves[mask], leaf.Name)
	}
	bits := func(events []*machine.Event) jen.Code {
		if len(events) == 0 {
			return jen.Lit(0)
		} else if length > 4*(len(g.States)+len(g.Rules)) { // by name, what leaves inherit would outgrow the rules
			return jen.Id(fmt.Sprintf("%#x", maskOf(events)))
		}
		return joined("|", wrapped(g.eventNames(events), func(name string) *jen.Statement { return jen.Lit(1).Op("<<").Id(name) })...)
	}
	var choices []choice
	for _, mask := range masks {
		if mask != maskOf(always.In(g.Events)) {
			choices = append(choices, choice{constants: leaves[mask], body: block{jen.Return(bits(events[mask]))}})
		}
	}
	doc := comment("%s returns a bit for each event that can have an effect in %s.", g.own.name("Heard"), g.local("leaf"))
	head := function(doc, g.own.name("Heard"), g.variable("leaf").Add(g.stateType())).Add(g.filterType())
	return block{withBody(head, append(switchOn(g.variable("leaf"), choices...), jen.Return(bits(always.In(g.Events)))))}
}

func maskOf(events []*machine.Event) (mask uint64) {
	for _, e := range events {
		value, _ := constant.Uint64Val(constant.ToInt(e.Value))
		mask |= 1 << value
	}
	return mask
}
