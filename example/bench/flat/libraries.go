package flat

import (
	"context"

	looplab "github.com/looplab/fsm"
	"github.com/qmuntal/stateless"
)

type rule struct {
	from    State
	event   Event
	to      State
	guarded bool
	action  func(*Player)
}

var tire, rest, bleed = (*Player).tire, (*Player).rest, (*Player).bleed

var rules = []rule{
	{Idle, Move, Walking, false, nil}, {Idle, Jump, Rising, true, tire}, {Idle, Strike, Striking, false, nil},
	{Idle, Duck, Ducking, false, nil}, {Idle, Hit, Hurt, false, bleed},
	{Walking, Sprint, Running, false, nil}, {Walking, Stop, Idle, false, nil},
	{Walking, Jump, Rising, true, tire}, {Walking, Hit, Hurt, false, bleed},
	{Running, Stop, Idle, false, nil}, {Running, Jump, Rising, false, nil}, {Running, Hit, Hurt, false, bleed},
	{Rising, Stop, Falling, false, nil}, {Rising, Hit, Hurt, false, bleed},
	{Falling, Land, Idle, false, rest},
	{Striking, Stop, Idle, false, nil}, {Striking, Hit, Hurt, false, bleed},
	{Ducking, Stop, Idle, false, rest}, {Ducking, Strike, Striking, false, nil},
	{Hurt, Land, Idle, false, rest},
}

// hooks runs what a rule does once it is taken. Both libraries call it from a single callback, their cheapest way.
func (r *rule) hooks(p *Player) {
	if r.from == Running || r.from == Falling {
		p.dust()
	}
	if r.action != nil {
		r.action(p)
	}
	p.play(r.to)
}

var ruleFor = func() (table [Hurt + 1][Hit + 1]*rule) {
	for i, r := range rules {
		table[r.from][r.event] = &rules[i]
	}
	return table
}()

// Stateless fires the events at github.com/qmuntal/stateless, which by default queues those fired from hooks,
// as fsmgen does.
func Stateless(events []Event) End { return withStateless(stateless.FiringQueued, events) }

// StatelessImmediate is Stateless without the queue.
func StatelessImmediate(events []Event) End { return withStateless(stateless.FiringImmediate, events) }

func withStateless(mode stateless.FiringMode, events []Event) End {
	var p Player
	p.play(Idle)
	m := stateless.NewStateMachineWithMode(Idle, mode)
	for _, r := range rules {
		if r.guarded {
			m.Configure(r.from).Permit(r.event, r.to, func(context.Context, ...any) bool { return p.fit() })
		} else {
			m.Configure(r.from).Permit(r.event, r.to)
		}
	}
	m.OnUnhandledTrigger(func(context.Context, stateless.State, stateless.Trigger, []string) error { return nil })
	m.OnTransitioned(func(_ context.Context, t stateless.Transition) {
		ruleFor[t.Source.(State)][t.Trigger.(Event)].hooks(&p)
	})
	for _, e := range events {
		if err := m.Fire(e); err != nil {
			panic(err)
		}
	}
	return End{m.MustState().(State), p}
}

// Looplab fires the events at github.com/looplab/fsm.
func Looplab(events []Event) End {
	var p Player
	p.play(Idle)
	var table looplab.Events
	for _, r := range rules {
		table = append(table,
			looplab.EventDesc{Name: r.event.String(), Src: []string{r.from.String()}, Dst: r.to.String()})
	}
	var firing Event
	m := looplab.NewFSM(Idle.String(), table, looplab.Callbacks{
		"before_Jump": func(_ context.Context, e *looplab.Event) {
			if ruleFor[p.clip][Jump].guarded && !p.fit() {
				e.Cancel()
			}
		},
		"enter_state": func(context.Context, *looplab.Event) { ruleFor[p.clip][firing].hooks(&p) },
	})
	ctx := context.Background()
	for _, firing = range events {
		_ = m.Event(ctx, firing.String()) // an error is how it declines
	}
	state, _ := ParseState(m.Current())
	return End{state, p}
}
