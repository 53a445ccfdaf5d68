package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// This file prints the methods that //fsm:hook asks for.

func (g *generator) userHooks() block {
	var methods block
	for _, hook := range g.Hooks {
		methods = append(methods, g.userHook(hook))
	}
	return methods
}

func (g *generator) userHook(hook *machine.Hook) jen.Code {
	opening := block{jen.Comment("// hook " + hook.Name)} // Package rename reads this.
	if g.Queues {
		opening = append(opening, g.must(not(g.field("busy")), hook.Name, "DuringStep"))
	}
	opening = append(opening, ifThen(g.notReady(), g.makeReady()))
	var closing block
	if g.Queues { // Otherwise the user's code cannot reach the machine, and no step can follow.
		opening = append(opening, g.beginStep()...)
		closing = g.settleIfPending()
	}
	var params block
	for _, p := range hook.Params {
		params = append(params, typed(g.hookParam(p.Name), named(p.Type)))
	}
	name := g.hookMethods[hook]
	doc := docOf(name, "runs its during lines for the active states, from the outside in.")
	return g.method(doc, name, g.params(params...)...).Block(paragraphs(opening, g.during(hook, g.Root), closing)...)
}

// during returns the statements of a hook for s and the active states inside it.
func (g *generator) during(hook *machine.Hook, s *machine.State) block {
	var own block
	if code := s.CodeDuring(hook); code != nil {
		own = g.inlineHook("during "+hook.Name, s, code)
	}
	return slices.Concat(own, g.inActiveChildren(s, func(child *machine.State) block { return g.during(hook, child) }))
}

// hookParam returns a parameter of a hook. It keeps its name unless generated code needs that for something else.
func (g *generator) hookParam(name string) *jen.Statement {
	if name != "_" && (isReserved(name) || g.namesType(name) || slices.Contains(g.context, name)) {
		return g.variable(name + "Param")
	}
	return jen.Id(name)
}
