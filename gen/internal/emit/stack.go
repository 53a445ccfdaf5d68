package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// stackGuard returns the test by which a pop is passed over on an empty stack.
func stackGuard(r *machine.Rule) []string {
	if r.Stack != machine.Pop {
		return nil
	}
	return []string{"fsm.depth > 0"}
}

func (g *generator) emptyStack() jen.Code { return g.code("fsm.emptyStack()") }

// pop returns the transition of a pop rule, with its action in the middle. Its scope depends on where it returns to.
func (g *generator) pop(r *machine.Rule, action block) block {
	scopes := r.PopScopes()
	choose := func(code func(machine.Scope) block) block {
		if len(scopes) == 1 {
			return code(scopes[0])
		}
		var cases block
		empty := true
		for i, scope := range scopes {
			body := code(scope)
			if empty = empty && len(body) == 0; i < len(scopes)-1 {
				cases = append(cases, g.clause(g.text("$frame.has(%s)", scope.Around.Name), body...))
			} else if len(body) > 0 {
				cases = append(cases, jen.Default().Block(body...))
			}
		}
		if empty {
			return nil
		}
		return block{jen.Switch(g.code("$frame := &fsm.stack[fsm.depth-1];")).Block(cases...)}
	}
	exit := choose(func(scope machine.Scope) block { return g.exitHooks(r, scope) })
	return slices.Concat(exit, action, choose(func(scope machine.Scope) block {
		return slices.Concat(block{g.code("fsm.%s()", g.popMethod(scope))}, g.enter.scope(scope, "true"), g.observe(scope))
	}))
}

func (g *generator) popMethod(scope machine.Scope) string {
	return g.pops.name(scope, func() (string, jen.Code) {
		name, part := g.member(append([]string{"pop"}, scopeName(scope)...)...), scope.Part()
		forget := block{g.code("*$frame = @Frame{}")}
		if g.hasLanes(scope) {
			forget = append(forget, g.refilter()...)
		}
		return name, g.method(g.comment("%s goes back to the leaves on top of the stack, without hooks.", name), name, "()", slices.Concat(
			block{
				g.code("fsm.depth--"), g.code("$frame := &fsm.stack[fsm.depth]"),
				g.move(scope, g.text("$frame.%s", g.fieldsOf(part.Lane).leaf)),
			},
			g.copyCells("fsm", g.local("frame"), g.frameCells(part, scopeLevel(scope))[1:]),
			forget,
		)...)
	})
}

// frameCells returns the leaves, timers and after fields of all within part, from a level of its lane. That lane's leaf is first.
func (g *generator) frameCells(part *machine.State, from int) []*cell {
	var cells []*cell
	for _, lane := range g.LanesOf(part) {
		cells = append(append(cells, &cell{path: g.fieldsOf(lane).leaf}), g.cells(lane, from)...)
		from = 0
	}
	return cells
}

func (g *generator) wholeFrame() []*cell {
	return g.frameCells(g.StackRegion, max(0, level(g.StackRegion)))
}

// stack returns the frame type and the stack's methods, other than those that pop.
func (g *generator) stack() block {
	if !g.Stacks {
		return nil
	}
	region, frame := g.StackRegion, g.local("frame")
	times, small := g.laneDeclarations(g.LanesOf(region), max(0, level(region)), false)
	has := g.membership(region, func(lane *machine.Lane) string { return frame + "." + g.fieldsOf(lane).leaf }, frame+".has")
	return block{
		documented(g.comment("@Frame is what one push remembers."), jen.Type().Id(g.helper("Frame")).Struct(append(times, small...)...)),
		documented(g.comment("has reports whether $s was active."), jen.Func().Params(g.code("$frame *@Frame")).Id("has").Params(g.code("$s %s", g.State)).Bool().Block(has...)),
		g.method(nil, "checkRoom", "()", jen.If(g.code("int(fsm.depth) == len(fsm.stack)")).Block(
			jen.Panic(jen.Lit(g.Name+": the stack is full, because Force has taken the machine where its rules cannot: mark that state //fsm:external")))),
		g.method(nil, "push", "()", slices.Concat(
			block{g.code("$frame := &fsm.stack[fsm.depth]")}, g.copyCells(frame, "fsm", g.wholeFrame()), block{g.code("fsm.depth++")})...),
		g.method(nil, "emptyStack", "()", jen.For(jen.Id(""), g.code("fsm.depth > 0"), g.code("fsm.depth--")).Block(g.code("fsm.stack[fsm.depth-1] = @Frame{}"))),
	}
}
