package check

import (
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// A step is an event, a Force, a done rule, a period or a call of a hook. If it is none of those, it is the
// walk of an Update.
type step struct {
	midFrame bool // The walk is at a moment within an exact machine's frame, so it tries only after rules.
	hook     *machine.Hook
	period   *plan.Rule // the every rule
	event    *machine.Event
	force    *machine.State
	done     bool
	// The Force comes from a directive. If force is nil, the step drops a Force that was not called after
	// all.
	queued bool
}

// A stepper finds every config that a step can lead to. It changes one config in place. For each way that the
// step can go, it calls a function that carries on from there, and then undoes the change.
type stepper struct {
	*layout
	*facts
	index  *ruleIndex
	stacks stacks

	// hearers holds, for each parallel state and each event, the regions that have a rule for the event.
	hearers map[*machine.State][][]*machine.State
	// forced holds the transitions whose conditions can be certain to hold. It has an entry for each event,
	// and a last one for Update. It is nil unless shortcuts are allowed.
	forced [][]*plan.Rule
	focus  *machine.State // see search
	moves  []move         // by branch, worked out when first taken

	now     config
	step    step
	trace   []*plan.Branch // the transitions of this step so far
	undo    []uint64
	arrive  func() // is called whenever now holds a result of the step
	work    int
	maxWork int
	unknown int  // how many facts are still missing to show that the machine has no faults
	cut     bool // whether a shortcut has ended some step early
}

// An outcome says how the search in a state can end, for an event or for the walk of an Update.
type outcome struct {
	passes  bool           // The search may go on outward.
	ends    bool           // The search may be over.
	escaped *machine.State // the outermost parallel state that a transition left
}

func (x *stepper) In(s *machine.State) machine.Truth { return machine.Known(x.active(x.now, s)) }

func (x *stepper) stackEmpty() bool { return x.now.get(x.stack) == 0 }

func (x *stepper) spent(r *plan.Rule) machine.Truth {
	if r.Spent == nil || !r.Moves() {
		return machine.False
	}
	return machine.Known(x.now.get(x.spends[r]) == 1)
}

func (x *stepper) child(s *machine.State) *machine.State { return s.Toward(x.leaf(x.now, s.Lane)) }

// run calls arrive for each config that the step can end in, other than the one that it starts in.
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
		if !inner.passes || x.silenced(x.now, s) {
			then(inner)
			return
		}
		passes, ends := x.index.offer(x.m.Of(s), x.step.event, x, func(r *plan.Rule) {
			x.choose(r, func(b *plan.Branch) { x.take(b, then) })
		})
		ends = ends || inner.ends
		if passes || ends {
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
	n := x.m.Of(s)
	take := func(r *plan.Rule) {
		x.choose(r, func(b *plan.Branch) {
			if s.Parallel && b.Inward {
				x.take(b, func(outcome) { x.walkRegions(s, s.Children, b.Top(), then) })
			} else {
				x.take(b, then)
			}
		})
	}
	if len(x.forcing) > 0 && !x.silenced(x.now, s) {
		defer x.restore(x.save())
		x.queueFromPolling(n)
	}
	switch {
	case len(n.Polls) > 0 && !x.silenced(x.now, s) && !x.index.poll(n, x, x.step.midFrame, take):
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

func (x *stepper) note(fact []bool, i int) {
	if !fact[i] {
		fact[i] = true
		x.unknown--
	}
}

// join takes each done rule that can be taken now. It reports whether taking one is certain.
func (x *stepper) join(take func(*plan.Rule)) (must bool) {
	for _, n := range x.m.Joins {
		x.work++
		if x.active(x.now, n.State) && n.Finished(x) == machine.True && !x.index.join(n, x, take) {
			return true
		}
	}
	return false
}

func (x *stepper) mustJoin() bool { return x.join(func(*plan.Rule) {}) }

// choose records that a rule is taken. It calls take for each of the rule's branches that is possible and has
// an effect.
func (x *stepper) choose(r *plan.Rule, take func(*plan.Branch)) {
	if choosable(r) {
		x.note(x.taken, r.ID)
	}
	for _, b := range r.Branches {
		switch {
		case !r.NeedsStack && b.Resting(x) == machine.False:
			take(b)
		case r.NeedsStack && x.active(x.topFrame(), b.Scope.Part()):
			take(b)
			return
		}
	}
}

// take makes the branch's transition, if it has one, goes on with the step, and then undoes it.
func (x *stepper) take(b *plan.Branch, then func(outcome)) {
	r := b.Rule
	if r.Kind == machine.On && !r.Moves() && len(r.Do.Forces) > 0 {
		defer x.restore(x.save())
		x.queue(r.Do, machine.True)
		then(outcome{ends: true})
	}
	if !r.Moves() || x.work > x.maxWork {
		return
	}
	if !x.step.done && x.isAside(r.Owner) && (r.Kind == machine.After || x.index.truth(r, x) == machine.Maybe) {
		return
	}
	before := x.save()
	x.trace = append(x.trace, b)
	if x.moves[b.ID].area == nil {
		x.moves[b.ID] = x.moveOf(&b.Transition)
	}
	x.apply(&b.Transition, r, x.moves[b.ID], before)
	if !x.step.done && x.mayRest() {
		x.cut = true
		x.arrive()
	} else {
		then(outcome{ends: true, escaped: b.Escapes})
	}
	x.trace = x.trace[:len(x.trace)-1]
	x.restore(before)
}

// isAside reports whether s lies in a region beside the focus.
func (x *stepper) isAside(s *machine.State) bool {
	return x.focus != nil && !x.focus.Contains(s) && !s.Contains(x.focus) && !s.Excludes(x.focus)
}

// mayRest reports whether the whole step could pass without a transition, if it were run again now. If so,
// the rest of this step can be left to a later one. That saves trying every combination of the regions'
// choices.
func (x *stepper) mayRest() bool {
	if x.forced == nil || x.mustJoin() {
		return false
	}
	forced := x.forced[len(x.m.Events)]
	if x.step.event != nil {
		forced = x.forced[x.step.event.Index]
	}
	return !slices.ContainsFunc(forced, func(r *plan.Rule) bool {
		x.work++
		rests := func(b *plan.Branch) bool { return b.Resting(x) == machine.True }
		holds := x.active(x.now, r.Owner) && x.index.truth(r, x) == machine.True
		return holds && !slices.ContainsFunc(r.Branches, rests)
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
