package emit

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/layout"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// glances reports whether the machine's Update begins with a glance. A traced one does not, since it must
// tell each test.
func (d *design) glances() bool { return d.Timed && d.Glances() && !d.traced() }

// glance returns the method that begins the step of an Update only if some rule can apply.
func (g *generator) glance() block {
	if !g.glances() {
		return nil
	}
	dt := g.variable("dt")
	toStep := block{g.call("update", g.args(dt)...), jen.Return()}
	tests := g.glanceIn(g.Root, toStep)
	const why = "These tests change nothing, so a frame in which no rule applies is spared the cost of a step."
	if g.FloatClock {
		doc := docOf("Update", "advances the machine by %s, and calls %s if a rule may apply. %s",
			g.local("dt"), g.member("update"), why)
		return block{g.method(doc, "Update", g.params(g.stepParam())...).Block(paragraphs(g.addStep(), tests)...)}
	}
	// One comparison stands for all the timed rules, and for the states that have other work.
	mayBeDue := or(binary(g.timeToCompare(g.running()), ">=", g.field("quiet")), g.field("busy"))
	text := fmt.Sprintf("calls %s if a timed rule may be due, or if the condition of a when rule holds. %s",
		g.member("update"), why)
	return block{
		g.fixedMethod("glance", text, g.params(g.stepParam())...).
			Block(append(block{ifThen(mayBeDue, toStep...)}, tests...)...),
	}
}

// glanceIn returns the tests for s and the active states inside it, in the order of the walk.
func (g *generator) glanceIn(s *machine.State, toStep block) block {
	n := g.Of(s)
	ifWorking := toStep
	if g.Watches { // The field quiet is 0 in such a state, so the tests are never reached.
		ifWorking = nil
	}
	if g.Always(s, layout.Works) {
		return ifWorking
	}
	var own block
	if layout.Works(n) {
		own = ifWorking
	} else {
		own = g.glanceAtRules(n, toStep)
	}
	inner := g.inActiveChildren(s, func(child *machine.State) block { return g.glanceIn(child, toStep) })
	return slices.Concat(g.unlessSilenced(s, g.laneField, own), inner)
}

func (g *generator) glanceAtRules(n *plan.Node, toStep block) block {
	var tests block
	for _, r := range n.UpdateRules() {
		switch {
		case !r.IsTimed():
			tests = append(tests, g.siteOf(r).ifHolds(nil, "", toStep))
		case g.FloatClock:
			tests = append(tests, newConditional(and(append(g.unspent(r), g.mayBeDue(r))...), "", toStep))
		}
	}
	return tests
}

// mayBeDue returns the condition that a timed rule's time may have come on a float clock, or is still
// to be evaluated. It allows for the largest slack, which saves working out the slack of this frame.
func (g *generator) mayBeDue(r *plan.Rule) *jen.Statement {
	timer := g.timer(r.Owner)
	slack := g.generic("MaxFloatSlack")
	due := binary(binary(timer, "+", slack), ">=", g.wait(r))
	if r.Kind == machine.Every {
		due = g.generic("Ended").Call(g.slot(r.Start), g.wait(r), timer, slack)
	}
	if r.Drawn != nil {
		return jen.Parens(or(not(g.slot(r.Drawn)), due))
	}
	return due
}
