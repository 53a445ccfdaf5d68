package oracle

import (
	"maps"
	"math"
	"slices"
)

func (in *Interpreter) Update(dt int) {
	if !in.Timed {
		return
	}
	in.ready()
	left := dt
	for in.Exact && in.Timer == nil {
		wait := in.due()
		if wait < 0 || wait > left {
			break
		}
		left -= wait
		in.stopAfter(wait, wait, false)
	}
	in.stopAfter(left, dt, true)
}

// stopAfter lets some time pass, and then runs the periods and the walk. The hooks see dt.
// Unless the frame has ended, the walk tries only after rules.
func (in *Interpreter) stopAfter(passed, dt int, atEnd bool) {
	in.call(func() {
		for _, st := range in.active {
			st.elapsed = in.add(st.elapsed, passed)
		}
		for i := range in.buffer {
			in.buffer[i].left -= passed
		}
		in.buffer = slices.DeleteFunc(in.buffer, func(w waiting) bool { return !w.forever && w.left < 0 })
		if !in.runPeriods(dt) {
			return
		}
		before := maps.Clone(in.active)
		for _, s := range in.within(in.Root) {
			if in.active[s] == before[s] && !in.finished(s) {
				in.poll(s, dt, atEnd)
			}
		}
		in.moved = true // the buffer is offered after every walk
	})
}

// add adds to a timer, which stops at the end of an integer clock's range.
func (in *Interpreter) add(timer, dt int) int {
	if most := in.Most(); most > 0 && dt > 0 && timer > most-dt {
		return most
	}
	return timer + dt
}

// Most returns the greatest time on the chart's clock, or 0 for a float.
func (c *Chart) Most() int {
	return map[string]int{
		"int32":         math.MaxInt32,
		"uint32":        math.MaxUint32,
		"int":           math.MaxInt,
		"time.Duration": math.MaxInt,
	}[c.Clock]
}

func (in *Interpreter) poll(s *State, dt int, atEnd bool) {
	st := in.active[s]
	held := false
	if s.Update && atEnd {
		in.Env.Hook(updateHook(s), st.elapsed+100*dt)
	}
	for _, r := range s.Rules {
		switch {
		case !in.applies(r):
		case r.Verb == "when" && atEnd && !held && in.holds(r, 0):
			target := in.target(r)
			held = target.inside(s) && in.active[target] != nil
			if !held {
				in.take(r, target, 0)
				return
			}
		case r.Verb == "after" && !st.spent[r] && in.reached(r, st, in.wait(r, st), dt) && in.holds(r, 0):
			in.take(r, in.target(r), 0)
			if r.moves() {
				return
			}
		}
	}
}

func (in *Interpreter) wait(r *Rule, st *stay) int {
	if _, drawn := st.drawn[r]; !drawn && r.Time < 0 {
		st.drawn[r] = in.time(r)
	}
	return max(r.Time, st.drawn[r])
}

func (in *Interpreter) reached(r *Rule, st *stay, time, dt int) bool {
	switch {
	case in.Timer != nil:
		return in.Timer(r.Owner) >= time
	case in.Exact:
	case in.Most() == 0:
		return float64(st.elapsed)+min(float64(dt)/1000, 0.001) >= float64(time)
	case in.Clock == "time.Duration":
		return in.add(st.elapsed, min(dt/1000, 1_000_000)) >= time
	}
	return st.elapsed >= time
}

func (in *Interpreter) time(r *Rule) int {
	if r.Time < 0 && in.Exact && in.Timer == nil { // Where timers can be anything, so can a drawn time.
		return in.Env.Draw(r.ID) + 1
	}
	if r.Time < 0 {
		return in.Env.Draw(r.ID)
	}
	return r.Time
}

// due returns how long it is until an after or every rule is due, or -1.
func (in *Interpreter) due() int {
	if in.Timed && (!in.started || in.owed) {
		return 0
	}
	soonest := -1
	for _, r := range in.Rules {
		st := in.active[r.Owner]
		if st == nil || !r.isTimed() || in.finished(r.Owner) || st.spent[r] || !in.applies(r) {
			continue
		}
		left := 0
		if _, drawn := st.drawn[r]; drawn || r.Time > 0 {
			left = st.start[r] + in.wait(r, st) - st.elapsed
			if left <= 0 && r.Verb == "after" && r.Cond != "" {
				continue
			}
		}
		left = max(0, left)
		if soonest < 0 || left < soonest {
			soonest = left
		}
	}
	return soonest
}

// Paint is the hook of a chart that has one.
func (in *Interpreter) Paint(n int) {
	in.ready()
	in.call(func() {
		for _, s := range in.within(in.Root) {
			if in.paints(s) {
				in.Env.Hook(paintHook(s), in.active[s].elapsed+100*n)
			}
		}
	})
}
