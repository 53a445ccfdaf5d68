package player

import (
	"github.com/fsmgen/fsmgen/gen/debug/internal/probe"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
	"github.com/fsmgen/fsmgen/templates/support"
)

// A catchUp is the first part of one Update, which runs the periods that have ended.
// It compares times as generated code does, so T is int64 or float64, whichever is like the machine's clock.
type catchUp[T support.Time] struct {
	*Player
	slack     T
	postponed map[*plan.Rule]bool // Their time was not positive, so they wait for the next Update.
}

// runPeriods runs the periods that have ended, the earliest first. It reports false if there are too many for
// one Update.
func (p *Player) runPeriods(slack float64) bool {
	if p.Clock.Kind == machine.Float {
		return catchUp[float64]{p, slack, map[*plan.Rule]bool{}}.runAll()
	}
	return catchUp[int64]{p, int64(slack), map[*plan.Rule]bool{}}.runAll()
}

func (c catchUp[T]) runAll() bool {
	for count := 0; ; count++ {
		first := c.firstIn(c.Root)
		if !first.Found() {
			return true
		}
		if count == support.MaxPeriods {
			return false
		}
		c.runPeriod(c.Rules[first.Rule-1])
		c.settle()
	}
}

// firstIn returns the earliest period that may run in an active state, or in one inside it.
func (c catchUp[T]) firstIn(s *machine.State) support.Period[T] {
	var first support.Period[T]
	applies := c.Applies(s)
	if applies {
		for _, r := range c.Of(s).Periods {
			first = first.OrEarlier(c.ended(r))
		}
	}
	for _, child := range s.Children {
		if c.IsActive(child) {
			first = first.OrEarlier(c.firstIn(child))
		}
	}
	for _, r := range c.Of(s).Deadlines {
		if applies && first.Found() {
			deadline, _ := c.draw(r)
			first = first.UnlessAfter(T(deadline), T(c.Elapsed(s)))
		}
	}
	return first
}

// ended returns the period of a rule, if it has ended. The period's number is one more than the rule's ID.
func (c catchUp[T]) ended(r *plan.Rule) support.Period[T] {
	length := T(c.lengthOf(r))
	start := T(c.SlotValue(r.Start, c.slots))
	timer := T(c.Elapsed(r.Owner))
	if c.postponed[r] || !support.Ended(start, length, timer, T(c.slackFor(r.Owner, float64(c.slack)))) {
		return support.Period[T]{}
	}
	return support.PeriodOf(r.ID+1, start+length, timer)
}

// lengthOf returns the length of a rule's present period, which it evaluates if need be.
func (c catchUp[T]) lengthOf(r *plan.Rule) float64 {
	length, fresh := c.draw(r)
	if fresh {
		start := c.SlotValue(r.Start, c.slots)
		c.postponed[r] = support.Postpone(&start, &length, c.Elapsed(r.Owner))
		c.set(r.Start, start)
		c.set(r.Wait, length)
	}
	return length
}

// runPeriod runs the step of one period, and begins the next period.
func (c catchUp[T]) runPeriod(r *plan.Rule) {
	c.begin(probe.Period, 0)
	c.set(r.Start, c.SlotValue(r.Start, c.slots)+c.lengthOf(r))
	if r.Wait != nil {
		c.set(r.Wait, 0)
		c.set(r.Drawn, 0)
	}
	if c.test(r) {
		c.take(r.Branches[0])
	}
	c.lengthOf(r)
}
