package check

import (
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// A step is an event, a Force, or (with neither) an Update walk.
type step struct {
	event  *machine.Event
	force  *machine.State
	queued bool // the Force is a directive's; without one, the step drops a Force that was not called after all
}

// A stepper finds every config that a step can lead to. It works on one config in place,
// and passes each way that a step can go on to a continuation.
type stepper struct {
	*layout
	*facts
	index  *ruleIndex
	stacks stacks

	// hearers holds, for a parallel state and by event, the regions that have a say in it.
	hearers map[*machine.State][][]*machine.State
	// forced holds the transitions whose conditions can be true for certain: by event, and last for Update.
	// It is nil unless steps may be cut short.
	forced [][]*machine.Rule
	focus  *machine.State // see search
	moves  []move         // by rule, worked out when first taken

	now     config
	step    step
	trace   []*machine.Rule // the transitions of this step so far
	undo    []uint64
	arrive  func() // called with now as the step's result
	work    int
	maxWork int
	unknown int  // how many of the facts that a faultless machine shows are still to be seen
	cut     bool // a step was cut short
}

// An outcome is how an offer to a state, or an Update walk of it, can come out.
type outcome struct {
	passes  bool           // the search may go on outward
	ends    bool           // it may be over
	escaped *machine.State // the outermost parallel state that a transition left
}

func (x *stepper) In(s *machine.State) machine.Truth { return machine.Known(x.active(x.now, s)) }

func (x *stepper) stackEmpty() bool { return x.now.get(x.stack) == 0 }

func (x *stepper) spent(r *machine.Rule) machine.Truth {
	if !r.Spends() || !r.Moves() {
		return machine.False
	}
	return machine.Known(x.now.get(x.spends[r]) == 1)
}

func (x *stepper) child(s *machine.State) *machine.State { return s.Toward(x.leaf(x.now, s.Lane)) }

// run calls arrive for each config, other than now, that the step can end in.
func (x *stepper) run(st step) {
	x.step = st
	done := func(outcome) {
		if len(x.trace) > 0 || len(x.nextForces()) > 0 {
			x.arrive()
		}
	}
	switch {
	case st.event != nil:
		x.offer(x.m.Root, done)
	case st.force != nil:
		x.force(st.force)
	default:
		x.walk(x.m.Root, done)
	}
}

func (x *stepper) offer(s *machine.State, then func(outcome)) {
	x.work++
	own := func(inner outcome) {
		if !inner.passes || x.finished(x.now, s) {
			then(inner)
			return
		}
		passes, ends := x.index.offer(s, x.step.event, x, func(r *machine.Rule) { x.take(r, then) })
		if ends = ends || inner.ends; passes || ends {
			then(outcome{passes: passes, ends: ends})
		}
	}
	switch {
	case s.IsLeaf():
		own(outcome{passes: true})
	case s.Parallel:
		x.offerRegions(s, x.hearers[s][x.step.event.Index], outcome{passes: true}, own)
	default:
		x.offer(x.child(s), own)
	}
}

func (x *stepper) offerRegions(s *machine.State, regions []*machine.State, sofar outcome, then func(outcome)) {
	if len(regions) == 0 {
		then(sofar)
		return
	}
	x.offer(regions[0], func(o outcome) {
		if o.escaped != nil && o.escaped.Contains(s) {
			then(o)
			return
		}
		x.offerRegions(s, regions[1:], outcome{passes: sofar.passes && o.passes, ends: sofar.ends || o.ends}, then)
	})
}

func (x *stepper) walk(s *machine.State, then func(outcome)) {
	x.work++
	take := func(r *machine.Rule) {
		if !s.Parallel || !r.Inward() {
			x.take(r, then)
			return
		}
		x.take(r, func(outcome) { x.walkRegions(s, s.Children, s.Toward(r.Target), then) })
	}
	if len(x.forcing) > 0 && !x.finished(x.now, s) {
		defer x.restore(x.save())
		x.queueFromPolling(s)
	}
	switch {
	case len(s.Polls) > 0 && !x.finished(x.now, s) && !x.index.poll(s, x, take, x.noteTaken):
	case s.IsLeaf():
		then(outcome{})
	case s.Parallel:
		x.walkRegions(s, s.Children, nil, then)
	default:
		x.walk(x.child(s), then)
	}
}

// walkRegions walks the regions of s, except for one that was just entered.
func (x *stepper) walkRegions(s *machine.State, regions []*machine.State, entered *machine.State, then func(outcome)) {
	switch {
	case len(regions) == 0:
		then(outcome{})
	case regions[0] == entered:
		x.walkRegions(s, regions[1:], nil, then)
	default:
		x.walk(regions[0], func(o outcome) {
			if o.escaped != nil && o.escaped.Contains(s) {
				then(o)
				return
			}
			x.walkRegions(s, regions[1:], entered, then)
		})
	}
}

func (x *stepper) noteTaken(r *machine.Rule) { x.note(x.taken, r.Index) }

func (x *stepper) note(fact []bool, i int) {
	if !fact[i] {
		fact[i] = true
		x.unknown--
	}
}

// take makes the rule's transition, if it has one, goes on with the step, and then undoes it.
func (x *stepper) take(r *machine.Rule, then func(outcome)) {
	x.noteTaken(r)
	if r.Kind == machine.On && !r.Moves() && len(r.Do.Forces) > 0 {
		defer x.restore(x.save())
		x.queue(r.Do, x.now, machine.True)
		then(outcome{ends: true})
	}
	if !r.Moves() || x.work > x.maxWork || x.isAside(r.Owner) && (r.Kind == machine.After || x.index.truth(r, x) == machine.Maybe) {
		return
	}
	before := x.save()
	x.trace = append(x.trace, r)
	escaped := x.apply(r, before)
	if x.mayRest() {
		x.cut = true
		x.arrive()
	} else {
		then(outcome{ends: true, escaped: escaped})
	}
	x.trace = x.trace[:len(x.trace)-1]
	x.restore(before)
}

// isAside reports whether s lies in a region beside the focus.
func (x *stepper) isAside(s *machine.State) bool {
	return x.focus != nil && !x.focus.Contains(s) && !s.Contains(x.focus) && !s.Excludes(x.focus)
}

// mayRest reports whether the whole step can pass now without a transition. If so, the rest of this
// step can be left to the next one, which spares trying every combination of the regions' choices.
func (x *stepper) mayRest() bool {
	if x.forced == nil {
		return false
	}
	forced := x.forced[len(x.m.Events)]
	if x.step.event != nil {
		forced = x.forced[x.step.event.Index]
	}
	return !slices.ContainsFunc(forced, func(r *machine.Rule) bool {
		x.work++
		return x.active(x.now, r.Owner) && x.index.truth(r, x) == machine.True && !(r.Holds() && x.active(x.now, r.Target))
	})
}

func (x *stepper) save() config {
	x.work += x.words
	x.undo = append(x.undo, x.now...)
	return x.undo[len(x.undo)-x.words:]
}

func (x *stepper) restore(before config) {
	copy(x.now, before)
	x.undo = x.undo[:len(x.undo)-x.words]
}
