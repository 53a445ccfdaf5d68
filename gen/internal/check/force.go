package check

import (
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// When a directive calls Force, the call waits in the queue, and then runs as a step of its own. A config has
// one field for each such call. While the call waits, the field holds machine.True, or machine.Maybe if it is
// not certain that the call was made.

// forceTargets returns the states that a run may Force.
func forceTargets(m *plan.Plan) map[*machine.State]bool {
	targets := map[*machine.State]bool{}
	for _, s := range m.States {
		targets[s] = s.External || s.Forced
	}
	for _, code := range forcing(m) {
		for _, f := range code.Forces {
			targets[f.Target] = true
		}
	}
	return targets
}

// forcing returns the machine's code that has a Force in it.
func forcing(m *plan.Plan) []*machine.Code {
	return slices.DeleteFunc(m.Code(), func(code *machine.Code) bool { return len(code.Forces) == 0 })
}

// A moment tells a condition which states are active in a config.
type moment struct {
	*layout
	config
}

func (m moment) In(s *machine.State) machine.Truth { return machine.Known(m.active(m.config, s)) }

// queue records the Force calls in code that runs now, or that may run now.
func (x *stepper) queue(code *machine.Code, runs machine.Truth) {
	if code == nil {
		return
	}
	for _, f := range code.Forces {
		x.now.set(x.waiting[f], max(x.now.get(x.waiting[f]), int(min(runs, f.When.Eval(x)))))
	}
}

// queueFromHooks records the Force calls in one kind of hook, for all active states in a scope.
func (x *stepper) queueFromHooks(scope machine.Scope, hook func(*machine.State) *machine.Code) {
	if len(x.forcing) == 0 {
		return
	}
	for s := range scope.Part().Tree() {
		x.work++
		if scope.Covers(s) {
			x.queue(hook(s), x.In(s))
		}
	}
}

// queueFromPolling records the Force calls that an Update makes in a state when there is no transition.
func (x *stepper) queueFromPolling(n *plan.Node) {
	if !x.step.midFrame {
		x.queue(n.Update, machine.True)
	}
	for _, r := range n.Polls {
		if !r.Moves() {
			x.queue(r.Do, min(machine.Maybe, x.index.truth(r, x)))
		}
	}
}

// runPeriods takes each of the every rules of the active states, as a step of its own. Such a step changes
// the config only if its action calls Force.
func (x *stepper) runPeriods(n *plan.Node) {
	if !n.Repeats() || x.silenced(x.now, n.State) {
		return
	}
	x.index.repeat(n, x, func(r *plan.Rule) {
		x.note(x.taken, r.ID)
		if len(r.Do.Forces) == 0 {
			return
		}
		before := x.save()
		x.step = step{period: r}
		x.queue(r.Do, machine.True)
		x.arrive()
		x.restore(before)
	})
}

// runHooks takes a call of each hook as a step of its own. Such a step changes the config only if a during
// line calls Force.
func (x *stepper) runHooks() {
	if len(x.forcing) == 0 {
		return
	}
	for _, hook := range x.m.Hooks {
		before := x.save()
		x.step = step{hook: hook}
		for s := range x.m.Root.Tree() {
			x.work++
			x.queue(s.CodeDuring(hook), x.In(s))
		}
		if !slices.Equal(x.now, before) {
			x.arrive()
		}
		x.restore(before)
	}
}

// nextForces returns, for each piece of code, the first of its Force calls that is waiting.
func (x *stepper) nextForces() []*machine.Force {
	var next []*machine.Force
	for _, code := range x.forcing {
		i := slices.IndexFunc(code.Forces, func(f *machine.Force) bool { return x.now.get(x.waiting[f]) != 0 })
		if i >= 0 {
			next = append(next, code.Forces[i])
		}
	}
	return next
}

// runQueued carries out a waiting Force. If it is not certain that the call was made, it also tries dropping
// it.
func (x *stepper) runQueued(f *machine.Force) {
	before := x.save()
	x.now.set(x.waiting[f], 0)
	if before.get(x.waiting[f]) == int(machine.Maybe) {
		x.step = step{queued: true}
		x.arrive()
	}
	x.run(step{force: f.Target, queued: true})
	x.restore(before)
}

// eventsMayComeFirst reports whether an event can be handled between a directive's Force and its step.
func eventsMayComeFirst(m *plan.Plan) bool {
	return len(m.Buffered) > 0 || slices.ContainsFunc(m.Code(), func(code *machine.Code) bool { return code.Fires })
}
