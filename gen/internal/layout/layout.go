// Package layout decides which parts a generated machine has, and which shortcuts it takes.
// None of its decisions changes what the machine does. Package emit prints the outcome.
package layout

import (
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// A Layout is a plan with the parts that its machine has, and so pays for.
// The support file depends on the rules only through these fields.
type Layout struct {
	*plan.Plan

	Nested     bool // The machine is more than one flat list of states.
	HasRegions bool // More than one leaf can be active.
	Parks      bool // Some regions are not always active.
	Carries    bool // Some events have parameters.
	Buffers    bool // Some state buffers an event.
	Expires    bool // Some buffered events have a time limit.
	Stacks     bool // The machine has a stack.
	Remembers  bool // Some state has history.
	HasJoins   bool // Some state has a done rule.
	Repeats    bool // Some state has an every rule.
	Settles    bool // More steps can follow the first of a call, so the machine notes that a step is running.

	Filters          bool // The machine has a bit for each event that has no effect now.
	FilterMarksStart bool // Some bit is set once the machine has started, so no other field has to say so.
	FilterSize       int  // in bits

	Timed      bool // The machine has a clock.
	FloatClock bool
	OneTimer   bool // The machine is flat, and needs only the time in its active state.
	Sleeps     bool // Update returns at once until a rule is due.
	Watches    bool // While only when rules keep the machine awake, Update returns after a glance at them.

	SharesSlack bool // The walk works out the slack once, and not in each rule.
}

// New lays out a plan.
func New(p *plan.Plan) *Layout {
	l := &Layout{Plan: p}
	l.Nested = p.HasNesting()
	l.HasRegions = len(p.Lanes) > 1
	l.Parks = slices.ContainsFunc(p.Lanes, func(lane *machine.Lane) bool { return !IsPermanent(lane) })
	l.Carries = slices.ContainsFunc(p.Events, func(e *machine.Event) bool { return len(e.Params) > 0 })
	l.Buffers = len(p.Buffered) > 0
	l.Expires = p.HasRule(func(r *plan.Rule) bool { return r.Kind == machine.Buffer && r.Time != nil })
	l.Stacks = p.StackRegion != nil
	l.Remembers = p.Root.Any(HasHistory)
	l.HasJoins = len(p.Joins) > 0
	l.Repeats = p.RepeatsIn(p.Root)
	l.Settles = p.Queues || l.Buffers || l.HasJoins
	l.planFilter()

	l.Timed = p.Clock != nil
	if !l.Timed {
		return l
	}
	l.FloatClock = p.Clock.Kind == machine.Float
	l.OneTimer = p.Timers == 1 && !l.Nested
	l.Sleeps = !l.FloatClock && !p.Exact && !l.Always(p.Root, func(n *plan.Node) bool { return n.Update != nil })
	l.Watches = l.Sleeps && len(p.Crowds) == 0 && l.gainsByGlance() // A crowd has no defer that a glance could spare.
	l.SharesSlack = l.HasSlack() && !p.Exact && l.countAfterRules() > manyAfterRules
	return l
}

// manyAfterRules is how many rules can each work out the slack without slowing the compiler down much.
// That is quicker for a small machine, since a state without timed rules then pays nothing.
const manyAfterRules = 40

func (l *Layout) countAfterRules() int {
	count := 0
	for _, r := range l.Rules {
		if r.Kind == machine.After {
			count++
		}
	}
	return count
}

// HasOffsets reports whether the timers are kept as offsets from one running time, so that an Update adds to one field.
// Floats would round differently that way, so each of their timers runs by itself.
func (l *Layout) HasOffsets() bool { return l.Timed && !l.FloatClock && !l.OneTimer }

// HasSlack reports whether timed rules are due a little early. Other integer clocks count exactly.
func (l *Layout) HasSlack() bool { return l.FloatClock || l.Clock.Duration }

// Places reports whether the machine has a method that starts it without hooks.
// It has none if that is a single move, which only StartIn makes.
func (l *Layout) Places() bool { return l.Root.Parallel || l.HasRegions || l.Remembers || l.Save }

// Refreshes reports whether the machine keeps anything that must follow its active leaves.
func (l *Layout) Refreshes() bool { return l.Filters || l.Buffers || l.HasJoins }

// StackInRegion reports whether the stack remembers only part of the machine.
func (l *Layout) StackInRegion() bool { return l.Stacks && l.StackRegion != l.Root }

// StartsAtZero reports whether the first initial leaf is the zero value of the state type.
func (l *Layout) StartsAtZero() bool { return IsZero(l.Root.FirstLeaf()) }

// IsZero reports whether a state is the zero value of its type.
func IsZero(s *machine.State) bool {
	value := s.Value.ExactString()
	return value == "0" || value == `""`
}

// HasHistory reports whether a state remembers its leaves when it is left.
func HasHistory(s *machine.State) bool { return s.History != machine.Afresh }

// Parked returns what a lane's field holds while its region is not active: the parallel state.
func Parked(lane *machine.Lane) *machine.State { return lane.Region.Parent }

// IsPermanent reports whether a lane always has an active leaf, and so is never parked.
func IsPermanent(lane *machine.Lane) bool { return lane.Region.Depth <= 1 }

// EntryLeaf returns what a lane holds once top has been entered afresh.
func EntryLeaf(top *machine.State, lane *machine.Lane) *machine.State {
	switch {
	case lane == top.Lane:
		return top.FirstLeaf()
	case machine.Enters(top, top, lane.Region):
		return lane.Region.FirstLeaf()
	}
	return Parked(lane)
}
