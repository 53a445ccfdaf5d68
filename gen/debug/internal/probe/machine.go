package probe

import (
	"bytes"
	"math"
	"reflect"
	"time"
	"unsafe"
)

// A Subject is a pointer to a machine. Being one keeps it on the heap, where its address is its identity.
type Subject interface {
	FsmdebugLook(into *Snapshot)
}

// A Machine watches all machines of one type.
type Machine struct {
	ID   uint32
	Sink Sink // nil for the log, which is told the clocks only now and then

	recent, older map[uintptr]*instance
	count         int
	scratch       Snapshot
	record        Record // the one being told, which would else be allocated
	covered       map[[2]int]bool
}

// maxRecent bounds how many machines of a type are remembered. One that is forgotten counts as new when it is
// next used.
const maxRecent = 1 << 17

// An instance is one machine.
type instance struct {
	number   int
	clock    float64
	depth    int    // of the calls under way
	context  []any  // of the outermost
	memory   []byte // as the latest call left it
	told     Snapshot
	outcomes map[int]bool // of the conditions that are tried again and again, as last told

	step      Record
	open      bool // step is running
	announced bool // it has turned out to matter
	moved     bool // it may have entered a state
	again     bool // the next event comes from the buffer
	unflushed bool // the call has told something that the sink may still hold
	frames    int  // since the latest step that did
	toldAt    int64
}

func (m *Machine) sink() Sink {
	if m.Sink != nil {
		return m.Sink
	}
	return shared
}

func (m *Machine) tell(in *instance, r Record, urgent bool) {
	r.Machine = m.ID
	r.Instance = in.number
	r.Clock = in.clock
	r.Wall = time.Now().UnixMilli()
	in.toldAt = r.Wall
	m.record = r
	m.sink().Add(&m.record, urgent)
}

func address(s Subject) uintptr { return reflect.ValueOf(s).Pointer() }

func memory(s Subject) []byte {
	v := reflect.ValueOf(s)
	return unsafe.Slice((*byte)(v.UnsafePointer()), v.Type().Elem().Size())
}

func (m *Machine) look(s Subject) *Snapshot {
	m.scratch.set(Snapshot{})
	s.FsmdebugLook(&m.scratch)
	return &m.scratch
}

func (m *Machine) find(s Subject) *instance {
	at := address(s)
	if in := m.recent[at]; in != nil {
		return in
	}
	if m.recent == nil || len(m.recent) >= maxRecent {
		m.older = m.recent
		m.recent = map[uintptr]*instance{}
		for at, in := range m.older {
			if in.depth > 0 {
				m.recent[at] = in
			}
		}
	}
	m.recent[at] = m.older[at]
	if m.recent[at] == nil {
		m.recent[at] = m.newInstance()
	}
	return m.recent[at]
}

func (m *Machine) newInstance() *instance {
	m.count++
	return &instance{number: m.count, outcomes: map[int]bool{}}
}

// with runs do on a machine's instance, if anyone is listening.
func (m *Machine) with(s Subject, do func(*instance)) {
	if m.sink() != nil {
		mu.Lock()
		defer mu.Unlock()
		do(m.find(s))
	}
}

// Call notes that one of the machine's methods has been called, and whether that found it in a step. Leave must follow.
func (m *Machine) Call(s Subject, busy bool, context ...any) {
	m.with(s, func(in *instance) {
		if in.depth == 0 && !bytes.Equal(in.memory, memory(s)) {
			m.noteChange(s, in, busy)
		}
		in.depth++
		if in.depth == 1 && !busy {
			in.context = append(in.context[:0], context...)
		}
	})
}

// noteChange tells what has become of a machine that something other than its own methods has written to.
func (m *Machine) noteChange(s Subject, in *instance, busy bool) {
	if len(m.look(s).Leaves) == 0 {
		m.retire(in)
		return
	}
	m.begin(s, in, Record{Cause: Replaced})
	m.announce(in)
	m.end(s, in, true)
	if busy {
		m.tell(in, Record{Kind: Alert, Detail: Moved, Text: caller()}, true)
	}
}

// retire leaves the address to another machine.
func (m *Machine) retire(in *instance) {
	if len(in.told.Leaves) > 0 {
		m.tell(in, Record{Kind: Gone}, true)
		*in = *m.newInstance()
	}
}

// Leave notes the end of a call, which has either returned or panicked.
func (m *Machine) Leave(s Subject, returned *bool) {
	m.with(s, func(in *instance) {
		in.depth--
		if in.depth > 0 {
			return
		}
		m.end(s, in, true)
		if !*returned {
			m.tell(in, Record{Kind: Alert, Detail: Panicked, Text: caller()}, true)
		}
		clear(in.context)
		in.context = in.context[:0]
		if len(m.look(s).Leaves) == 0 {
			m.retire(in)
		}
		in.memory = append(in.memory[:0], memory(s)...)
	})
}

