package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// A glance comes before Update's walk, and returns if no rule can apply. It runs only tests that change nothing, so it
// needs no defer. With an integer clock one comparison, with the field quiet, stands for all the timed rules.

// works reports whether a state has work in every frame that a glance cannot rule out.
func works(n *plan.Node) bool {
	return n.Update != nil || slices.ContainsFunc(n.Polls, func(r *plan.Rule) bool { return !r.IsTimed() && (r.Cond.Acts || mayRest(r)) })
}

// always reports whether some state that satisfies is applies, whichever states inside s are active.
func (l *layout) always(s *machine.State, is func(*plan.Node) bool) bool {
	switch n := l.Of(s); {
	case is(n) && len(n.SilencedBy) == 0:
		return true
	case s.Parallel:
		return slices.ContainsFunc(s.Children, func(region *machine.State) bool { return l.always(region, is) })
	}
	return !s.IsLeaf() && !slices.ContainsFunc(s.Children, func(child *machine.State) bool { return !l.always(child, is) })
}

// gainsByGlance reports whether a glance would spare more leaves a step than it would delay.
func (l *layout) gainsByGlance() bool {
	var gain func(s *machine.State, spares bool) int
	gain = func(s *machine.State, spares bool) (sum int) {
		n := l.Of(s)
		switch spares = spares || n.Restless() || l.FloatClock && (n.Updates() || n.Repeats()); {
		case l.always(s, works):
			return -len(s.Leaves())
		case s.IsLeaf() && spares:
			return 1
		}
		for _, child := range s.Children {
			if !works(n) || child.Final {
				sum += gain(child, spares)
			}
		}
		return sum
	}
	return l.Settles && gain(l.Root, false) > 0
}

// glance returns the statements, and the label that follows them.
func (g *generator) glance(taken labels) block {
	if g.Traced() || !g.Watches && (!g.FloatClock || g.Buffers || !g.gainsByGlance()) {
		return nil
	}
	walk := &label{wish: "walk"}
	body := append(g.glanceIn(g.Root, func() block { return block{taken.jump(walk)} }), jen.Return())
	if g.Watches {
		body = onlyIf(jen.Id(g.view().Quiet()), body)
	}
	return slices.Concat(block{jen.Comment("A frame in which no rule applies ends here, before the cost of a step.")}, body, walk.place())
}

// glanceIn returns the tests for s and the active states inside it, in the order of the walk.
func (g *generator) glanceIn(s *machine.State, toWalk func() block) block {
	n, whenWorking := g.Of(s), toWalk
	if g.Watches { // quiet is 0 then, so the glance is skipped
		whenWorking = func() block { return nil }
	}
	if g.always(s, works) {
		return whenWorking()
	}
	var own block
	if works(n) {
		own = whenWorking()
	}
	for _, r := range n.UpdateRules() {
		switch {
		case works(n):
		case !r.IsTimed():
			own = append(own, g.siteOf(r).ifHolds(nil, toWalk()))
		case g.FloatClock:
			own = append(own, newConditional(joined("&&", append(g.unspent(r), g.mayBeDue(r))...), r.Source, toWalk()))
		}
	}
	inner := g.inActiveChildren(s, func(child *machine.State) block { return g.glanceIn(child, toWalk) })
	return slices.Concat(g.unlessSilenced(s, g.laneField, own), inner)
}

// mayBeDue returns the condition that a timed rule's time has come, or is still to be evaluated.
func (g *generator) mayBeDue(r *plan.Rule) *jen.Statement {
	test := g.due(r)
	if r.Drawn != nil {
		test = jen.Parens(jen.Op("!").Add(g.slot(r.Drawn)).Op("||").Add(test))
	}
	return test
}
