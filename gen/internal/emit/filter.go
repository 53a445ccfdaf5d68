package emit

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/layout"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

func (g *generator) filterType() *jen.Statement { return unsigned(g.FilterSize) }

// refilter returns the statements that bring the filter up to date with the leaves of some lanes.
func (g *generator) refilter(leaf func(*machine.Lane) *jen.Statement, lanes ...*machine.Lane) block {
	switch {
	case !g.Filters:
		return nil
	case !g.HasRegions:
		return block{set(g.field("ignored"), jen.Op("^").Add(g.helper("Heard")).Call(leaf(lanes[0])))}
	}
	var statements, all block
	for _, lane := range lanes {
		statements = append(statements, set(fsm().Dot(g.hearsFields[lane.Index]), g.helper("Heard").Call(leaf(lane))))
	}
	for _, field := range g.hearsFields {
		all = append(all, fsm().Dot(field))
	}
	return append(statements, set(g.field("ignored"), jen.Op("^").Parens(joined("|", all...))))
}

// filter returns the function that gives the events which matter in each leaf.
func (g *generator) filter() block {
	if !g.Filters {
		return nil
	}
	audiences := g.Audiences()
	listed := 0
	for _, audience := range audiences {
		listed += len(audience.Events)
	}
	byName := listed <= 4*(len(g.States)+len(g.Rules)) // Otherwise what the leaves inherit would outgrow the rules.

	var choices []choice
	for _, audience := range audiences {
		choices = append(choices, choice{
			constants: stateConstants(audience.Leaves),
			body:      block{jen.Return(bitsOf(audience.Events, byName))},
		})
	}
	leaf := g.variable("leaf")
	name := g.own.name("Heard")
	body := append(switchOn(leaf, choices...), jen.Return(bitsOf(g.AlwaysHeard(), byName)))
	doc := docOf(name, "returns a bit for each event that can have an effect in %s.", g.local("leaf"))
	return block{withBody(function(doc, name, typed(leaf, g.stateType())).Add(g.filterType()), body...)}
}

func bitsOf(events []*machine.Event, byName bool) jen.Code {
	switch {
	case len(events) == 0:
		return jen.Lit(0)
	case !byName:
		return jen.Id(fmt.Sprintf("%#x", layout.MaskOf(events)))
	}
	bit := func(event machine.Go) *jen.Statement { return binary(jen.Lit(1), "<<", named(event)) }
	return joined("|", wrapped(eventConstants(events), len("1<<"), bit)...)
}
