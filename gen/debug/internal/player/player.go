// Package player interprets a plan. It takes the same steps as generated code, and reports them in the
// same records, but it runs none of the Go in the directives.
package player

import (
	"errors"
	"go/constant"
	"slices"

	"github.com/fsmgen/fsmgen/gen/debug/internal/model"

	"github.com/fsmgen/fsmgen/gen/debug/internal/probe"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
	"github.com/fsmgen/fsmgen/templates/support"
)

// A Player carries out a plan, as generated code does, and tells a probe the same. A world stands for the user's Go.
type Player struct {
	model.Configuration
	world World
	probe *probe.Machine

	timers, slots []float64
	history       map[*machine.State][]int
	stack         []frame
	buffer        []int     // events, oldest first
	left          []float64 // how long each of those can still wait, or -1 for no limit
	nextBuffered  int       // the place in the buffer of the event to offer next

	steps            int // so far
	enteredIn        map[*machine.State]int
	joining, reoffer bool
	forces           []*machine.State // that directives have called for
	offer            offer
}

// A World answers for the Go in the directives, which a player cannot run.
type World interface {
	Holds(r *plan.Rule) bool // a condition that the active states and the timer do not settle
	Time(r *plan.Rule) float64
	Pick(r *plan.Rule) *machine.State
}

// A frame is what a push remembers.
type frame struct {
	lanes         []int
	timers, slots []float64
}

// New returns a player that has not started. It tells the sink about each step.
func New(m *model.Machine, w World, sink probe.Sink) *Player {
	return &Player{
		Configuration: model.Configuration{Machine: m}, world: w, probe: &probe.Machine{ID: m.ID, Sink: sink},
		timers:    make([]float64, m.Timers),
		slots:     make([]float64, len(m.Slots)),
		history:   map[*machine.State][]int{},
		enteredIn: map[*machine.State]int{},
	}
}

// FsmdebugLook implements probe.Subject.
func (p *Player) FsmdebugLook(into *probe.Snapshot) {
	into.Leaves = append(into.Leaves, p.Active...)
	into.Timers = append(into.Timers, p.timers...)
	into.Slots = append(into.Slots, p.slots...)
	into.Stack = append(into.Stack, p.stacked()...)
	into.Buffer = append(into.Buffer, p.buffer...)
	into.Left = append(into.Left, p.left...)
}

// stacked returns the stack as a snapshot has it.
func (p *Player) stacked() (leaves []int) {
	for _, f := range p.stack {
		for _, lane := range p.LanesOf(p.StackRegion) {
			leaves = append(leaves, f.lanes[lane.Index])
		}
	}
	return leaves
}

// A halt is the panic by which a player gives up a call, as generated code would.
type halt string

// Start enters the initial states.
func (p *Player) Start() error {
	return p.call(true, func() { p.start(p.Root) })
}

// Fire gives an event to the machine. Like the other calls, it fails where generated code would panic.
func (p *Player) Fire(e *machine.Event) error {
	return p.call(true, func() { p.handle(e, probe.Event) })
}

// Force makes a transition to a state without a rule.
func (p *Player) Force(target *machine.State) error {
	return p.call(true, func() { p.force(target) })
}

// Update advances the machine by dt.
func (p *Player) Update(dt float64) error {
	return p.call(true, func() { p.update(dt) })
}

// Run calls one of the machine's hooks. All that shows of it is the Force calls that it is sure to make.
func (p *Player) Run(hook *machine.Hook) error {
	return p.call(true, func() {
		for _, s := range p.ByIndex {
			if p.IsActive(s) {
				p.run(s.CodeDuring(hook))
			}
		}
	})
}

// Elapsed returns the time since an active state was entered.
func (p *Player) Elapsed(s *machine.State) float64 { return p.timers[p.TimerOf(s)] }

