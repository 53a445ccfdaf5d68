package debug

import (
	"go/constant"
	"math"
	"slices"
	"time"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// timeOf evaluates a rule's time.
func (p *player) timeOf(r *plan.Rule) float64 {
	if r.Time.Value == nil {
		return p.world.time(r)
	}
	t, _ := constant.Float64Val(r.Time.Value)
	return t
}

// advance begins the step of an Update.
func (p *player) advance(dt float64) {
	p.steps++
	p.probe.Frame(p, dt)
	for i := range p.timers {
		p.timers[i] += dt
	}
	for i, left := range slices.Backward(p.left) {
		if left >= 0 && dt > left {
			p.buffer, p.left = slices.Delete(p.buffer, i, i+1), slices.Delete(p.left, i, i+1)
		} else if left >= 0 {
			p.left[i] -= dt
		}
	}
}

// slack returns how early a timed rule is due in a frame of this length.
func (p *player) slack(dt float64) float64 {
	switch {
	case p.Clock.Duration:
		return min(math.Trunc(dt/1000), float64(time.Millisecond))
	case p.Clock.Kind == machine.Float:
		return min(dt/1000, 0.001)
	}
	return 0
}

func (p *player) update(dt float64) {
	p.advance(dt)
	slack := p.slack(dt)
	if !p.runPeriods(slack) {
		return
	}
	p.steps++
	p.probe.Walk(p)
	for _, s := range p.states {
		if p.isUntouched(s) && p.applies(s) {
			p.poll(p.Of(s), slack)
		}
	}
	p.reoffer = true
}

// draw returns a timed rule's time, and whether it had to be evaluated.
func (p *player) draw(r *plan.Rule) (wait float64, fresh bool) {
	wait, known := p.wait(r, p.slots)
	if !known {
		wait = p.timeOf(r)
		p.set(r.Wait, wait)
		p.set(r.Drawn, 1)
	}
	return wait, !known
}

func (p *player) poll(n *plan.Node, slack float64) {
	p.run(n.Update)
	held := false
	for _, r := range n.Polls {
		switch {
		case r.Kind == machine.When && held, p.slot(r.Spent, p.slots) != 0, r.NeedsStack && len(p.stack) == 0:
			continue
		case r.Kind == machine.After:
			if wait, _ := p.draw(r); p.timers[p.TimerOf(n.State)]+slack < wait {
				continue
			}
		}
		if !p.holds(r) {
			continue
		}
		if b := p.choose(r); b.Rests && p.has(b.Target) {
			held = true
		} else if p.take(b); r.Moves() {
			return
		}
	}
}

// until returns how long it is until a timed rule is due.
func (p *player) until(r *plan.Rule) float64 {
	wait, known := p.wait(r, p.slots)
	if !known {
		wait = p.timeOf(r)
	}
	return p.slot(r.Start, p.slots) + wait - p.timers[p.TimerOf(r.Owner)]
}

// due returns how long it is until any is, or false if none will be.
func (p *player) due() (soonest float64, found bool) {
	for _, r := range p.Rules {
		if !r.IsTimed() || !p.applies(r.Owner) || p.slot(r.Spent, p.slots) != 0 || r.NeedsStack && len(p.stack) == 0 {
			continue
		}
		if left := p.until(r); (left > 0 || r.Cond == nil || r.Kind == machine.Every) && (!found || left < soonest) {
			soonest, found = max(0, left), true
		}
	}
	return soonest, found
}
