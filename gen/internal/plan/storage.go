package plan

import (
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// Storage says what a machine must remember about time. States that are never active together share it.
//
// Timers are numbered so that a state's own timer is followed by those of the states inside it. A transition
// therefore restarts one contiguous span of timers. A leaf also owns the timers that its siblings' children
// would use, and those run along with its own.
type Storage struct {
	Timers    int  // how many
	RootTimer bool // whether the machine's own directives need a timer, which is then the last
	Slots     []*Slot

	spans []Span // by the state's index
}

// A Span is the timers from First up to End.
type Span struct{ First, End int }

// Has reports whether the timer is in the span.
func (s Span) Has(timer int) bool { return s.First <= timer && timer < s.End }

// A Slot holds one thing about a timed rule. It is cleared when its timer restarts.
type Slot struct {
	Kind   SlotKind
	Timer  int
	Owners []*machine.State
}

// A SlotKind says what a slot holds.
type SlotKind string

const (
	Spent SlotKind = "spent" // whether an after rule has been taken
	Drawn SlotKind = "drawn" // whether a time has been evaluated
	Wait  SlotKind = "wait"  // that time
	Start SlotKind = "start" // when the period of an every rule began
)

// IsTime reports whether the slot holds a time, rather than a bool.
func (s *Slot) IsTime() bool { return s.Kind == Wait || s.Kind == Start }

// Marks holds the slots of one rule. Those that it has no use for are nil.
type Marks struct{ Spent, Drawn, Wait, Start *Slot }

// TimersOf returns the timer of s, which is not Root, and those of the states inside it.
func (st *Storage) TimersOf(s *machine.State) Span { return st.spans[s.Index] }

// TimerOf returns the timer of s.
func (st *Storage) TimerOf(s *machine.State) int {
	if s.Parent == nil {
		return st.spans[0].End
	}
	return st.spans[s.Index].First
}

// Restarted returns the timers of the states that a scope covers.
func (st *Storage) Restarted(scope machine.Scope) Span {
	if scope.Region != nil {
		return st.TimersOf(scope.Region)
	}
	around := st.spans[scope.Around.Index]
	return Span{around.First + 1, around.End}
}

// SlotsIn returns the slots that belong to some timers.
func (st *Storage) SlotsIn(span Span) []*Slot {
	return slices.DeleteFunc(slices.Clone(st.Slots), func(s *Slot) bool { return !span.Has(s.Timer) })
}

func (p *Plan) allocate() {
	sizes := make([]int, len(p.nodes))
	for _, n := range slices.Backward(p.nodes) {
		sizes[n.Index]++
		if n.Parent != nil && n.Parent.Parallel {
			sizes[n.Parent.Index] += sizes[n.Index]
		} else if n.Parent != nil {
			sizes[n.Parent.Index] = max(sizes[n.Parent.Index], sizes[n.Index])
		}
	}
	p.spans = make([]Span, len(p.nodes))
	p.spans[0] = Span{-1, sizes[0] - 1}
	for _, n := range p.nodes {
		rest := p.Restarted(machine.Scope{Around: n.State})
		for i, child := range n.Children {
			p.spans[child.Index] = rest
			if n.Parallel && i < len(n.Children)-1 {
				rest.First += sizes[child.Index]
				p.spans[child.Index].End = rest.First
			}
		}
	}
	p.Timers = sizes[0] - 1
	p.RootTimer = p.Root.ReadsTimer()
	if p.RootTimer {
		p.Timers++
	}
	p.allocateSlots()
}

func (p *Plan) allocateSlots() {
	type place struct {
		kind  SlotKind
		timer int
	}
	shared := map[place][]*Slot{}
	for _, n := range p.nodes {
		used := map[SlotKind]int{}
		slot := func(kind SlotKind) *Slot {
			at := place{kind, p.TimerOf(n.State)}
			if used[kind] == len(shared[at]) {
				p.Slots = append(p.Slots, &Slot{Kind: kind, Timer: at.timer})
				shared[at] = append(shared[at], p.Slots[len(p.Slots)-1])
			}
			s := shared[at][used[kind]]
			s.Owners = append(s.Owners, n.State)
			used[kind]++
			return s
		}
		for _, r := range n.UpdateRules() {
			if r.Kind == machine.Every {
				r.Start = slot(Start)
			}
			if r.IsTimed() && r.Time.Value == nil {
				r.Wait = slot(Wait)
				r.Drawn = slot(Drawn)
			}
			if slices.ContainsFunc(r.Branches, func(b *Branch) bool { return b.Has(Spend) }) {
				r.Spent = slot(Spent)
			}
		}
	}
}
