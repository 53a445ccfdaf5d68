package emit

import (
	"slices"
	"strconv"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// features says which parts a machine needs, and so pays for.
type features struct {
	Nested, HasRegions      bool
	Guarded                 bool // a step is marked as running, and later ones are queued
	Buffers, Expires        bool
	KeepsForever            bool // some buffer has no for
	Stacks, StackInRegion   bool
	Outcomes                bool // an offer's result is more than a bool
	Settles                 bool // steps can follow the first of a call
	RootTimer               bool
	FloatClock, SignedClock bool

	Escapes     []escape
	OutcomeType string

	bufferable []*machine.Event
}

// An escape is the outcome of a transition that leaves a parallel state from inside.
type escape struct {
	Name string
	Bit  int
}

func (g *generator) findFeatures() {
	m := g.Machine
	g.Nested, g.HasRegions, g.Guarded = m.HasNesting(), m.HasParallel(), m.Reentrant()
	g.bufferable = m.Buffered()
	g.Buffers = len(g.bufferable) > 0
	g.Expires = m.HasRule(func(r *machine.Rule) bool { return r.Kind == machine.Buffer && r.Time != nil })
	g.KeepsForever = m.HasRule(func(r *machine.Rule) bool { return r.Kind == machine.Buffer && r.Time == nil })
	g.Stacks = m.StackRegion != nil
	g.StackInRegion = g.Stacks && m.StackRegion != m.Root
	g.Settles = g.Guarded || g.Buffers
	if m.Clock != nil {
		g.RootTimer = m.Root.ReadsTimer()
		g.FloatClock, g.SignedClock = m.Clock.Kind == machine.Float, m.Clock.Kind == machine.Signed
	}
	g.findEscapes()
	g.Outcomes = g.Buffers || g.HasRegions && m.EventType != nil || weight(m.Root) > maxRules
}

// findEscapes gives a bit to each parallel state that an on rule inside it leaves, higher than that of any within.
func (g *generator) findEscapes() {
	g.escapes = map[*machine.State]string{}
	escaped := map[*machine.State]bool{}
	for _, r := range g.Rules {
		for s, last := r.Owner, r.Escapes(); r.Kind == machine.On && last != nil && s != last; s = s.Parent {
			escaped[s.Parent] = escaped[s.Parent] || s.Parent.Parallel
		}
	}
	const takenBit = 2
	var visit func(s *machine.State) int
	visit = func(s *machine.State) int {
		bit := takenBit
		for _, child := range s.Children {
			bit = max(bit, visit(child))
		}
		if escaped[s] {
			bit++
			g.escapes[s] = g.helper("Left" + words.Upper(s.Name))
			g.Escapes = append(g.Escapes, escape{g.escapes[s], bit})
		}
		return bit
	}
	g.OutcomeType = unsignedFor(visit(g.Root) + 1)
}

// sizeFor returns the size of the smallest integer type with that many bits.
func sizeFor(bits int) int {
	size := 8
	for size < bits {
		size *= 2
	}
	return size
}

func unsignedFor(bits int) string { return "uint" + strconv.Itoa(sizeFor(bits)) }

// BufferIndex returns the type that counts buffered events.
func (g *generator) BufferIndex() string {
	if len(g.bufferable) > 255 {
		return "uint16"
	}
	return "uint8"
}

// ClockBits returns the suffix of math.MaxInt for the clock.
func (g *generator) ClockBits() string {
	if g.Clock.Bits == 0 {
		return ""
	}
	return strconv.Itoa(g.Clock.Bits)
}

func (g *generator) isBufferable(e *machine.Event) bool {
	_, found := slices.BinarySearchFunc(g.bufferable, e.Index, func(b *machine.Event, index int) int { return b.Index - index })
	return found
}
