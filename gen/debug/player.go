package debug

import (
	"cmp"
	"errors"
	"go/constant"
	"slices"

	"github.com/fsmgen/fsmgen/gen/debug/internal/probe"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// A player carries out a plan, as generated code does, and tells a probe the same. A world stands for the user's Go.
type player struct {
	configuration
	world world
	probe *probe.Machine

	timers, slots []float64
	history       map[*machine.State][]int
	stack         []frame
	buffer        []int // events, oldest first
	left          []float64

	steps            int // so far
	enteredIn        map[*machine.State]int
	joining, reoffer bool
	forces           []*machine.State // that directives have called for
	offer            offer
}

type world interface {
	holds(r *plan.Rule) bool // a condition that the active states and the timer do not settle
	time(r *plan.Rule) float64
	pick(r *plan.Rule) *machine.State
}

// A frame is what a push remembers.
type frame struct {
	lanes         []int
	timers, slots []float64
}

func newPlayer(m *Machine, w world, sink probe.Sink) *player {
	return &player{
		configuration: configuration{Machine: m}, world: w, probe: &probe.Machine{ID: m.id, Sink: sink},
		timers: make([]float64, m.Timers), slots: make([]float64, len(m.Slots)), history: map[*machine.State][]int{}, enteredIn: map[*machine.State]int{},
	}
}

// FsmdebugLook implements probe.Subject.
func (p *player) FsmdebugLook(into *probe.Snapshot) {
	into.Leaves, into.Timers, into.Slots = append(into.Leaves, p.lanes...), append(into.Timers, p.timers...), append(into.Slots, p.slots...)
	into.Stack, into.Buffer, into.Left = append(into.Stack, p.stacked()...), append(into.Buffer, p.buffer...), append(into.Left, p.left...)
}

// stacked returns the stack as a snapshot has it.
func (p *player) stacked() (leaves []int) {
	for _, f := range p.stack {
		for _, lane := range p.LanesOf(p.StackRegion) {
			leaves = append(leaves, f.lanes[lane.Index])
		}
	}
	return leaves
}

// A halt is the panic by which a player gives up a call, as generated code would.
type halt string

// call runs the first step of a call and, if it settles, all that follow from it.
func (p *player) call(settles bool, first func()) (err error) {
	returned := true
	p.probe.Call(p, false)
	defer func() {
		p.joining, p.reoffer, p.forces = false, false, nil
		p.probe.Leave(p, &returned)
		switch cause := recover().(type) {
		case nil:
		case halt:
			err = errors.New(string(cause))
		default:
			panic(cause)
		}
	}()
	first()
	if settles {
		p.settle()
	}
	return nil
}

// settle runs the steps that follow from one that has just ended.
func (p *player) settle() {
	limit := p.steps + 10_000
	next := len(p.buffer) // the buffered event to offer next
	for {
		if p.reoffer {
			p.reoffer = false
			next = 0
		}
		switch {
		case p.steps >= limit:
			panic(halt("more than 10,000 steps in one call"))
		case p.joining:
			p.join()
		case next < len(p.buffer):
			e := p.buffer[next]
			p.handle(p.Events[e], probe.Again)
			if next < len(p.buffer) && p.buffer[next] == e {
				next++
			}
		case len(p.forces) > 0:
			target := p.forces[0]
			p.forces = p.forces[1:]
			p.force(target)
		default:
			return
		}
	}
}

func (p *player) begin(cause probe.Cause, index int) {
	p.steps++
	p.probe.Begin(p, cause, index)
}

func (p *player) start(target *machine.State) {
	p.begin(probe.Start, target.Index)
	p.lanes = make([]int, len(p.Lanes))
	p.activate(p.Root, target)
	p.runEach(machine.Scope{Around: p.Root}, func(s *machine.State) *machine.Code { return s.Enter })
	p.joining = true
}

func (p *player) force(target *machine.State) {
	p.begin(probe.Force, target.Index)
	top := target
	for !p.has(top.Parent) {
		top = top.Parent
	}
	p.carryOut(p.Forcing(top, target), nil)
}

// run does all that is known of some code: it queues the Forces that it is sure to call.
func (p *player) run(code *machine.Code) {
	for i := 0; code != nil && i < len(code.Forces); i++ {
		if f := code.Forces[i]; f.When.Eval(p.configuration) == machine.True {
			p.forces = append(p.forces, f.Target)
		}
	}
}

// covered returns the active states in a scope, from the outside in.
func (p *player) covered(scope machine.Scope) []*machine.State {
	return slices.DeleteFunc(slices.Collect(scope.Part().Tree()), func(s *machine.State) bool { return !scope.Covers(s) || !p.has(s) })
}

func (p *player) runEach(scope machine.Scope, hook func(*machine.State) *machine.Code) {
	for _, s := range p.covered(scope) {
		p.run(hook(s))
	}
}

// activate enters top on the way to target. The lanes inside it that this does not open hold Root.
func (p *player) activate(top, target *machine.State) {
	for _, lane := range p.LanesOf(top) {
		p.lanes[lane.Index] = p.Root.Index
	}
	machine.Entered(top, target, func(s *machine.State) {
		if s.IsLeaf() {
			p.lanes[s.Lane.Index] = s.Index
		}
	})
}

// replace remembers the states in a scope for history, and gives their lanes, timers and slots the values that a frame has.
func (p *player) replace(scope machine.Scope, with frame) {
	for _, s := range p.covered(scope) {
		if s.History != machine.Afresh {
			p.history[s] = slices.Clone(p.lanes)
		}
	}
	for _, lane := range p.LanesOf(scope.Part()) {
		p.lanes[lane.Index] = with.lanes[lane.Index]
	}
	span := p.Restarted(scope)
	copy(p.timers[span.First:span.End], with.timers[span.First:])
	for i, slot := range p.Slots {
		if span.Has(slot.Timer) {
			p.slots[i] = with.slots[i]
		}
	}
}

func (p *player) set(s *plan.Slot, value float64) { p.slots[slices.Index(p.Slots, s)] = value }

func (p *player) take(b *plan.Branch) {
	p.probe.Take(p, b.Rule.ID, cmp.Or(b.Target, p.Root).Index)
	p.carryOut(b.Transition, b.Rule)
}

func (p *player) carryOut(t plan.Transition, r *plan.Rule) {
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
			p.stack = append(p.stack, frame{slices.Clone(p.lanes), slices.Clone(p.timers), slices.Clone(p.slots)})
		case plan.EmptyStack:
			p.stack = nil
		case plan.Move:
			p.replace(t.Scope, frame{make([]int, len(p.lanes)), make([]float64, len(p.timers)), make([]float64, len(p.slots))})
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
			p.joining, p.reoffer = true, true
		case plan.Observe:
			p.run(p.Observe)
		}
	}
}

