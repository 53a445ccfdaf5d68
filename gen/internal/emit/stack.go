package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

func (g *generator) stackLanes() []*machine.Lane { return g.LanesOf(g.StackRegion) }

// stack returns the type of what a push remembers, and the method that does so.
func (g *generator) stack() block {
	if !g.Stacks {
		return nil
	}
	span, frame, i := g.Restarted(g.StackScope()), g.variable("frame"), g.variable("i")
	times, marks := g.slotDeclarations(g.SlotsIn(span))
	var fields, leaves, places, values block
	for _, lane := range g.stackLanes() {
		leaves = append(leaves, g.laneField(lane))
	}
	leavesType := jen.Index(jen.Lit(len(leaves))).Add(g.stateType())
	body := block{
		jen.Add(frame).Op(":=").Op("&").Add(g.field("stack").Index(g.field("depth"))),
	}
	places, values = block{jen.Add(frame).Dot("leaves")}, block{jen.Add(leavesType).Values(leaves...)}
	if g.OneTimer {
		fields = block{jen.Id(g.member("elapsed")).Add(g.timerType())}
		places, values = append(places, jen.Add(frame).Dot(g.member("elapsed"))), append(values, g.field("elapsed"))
	} else if g.Timed {
		fields = block{jen.Id(g.member("timers")).Index(jen.Lit(span.End - span.First)).Add(g.timerType())}
		timers := jen.Add(frame).Dot(g.member("timers"))
		body = append(body, jen.For(jen.Add(i).Op(":=").Range().Add(timers)).Block(jen.Add(timers).Index(i).Op("=").Add(g.call("timer", plus(span.First, i)))))
	}
	for _, slot := range g.SlotsIn(span) {
		places, values = append(places, jen.Add(frame).Dot(g.slotFields[slot])), append(values, g.slot(slot))
	}
	fields = slices.Concat(fields, times, block{jen.Id("leaves").Add(leavesType)}, marks)
	return block{
		comment("%s is what one push remembers.", g.own.name("Frame")).Line().Type().Add(g.helper("Frame")).Struct(fields...),
		g.method(nil, g.member("push")).Block(slices.Concat(body, assign(places, values), block{g.field("depth").Op("++")})...),
	}
}

func plus(n int, i jen.Code) jen.Code {
	if n == 0 {
		return i
	}
	return jen.Lit(n).Op("+").Add(i)
}

// choosePop returns the switch among the scopes of a pop, which depend on where it returns to.
func (g *generator) choosePop(codes []branchCode) block {
	var cases block
	for i, c := range codes {
		if i < len(codes)-1 {
			cases = append(cases, jen.Case(g.helper("Within").Call(g.variable("leaf"), jen.Id(c.branches[0].Scope.Around.Name))).Block(c.body...))
		} else if len(c.body) > 0 {
			cases = append(cases, jen.Default().Block(c.body...))
		}
	}
	top := g.field("stack").Index(g.field("depth").Op("-").Lit(1)).Dot("leaves").Index(jen.Lit(0))
	return block{jen.Switch(g.variable("leaf").Op(":=").Add(top).Op(";")).Block(cases...)}
}

// popMethod returns the name of the method that brings back, within a scope, what is on top of the stack.
func (g *generator) popMethod(scope machine.Scope) string {
	return g.pops.name(scope, func() (string, jen.Code) {
		name := g.member("resume")
		if scope != g.StackScope() {
			name = g.newMember("resumeIn", scope.Part().Name)
		}
		if g.moveMethods[scope] == "" { // only a pop replaces all the regions of a state that stays active
			g.moveMethods[scope] = g.newMember("moveIn", scope.Around.Name)
			g.pops.declarations = append(g.pops.declarations, g.moveMethod(scope))
		}
		frame, i, timer := g.variable("frame"), g.variable("i"), g.variable("timer")
		leaf := func(lane *machine.Lane) jen.Code {
			return jen.Add(frame).Dot("leaves").Index(jen.Lit(slices.Index(g.stackLanes(), lane)))
		}
		body := block{
			g.field("depth").Op("--"),
			jen.Add(frame).Op(":=").Op("&").Add(g.field("stack").Index(g.field("depth"))),
			g.move(scope, leaf(scope.Part().Lane)),
		}
		var places, values, closing block
		for _, lane := range g.LanesInside(scope.Part()) {
			places, values, closing = append(places, g.laneField(lane)), append(values, leaf(lane)), g.callRefresh()
		}
		span, first := g.Restarted(scope), g.Restarted(g.StackScope()).First
		if g.OneTimer {
			places, values = append(places, g.field("elapsed")), append(values, jen.Add(frame).Dot(g.member("elapsed")))
		} else if g.Timed {
			saved := jen.Add(frame).Dot(g.member("timers")).Index(jen.Lit(span.First-first), jen.Lit(span.End-first))
			body = append(body, jen.For(jen.List(i, timer).Op(":=").Range().Add(saved)).Block(g.timerArray().Index(plus(span.First, i)).Op("=").Add(timer)))
		}
		for _, slot := range g.SlotsIn(span) {
			places, values = append(places, g.slot(slot)), append(values, jen.Add(frame).Dot(g.slotFields[slot]))
		}
		if g.hasOffsets() {
			closing = append(closing, g.generic("Shift").Call(jen.Op("&").Add(g.field("since")), g.field("offsets").Index(jen.Op(":")), jen.Lit(0), g.helper("Limit")))
		}
		if g.Sleeps {
			closing = append(closing, g.call("schedule"))
		}
		body = slices.Concat(body, assign(places, values), block{jen.Op("*").Add(frame).Op("=").Add(g.helper("Frame")).Values()}, closing)
		return name, g.method(comment("%s goes back to the leaves on top of the stack, without hooks.", name), name).Block(body...)
	})
}
