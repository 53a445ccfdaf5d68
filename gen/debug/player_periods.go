package debug

import (
	"github.com/fsmgen/fsmgen/gen/debug/internal/probe"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
	"github.com/fsmgen/fsmgen/templates/support"
)

// A period is one that has ended, and is still to be run. The zero value stands for none.
type period struct {
	rule *plan.Rule
	end  float64 // on the timer of the rule's owner
	ago  float64
}

// A catchUp is the first part of one Update, which runs the periods that have ended.
type catchUp struct {
	*player
	slack     float64
	postponed map[*plan.Rule]bool // their time was not positive, so they wait for the next Update
}

// runPeriods runs the periods that have ended, the earliest first. It reports false if there are too many for one Update.
func (p *player) runPeriods(slack float64) bool {
	c := catchUp{player: p, slack: slack, postponed: map[*plan.Rule]bool{}}
	for count := 0; ; count++ {
		first := c.firstIn(p.Root)
		if first.rule == nil {
			return true
		}
		if count == support.MaxPeriods {
			return false
		}
		c.runPeriod(first)
		p.settle()
	}
}

// firstIn returns the earliest period that may run in an active state, or in one inside it.
func (c catchUp) firstIn(s *machine.State) period {
	var first period
	applies := c.applies(s)
	if applies {
		for _, r := range c.Of(s).Periods {
			first = c.earlier(first, c.ended(r))
		}
	}
	for _, child := range s.Children {
		if c.has(child) {
			first = c.earlier(first, c.firstIn(child))
		}
	}
	if first.rule == nil || !applies {
		return first
	}
	for _, r := range c.Of(s).Deadlines {
		deadline, _ := c.draw(r)
		endedAt := c.timers[c.TimerOf(s)] - first.ago
		if endedAt >= 0 && endedAt > deadline+c.margin(endedAt) {
			return period{}
		}
	}
	return first
}

// ended returns the period of a rule, if it has ended.
func (c catchUp) ended(r *plan.Rule) period {
	length := c.lengthOf(r)
	timer := c.timers[c.TimerOf(r.Owner)]
	end := c.slot(r.Start, c.slots) + length
	if !c.postponed[r] && (timer >= end || timer > 0 && end-timer <= c.slack) {
		return period{rule: r, end: end, ago: timer - end}
	}
	return period{}
}

// lengthOf returns the length of a rule's present period, which it evaluates if need be.
func (c catchUp) lengthOf(r *plan.Rule) float64 {
	length, fresh := c.draw(r)
	if !fresh {
		return length
	}
	c.postponed[r] = length <= 0
	if length > 0 {
		return length
	}
	c.set(r.Start, c.timers[c.TimerOf(r.Owner)])
	c.set(r.Wait, 0)
	return 0
}

// earlier returns the period that ended first. If both ended at the same moment, that is a.
func (c catchUp) earlier(a, b period) period {
	if a.rule == nil || b.rule != nil && b.ago > a.ago+c.margin(a.end+b.end) {
		return b
	}
	return a
}

// margin returns how far apart two moments near t can be, and still count as the same.
func (c catchUp) margin(t float64) float64 {
	if c.Clock.Kind != machine.Float {
		return 0
	}
	return min(t/1_000_000, 0.001)
}

func (c catchUp) runPeriod(due period) {
	r := due.rule
	c.begin(probe.Period, 0)
	c.set(r.Start, due.end)
	if r.Wait != nil {
		c.set(r.Wait, 0)
		c.set(r.Drawn, 0)
	}
	if c.holds(r) {
		c.take(r.Branches[0])
	}
	c.lengthOf(r)
}
