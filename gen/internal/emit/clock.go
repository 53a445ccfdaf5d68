package emit

import (
	"go/constant"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/layout"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// This file prints when timed rules are due.

func (g *generator) slot(s *plan.Slot) *jen.Statement { return fsm().Dot(g.slotFields[s]) }

// clearSlot returns the statement that puts a slot back to its zero value.
func (g *generator) clearSlot(s *plan.Slot) *jen.Statement {
	if s.IsTime() {
		return set(g.slot(s), jen.Lit(0))
	}
	return set(g.slot(s), jen.False())
}

// time returns the rule's time in the timers' type. It can stand beside + and -.
func (at site) time() *jen.Statement {
	code := at.rule.Time
	text := at.expression(code, at.clockType())
	switch {
	case at.FloatClock && code.Value != nil && at.Clock.Bits == 32:
		return jen.Float64().Call(at.clockType().Call(text)) // It is rounded as dt is.
	case at.FloatClock && (code.Value == nil || !at.Clock.Float64):
		return jen.Float64().Call(text)
	case code.Sum:
		return jen.Parens(text)
	}
	return text
}

// wait returns a timed rule's time, once it has been evaluated.
func (g *generator) wait(r *plan.Rule) *jen.Statement {
	if r.Wait != nil {
		return g.slot(r.Wait)
	}
	return g.siteOf(r).time()
}

// draw returns the statements that evaluate a rule's time and remember it.
func (g *generator) draw(r *plan.Rule) block {
	return block{set(g.slot(r.Wait), g.siteOf(r).time()), set(g.slot(r.Drawn), jen.True())}
}

// sum returns a + b for timers, in a form that cannot overflow or become NaN.
func (g *generator) sum(a, b jen.Code) *jen.Statement {
	if g.FloatClock {
		return g.generic("AddFloat").Call(a, b)
	}
	return g.generic("Add").Call(a, b)
}

// slack returns how early a rule with this timer is due. An exact machine allows for the frame's slack as it
// chooses its moments, so here it allows only for the rounding of floats.
func (g *generator) slack(timer jen.Code) *jen.Statement {
	switch {
	case !g.Exact:
		return g.frameSlack()
	case g.FloatClock:
		return g.generic("Margin").Call(timer)
	}
	return jen.Lit(0)
}

// frameSlack returns how early a rule can be due in this frame.
func (g *generator) frameSlack() *jen.Statement {
	switch {
	case g.FloatClock:
		return g.generic("FloatSlack").Call(g.step())
	case g.Clock.Duration:
		return g.generic("Slack").Call(g.step())
	}
	return jen.Lit(0)
}

// due returns the condition that an after rule's time has come, or that the period of an every rule has ended.
func (g *generator) due(r *plan.Rule) *jen.Statement {
	return g.dueWithin(r, g.slack(g.timer(r.Owner)))
}

// dueWithin is due with a given slack.
func (g *generator) dueWithin(r *plan.Rule, slack jen.Code) *jen.Statement {
	timer := g.timer(r.Owner)
	wait := g.wait(r)
	hasSlack := g.FloatClock || g.HasSlack() && !g.Exact
	switch {
	case r.Kind == machine.Every:
		return g.generic("Ended").Call(g.slot(r.Start), wait, timer, slack)
	case !hasSlack && g.OneTimer && r.Cond.Reads(machine.Elapsed):
		return binary(wait, "<=", timer) // The condition may have the usual form too, and go vet would report the repeat.
	case !hasSlack:
		return binary(timer, ">=", wait)
	case g.Clock.Duration && r.Wait == nil && isModest(r.Time.Value):
		return binary(timer, ">=", binary(wait, "-", slack))
	}
	return binary(g.sum(timer, slack), ">=", wait)
}

// isModest reports whether a duration is so far from both ends of its range that taking the slack off cannot overflow.
func isModest(time constant.Value) bool {
	const limit = 1 << 62
	return machine.Before(constant.MakeInt64(-limit), time) && machine.Before(time, constant.MakeInt64(limit))
}

// unspent returns the condition that an after rule has not been taken, if it needs one.
func (g *generator) unspent(r *plan.Rule) block {
	if r.Spent == nil {
		return nil
	}
	return block{not(g.slot(r.Spent))}
}

// alarm returns the method that tells when the active states next have something to do.
func (g *generator) alarm() block {
	if !g.Timed {
		return nil
	}
	next := g.variable("next")
	body := append(g.alarmIn(g.Root, ""), jen.Return(next))
	head := g.fixedMethod("alarm", "returns when the active states next have anything to do in an Update.")
	return block{head.Params(typed(next, g.generic("Alarm").Types(g.timerType()))).Block(body...)}
}

// alarmIn returns the statements for s and the active states inside it.
// alreadySet is the field of the alarm that the states around it have set, or "".
func (g *generator) alarmIn(s *machine.State, alreadySet string) block {
	n := g.Of(s)
	work := "Polls"
	if g.Watches && !layout.Works(n) {
		work = "Watches"
	}
	var own block
	if g.Sleeps && n.Restless() && alreadySet != "Polls" && alreadySet != work {
		own = block{set(g.variable("next").Dot(work), jen.True())}
		if len(n.SilencedBy) == 0 {
			alreadySet = work
		}
	}
	for _, r := range n.UpdateRules() {
		if r.IsTimed() {
			own = append(own, g.alarmOf(r)...)
		}
	}
	inner := g.inActiveChildren(s, func(child *machine.State) block { return g.alarmIn(child, alreadySet) })
	return append(g.unlessSilenced(s, g.laneField, own), inner...)
}

func (g *generator) alarmOf(r *plan.Rule) block {
	next := g.variable("next")
	end := g.wait(r)
	timer := g.timer(r.Owner)
	if r.Kind == machine.Every {
		end = g.sum(g.slot(r.Start), end)
	}
	statement := set(next, dot(next, "At").Call(end, timer))
	if r.Kind == machine.After && r.Cond != nil { // It counts only until it is due.
		statement = ifThen(binary(timer, "<", end), statement).Else().Block(set(dot(next, "Overdue"), jen.True()))
	}
	if r.Drawn != nil {
		atOnce := set(next, dot(next, "At").Call(jen.Lit(0), jen.Lit(0))).Comment("Its time is still to be evaluated.")
		statement = ifThen(g.slot(r.Drawn), statement).Else().Block(atOnce)
	}
	guards := g.unspent(r)
	if r.NeedsStack {
		guards = append(guards, g.hasStacked())
	}
	if len(guards) == 0 {
		return block{statement}
	}
	return block{ifThen(and(guards...), statement)}
}
