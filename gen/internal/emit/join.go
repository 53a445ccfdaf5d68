package emit

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// join returns the done rules, and the tests of whether any applies.
func (g *generator) join() block {
	if !g.HasJoins {
		return nil
	}
	var can, must block
	body := g.tellStep("Done", jen.Lit(0))
	for _, n := range g.Joins {
		var rules block
		for _, r := range n.Joins {
			taken := g.take(r, func(*plan.Branch) block { return block{jen.Return()} })
			if r.Certain {
				rules = append(append(rules, jen.Comment("// "+r.Source)), taken...)
				break
			}
			rules = append(rules, braced(jen.If(g.siteOf(r).test()), r.Source, taken))
		}
		body = append(body, braced(jen.If(finished(n.State, g.laneField, false)), n.Name+" has finished", rules))

		can = addTerm(can, finished(n.State, g.laneField, false))
		if mayPassOver(n) {
			must = addTerm(must, finished(n.State, g.laneField, true).Op("&&").Add(g.field("depth").Op(">").Lit(0)))
		} else {
			must = addTerm(must, finished(n.State, g.laneField, false))
		}
	}
	name := g.member("join")
	b := block{
		g.method(comment("%s takes a done rule of the innermost state that has finished.", name), name, g.params()...).
			Block(append(body, g.field("joining").Op("=").False())...),
		g.method(comment("%s reports whether a state with done rules has finished.", g.member("canJoin")), g.member("canJoin")).Bool().Block(jen.Return(joined("||", can...))),
	}
	if g.Stacks {
		b = append(b, g.method(comment("%s reports whether a done rule is sure to be taken.", g.member("owes")), g.member("owes")).Bool().Block(jen.Return(joined("||", must...))))
	}
	return b
}

// mayPassOver reports whether a state can stay finished, because its last done rule is a pop.
func mayPassOver(n *plan.Node) bool {
	return !slices.ContainsFunc(n.Joins, func(r *plan.Rule) bool { return r.Certain })
}

// addTerm adds a term on a line of its own, unless it repeats the last, as that of a state with one region does.
func addTerm(terms block, term *jen.Statement) block {
	if len(terms) == 0 {
		return block{term}
	} else if strings.TrimSpace(jen.Add(terms[len(terms)-1]).GoString()) == term.GoString() {
		return terms
	}
	return append(terms, jen.Line().Add(term))
}