// call runs the first step of a call and, if it settles, all that follow from it.
func (p *Player) call(settles bool, first func()) (err error) {
	returned := true
	p.probe.Call(p, false)
	defer func() {
		p.joining = false
		p.reoffer = false
		p.forces = nil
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
func (p *Player) settle() {
	limit := p.steps + support.MaxSteps
	p.nextBuffered = len(p.buffer)
	for {
		if p.reoffer {
			p.reoffer = false
			p.nextBuffered = 0
		}
		if p.steps >= limit {
			panic(halt("more than 10,000 steps in one call"))
		}
		i := slices.IndexFunc(plan.SettlingOrder[:], p.isWaiting)
		if i < 0 {
			return
		}
		p.runSequel(plan.SettlingOrder[i])
	}
}

// isWaiting reports whether a step of the given kind is still to be run.
func (p *Player) isWaiting(sequel plan.Sequel) bool {
	switch sequel {
	case plan.DoneRule:
		return p.joining
	case plan.BufferedEvent:
		return p.nextBuffered < len(p.buffer)
	}
	return len(p.forces) > 0
}

// runSequel runs the first waiting step of the given kind.
func (p *Player) runSequel(sequel plan.Sequel) {
	switch sequel {
	case plan.DoneRule:
		p.join()
	case plan.BufferedEvent:
		e := p.buffer[p.nextBuffered]
		p.handle(p.Events[e], probe.Again)
		isStillBuffered := p.nextBuffered < len(p.buffer) && p.buffer[p.nextBuffered] == e
		if isStillBuffered {
			p.nextBuffered++
		}
	case plan.QueuedRequest:
		target := p.forces[0]
		p.forces = p.forces[1:]
		p.force(target)
	}
}

func (p *Player) begin(cause probe.Cause, index int) {
	p.steps++
	p.probe.Begin(p, cause, index)
}

func (p *Player) start(target *machine.State) {
	p.begin(probe.Start, target.Index)
	p.Active = make([]int, len(p.Lanes))
	p.activate(p.Root, target)
	p.runEach(machine.Scope{Around: p.Root}, func(s *machine.State) *machine.Code { return s.Enter })
	p.joining = true
}

func (p *Player) force(target *machine.State) {
	p.begin(probe.Force, target.Index)
	top := target
	for !p.IsActive(top.Parent) {
		top = top.Parent
	}
	p.carryOut(p.Forcing(top, target), nil)
}

// run does all that is known of some code: it queues the Forces that it is sure to call.
func (p *Player) run(code *machine.Code) {
	for i := 0; code != nil && i < len(code.Forces); i++ {
		if f := code.Forces[i]; f.When.Eval(p.Configuration) == machine.True {
			p.forces = append(p.forces, f.Target)
		}
	}
}

func (p *Player) set(s *plan.Slot, value float64) { p.slots[slices.Index(p.Slots, s)] = value }

// test tries a rule's condition. The world is asked only for what the active states and the timer leave open.
func (p *Player) test(r *plan.Rule) bool {
	if r.NeedsStack && len(p.stack) == 0 {
		return false
	}
	return r.Cond == nil || p.probe.Test(p, r.ID, p.wouldHold(r))
}

func (p *Player) wouldHold(r *plan.Rule) bool {
	if truth := r.Formula.Eval(p.Configuration); truth != machine.Maybe {
		return truth == machine.True
	}
	earliest, _ := constant.Float64Val(r.NotBefore)
	return (earliest == 0 || p.timers[p.TimerOf(r.Owner)] >= earliest) && p.world.Holds(r)
}

// choose returns the branch of a rule whose condition has held.
func (p *Player) choose(r *plan.Rule) *plan.Branch {
	target := 0
	if r.Pick != nil {
		target = p.world.Pick(r).Index
	}
	return p.BranchOf(r, target, p.stacked())
}

// isUntouched reports whether a state has been active since the step began.
func (p *Player) isUntouched(s *machine.State) bool {
	return p.IsActive(s) && p.enteredIn[s] != p.steps
}

func (p *Player) join() {
	p.begin(probe.Done, 0)
	p.joining = false
	for _, n := range p.Joins {
		for i := 0; i < len(n.Joins) && p.IsActive(n.State) && n.Finished(p.Configuration) == machine.True; i++ {
			if p.test(n.Joins[i]) {
				p.take(p.choose(n.Joins[i]))
				return
			}
		}
	}
}
