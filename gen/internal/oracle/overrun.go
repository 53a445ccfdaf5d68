package oracle

import (
	"math"
	"slices"
)

// Overruns returns the rules that time rules out, by the section on time in docs/diagnostics.md.
func (c *Chart) Overruns() map[*Rule]bool {
	never := map[*Rule]bool{}
	for _, s := range c.States {
		deadline := s.deadline()
		if deadline == nil || c.timersMayLead(s, deadline) {
			continue
		}
		quickest := c.quickestFrom(s)
		for _, r := range c.Rules {
			way, reached := quickest[r.Owner]
			silencesDeadline := r.Owner.Final && r.Owner.Parent == s
			if !reached || silencesDeadline {
				continue
			}
			if c.comesTooLate(r, way, deadline) {
				never[r] = true
			}
		}
	}
	return never
}

// comesTooLate reports whether a deadline ends the rule's owner first, if the way to that owner takes so long.
func (c *Chart) comesTooLate(r *Rule, way int, deadline *Rule) bool {
	switch {
	case r.Verb == "after" && r.Time > 0 && r.Owner != deadline.Owner:
		return way+r.Time >= deadline.Time
	case r.Verb == "every" && r.Time > 0:
		return way+r.Time > deadline.Time
	case r.Verb == "on" && r.leastWait() > 0:
		if deadline.Owner.mayHearLate(deadline) || c.mayFireFromPeriod(deadline.Owner) {
			return false
		}
		// Each after on the way can be a little early, which settles a tie.
		at := way + r.leastWait()
		return at > deadline.Time || at == deadline.Time && way == 0
	}
	return false
}

// leastWait returns the least time from entering a rule's owner to taking the rule.
func (r *Rule) leastWait() int {
	wait := 0
	if r.Cond == "late" || r.Cond == "!early&&?" {
		wait = r.Late
	}
	if r.isTimed() {
		wait = max(wait, r.Time)
	}
	return wait
}

func (r *Rule) isPolled() bool { return r.Verb == "when" || r.Verb == "after" }

// leadsInward reports whether the rule can make a transition and leave its owner active.
func (r *Rule) leadsInward() bool {
	return slices.ContainsFunc(r.Targets, func(t *State) bool { return t.inside(r.Owner) })
}

// deadline returns the earliest rule that is sure to end the state at a constant time, or nil.
func (s *State) deadline() *Rule {
	var earliest *Rule
	for _, r := range s.Rules {
		leaves := len(r.Targets) > 0 && r.Stack != "push" && !r.leadsInward()
		if r.Verb == "after" && r.Time > 0 && r.Cond == "" && leaves && (earliest == nil || r.Time < earliest.Time) {
			earliest = r
		}
	}
	return earliest
}

// triedBefore reports whether an Update tries a rule that satisfies is before it tries the deadline.
func triedBefore(deadline *Rule, is func(*Rule) bool) bool {
	earlier := deadline.Owner.Rules[:slices.Index(deadline.Owner.Rules, deadline)]
	return slices.ContainsFunc(earlier, func(r *Rule) bool { return r.isPolled() && is(r) })
}

// timersMayLead reports whether a state inside s can be walked with a timer that the deadline does not bound.
// A pop brings back old timers, and a transition in one region lets the walk go on in the others.
func (c *Chart) timersMayLead(s *State, deadline *Rule) bool {
	if s.isLeaf() {
		return false
	}
	pops := c.Has(func(r *Rule) bool { return r.Stack == "pop" && r.Owner.Within(s) })
	return pops || s.Parallel && triedBefore(deadline, (*Rule).leadsInward)
}

// mayHearLate reports whether an event can find the state active after its deadline.
func (s *State) mayHearLate(deadline *Rule) bool {
	pushes := func(r *Rule) bool { return r.isPolled() && r.Stack == "push" }
	for around := s.Parent; around != nil; around = around.Parent {
		if slices.ContainsFunc(around.Rules, pushes) {
			return true
		}
	}
	hasFinal := slices.ContainsFunc(s.Children, func(child *State) bool { return child.Final })
	return hasFinal || triedBefore(deadline, pushes) || triedBefore(deadline, (*Rule).leadsInward)
}

// mayFireFromPeriod reports whether an every rule that calls the game can run while s is active.
// The call might fire an event, which is handled before the deadline is tried.
func (c *Chart) mayFireFromPeriod(s *State) bool {
	return !c.Pure && c.Has(func(r *Rule) bool {
		shared := s
		for !r.Owner.Within(shared) {
			shared = shared.Parent
		}
		return r.Verb == "every" && (shared == s || shared == r.Owner || shared.Parallel)
	})
}

// quickestFrom returns the least time from entering s to entering each state in it that has a way to it.
func (c *Chart) quickestFrom(s *State) map[*State]int {
	quickest := map[*State]int{}
	arrive := func(top, target *State, recalls bool, at int) {
		for _, state := range c.States {
			if entersOnWay(state, top, target) || recalls && state.Within(target) {
				quickest[state] = min(at, timeOr(quickest, state))
			}
		}
	}
	arrive(s, s, false, 0)
	for _, state := range c.States {
		if state.External && state.Within(s) {
			arrive(s, state, false, 0)
		}
	}
	for range len(c.States) + 1 { // No quickest way visits a state twice.
		for _, r := range c.Rules {
			for _, target := range r.Targets {
				around := scope(r.Owner, []*State{target})
				recalls := r.History == "deep history" || r.History == "history" && !target.Parallel
				from, reached := quickest[r.Owner]
				switch {
				case around.Within(s) && reached:
					arrive(toward(around, target), target, recalls, from+r.leastWait())
				case !around.Within(s) && target.Within(s):
					arrive(s, target, recalls, 0)
				case r.History == "deep history" && s.inside(target):
					arrive(s, s, true, 0)
				}
			}
		}
	}
	return quickest
}

func timeOr(times map[*State]int, s *State) int {
	if time, found := times[s]; found {
		return time
	}
	return math.MaxInt
}

// entersOnWay reports whether s becomes active when top is entered on the way to target.
func entersOnWay(s, top, target *State) bool {
	switch {
	case !s.Within(top):
		return false
	case s == top || target.Within(s):
		return true
	case !entersOnWay(s.Parent, top, target):
		return false
	}
	return s.Parent.Parallel || s == s.Parent.Initial && !target.inside(s.Parent)
}
