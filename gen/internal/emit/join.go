package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// This file prints done rules. Taking one is called joining, since it often waits for several regions.

// join returns the method that has the done rules.
func (g *generator) join() block {
	if !g.HasJoins {
		return nil
	}
	body := g.tellStep("Done", jen.Lit(0))
	for _, n := range g.Joins {
		var rules block
		for _, r := range n.Joins {
			taken := g.take(r, func(*plan.Branch) block { return block{jen.Return()} })
			if r.Certain {
				rules = slices.Concat(rules, block{jen.Comment("// " + r.Source)}, taken)
				break
			}
			rules = append(rules, braced(jen.If(g.siteOf(r).test()), r.Source, taken))
		}
		body = append(body, braced(jen.If(finished(n.State, g.laneField, false)), n.Name+" has finished", rules))
	}
	body = append(body, set(g.field("joining"), jen.False()))
	return block{
		g.fixedMethod("join", "takes a done rule of the innermost state that has finished.", g.params()...).
			Block(body...),
	}
}

// joinTests returns the methods that tell whether a done rule applies.
func (g *generator) joinTests() block {
	if !g.HasJoins {
		return nil
	}
	canJoin := g.fixedMethod("canJoin", "reports whether a state with done rules has finished.")
	methods := block{canJoin.Bool().Block(jen.Return(g.anyFinished(func(*plan.Node) bool { return false })))}
	if g.Stacks {
		owes := g.fixedMethod("owes",
			"reports whether a done rule is sure to be taken. A pop is not while the stack is empty.")
		methods = append(methods, owes.Bool().Block(jen.Return(g.anyFinished(mayPassOver))))
	}
	return methods
}

// anyFinished returns the condition that some state with done rules has finished.
// A state for which needsStack holds counts only while the stack has something in it.
func (g *generator) anyFinished(needsStack func(*plan.Node) bool) *jen.Statement {
	type key struct {
		state      *machine.State
		needsStack bool
	}
	var terms block
	listed := map[key]bool{}
	for _, n := range g.Joins {
		k := key{n.State, needsStack(n)}
		for k.state.Parallel && len(k.state.Children) == 1 { // It finishes exactly when its only region does.
			k.state = k.state.Children[0]
		}
		if listed[k] {
			continue
		}
		listed[k] = true
		term := finished(n.State, g.laneField, k.needsStack)
		if k.needsStack {
			term = and(term, g.hasStacked())
		}
		if len(terms) > 0 {
			term = jen.Line().Add(term)
		}
		terms = append(terms, term)
	}
	return or(terms...)
}

// mayPassOver reports whether a state can stay finished, because its last done rule is a pop.
func mayPassOver(n *plan.Node) bool {
	return !slices.ContainsFunc(n.Joins, func(r *plan.Rule) bool { return r.Certain })
}
