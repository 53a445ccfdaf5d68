// Package machine is the model of a state machine: its tree of states, and its directives with their names resolved.
// It knows nothing of go/types or of how code is printed. Package plan works out what it does.
package machine

import (
	"go/token"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/builds"
)

// The limits of a machine.
const (
	MaxStates     = 10_000
	MaxEvents     = 1_000
	MaxNesting    = 32
	MaxStackDepth = 32
)

// A Machine is one annotated state type with its constants.
type Machine struct {
	Name    string
	Package string
	Pos     token.Position // of the state type
	Source  string         // the name of the file that has the state type
	File    string         // the generated file's name
	Builds  builds.Set     // the builds that have both of those files

	Root      *State   // the machine itself, as the outermost state
	States    []*State // in declaration order, without Root
	Events    []*Event
	StateType Enum
	EventType *Enum // nil without //fsm:events
	Context   []Param
	Clock     *Clock // nil unless the machine uses time
	Observe   *Code
	QueueSize int
	Save      bool
	Exact     bool // whether timed rules run at the very moments at which they fall due
	Hooks     []*Hook
	Crowds    []Crowd
	Claims    []Claim
	Diagrams  []Diagram
	API       map[string]bool // the exported methods to generate
	Names     Names

	// Set by Link.
	Lanes       []*Lane
	StackRegion *State // the region, or Root, whose states the stack remembers
}

// An Enum is the state type or the event type.
type Enum struct {
	Name     string
	Go       Go
	Kind     Kind
	Bits     int // 0 for int, uint and strings
	Stringer Stringer
	Parse    string     // the name of the function to generate, or "" if it is provided elsewhere
	Values   string     // the same for the function that returns all constants
	Builds   builds.Set // the builds in which this machine provides String, Parse and Values
}

// A Kind is the underlying kind of an enum or a clock.
type Kind uint8

const (
	Signed Kind = iota
	Unsigned
	Float
	String
)

// A Stringer says where an enum's String method comes from.
type Stringer uint8

const (
	NoStringer     Stringer = iota // there is none that returns a string
	UsersStringer                  // written by hand or by another tool
	SharedStringer                 // generated with another machine
	OwnStringer                    // generated with this machine
)

// A Clock is the type of dt and elapsed.
type Clock struct {
	Go       Go
	Kind     Kind
	Bits     int // 0 for int and uint
	Duration bool
	Float64  bool // whether the type is float64 itself
}

// A Param is a context parameter or an event parameter.
type Param struct {
	Name string
	Type Go
	// Two parameters with the same name and the same variant have identical types, however those are spelt.
	Variant int
}

// A Hook is a method of the user's choosing, which runs the during lines of the active states.
type Hook struct {
	Name   string
	Params []Param
}

// A Crowd is a batch update over a slice whose elements each hold a machine.
type Crowd struct {
	Name     string
	Slice    Go // the slice's type
	Pointers bool
	Field    string
}

// A Claim is a never or a home directive.
type Claim struct {
	Pos    token.Position
	Source string
	Home   bool
	States []*State
}

// A Diagram is a file that //fsm:diagram keeps up to date.
type Diagram struct {
	Pos  token.Position
	Path string // as written
}

// HasNesting reports whether the machine is more than one flat list of states.
func (m *Machine) HasNesting() bool {
	return m.Root.Parallel || slices.ContainsFunc(m.States, func(s *State) bool { return !s.IsLeaf() })
}

// Code returns all the Go in the machine's directives.
func (m *Machine) Code() []*Code {
	all := []*Code{m.Observe}
	for s := range m.Root.Tree() {
		all = append(all, s.code()...)
	}
	return slices.DeleteFunc(all, func(c *Code) bool { return c == nil })
}
