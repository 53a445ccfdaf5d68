package check

import (
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// A move is a transition as it acts on a config: the bits that it replaces, and their new values.
type move struct {
	area    *area
	entered config // nil for a pop
}

// stacks gives a number to every stack that a run has built. Stack 0 is the empty one.
type stacks struct {
	frames configSet // Entry n is the top frame of stack n+1. The frame's stack field holds the rest.
	depths []int
}

func (s *stacks) depth(stack int) int {
	if stack == 0 {
		return 0
	}
	return s.depths[stack-1]
}

func (x *stepper) moveOf(t *plan.Transition) move {
	if t.Target == nil {
		return move{area: x.area(t.Scope)}
	}
	return move{x.area(t.Scope), x.entering(t.Scope, t.Target)}
}

// apply does the operations of a transition. A Force has no rule.
func (x *stepper) apply(t *plan.Transition, r *plan.Rule, mv move, before config) {
	for _, op := range t.Ops {
		switch op {
		case plan.Exit:
			x.queueFromHooks(t.Scope, func(s *machine.State) *machine.Code { return s.Exit })
		case plan.Do:
			x.queue(r.Do, machine.True)
		case plan.Spend:
			x.now.set(x.spends[r], 1)
		case plan.Push:
			x.push()
		case plan.EmptyStack:
			x.now.set(x.stack, 0)
		case plan.Move:
			x.replace(mv.area, mv.entered)
		case plan.Recall:
			x.recall(t, r.History, mv)
		case plan.Pop:
			frame := x.topFrame()
			x.replace(mv.area, frame)
			x.now.set(x.stack, frame.get(x.stack))
		case plan.Enter:
			x.settle(mv.area, before, r != nil || x.step.queued)
			x.queueFromHooks(t.Scope, func(s *machine.State) *machine.Code { return s.Enter })
		case plan.Observe:
			x.queue(x.m.Observe, machine.True)
		}
	}
}

func (x *stepper) force(target *machine.State) {
	top := target
	for !x.active(x.now, top.Parent) {
		top = top.Parent
	}
	t := x.m.Forcing(top, target)
	before := x.save()
	x.apply(&t, nil, x.moveOf(&t), before)
	x.arrive()
	x.restore(before)
}

// replace leaves the states of an area and records their history. It then copies the area's new contents from
// with.
func (x *stepper) replace(a *area, with config) {
	for _, s := range a.remembered {
		if x.active(x.now, s) {
			for i, lane := range x.m.HistoryLanes(s) {
				x.now.set(x.history[s][i], x.now.get(x.lanes[lane.Index]))
			}
		}
	}
	x.work += len(a.remembered) + len(a.lanes)
	x.now.take(with, a.mask)
}

func (x *stepper) recall(t *plan.Transition, history machine.History, mv move) {
	s := t.Target
	last := x.now.get(x.history[s][0])
	switch {
	case last == 0: // The state has never been left.
	case history == machine.Deep:
		for i, lane := range x.m.HistoryLanes(s) {
			x.now.set(x.lanes[lane.Index], x.now.get(x.history[s][i]))
		}
	default:
		x.now.take(x.entering(t.Scope, s.Toward(s.Lane.Leaves[last-1])), mv.area.mask)
	}
}

// settle records which states a transition has entered and left. It also clears the history of active states.
// That history is written again before it is read, so clearing it merges configs that act alike.
func (x *stepper) settle(a *area, before config, byDirective bool) {
	for _, s := range a.remembered {
		if x.active(x.now, s) {
			for _, f := range x.history[s] {
				x.now.set(f, 0)
			}
		}
	}
	for _, lane := range a.lanes {
		old := x.leaf(before, lane)
		now := x.leaf(x.now, lane)
		if old != nil && old != now && byDirective && needsExit(old) {
			x.note(x.left, old.Index)
		}
		x.noteEntered(now)
	}
}

func (x *stepper) noteEntered(s *machine.State) {
	for ; s != nil && !x.entered[s.Index]; s = s.Parent {
		x.note(x.entered, s.Index)
	}
}

func (x *stepper) push() {
	frame := slices.Clone(x.area(x.m.StackScope()).mask)
	below := x.now.get(x.stack)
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

func (x *stepper) topFrame() config { return x.stacks.frames.at(x.now.get(x.stack) - 1) }
