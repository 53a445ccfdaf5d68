package check

import (
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// A move is what is fixed about a rule's transition.
type move struct {
	scope   machine.Scope
	area    *area
	entered config
	escapes *machine.State
	empties bool
}

// stacks numbers every stack that a run has built. Stack 0 is the empty one.
type stacks struct {
	frames configSet // the top frame of stack n+1, whose stack field holds the rest
	depths []int
}

func (s *stacks) depth(stack int) int {
	if stack == 0 {
		return 0
	}
	return s.depths[stack-1]
}

// apply makes the rule's transition, and returns the outermost parallel state around its owner that it left.
func (x *stepper) apply(r *machine.Rule, before config) *machine.State {
	x.queue(r.Do, before, machine.True)
	if r.Spends() {
		x.now.set(x.spends[r], 1)
	}
	if r.Stack == machine.Pop {
		x.pop(r, before)
		return nil
	}
	mv := &x.moves[r.Index]
	if mv.area == nil {
		scope := r.Scope()
		*mv = move{scope, x.area(scope), x.entering(scope, r.Target), r.Escapes(), x.m.EmptiesStack(r)}
	}
	if r.Stack == machine.Push {
		x.push()
	} else if mv.empties {
		x.now.set(x.stack, 0)
	}
	x.replace(mv.area, mv.entered)
	if r.Recalls() {
		x.recall(r, mv)
	}
	x.settle(mv.area, before, true)
	return mv.escapes
}

func (x *stepper) force(target *machine.State) {
	top := target
	for !x.active(x.now, top.Parent) {
		top = top.Parent
	}
	scope, before := machine.ScopeFor(top), x.save()
	if x.m.ForceEmptiesStack(scope) {
		x.now.set(x.stack, 0)
	}
	x.replace(x.area(scope), x.entering(scope, target))
	x.settle(x.area(scope), before, x.step.queued)
	x.arrive()
	x.restore(before)
}

// replace leaves the area, recording its history, and takes its new contents from with.
func (x *stepper) replace(a *area, with config) {
	for _, s := range a.remembered {
		if x.active(x.now, s) {
			for i, lane := range x.m.HistoryLanes(s) {
				x.now.set(x.history[s][i], x.now.get(x.lanes[lane.Index]))
			}
		}
	}
	x.work += len(a.remembered) + len(a.lanes)
	for i, mask := range a.mask {
		x.now[i] = x.now[i]&^mask | with[i]&mask
	}
}

func (x *stepper) recall(r *machine.Rule, mv *move) {
	s := r.Target
	switch last := x.now.get(x.history[s][0]); {
	case last == 0: // never left
	case r.History == machine.Deep:
		for i, lane := range x.m.HistoryLanes(s) {
			x.now.set(x.lanes[lane.Index], x.now.get(x.history[s][i]))
		}
	default:
		with := x.entering(mv.scope, s.Toward(s.Lane.Leaves[last-1]))
		for i, mask := range mv.area.mask {
			x.now[i] = x.now[i]&^mask | with[i]&mask
		}
	}
}

// settle notes which states a transition entered and left.
// It forgets the history of active states, which will be written again before it is read.
func (x *stepper) settle(a *area, before config, byRule bool) {
	for _, s := range a.remembered {
		if x.active(x.now, s) {
			for _, f := range x.history[s] {
				x.now.set(f, 0)
			}
		}
	}
	for _, lane := range a.lanes {
		old, now := x.leaf(before, lane), x.leaf(x.now, lane)
		if old != nil && old != now && byRule && needsExit(old) {
			x.note(x.left, old.Index)
		}
		x.noteEntered(now)
	}
	x.queueFromHooks(a.scope, before)
}

func (x *stepper) noteEntered(s *machine.State) {
	for ; s != nil && !x.entered[s.Index]; s = s.Parent {
		x.note(x.entered, s.Index)
	}
}

func (x *stepper) push() {
	scope := machine.Scope{Around: x.m.Root}
	if region := x.m.StackRegion; region != x.m.Root {
		scope = machine.ScopeFor(region)
	}
	frame, below := slices.Clone(x.area(scope).mask), x.now.get(x.stack)
	for i := range frame {
		frame[i] &= x.now[i]
	}
	frame.set(x.stack, below)
	id, added := x.stacks.frames.add(frame)
	if added {
		x.stacks.depths = append(x.stacks.depths, x.stacks.depth(below)+1)
	}
	x.now.set(x.stack, id+1)
}

func (x *stepper) pop(r *machine.Rule, before config) {
	frame := x.stacks.frames.at(x.now.get(x.stack) - 1)
	scopes := r.PopScopes()
	i := slices.IndexFunc(scopes, func(scope machine.Scope) bool { return x.active(frame, scope.Part()) })
	a := x.area(scopes[i])
	x.replace(a, frame)
	x.now.set(x.stack, frame.get(x.stack))
	x.settle(a, before, true)
}
