package oracle

import (
	"maps"
	"slices"
)

// QueueSize is that of every chart. It is small, so that some runs go past it.
const QueueSize = 3

// An Env stands for the user's code.
type Env interface {
	Hook(id, value int)
	Cond(id, value int) bool
	Draw(id int) int
	Pick(id, among int) int
}

// An Interpreter runs a chart.
type Interpreter struct {
	*Chart
	Env       Env
	StackSize int
	Taken     func(*Rule)         // if set, hears of each rule that holds
	Changed   func(left []*State) // if set, hears of each transition
	Timer     func(s *State) int  // if set, overrides the timers that after rules see
	Never     map[*Rule]bool      // are passed over
	Stepwise  bool                // done rules wait for Join
	NoBuffer  bool                // buffer acts as ignore

	runaways int // how many calls have run to the limit of steps

	memory
	busy, moved, joins bool
	queue              []func()
}

// memory is what lasts between calls.
type memory struct {
	started  bool
	owed     bool // a panic has cut off a done rule
	active   map[*State]*stay
	previous *State
	history  map[*State][]*State // the leaves
	stack    []map[*State]*stay
	buffer   []waiting
}

// A stay is one entry of a state.
type stay struct {
	elapsed int
	drawn   map[*Rule]int
	spent   map[*Rule]bool
	start   map[*Rule]int // of the period under way
}

type waiting struct {
	event, left int
	forever     bool
}

// NewInterpreter returns an interpreter that has not started.
func NewInterpreter(c *Chart, env Env, stackSize int) *Interpreter {
	in := &Interpreter{Chart: c, Env: env, StackSize: stackSize}
	in.reset()
	return in
}

func (in *Interpreter) reset() {
	in.memory = memory{active: map[*State]*stay{}, history: map[*State][]*State{}}
	in.activate(in.Root, nil, nil)
	in.previous = in.leaves(in.Root)[0]
}

func cloneStays(stays map[*State]*stay) map[*State]*stay {
	clone := map[*State]*stay{}
	for s, st := range stays {
		clone[s] = &stay{st.elapsed, maps.Clone(st.drawn), maps.Clone(st.spent), maps.Clone(st.start)}
	}
	return clone
}

// within returns the active states in s, s included: outermost first, regions in order.
func (in *Interpreter) within(s *State) []*State {
	if in.active[s] == nil {
		return nil
	}
	all := []*State{s}
	for _, child := range s.Children {
		all = append(all, in.within(child)...)
	}
	return all
}

func (in *Interpreter) leaves(s *State) []*State {
	return slices.DeleteFunc(in.within(s), func(s *State) bool { return !s.isLeaf() })
}

func (in *Interpreter) finished(s *State) bool {
	return slices.ContainsFunc(s.Children, func(child *State) bool { return child.Final && in.active[child] != nil })
}

func (in *Interpreter) stackRegion() *State {
	for _, r := range in.Rules {
		if r.Stack != "" {
			return r.Owner.region()
		}
	}
	return nil
}

// call is settle for the outermost call. If that panics, the queue is dropped, and a done rule stays owed.
func (in *Interpreter) call(first func()) {
	in.busy = true
	in.owed = false
	defer func() {
		in.owed = !in.Stepwise && in.owes()
		in.busy = false
		in.moved = false
		in.joins = false
		in.queue = nil
	}()
	in.settle(first)
}

// ready starts the machine, or takes the done rule that it owes.
func (in *Interpreter) ready() {
	in.Start()
	if in.owed {
		in.call(func() { in.joins = true })
	}
}

// owes reports whether the machine has started, and a done rule without a condition could be taken.
func (in *Interpreter) owes() bool {
	isSure := func(r *Rule) bool { return r.Verb == "done" && r.Cond == "" && in.applies(r) }
	hasSureRule := func(s *State) bool { return slices.ContainsFunc(s.Rules, isSure) }
	return in.started && slices.ContainsFunc(in.finishedOwners(in.Root), hasSureRule)
}

// settle runs a first step and all that follow from it.
func (in *Interpreter) settle(first func()) {
	steps := 0
	step := func(do func()) {
		steps++
		if steps > 10_000 {
			in.runaways++
			panic("too many steps")
		}
		do()
	}
	for step(first); in.moved || in.joins || len(in.queue) > 0; {
		if in.joins {
			in.joins = false
			if !in.Stepwise && len(in.finishedOwners(in.Root)) > 0 {
				step(in.join)
			}
			continue
		}
		if !in.moved {
			next := in.queue[0]
			in.queue = in.queue[1:]
			step(next)
			continue
		}
		in.moved = false
		for _, w := range slices.Clone(in.buffer) {
			step(func() { in.handle(w.event, 0, true) })
			if in.moved {
				break
			}
		}
	}
}

func (in *Interpreter) enqueue(step func()) { in.queue = append(in.queue, step) }

// finishedOwners returns the finished states in s that have done rules: innermost first, earlier regions first.
func (in *Interpreter) finishedOwners(s *State) []*State {
	var all []*State
	for _, child := range s.Children {
		if in.active[child] != nil {
			all = append(all, in.finishedOwners(child)...)
		}
	}
	if in.done(s) && slices.ContainsFunc(s.Rules, func(r *Rule) bool { return r.Verb == "done" }) {
		all = append(all, s)
	}
	return all
}

