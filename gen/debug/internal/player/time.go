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
	p.advance(dt)
	slack := p.slack(dt)
	if !p.runPeriods(slack) {
		return
	}
	p.steps++
	p.probe.Walk(p)
	for _, s := range p.ByIndex {
		if p.isUntouched(s) && p.Applies(s) {
			p.poll(p.Of(s), slack)
		}
	}
	p.reoffer = true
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
func (p *Player) poll(n *plan.Node, slack float64) {
	p.run(n.Update)
	rested := false
	for _, r := range n.Polls {
		if rested && r.YieldsToRest() || !p.isArmed(r) {
			continue
		}
		if r.Kind == machine.After {
			wait, _ := p.draw(r)
			if p.Elapsed(n.State)+slack < wait {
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

// Due returns how long it is until any is, or false if none will be.
func (p *Player) Due() (soonest float64, found bool) {
	for _, r := range p.Rules {
		if !r.IsTimed() || !p.Applies(r.Owner) || !p.isArmed(r) {
			continue
		}
		left := p.until(r)
		if (left > 0 || r.Cond == nil || r.Kind == machine.Every) && (!found || left < soonest) {
			soonest = max(0, left)
			found = true
		}
	}
	return soonest, found
}
