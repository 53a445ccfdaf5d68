package layout

import (
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// A glance comes before the step of an Update, and spares that step if no rule can apply.
// It runs only tests that change nothing, so it needs no defer.

// Glances reports whether the machine's Update begins with a glance.
func (l *Layout) Glances() bool {
	return l.Watches || l.FloatClock && !l.Exact && !l.Buffers && l.gainsByGlance()
}

// Works reports whether a state has work in every frame that a glance cannot rule out.
func Works(n *plan.Node) bool {
	needsStep := func(r *plan.Rule) bool { return r.Kind == machine.When && (r.Cond.Acts || r.MayRest()) }
	return n.Update != nil || slices.ContainsFunc(n.Polls, needsStep)
}

// Always reports whether some state that satisfies is applies, whichever states inside s are active.
func (l *Layout) Always(s *machine.State, is func(*plan.Node) bool) bool {
	n := l.Of(s)
	if is(n) && len(n.SilencedBy) == 0 {
		return true
	}
	if s.Parallel {
		return slices.ContainsFunc(s.Children, func(region *machine.State) bool { return l.Always(region, is) })
	}
	isException := func(child *machine.State) bool { return !l.Always(child, is) }
	return !s.IsLeaf() && !slices.ContainsFunc(s.Children, isException)
}

// gainsByGlance reports whether a glance would spare more leaves a step than it would delay.
func (l *Layout) gainsByGlance() bool { return l.Settles && l.gain(l.Root, false) > 0 }

// gain counts the leaves in s that a glance spares a step, less those that it delays.
// awake says that a state around s would cause a step in every frame.
func (l *Layout) gain(s *machine.State, awake bool) int {
	n := l.Of(s)
	awake = awake || n.Restless() || l.FloatClock && (n.Updates() || n.Repeats())
	if l.Always(s, Works) {
		return -len(s.Leaves())
	}
	if s.IsLeaf() && awake {
		return 1
	}
	sum := 0
	for _, child := range s.Children {
		if !Works(n) || child.Final {
			sum += l.gain(child, awake)
		}
	}
	return sum
}
