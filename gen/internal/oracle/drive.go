package oracle

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
)

// A Subject is a machine under test, with its states and events as numbers.
type Subject interface {
	Start()
	StartIn(s int)
	Stop()
	Fire(e, amount int) bool
	Can(e, amount int) bool
	Force(s int)
	Update(dt int)
	Paint(n int)
	View(c *Chart) View
}

// A View is the answer to every query.
type View struct {
	State, Previous, Elapsed, Due int
	Done, IsZero                  bool
	String                        string
	States                        []StateView
}

// A StateView is the answer to every query about one state.
type StateView struct {
	In, Suspended bool
	Leaf, Elapsed int
}

func (in *Interpreter) View(c *Chart) View {
	leaves := in.leaves(c.Root)
	v := View{
		State:    leaves[0].ID,
		Previous: in.previous.ID,
		Elapsed:  in.active[leaves[0]].elapsed,
		Done:     in.done(c.Root),
		IsZero:   !in.started,
		Due:      in.due(),
	}
	var names []string
	for _, leaf := range leaves {
		names = append(names, leaf.Name)
		if c.Values == "string" {
			names[len(names)-1] = text(leaf.ID)
		}
	}
	v.String = strings.Join(names, "+")
	regions := c.Root.Parallel || slices.ContainsFunc(c.States, func(s *State) bool { return s.Parallel })
	for _, s := range c.States {
		sv := StateView{In: in.active[s] != nil, Leaf: s.ID}
		sv.Suspended = !sv.In &&
			slices.ContainsFunc(in.stack, func(frame map[*State]*stay) bool { return frame[s] != nil })
		if sv.In {
			sv.Elapsed = in.active[s].elapsed
		}
		if sv.In && regions {
			sv.Leaf = in.leaves(s)[0].ID
		}
		v.States = append(v.States, sv)
	}
	return v
}

func (in *Interpreter) done(s *State) bool {
	if s.Parallel {
		return !slices.ContainsFunc(s.Children, func(region *State) bool { return !in.done(region) })
	}
	return in.finished(s)
}

// A World is the user's code for one run. It logs what it sees, and now and then fires, forces or panics.
type World struct {
	Sum     int // all that a pure chart's code touches
	Log     []string
	Subject Subject
	Absent  bool // it does nothing, for the machines that only fill up a crowd

	Gentle   bool // no frame is long enough to saturate a timer
	Panicked bool // in the latest call

	fired  int // in this call
	chart  *Chart
	random *rand.Rand
}

// NewWorld returns a world whose choices depend on the seed alone.
func NewWorld(c *Chart, seed int) *World {
	return &World{chart: c, random: rand.New(rand.NewPCG(uint64(seed), 9))}
}

func (w *World) log(args ...any) {
	if len(w.Log) > 300 { // done rules are going round and round
		w.Log = append(w.Log[:300], fmt.Sprint(args...))
		return
	}
	w.Log = append(w.Log, fmt.Sprint(args, w.Sum, w.Subject.View(w.chart)))
}

func (w *World) Hook(id, value int) {
	if w.Absent {
		return
	}
	if w.chart.Pure {
		w.Sum = (31*w.Sum + id + value) % 65521
		return
	}
	w.log("hook", id, value)
	n := w.random.IntN(100)
	switch {
	case w.fired > 20: // lest they go on for ever
	case n < 12:
		for range pick(chooser{Rand: w.random}, 1, 1, 1, 1, 1, 5) {
			w.fired++
			w.log("queued", w.Subject.Fire(w.random.IntN(w.chart.Events), n))
		}
	case n < 14:
		w.fired++
		w.Subject.Force(w.random.IntN(len(w.chart.States)))
	case n < 15:
		panic("hook")
	}
}

func (w *World) Cond(id, value int) bool {
	if w.Absent {
		return false
	}
	if w.chart.Pure {
		return (w.Sum+id+value)%3 == 0
	}
	w.log("cond", id, value)
	return w.random.IntN(5) < 2
}

func (w *World) Draw(id int) int {
	if w.Absent || w.chart.Pure {
		return ((w.Sum+id)%5 + 5) % 5
	}
	w.Log = append(w.Log, fmt.Sprint("draw ", id))
	return w.random.IntN(5)
}

func (w *World) Pick(id, among int) int {
	if w.Absent || w.chart.Pure {
		return ((w.Sum+id)%among + among) % among
	}
	w.log("pick", id)
	return w.random.IntN(among)
}

// frame returns a time step. Now and then it is negative, or takes the timers to the end of their range.
func (w *World) frame(n int) int {
	c := w.chart
	odd := w.random.IntN(60)
	switch {
	case odd == 0 && c.Clock != "uint32":
		return -2
	case odd < 6 && c.Exact:
		return 3 + n%9
	case odd < 3 && !w.Gentle && c.Most() > 0 && c.Most() <= math.MaxUint32 &&
		!c.Has(func(r *Rule) bool { return r.Verb == "every" }):
		return c.Most() / (1 + n%5)
	}
	return n % 3
}

// Call makes one random call.
func (w *World) Call() {
	defer func() {
		if r := recover(); r != nil {
			if _, crashed := r.(error); crashed {
				panic(r)
			}
			w.Panicked = true
			w.log("panic")
		}
	}()
	w.Sum = w.Sum + w.random.IntN(3)
	w.fired = 0
	w.Panicked = false
	n := w.random.IntN(100)
	e := w.random.IntN(w.chart.Events)
	switch {
	case n < 10 && w.chart.Paints:
		w.Subject.Paint(n)
		w.log("Paint")
	case n < 50:
		w.log("Fire", e, w.Subject.Fire(e, n))
	case n < 60:
		w.log("Can", e, w.Subject.Can(e, n))
	case n < 91:
		dt := w.frame(n)
		w.Subject.Update(dt)
		w.log("Update", dt)
	case n < 95:
		w.Subject.Force(w.random.IntN(len(w.chart.States)))
		w.log("Force")
	case n < 99:
		w.Subject.Stop()
		w.log("Stop")
		if n < 97 {
			w.Subject.StartIn(w.random.IntN(len(w.chart.States)))
			w.log("StartIn")
		}
	default:
		w.Subject.Start()
		w.log("Start")
	}
}
