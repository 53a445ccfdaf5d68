package player

import (
	"cmp"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// covered returns the active states in a scope, from the outside in.
func (p *Player) covered(scope machine.Scope) []*machine.State {
	return slices.DeleteFunc(slices.Collect(scope.Part().Tree()), func(s *machine.State) bool {
		return !scope.Covers(s) || !p.IsActive(s)
	})
}

func (p *Player) runEach(scope machine.Scope, hook func(*machine.State) *machine.Code) {
	for _, s := range p.covered(scope) {
		p.run(hook(s))
	}
}

// activate enters top on the way to target. The lanes inside it that this does not open hold Root.
func (p *Player) activate(top, target *machine.State) {
	for _, lane := range p.LanesOf(top) {
		p.Active[lane.Index] = p.Root.Index
	}
	machine.Entered(top, target, func(s *machine.State) {
		if s.IsLeaf() {
			p.Active[s.Lane.Index] = s.Index
		}
	})
}

// replace remembers the states in a scope for history, and gives their lanes, timers and slots the values
// that a frame has.
func (p *Player) replace(scope machine.Scope, with frame) {
	for _, s := range p.covered(scope) {
		if s.History != machine.Afresh {
			p.history[s] = slices.Clone(p.Active)
		}
	}
	for _, lane := range p.LanesOf(scope.Part()) {
		p.Active[lane.Index] = with.lanes[lane.Index]
	}
	span := p.Restarted(scope)
	copy(p.timers[span.First:span.End], with.timers[span.First:])
	for i, slot := range p.Slots {
		if span.Has(slot.Timer) {
			p.slots[i] = with.slots[i]
		}
	}
}

func (p *Player) take(b *plan.Branch) {
	p.probe.Take(p, b.Rule.ID, cmp.Or(b.Target, p.Root).Index)
	p.carryOut(b.Transition, b.Rule)
}

func (p *Player) carryOut(t plan.Transition, r *plan.Rule) {
	for _, op := range t.Ops {
		switch op {
		case plan.CheckRoom:
			if len(p.stack) == machine.MaxStackDepth {
				panic(halt("the stack is full"))
			}
		case plan.Exit:
			for _, s := range slices.Backward(p.covered(t.Scope)) {
				p.run(s.Exit)
			}
		case plan.Do:
			p.run(r.Do)
		case plan.Spend:
			p.set(r.Spent, 1)
		case plan.Push:
			p.stack = append(p.stack, frame{slices.Clone(p.Active), slices.Clone(p.timers), slices.Clone(p.slots)})
		case plan.EmptyStack:
			p.stack = nil
		case plan.Move:
			p.replace(t.Scope,
				frame{make([]int, len(p.Active)), make([]float64, len(p.timers)), make([]float64, len(p.slots))})
			p.activate(t.Top(), t.Target)
		case plan.Recall:
			p.recall(t.Target, r.History)
		case plan.Pop:
			p.replace(t.Scope, p.stack[len(p.stack)-1])
			p.stack = p.stack[:len(p.stack)-1]
		case plan.Enter:
			for _, s := range p.covered(t.Scope) {
				p.enteredIn[s] = p.steps
				p.run(s.Enter)
			}
			p.joining = true
			p.reoffer = true
		case plan.Observe:
			p.run(p.Observe)
		}
	}
}

func (p *Player) recall(s *machine.State, history machine.History) {
	remembered := p.history[s]
	if remembered == nil {
		return
	}
	for _, lane := range p.LanesOf(s) {
		p.Active[lane.Index] = remembered[lane.Index]
	}
	if history == machine.Shallow {
		child := s.Toward(p.Leaf(s.Lane))
		p.activate(child, child)
	}
}
