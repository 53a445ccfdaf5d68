package emit

import (
	"go/constant"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// An integer clock runs one time, and keeps each timer as an offset from it, so that an Update adds to one field.
// Floats would round differently that way. Each of their timers runs by itself, as a float64.

func (l *layout) hasOffsets() bool { return l.Timed && !l.FloatClock && !l.OneTimer }

// running returns the time that an Update of an integer clock adds to.
func (g *generator) running() *jen.Statement {
	if g.OneTimer {
		return g.field("elapsed")
	}
	return g.field("since")
}

func (g *generator) timerArray() *jen.Statement {
	if g.FloatClock {
		return g.field("timers")
	}
	return g.field("offsets")
}

func (g *generator) timerType() *jen.Statement {
	if g.FloatClock {
		return jen.Float64()
	}
	return g.named(g.Clock.Go)
}

func (g *generator) inClockType(timer *jen.Statement) *jen.Statement {
	if g.FloatClock && !g.Clock.Float64 {
		return g.named(g.Clock.Go).Call(timer)
	}
	return timer
}

func (g *generator) slot(s *plan.Slot) *jen.Statement { return fsm().Dot(g.slotFields[s]) }

// timer returns the time since s was entered.
func (g *generator) timer(s *machine.State) *jen.Statement {
	if g.OneTimer {
		return g.field("elapsed")
	}
	return fsm().Dot(g.timers.name(s, func() (string, jen.Code) {
		name := g.newMember("timeIn", s.Name)
		return name, g.method(nil, name).Add(g.timerType()).Values(jen.Return(g.call("timer", jen.Lit(g.TimerOf(s)))))
	})).Call()
}

// step returns dt in the timers' type. For a float, the conversion also keeps the caller's product from fusing with a sum.
func (g *generator) step() *jen.Statement {
	if g.FloatClock {
		return jen.Float64().Call(g.variable("dt"))
	}
	return g.variable("dt")
}

// time returns the rule's time in the timers' type. It can stand beside + and -.
func (at site) time() *jen.Statement {
	code := at.rule.Time
	text := at.expression(code, at.named(at.Clock.Go))
	switch {
	case at.FloatClock && code.Value != nil && at.Clock.Bits == 32:
		return jen.Float64().Call(at.named(at.Clock.Go).Call(text)) // rounded as dt is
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

// sum returns a + b for timers, in a form that cannot overflow or become NaN.
func (g *generator) sum(a, b jen.Code) *jen.Statement {
	if g.FloatClock {
		return g.generic("AddFloat").Call(a, b)
	}
	return g.generic("Add").Call(a, b)
}

// draw returns the statement that evaluates a rule's time and remembers it.
func (g *generator) draw(r *plan.Rule) jen.Code {
	return jen.List(g.slot(r.Wait), g.slot(r.Drawn)).Op("=").List(g.siteOf(r).time(), jen.True())
}

// hasSlack reports whether timed rules are due a little early. Other integer clocks count exactly.
func (l *layout) hasSlack() bool { return l.FloatClock || l.Clock.Duration }

// slack returns how early a rule is due in this frame.
func (g *generator) slack() *jen.Statement {
	switch {
	case g.FloatClock:
		return g.generic("FloatSlack").Call(g.step())
	case g.Clock.Duration:
		return g.generic("Slack").Call(g.step())
	}
	return jen.Lit(0)
}

// waking returns the assignments after which the next Update walks the rules.
func (g *generator) waking() (places, values block) {
	if g.Sleeps {
		places, values = block{g.field("wake"), g.field("polling")}, block{jen.Lit(0), jen.False()}
	}
	if g.Watches {
		places, values = append(places, g.field("quiet")), append(values, jen.Lit(0))
	}
	return places, values
}

// due returns the condition that an after rule's time has come, or that the period of an every rule has ended.
func (g *generator) due(r *plan.Rule) *jen.Statement {
	timer := g.timer(r.Owner)
	switch {
	case r.Kind == machine.Every:
		return g.generic("Ended").Call(g.slot(r.Start), g.wait(r), timer, g.slack())
	case !g.hasSlack():
		return timer.Op(">=").Add(g.wait(r))
	case g.Clock.Duration && r.Wait == nil && isModest(r.Time.Value):
		return timer.Op(">=").Add(g.wait(r)).Op("-").Add(g.slack())
	}
	return g.sum(timer, g.slack()).Op(">=").Add(g.wait(r))
}

// isModest reports whether a duration is so far from both ends of its range that taking the slack off cannot overflow.
func isModest(time constant.Value) bool {
	const limit = 1 << 62
	return machine.Before(constant.MakeInt64(-limit), time) && machine.Before(time, constant.MakeInt64(limit))
}

// alarm returns the method that tells when the active states next have something to do.
func (g *generator) alarm() block {
	if !g.Timed {
		return nil
	}
	name := g.member("alarm")
	body := append(g.alarmIn(g.Root, ""), jen.Return(g.variable("next")))
	return block{g.method(comment("%s tells when an Update next has anything to do.", name), name).
		Params(g.variable("next").Add(g.generic("Alarm")).Types(g.timerType())).Block(body...)}
}

// alarmIn returns the statements for s and the active states inside it. said is the flag that those around it have set, or "".
func (g *generator) alarmIn(s *machine.State, said string) block {
	n, flag := g.Of(s), "polls"
	if g.Watches && !works(n) {
		flag = "watches"
	}
	var own block
	if g.Sleeps && n.Restless() && said != "polls" && said != flag {
		if own = (block{g.variable("next").Dot(flag).Op("=").True()}); len(n.SilencedBy) == 0 {
			said = flag
		}
	}
	for _, r := range n.UpdateRules() {
		if r.IsTimed() {
			own = append(own, g.alarmOf(r)...)
		}
	}
	inner := g.inActiveChildren(s, func(child *machine.State) block { return g.alarmIn(child, said) })
	return slices.Concat(g.unlessSilenced(s, g.laneField, own), inner)
}

func (g *generator) alarmOf(r *plan.Rule) block {
	next, end := g.variable("next"), g.wait(r)
	at := func(end, timer jen.Code) *jen.Statement {
		return jen.Add(next).Op("=").Add(next).Dot("at").Call(end, timer)
	}
	if r.Kind == machine.Every {
		end = g.sum(g.slot(r.Start), end)
	}
	statement := at(end, g.timer(r.Owner))
	if r.Kind == machine.After && r.Cond != nil { // it counts only until it is due
		statement = jen.If(g.timer(r.Owner).Op("<").Add(end)).Block(statement).Else().Block(jen.Add(next).Dot("overdue").Op("=").True())
	}
	if r.Drawn != nil {
		statement = jen.If(g.slot(r.Drawn)).Block(statement).Else().Block(at(jen.Lit(0), jen.Lit(0)))
	}
	guards := g.unspent(r)
	if r.NeedsStack {
		guards = append(guards, g.field("depth").Op(">").Lit(0))
	}
	if len(guards) == 0 {
		return block{statement}
	}
	return onlyIf(joined("&&", guards...), block{statement})
}

func (g *generator) unspent(r *plan.Rule) block {
	if r.Spent == nil {
		return nil
	}
	return block{jen.Op("!").Add(g.slot(r.Spent))}
}
