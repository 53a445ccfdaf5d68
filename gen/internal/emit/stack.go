package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

func (g *generator) stackLanes() []*machine.Lane { return g.LanesOf(g.StackRegion) }

func (g *generator) framesInUse() *jen.Statement {
	return g.field("stack").Index(jen.Empty(), g.field("depth"))
}

func (g *generator) leavesOfFrame(i jen.Code) *jen.Statement {
	return index(g.field("stack"), i).Dot(g.member("leaves"))
}

// timersIn returns the numbers of the timers in a span, of which a machine without a clock has none.
func (g *generator) timersIn(span plan.Span) []int {
	var timers []int
	for timer := span.First; g.Timed && timer < span.End; timer++ {
		timers = append(timers, timer)
	}
	return timers
}

// frameField returns the name under which a frame of the stack keeps a timer.
func (g *generator) frameField(timer int) string {
	if g.OneTimer {
		return g.member("elapsed")
	}
	return "timeIn" + words.Upper(g.timerFields[timer].name)
}

// stack returns the type of what a push remembers, and the method that does so.
func (g *generator) stack() block {
	if !g.Stacks {
		return nil
	}
	span := g.Restarted(g.StackScope())
	frame := g.variable("frame")
	var leaves block
	for _, lane := range g.stackLanes() {
		leaves = append(leaves, g.laneField(lane))
	}
	leavesType := jen.Index(jen.Lit(len(leaves))).Add(g.stateType())
	body := block{
		define(frame, address(index(g.field("stack"), g.field("depth")))),
		set(dot(frame, g.member("leaves")), jen.Add(leavesType).Values(leaves...)),
	}
	var fields fieldList
	for _, timer := range g.timersIn(span) {
		fields.add(g.frameField(timer), g.timerType(), "")
		body = append(body, set(dot(frame, g.frameField(timer)), g.timerValue(timer)))
	}
	for _, slot := range g.SlotsIn(span) {
		body = append(body, set(dot(frame, g.slotFields[slot]), g.slot(slot)))
	}
	body = append(body, increment(g.field("depth")))

	times, marks := g.slotDeclarations(g.SlotsIn(span))
	fields = append(fields, times...)
	fields.add(g.member("leaves"), leavesType, "")
	fields = append(fields, marks...)
	name := g.own.name("Frame")
	return block{
		docOf(name, "is what one push remembers.").Line().Type().Id(name).Struct(fields...),
		g.fixedMethod("push", "puts the active states on the stack, with their timers.").Block(body...),
	}
}

// stackSupport returns the methods of the stack that do not depend on the rules.
func (g *generator) stackSupport() block {
	if !g.Stacks {
		return nil
	}
	depth := g.field("depth")
	hasRoom := binary(jen.Int().Call(depth), "<", jen.Len(g.field("stack")))
	message := g.Name +
		": the stack is full, because Force has taken the machine where its rules " +
		"cannot: mark that state //fsm:external"
	return block{
		g.fixedMethod("checkRoom", "panics if the stack has no room for another push.").Block(
			g.generic("Must").Call(hasRoom, jen.Lit(message)),
		),
		g.fixedMethod("emptyStack", "forgets all that the stack remembers.").Block(jen.For(g.hasStacked()).Block(
			jen.Add(depth).Op("--"),
			set(index(g.field("stack"), depth), g.helper("Frame").Values()),
		)),
	}
}

// choosePop returns the switch among the scopes of a pop, which depend on where it returns to.
func (g *generator) choosePop(codes []branchCode) block {
	leaf := g.variable("leaf")
	var cases block
	for i, c := range codes {
		if i < len(codes)-1 {
			around := jen.Id(c.branches[0].Scope.Around.Name)
			cases = append(cases, jen.Case(g.helper("Within").Call(leaf, around)).Block(c.body...))
		} else if len(c.body) > 0 {
			cases = append(cases, jen.Default().Block(c.body...))
		}
	}
	top := g.leavesOfFrame(binary(g.field("depth"), "-", jen.Lit(1))).Index(jen.Lit(0))
	return block{jen.Switch(define(leaf, top).Op(";")).Block(cases...)}
}

// popMethod returns the name of the method that brings back, within a scope, what is on top of the stack.
func (g *generator) popMethod(scope machine.Scope) string {
	return g.pops.name(scope, func() (string, jen.Code) {
		name := g.member("resume")
		if scope != g.StackScope() {
			name = g.newMember("resumeIn", scope.Part().Name)
		}
		if g.moveMethods[scope] == "" { // Only a pop replaces all the regions of a state that stays active.
			g.moveMethods[scope] = g.newMember("moveIn", scope.Around.Name)
			g.pops.declarations = append(g.pops.declarations, g.moveMethod(scope))
		}
		doc := docOf(name, "goes back to the leaves on top of the stack, and to their timers, without hooks.")
		return name, g.method(doc, name).Block(g.popBody(scope)...)
	})
}

func (g *generator) popBody(scope machine.Scope) block {
	frame := g.variable("frame")
	leaf := func(lane *machine.Lane) jen.Code {
		return dot(frame, g.member("leaves")).Index(jen.Lit(slices.Index(g.stackLanes(), lane)))
	}
	body := block{
		g.field("depth").Op("--"),
		define(frame, address(index(g.field("stack"), g.field("depth")))),
		g.move(scope, leaf(scope.Part().Lane)),
	}
	for _, lane := range g.LanesInside(scope.Part()) {
		body = append(body, set(g.laneField(lane), leaf(lane)))
	}
	span := g.Restarted(scope)
	for _, timer := range g.timersIn(span) {
		body = append(body, set(g.timerPlace(timer), dot(frame, g.frameField(timer))))
	}
	for _, slot := range g.SlotsIn(span) {
		body = append(body, set(g.slot(slot), dot(frame, g.slotFields[slot])))
	}
	body = append(body, set(pointee(frame), g.helper("Frame").Values()))
	if g.hasLanes(scope) {
		body = append(body, g.callRefresh()...)
	}
	return append(body, g.afterRestoring()...)
}

// afterRestoring returns the statements that put the clock's fields in their standard form, once timers have been set.
func (g *generator) afterRestoring() block {
	var statements block
	if g.HasOffsets() {
		statements = append(statements, g.call("shift", jen.Lit(0)))
	}
	if g.Sleeps {
		statements = append(statements, g.call("schedule"))
	}
	return statements
}
