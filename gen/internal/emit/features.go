package emit

import (
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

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
	Filters                 bool // Fire drops ignored events by a bit test
	HasAfter, RootTimer     bool
	FloatClock, SignedClock bool

	Escapes     []escape
	OutcomeType string

	bufferable []*machine.Event
	heard      []heard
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
		g.HasAfter = m.HasRule(func(r *machine.Rule) bool { return r.Kind == machine.After })
		g.RootTimer = m.Root.ReadsTimer()
		g.FloatClock, g.SignedClock = m.Clock.Kind == machine.Float, m.Clock.Kind == machine.Signed
	}
	g.findEscapes()
	g.Outcomes = g.Buffers || g.HasRegions && m.EventType != nil || len(g.Escapes) > 0
	g.heard = g.findHeard()
	g.Filters = g.heard != nil
}

// findEscapes gives a bit to each parallel state that a rule inside it leaves, higher than that of any within.
func (g *generator) findEscapes() {
	g.escapes = map[*machine.State]string{}
	escaped := map[*machine.State]bool{}
	for _, r := range g.Rules {
		for s, last := r.Owner, r.Escapes(); last != nil && s != last; s = s.Parent {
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

// unsignedFor returns the smallest unsigned type with that many bits.
func unsignedFor(bits int) string {
	size := 8
	for size < bits {
		size *= 2
	}
	return "uint" + strconv.Itoa(size)
}

// signatures holds the pieces that generated signatures and calls are made of.
// Lists end with a comma, which gofmt drops where nothing follows.
type signatures struct {
	State, Event string // the types
	Params, Args string // the context
	EventParams  string // e, and its args if any event has some
	NoArgs       string
	Carriers     []carrier

	contextNames map[string]string // what generated code calls each context parameter
	contextArgs  []string
	argFields    map[machine.Param]string
	argsInOrder  []machine.Param
}

// A carrier is an event with parameters.
type carrier struct {
	*machine.Event
	Method, Params, Fields string
}

func (g *generator) chooseSignatures() {
	g.State = g.StateType.Go
	g.contextNames = map[string]string{}
	for i, p := range g.Context {
		name := p.Name
		if name == "_" || name == g.Name || name == g.StateType.Name || types.Universe.Lookup(name) != nil {
			name = g.local("context" + strconv.Itoa(i+1))
		}
		g.contextNames[p.Name], g.contextArgs = name, append(g.contextArgs, name)
		g.Params += name + " " + p.Type + ", "
		g.Args += name + ", "
	}
	if g.EventType == nil {
		return
	}
	g.Event = g.EventType.Go
	g.EventParams = g.text("$e %s", g.Event)
	g.argFields = map[machine.Param]string{}
	taken := map[string]bool{"_": true}
	for _, e := range g.Events {
		var params, fields []string
		for _, p := range e.Params {
			params = append(params, p.Name+" "+p.Type)
			if p.Name == "_" {
				continue
			}
			if g.argFields[p] == "" {
				g.argFields[p] = claim(taken, []string{p.Name}, func(string) bool { return false })
				g.argsInOrder = append(g.argsInOrder, p)
			}
			fields = append(fields, g.argFields[p]+": "+p.Name)
		}
		if len(params) > 0 {
			g.Carriers = append(g.Carriers, carrier{e, words.Upper(e.Name), strings.Join(params, ", "), strings.Join(fields, ", ")})
		}
	}
	if len(g.Carriers) > 0 {
		g.EventParams += g.text(", $args *@Args")
		g.NoArgs = ", nil"
	}
}

func (g *generator) argsType() jen.Code {
	var fields block
	for _, p := range g.argsInOrder {
		fields = append(fields, g.code("%s %s", g.argFields[p], p.Type))
	}
	return documented(g.comment("@Args holds the parameters of an event."), jen.Type().Id(g.helper("Args")).Struct(fields...))
}

// FireName returns the name of the method that runs an event's step.
func (g *generator) FireName() string {
	if g.Filters || len(g.Carriers) > 0 {
		return "fire"
	}
	return "Fire"
}

// Handle returns the call that offers a fired event. Its arguments are fixed text.
func (g *generator) Handle(event, args string) string {
	method, arguments := "offer", []string{g.expand(event)}
	if g.Buffers {
		method = "handle"
	}
	if len(g.Carriers) > 0 {
		arguments = append(arguments, g.expand(args))
	}
	return g.text("fsm.%s(%s%s)", method, g.Args, strings.Join(arguments, ", "))
}

// Take returns Handle as a bool: whether a rule took the event.
func (g *generator) Take(event, args string) string {
	if g.Outcomes && !g.Buffers {
		return g.text("%s >= @Taken", g.Handle(event, args))
	}
	return g.Handle(event, args)
}

// Unsettled returns the condition that more steps are waiting.
func (g *generator) Unsettled() string {
	var conditions []string
	if g.Buffers {
		conditions = append(conditions, "fsm.call.reoffer")
	}
	if g.Guarded {
		conditions = append(conditions, "fsm.call.queued > 0")
	}
	return strings.Join(conditions, " || ")
}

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
