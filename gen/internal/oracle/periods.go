package oracle

import "slices"

// maxPeriods is how many periods one Update runs.
const maxPeriods = 1_000_000

// runPeriods runs the periods that have ended, the earliest first. It reports false if more than maxPeriods have.
func (in *Interpreter) runPeriods(dt int) bool {
	if in.Timer != nil { // Timers can be anything, so any period may have ended.
		for _, r := range in.Rules {
			if r.Verb == "every" && in.active[r.Owner] != nil && !in.finished(r.Owner) && in.applies(r) {
				in.holds(r, 0)
			}
		}
		return true
	}
	postponed := map[*Rule]bool{}
	for count := 0; ; count++ {
		ended := in.endedPeriods(in.Root, dt, postponed)
		if len(ended) == 0 {
			return true
		}
		if count == maxPeriods {
			return false
		}
		// Of several that ended equally long ago, MaxFunc returns the first in the walk.
		r := slices.MaxFunc(ended, func(a, b *Rule) int { return in.endedAgo(a) - in.endedAgo(b) })
		in.settle(func() { in.runPeriod(r, postponed) })
	}
}

// endedPeriods returns the every rules in s that have a period to run, in the order of the walk.
func (in *Interpreter) endedPeriods(s *State, dt int, postponed map[*Rule]bool) []*Rule {
	st := in.active[s]
	if st == nil {
		return nil
	}
	rules := s.Rules
	if in.finished(s) {
		rules = nil
	}
	var ended []*Rule
	for _, r := range rules {
		if r.Verb != "every" || !in.applies(r) {
			continue
		}
		in.beginPeriod(r, postponed)
		end := st.start[r] + in.wait(r, st)
		if !postponed[r] && (st.elapsed >= end || st.elapsed > 0 && in.reached(r, st, end, dt)) {
			ended = append(ended, r)
		}
	}
	for _, child := range s.Children {
		ended = append(ended, in.endedPeriods(child, dt, postponed)...)
	}
	for _, deadline := range rules {
		if len(ended) == 0 || !deadline.isDeadline() {
			continue
		}
		limit := in.wait(deadline, st)
		ended = slices.DeleteFunc(ended, func(r *Rule) bool { return st.elapsed-in.endedAgo(r) > limit })
	}
	return ended
}

// beginPeriod evaluates the time of a rule's period, unless that is known.
func (in *Interpreter) beginPeriod(r *Rule, postponed map[*Rule]bool) {
	st := in.active[r.Owner]
	_, known := st.drawn[r]
	if known || r.Time > 0 {
		return
	}
	postponed[r] = in.wait(r, st) <= 0
	if postponed[r] {
		st.start[r] = st.elapsed
	}
}

// endedAgo returns how long ago the period of a rule ended.
func (in *Interpreter) endedAgo(r *Rule) int {
	st := in.active[r.Owner]
	return st.elapsed - st.start[r] - in.wait(r, st)
}

func (in *Interpreter) runPeriod(r *Rule, postponed map[*Rule]bool) {
	st := in.active[r.Owner]
	st.start[r] += in.wait(r, st)
	delete(st.drawn, r)
	if in.holds(r, 0) {
		in.Env.Hook(r.ID, in.sees(r, 0))
	}
	in.beginPeriod(r, postponed)
}

// isDeadline reports whether the rule is an after with no condition that always leaves its owner, other than
// by push or pop.
func (r *Rule) isDeadline() bool {
	stays := slices.ContainsFunc(r.Targets, func(t *State) bool { return t.inside(r.Owner) })
	return r.Verb == "after" && r.Cond == "" && r.Targets != nil && !stays && r.Stack != "push"
}
