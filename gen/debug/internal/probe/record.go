// Package probe is what an instrumented game links. Its source is copied into the game's module, so it
// imports only the standard library and keeps to Go 1.21. It starts no goroutine, and does nothing unless
// fsmdebug has started the game.
package probe

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// A Kind says what a record reports.
type Kind uint8

const (
	Hello   Kind = iota // a process has started; Index is its ID
	Began               // a step that matters; Cause, Index and Text say which
	Tested              // the condition of the rule Index came out as Detail, 0 or 1
	Took                // the rule Index is being taken; Detail is its computed target
	Ended               // the step is over, and has left the Snapshot
	Queued              // as Began, for a step that must wait
	Ticked              // time has passed, and nothing else
	Gone                // the machine was stopped or zeroed
	Alert               // a fault in the game; Detail says which, and Text where
	Dropped             // Index records were lost before this one
	Entered             // for coverage: the leaf Index, for the first time
	Covered             // for coverage: the rule Index, for the first time
	kinds
)

// A Cause is what begins a step.
type Cause uint8

const (
	Start    Cause = iota // in the state Index
	Event                 // the event Index; Text holds its parameters
	Again                 // the same, from the buffer
	Update                // a frame
	Done                  // a state has finished
	Force                 // to the state Index
	Stop                  // of the machine
	Replaced              // no step: the machine was loaded, assigned to or moved here between calls
	Period                // of an every rule
	causes
)

// These are the faults of an Alert.
const (
	OtherContext = iota // Index is the parameter that differs
	Moved
	Panicked
)

// A Record is one thing that has happened to one machine. States, events and rules go by their numbers in the plan.
type Record struct {
	Kind          Kind
	Cause         Cause
	Machine       uint32 // which type
	Process       uint32
	Instance      int   // within the process and the type
	Wall          int64 // milliseconds since 1970
	Clock         float64
	Index, Detail int
	Text          string
	Snapshot
}

// A Snapshot is all that a machine holds. It is empty before the start.
type Snapshot struct {
	Leaves []int // of each lane
	Stack  []int // the leaves of each frame, oldest first
	Buffer []int
	Slots  []float64 // a bool is 0 or 1
	Timers []float64
	Left   []float64 // of each buffered event, or -1 for ever
}

// set makes s a copy of other, and reuses the memory that s already has.
func (s *Snapshot) set(other Snapshot) {
	s.Leaves = append(s.Leaves[:0], other.Leaves...)
	s.Stack = append(s.Stack[:0], other.Stack...)
	s.Buffer = append(s.Buffer[:0], other.Buffer...)
	s.Slots = append(s.Slots[:0], other.Slots...)
	s.Timers = append(s.Timers[:0], other.Timers...)
	s.Left = append(s.Left[:0], other.Left...)
}

// sameButForTime reports whether two snapshots are the same, apart from their timers.
func (s *Snapshot) sameButForTime(other *Snapshot) bool {
	sameBits := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
	return slices.Equal(s.Leaves, other.Leaves) &&
		slices.Equal(s.Stack, other.Stack) &&
		slices.Equal(s.Buffer, other.Buffer) &&
		slices.EqualFunc(s.Slots, other.Slots, sameBits)
}

// fields passes each field of the record to a codec, which reads it or writes it.
func (r *Record) fields(c *codec) {
	number(c, &r.Kind)
	number(c, &r.Cause)
	number(c, &r.Machine)
	number(c, &r.Process)
	number(c, &r.Wall)
	for _, n := range [...]*int{&r.Instance, &r.Index, &r.Detail} {
		number(c, n)
	}
	c.float(&r.Clock)
	c.text(&r.Text)
	if r.Kind != Ended {
		return
	}
	for _, list := range [...]*[]int{&r.Leaves, &r.Stack, &r.Buffer} {
		for i := range resized(c, list) {
			number(c, &(*list)[i])
		}
	}
	for _, list := range [...]*[]float64{&r.Slots, &r.Timers, &r.Left} {
		for i := range resized(c, list) {
			c.float(&(*list)[i])
		}
	}
}

// Append appends the record's bytes.
func (r *Record) Append(data []byte) []byte {
	c := codec{data: data}
	r.fields(&c)
	return c.data
}

// Read reads a record from the start of the data, and returns the rest. It reports whether that went well.
func Read(data []byte) (r Record, rest []byte, ok bool) {
	c := codec{data: data, reading: true}
	r.fields(&c)
	return r, c.data, !c.failed && r.Kind < kinds && r.Cause < causes
}

type codec struct {
	data            []byte
	reading, failed bool
}

func number[N ~uint8 | ~uint32 | ~int | ~int64](c *codec, n *N) {
	if !c.reading {
		c.data = binary.AppendVarint(c.data, int64(*n))
		return
	}
	value, size := binary.Varint(c.data)
	*n = N(value)
	if size <= 0 {
		c.failed = true
		size = len(c.data)
	}
	c.data = c.data[size:]
}

// float stores the bytes in reverse order, which makes a round number short.
func (c *codec) float(x *float64) {
	reversed := int64(bits.ReverseBytes64(math.Float64bits(*x)))
	number(c, &reversed)
	*x = math.Float64frombits(bits.ReverseBytes64(uint64(reversed)))
}

// length reads or writes the length of a list. Each element must take at least one byte.
func (c *codec) length(n int) int {
	number(c, &n)
	if c.reading && (n < 0 || n > len(c.data)) {
		c.failed = true
		n = 0
	}
	return n
}

func (c *codec) text(s *string) {
	n := c.length(len(*s))
	if c.reading {
		*s = string(c.data[:n])
		c.data = c.data[n:]
	} else {
		c.data = append(c.data, *s...)
	}
}

func resized[T any](c *codec, list *[]T) []T {
	if n := c.length(len(*list)); c.reading && n > 0 {
		*list = make([]T, n)
	}
	return *list
}
