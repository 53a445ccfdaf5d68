package player

import (
	"go/constant"
	"slices"
	"time"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
	"github.com/fsmgen/fsmgen/templates/support"
)

// timeOf evaluates a rule's time.
func (p *Player) timeOf(r *plan.Rule) float64 {
	if r.Time.Value == nil {
		return p.world.Time(r)
	}
	t, _ := constant.Float64Val(r.Time.Value)
	return t
}

// advance begins the step of an Update.
func (p *Player) advance(dt float64) {
	p.steps++
	p.probe.Frame(p, dt)
	for i := range p.timers {
		p.timers[i] += dt
	}
	for i, left := range slices.Backward(p.left) {
		if left >= 0 && dt > left {
			p.buffer = slices.Delete(p.buffer, i, i+1)
			p.left = slices.Delete(p.left, i, i+1)
		} else if left >= 0 {
			p.left[i] -= dt
		}
	}
}

// slack returns how early a timed rule is due in a frame of this length.
func (p *Player) slack(dt float64) float64 {
	switch {
	case p.Clock.Duration:
		return float64(support.Slack(time.Duration(dt)))
	case p.Clock.Kind == machine.Float:
		return support.FloatSlack(dt)
	}
	return 0
}

func (p *Player) update(dt float64) {
	if p.Exact {
		p.updateExactly(dt)
		return
	}
	p.advance(dt)
	p.runTimed(p.slack(dt), true)
}

// updateExactly stops at each moment at which a timed rule falls due, and then at the end of the frame.
func (p *Player) updateExactly(dt float64) {
	left := dt
	for moments := 0; ; moments++ {
		wait, isDue := p.soonest(func(r *plan.Rule) bool {
			_, isKnown := p.WaitOf(r, p.slots)
			return !isKnown
		})
		if !isDue || wait > left+p.slack(dt) {
			break
		}
		if moments == support.MaxPeriods {
			p.advance(left)
			return
		}
		left -= wait
		p.advance(wait)
		p.runTimed(0, false)
		p.settle()
	}
	p.advance(left)
	p.runTimed(0, true)
}

// runTimed runs the periods and then the walk. Unless the frame has ended, the walk tries only after rules.
func (p *Player) runTimed(slack float64, atEnd bool) {
	if !p.runPeriods(slack) {
		return
	}
	p.steps++
	p.probe.Walk(p)
	for _, s := range p.ByIndex {
		if p.isUntouched(s) && p.Applies(s) {
			p.poll(p.Of(s), slack, atEnd)
		}
	}
	p.reoffer = true
}

// slackFor returns how early the timed rules of a state are due, given the slack of the frame.
func (p *Player) slackFor(s *machine.State, slack float64) float64 {
	if p.Exact && p.Clock.Kind == machine.Float {
		return support.Margin(p.Elapsed(s))
	}
	return slack
}

// draw returns a timed rule's time, and whether it had to be evaluated.
func (p *Player) draw(r *plan.Rule) (wait float64, fresh bool) {
	wait, known := p.WaitOf(r, p.slots)
	if !known {
		wait = p.timeOf(r)
		p.set(r.Wait, wait)
		p.set(r.Drawn, 1)
	}
	return wait, !known
}

// poll runs a state's update hook, and then tries its when and after rules in order.
func (p *Player) poll(n *plan.Node, slack float64, atEnd bool) {
	if atEnd {
		p.run(n.Update)
	}
	rested := false
	for _, r := range n.Polls {
		if rested && r.YieldsToRest() || r.Kind == machine.When && !atEnd || !p.isArmed(r) {
			continue
		}
		if r.Kind == machine.After {
			wait, _ := p.draw(r)
			if p.Elapsed(n.State)+p.slackFor(n.State, slack) < wait {
				continue
			}
		}
		if !p.test(r) {
			continue
		}
		b := p.choose(r)
		if b.Resting(p.Configuration) == machine.True {
			rested = true
			continue
		}
		p.take(b)
		if r.Moves() {
			return
		}
	}
}

// isArmed reports whether a rule can be tried. An after rule is taken only once, and a pop needs a stack.
func (p *Player) isArmed(r *plan.Rule) bool {
	isSpent := p.SlotValue(r.Spent, p.slots) != 0
	return !isSpent && (!r.NeedsStack || len(p.stack) > 0)
}

// until returns how long it is until a timed rule is due.
func (p *Player) until(r *plan.Rule) float64 {
	wait, known := p.WaitOf(r, p.slots)
	if !known {
		wait = p.timeOf(r)
	}
	return p.SlotValue(r.Start, p.slots) + wait - p.timers[p.TimerOf(r.Owner)]
}

// Due returns how long it is until any timed rule is due, or false if none will be.
func (p *Player) Due() (float64, bool) {
	return p.soonest(func(*plan.Rule) bool { return false })
}

// soonest is Due, except that a rule counts as due at once if atOnce says so.
func (p *Player) soonest(atOnce func(*plan.Rule) bool) (soonest float64, found bool) {
	for _, r := range p.Rules {
		if !r.IsTimed() || !p.Applies(r.Owner) || !p.isArmed(r) {
			continue
		}
		if atOnce(r) {
			return 0, true
		}
		left := p.until(r)
		if (left > 0 || r.Cond == nil || r.Kind == machine.Every) && (!found || left < soonest) {
			soonest = max(0, left)
			found = true
		}
	}
	return soonest, found
}