// Begin notes that a step begins, and so that any other of the machine has ended. params are names and values in turn.
func (m *Machine) Begin(s Subject, cause Cause, index int, params ...any) {
	text := describe(params)
	m.with(s, func(in *instance) {
		if cause == Event && in.again {
			cause = Again
		}
		in.again = false
		m.begin(s, in, Record{Cause: cause, Index: index, Text: text})
		if cause != Again && cause != Done && cause != Period {
			m.announce(in)
		}
	})
}

// Reoffer notes that the next event comes from the buffer.
func (m *Machine) Reoffer(s Subject) { m.with(s, func(in *instance) { in.again = true }) }

// Walk notes that the periods of an Update have run, and that its walk begins.
func (m *Machine) Walk(s Subject) {
	m.with(s, func(in *instance) {
		if in.step.Cause != Update {
			m.begin(s, in, Record{Cause: Update})
		}
	})
}

// Frame notes that an Update begins.
func (m *Machine) Frame(s Subject, dt float64) {
	m.with(s, func(in *instance) {
		m.begin(s, in, Record{Cause: Update})
		in.frames++
		if dt >= 0 && !math.IsInf(in.clock+dt, 0) {
			in.clock += dt
		} else { // the timers part from the clock
			m.announce(in)
		}
	})
}

func (m *Machine) begin(s Subject, in *instance, step Record) {
	m.end(s, in, false)
	step.Kind = Began
	in.step = step
	in.open = true
	in.announced = false
	in.moved = step.Cause == Force || step.Cause == Replaced
}

func (m *Machine) announce(in *instance) {
	if !in.announced {
		in.announced = true
		in.unflushed = true
		m.tell(in, in.step, in.step.Cause == Start || in.step.Cause == Force || in.step.Cause == Stop)
	}
}

// end ends the step that is running, if any. If it is the last of its call, nothing is kept back.
func (m *Machine) end(s Subject, in *instance, last bool) {
	if !in.open {
		return
	}
	now := m.look(s)
	in.open = false
	if !now.sameButForTime(&in.told) {
		m.announce(in)
	}
	switch {
	case in.announced:
		in.told.set(*now)
		if in.moved {
			clear(in.outcomes)
		}
		in.frames = 0
		m.tell(in, Record{Kind: Ended, Snapshot: *now}, last)
	case !last:
	case in.unflushed || in.step.Cause == Update && in.frames >= 64 && in.frames&(in.frames-1) == 0:
		// A quick program may end before the next tick is due, so there is one at each power of two.
		m.tell(in, Record{Kind: Ticked}, true)
	case m.Sink != nil || time.Now().UnixMilli()-in.toldAt >= tickEvery:
		m.tell(in, Record{Kind: Ticked}, false)
	}
	in.unflushed = in.unflushed && !last
}

// Test notes how a rule's condition has come out, and passes that on. One that is tried in every frame is
// told only when that changes.
func (m *Machine) Test(s Subject, rule int, holds bool) bool {
	m.with(s, func(in *instance) {
		last, known := in.outcomes[rule]
		if known && last == holds && in.step.Cause != Event {
			return
		}
		r := Record{Kind: Tested, Index: rule}
		in.outcomes[rule] = holds
		if holds {
			r.Detail = 1
		}
		m.announce(in)
		m.tell(in, r, false)
	})
	return holds
}

// Take notes that a rule is taken, before any of its hooks runs. target is for a computed one.
func (m *Machine) Take(s Subject, rule, target int) {
	m.with(s, func(in *instance) {
		m.announce(in)
		in.moved = true
		m.tell(in, Record{Kind: Took, Index: rule, Detail: target}, true)
	})
}

// Keep notes that a buffer rule has kept the event.
func (m *Machine) Keep(s Subject, rule int) {
	m.with(s, func(in *instance) {
		if in.announced {
			m.tell(in, Record{Kind: Took, Index: rule}, false)
		}
	})
}

// Queue notes that an event or a Force must wait, and reports a context that it will not get.
func (m *Machine) Queue(s Subject, cause Cause, index int, context []any, params ...any) {
	text := describe(params)
	m.with(s, func(in *instance) {
		m.tell(in, Record{Kind: Queued, Cause: cause, Index: index, Text: text}, true)
		for i, running := range in.context {
			if !same(running, context[i]) {
				m.tell(in, Record{Kind: Alert, Detail: OtherContext, Index: i, Text: caller()}, true)
			}
		}
	})
}

// Cover tells of an entered leaf or a taken rule, the first time. It allocates nothing after that, so tests
// of allocations still pass.
func (m *Machine) Cover(kind Kind, indexes ...int) {
	mu.Lock()
	defer mu.Unlock()
	if m.covered == nil {
		m.covered = map[[2]int]bool{}
	}
	for _, index := range indexes {
		if key := [2]int{int(kind), index}; !m.covered[key] && shared != nil {
			m.covered[key] = true
			m.record = Record{Kind: kind, Machine: m.ID, Index: index}
			shared.Add(&m.record, true)
		}
	}
}

// Slot returns a bool as a snapshot holds it.
func Slot(set bool) float64 {
	if set {
		return 1
	}
	return 0
}