func (in *Interpreter) join() {
	for _, s := range in.finishedOwners(in.Root) {
		for _, r := range s.Rules {
			if r.Verb == "done" && in.applies(r) && in.holds(r, 0) {
				in.take(r, in.target(r), 0)
				return
			}
		}
	}
}

// MustJoin reports whether a done rule is sure to be taken, if they are tried.
func (in *Interpreter) MustJoin() bool {
	return slices.ContainsFunc(in.finishedOwners(in.Root), func(s *State) bool {
		return slices.ContainsFunc(s.Rules, func(r *Rule) bool {
			return r.Verb == "done" && in.applies(r) && in.test(r, func() bool { return false })
		})
	})
}

func (in *Interpreter) applies(r *Rule) bool {
	return (r.Stack != "pop" || len(in.stack) > 0) && !in.Never[r]
}

func (in *Interpreter) Start() { in.StartIn(in.leaves(in.Root)[0].ID) }

func (in *Interpreter) StartIn(id int) {
	if !in.started {
		clear(in.active)
		in.activate(in.Root, in.States[id:id+1], nil)
		in.previous = in.leaves(in.Root)[0]
		in.started = true
		in.call(func() {
			in.joins = true
			in.enter(in.Root, 0)
		})
	}
}

func (in *Interpreter) Stop() {
	if in.started {
		in.call(func() {
			in.exit(in.Root, 0)
			in.reset()
			in.queue = nil
		})
	}
}

func (in *Interpreter) Fire(e, amount int) (taken bool) {
	if in.busy {
		in.enqueue(func() { in.handle(e, amount, false) })
		return false
	}
	in.ready()
	in.call(func() { taken = in.handle(e, amount, false) })
	return taken
}

func (in *Interpreter) Can(e, amount int) bool {
	o := &offer{event: e, amount: amount, asking: true}
	in.search(in.Root, o)
	return o.taken
}

func (in *Interpreter) Force(id int) {
	step := func() {
		around := in.States[id].Parent
		for in.active[around] == nil {
			around = around.Parent
		}
		in.transition(around, in.States[id:id+1], nil, 0)
	}
	if in.busy {
		in.enqueue(step)
		return
	}
	in.ready()
	in.call(step)
}

// sees returns the value that a rule's code reads.
func (in *Interpreter) sees(r *Rule, amount int) int {
	if r.Verb == "on" && len(r.Events) == 1 && in.Carries(r.Events[0]) {
		return in.active[r.Owner].elapsed + 100*amount
	}
	return in.active[r.Owner].elapsed
}

func (in *Interpreter) holds(r *Rule, amount int) bool {
	holds := in.test(r, func() bool { return in.Env.Cond(r.ID, in.sees(r, amount)) })
	if holds && in.Taken != nil {
		in.Taken(r)
	}
	return holds
}

func (in *Interpreter) test(r *Rule, opaque func() bool) bool {
	isIn := in.active[r.Tested] != nil
	switch r.Cond {
	case "?":
		return opaque()
	case "in":
		return isIn
	case "!in":
		return !isIn
	case "in&&?":
		return isIn && opaque()
	case "?||in":
		return opaque() || isIn
	case "done":
		return in.done(in.Root)
	case "late", "!early&&?", "late||?":
		late := in.active[r.Owner].elapsed >= r.Late
		if in.Timer != nil { // timers can be anything
			return opaque()
		}
		if r.Cond == "late||?" {
			return late || opaque()
		}
		return late && (r.Cond == "late" || opaque())
	}
	return r.Cond != "false"
}

// An offer is one event on its way through the states.
type offer struct {
	event, amount   int
	asking          bool // for Can
	taken, buffered bool
	keep            waiting
}

func (in *Interpreter) unbuffer(e int) {
	in.buffer = slices.DeleteFunc(in.buffer, func(w waiting) bool { return w.event == e })
}

func (in *Interpreter) handle(e, amount int, again bool) bool {
	o := &offer{event: e, amount: amount, keep: waiting{event: e}}
	in.search(in.Root, o)
	i := slices.IndexFunc(in.buffer, func(w waiting) bool { return w.event == e })
	switch {
	case o.taken || !o.buffered || in.NoBuffer:
		in.unbuffer(e)
	case i < 0:
		in.buffer = append(in.buffer, o.keep)
	case !again:
		in.buffer[i] = o.keep
	}
	return o.taken
}

// search offers the event to the states in s, and reports whether the search has ended.
func (in *Interpreter) search(s *State, o *offer) (ended bool) {
	before := maps.Clone(in.active)
	for _, child := range s.Children {
		if before[child] != nil && in.active[child] == before[child] && !(o.asking && o.taken) {
			ended = in.search(child, o) || ended
		}
	}
	if ended || in.finished(s) {
		return ended
	}
	for _, r := range s.Rules {
		if r.Verb == "on" && slices.Contains(r.Events, o.event) && in.applies(r) && in.holds(r, o.amount) {
			o.taken = true
			if !o.asking {
				in.unbuffer(o.event)
				in.take(r, in.target(r), o.amount)
			}
			return true
		}
	}
	for _, r := range s.Rules {
		if r.Verb == "buffer" && slices.Contains(r.Events, o.event) {
			if !o.asking {
				o.buffered = true
				o.keep.forever = o.keep.forever || r.Time == 0
				o.keep.left = max(o.keep.left, in.time(r))
			}
			return true
		}
	}
	return slices.ContainsFunc(s.Rules, func(r *Rule) bool {
		return r.Verb == "ignore" && (r.Events == nil || slices.Contains(r.Events, o.event))
	})
}