func (p *player) recall(s *machine.State, history machine.History) {
	remembered := p.history[s]
	if remembered == nil {
		return
	}
	for _, lane := range p.LanesOf(s) {
		p.lanes[lane.Index] = remembered[lane.Index]
	}
	if history == machine.Shallow {
		child := s.Toward(p.leaf(s.Lane))
		p.activate(child, child)
	}
}

// holds tries a rule's condition. The world is asked only for what the active states and the timer leave open.
func (p *player) holds(r *plan.Rule) bool {
	if r.NeedsStack && len(p.stack) == 0 {
		return false
	}
	return r.Cond == nil || p.probe.Test(p, r.ID, p.wouldHold(r))
}

func (p *player) wouldHold(r *plan.Rule) bool {
	if truth := r.Formula.Eval(p.configuration); truth != machine.Maybe {
		return truth == machine.True
	}
	earliest, _ := constant.Float64Val(r.NotBefore)
	return (earliest == 0 || p.timers[p.TimerOf(r.Owner)] >= earliest) && p.world.holds(r)
}

// choose returns the branch of a rule whose condition has held.
func (p *player) choose(r *plan.Rule) *plan.Branch {
	target := 0
	if r.Pick != nil {
		target = p.world.pick(r).Index
	}
	return p.branch(r, target, p.stacked())
}

// isUntouched reports whether a state has been active since the step began.
func (p *player) isUntouched(s *machine.State) bool { return p.has(s) && p.enteredIn[s] != p.steps }

func (p *player) join() {
	p.begin(probe.Done, 0)
	p.joining = false
	for _, n := range p.Joins {
		for i := 0; i < len(n.Joins) && p.has(n.State) && n.Finished(p.configuration) == machine.True; i++ {
			if p.holds(n.Joins[i]) {
				p.take(p.choose(n.Joins[i]))
				return
			}
		}
	}
}

// An offer is one event on its way through the states.
type offer struct {
	event       *machine.Event
	taken, kept bool
	limit       float64
}

func (p *player) handle(e *machine.Event, cause probe.Cause) {
	p.begin(cause, e.Index)
	p.offer = offer{event: e}
	p.offerTo(p.Root)
	switch i, keeps := slices.Index(p.buffer, e.Index), p.offer.kept && !p.offer.taken; {
	case i < 0 && keeps:
		p.buffer, p.left = append(p.buffer, e.Index), append(p.left, p.offer.limit)
	case i >= 0 && !keeps:
		p.buffer, p.left = slices.Delete(p.buffer, i, i+1), slices.Delete(p.left, i, i+1)
	case i >= 0 && cause == probe.Event:
		p.left[i] = p.offer.limit
	}
}

// offerTo offers the event within s, and reports whether the search has ended.
func (p *player) offerTo(s *machine.State) (ended bool) {
	for _, child := range s.Children {
		if p.isUntouched(child) {
			ended = p.offerTo(child) || ended
		}
	}
	if ended || !p.applies(s) {
		return ended
	}
	for _, r := range p.Of(s).RulesFor(p.offer.event) {
		switch {
		case r.Kind == machine.On && !p.holds(r):
			continue
		case r.Kind == machine.On:
			p.offer.taken = true
			p.take(p.choose(r))
		case r.Kind == machine.Buffer:
			p.probe.Keep(p, r.ID)
			if p.offer.kept = true; r.Time == nil {
				p.offer.limit = -1
			} else if limit := p.timeOf(r); p.offer.limit >= 0 {
				p.offer.limit = max(p.offer.limit, limit)
			}
		}
		return true
	}
	return false
}
