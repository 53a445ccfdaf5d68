package oracle

import (
	"fmt"
	"slices"
)

// generated is the API that every chart's generated machine has.
type generated[Machine, Host any, State, Event comparable] interface {
	*Machine
	Start(Host)
	StartIn(Host, State)
	IsZero() bool
	Stop(Host)
	Fire(Host, Event) bool
	Can(Host, Event) bool
	Force(Host, State)
	State() State
	Previous() State
	In(State) bool
	Done() bool
	String() string
	MarshalText() ([]byte, error)
	UnmarshalText([]byte) error
}

// A Saver is a generated Subject.
type Saver interface {
	Subject
	Save() string
	Load(text string) error
	Reload() error
}

// An Adapter makes a generated machine a Subject. The fields that a chart has no use for stay nil.
type Adapter[Machine comparable, Host any, State, Event comparable, Pointer generated[Machine, Host, State, Event]] struct {
	FireCarrier, CanCarrier func(Host, int) bool
	Tick                    func(dt int)
	PaintHook               func(n int)
	Due                     func() int
	Timers                  func(State) (leaf, state int)

	host   Host
	m      Pointer
	states []State
	events []Event
}

// Adapt returns the adapter for a machine, with its constants in declaration order.
func Adapt[Machine comparable, Host any, State, Event comparable, Pointer generated[Machine, Host, State, Event]](
	host Host, m Pointer, states []State, events []Event,
) *Adapter[Machine, Host, State, Event, Pointer] {
	return &Adapter[Machine, Host, State, Event, Pointer]{host: host, m: m, states: states, events: events}
}

func (a *Adapter[_, _, _, _, _]) Start()        { a.m.Start(a.host) }
func (a *Adapter[_, _, _, _, _]) StartIn(s int) { a.m.StartIn(a.host, a.states[s]) }
func (a *Adapter[_, _, _, _, _]) Stop()         { a.m.Stop(a.host) }
func (a *Adapter[_, _, _, _, _]) Force(s int)   { a.m.Force(a.host, a.states[s]) }

func (a *Adapter[_, _, _, _, _]) Paint(n int) { a.PaintHook(n) }

func (a *Adapter[_, _, _, _, _]) Update(dt int) {
	if a.Tick != nil {
		a.Tick(dt)
	}
}

func (a *Adapter[_, _, _, _, _]) Fire(e, amount int) bool {
	if a.FireCarrier != nil && e == len(a.events)-1 {
		return a.FireCarrier(a.host, amount)
	}
	return a.m.Fire(a.host, a.events[e])
}

func (a *Adapter[_, _, _, _, _]) Can(e, amount int) bool {
	if a.CanCarrier != nil && e == len(a.events)-1 {
		return a.CanCarrier(a.host, amount)
	}
	return a.m.Can(a.host, a.events[e])
}

func (a *Adapter[_, _, State, _, _]) View(*Chart) View {
	v := View{
		State:    slices.Index(a.states, a.m.State()),
		Previous: slices.Index(a.states, a.m.Previous()),
		Done:     a.m.Done(),
		String:   a.m.String(),
		IsZero:   a.m.IsZero(),
		Due:      -1,
	}
	if a.Due != nil {
		v.Due = a.Due()
	}
	for id, s := range a.states {
		sv := StateView{In: a.m.In(s), Leaf: id}
		if m, ok := any(a.m).(interface{ Leaf(State) State }); ok {
			sv.Leaf = slices.Index(a.states, m.Leaf(s))
		}
		if m, ok := any(a.m).(interface{ Suspended(State) bool }); ok {
			sv.Suspended = m.Suspended(s)
		}
		if a.Timers != nil {
			v.Elapsed, sv.Elapsed = a.Timers(s)
		}
		v.States = append(v.States, sv)
	}
	return v
}

func (a *Adapter[_, _, _, _, _]) Save() string {
	text, _ := a.m.MarshalText() // between calls it cannot fail, which Reload checks
	return string(text)
}

// Load loads the text, and checks that a failure changes nothing.
func (a *Adapter[_, _, _, _, _]) Load(text string) error {
	before := *a.m
	err := a.m.UnmarshalText([]byte(text))
	if err != nil && *a.m != before {
		panic(fmt.Errorf("a failed load of %q changed the machine", text))
	}
	return err
}

// Reload replaces the machine by a copy of what saving and loading make of it, which must be equal.
func (a *Adapter[Machine, _, _, _, Pointer]) Reload() error {
	var loaded Machine
	if err := Pointer(&loaded).UnmarshalText([]byte(a.Save())); err != nil {
		return fmt.Errorf("%s: %w", a.Save(), err)
	}
	if loaded != *a.m {
		return fmt.Errorf("%s loads as\n%#v\nand not as\n%#v", a.Save(), loaded, *a.m)
	}
	*a.m = loaded
	return nil
}
