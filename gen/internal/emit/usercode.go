package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// A site is where the user's code runs, which decides what the names that it is given stand for.
type site struct {
	*generator
	owner     *machine.State
	rule      *plan.Rule // nil for a hook
	unstarted bool       // this is Can, so the machine may not have started
}

func (g *generator) siteOf(r *plan.Rule) site { return site{generator: g, owner: r.Owner, rule: r} }

// value returns what a given name stands for.
func (at site) value(part machine.Part) *jen.Statement {
	switch part.Given {
	case machine.ContextParam:
		return jen.Id(at.context[slices.IndexFunc(at.Context, func(p machine.Param) bool {
			return p.Name == part.Text
		})])
	case machine.EventParam:
		params := at.rule.Events[0].Params
		p := params[slices.IndexFunc(params, func(p machine.Param) bool { return p.Name == part.Text })]
		return at.variable("args").Dot(at.argFields[argument{p.Name, p.Variant}])
	case machine.HookParam:
		return at.hookParam(part.Text)
	case machine.Elapsed:
		return at.inClockType(at.timer(at.owner))
	case machine.Suspended, machine.Resumed:
		if !at.Stacks {
			return jen.False()
		}
	case machine.Self:
		return fsm()
	}
	return at.variable(part.Text)
}

// translate returns the code, and the declaration of the given names that it needs as variables, if any.
func (at site) translate(code *machine.Code) (text, declaration *jen.Statement) {
	var names []string
	var values block
	text = jen.Null()
	for _, part := range code.Go {
		inPlace := part.Given == machine.ContextParam || part.Given == machine.HookParam || part.Given == machine.Self
		switch {
		case part.In != nil && !code.Copies && !at.unstarted && testsOf(code, part.In.Lane) == 1:
			text.Add(at.stateTest(part.In, !part.Not))
		case part.Given == 0:
			text.Add(named(machine.Go{part}))
		case inPlace || !code.Copies || at.isVariable(part):
			text.Add(at.value(part))
		default:
			text.Id(part.Text)
			if !slices.Contains(names, part.Text) {
				names = append(names, part.Text)
				values = append(values, at.value(part))
			}
		}
	}
	if len(names) == 0 {
		return text, nil
	}
	return text, jen.List(identifiers(names)...).Op(":=").List(values...)
}

// testsOf counts the code's fsm.In tests in a lane. Two comparisons of one field might look like a mistake to go vet.
func testsOf(code *machine.Code, lane *machine.Lane) (n int) {
	for _, part := range code.Go {
		if part.In != nil && part.In.Lane == lane {
			n++
		}
	}
	return n
}

// ifHolds returns the body under the guards and the rule's condition. If the condition asks for a state,
// the result does not merge with an if around it, which may ask for the same one.
func (at site) ifHolds(guards block, note string, body block) jen.Code {
	cond := at.rule.Cond
	asksForState := cond != nil && slices.ContainsFunc(cond.Go, func(part machine.Part) bool { return part.In != nil })
	if asksForState || cond != nil && cond.Loose && len(guards) == 0 {
		return braced(jen.If(at.test(guards...)), note, body)
	}
	return newConditional(at.test(guards...), note, body)
}

// isVariable reports whether a given name is a parameter of the generated function.
func (at site) isVariable(part machine.Part) bool {
	isFlag := part.Given == machine.Suspended || part.Given == machine.Resumed
	isObserved := part.Given == machine.From || part.Given == machine.To || part.Given == machine.RuleText
	return part.Given == machine.Step || isObserved || isFlag && at.Stacks
}

// expression returns a condition, a time or a computed target, of the given type.
func (at site) expression(code *machine.Code, typ jen.Code) *jen.Statement {
	text, declaration := at.translate(code)
	if declaration == nil {
		return text
	}
	return jen.Func().Params().Add(typ).Block(declaration, jen.Return(text)).Call()
}

// test returns the guards and then the rule's condition, joined by &&. It is nil if there are none.
func (at site) test(guards ...jen.Code) *jen.Statement {
	if at.rule.NeedsStack {
		guards = append(guards, at.hasStacked())
	}
	if cond := at.rule.Cond; cond != nil {
		term := at.expression(cond, jen.Bool())
		if at.traced() && !at.unstarted {
			term = at.tell("Test", jen.Lit(at.rule.ID), term)
		} else if cond.Loose && len(guards) > 0 {
			term = jen.Parens(term)
		}
		guards = append(guards, term)
	}
	if len(guards) == 0 {
		return nil
	}
	return and(guards...)
}

// statements returns the user's statements. Unless they are all of a function, what they declare is kept from
// what follows.
func (at site) statements(code *machine.Code, whole bool) block {
	if code == nil {
		return nil
	}
	text, declaration := at.translate(code)
	switch {
	case code.Isolate && !whole:
		text = jen.Func().Params().Block(text).Call()
	case code.Declares && (!whole || declaration != nil || code.Shadows):
		text = jen.Block(text)
	}
	switch {
	case declaration == nil:
		return block{text}
	case whole:
		return block{declaration, text}
	}
	return block{jen.Block(declaration, text)}
}
