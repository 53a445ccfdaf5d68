// Package oracle is what the property tests compare fsmgen with: random machines,
// and an interpreter that follows docs/behaviour.md sentence by sentence.
// It shares no code with the generator. It imports only the standard
// library, so that a test can copy it next to generated code.
package oracle

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A Chart is a random machine.
type Chart struct {
	Name   string
	Prefix string // of the names of its types
	Root   *State
	States []*State // in declaration order, without Root
	Rules  []*Rule
	Events int  // the last one carries a parameter, unless Plain
	Plain  bool // no event has parameters
	Pure   bool // its directives call nothing
	Timed  bool
	Crowd  bool
	Exact  bool // Its drawn times are then at least 1, since a cycle of zeros would run to the limit.
	Paints bool // it has a hook Paint, in which the machine and every other state do something
	Lists  bool // parents list their children, and the constants are declared in reverse

	Observes        bool
	Clock           string
	Values          string // how its constants are numbered: iota, sparse or string
	Context, Amount string // what its parameters are called
	Was             string // its earlier name, if any
	EventNames      []string
	Never           []*State
	Home            *State
}

// A State is a state of a Chart, or its root.
type State struct {
	ID       int // in Chart.States; -1 for the root
	Name     string
	Was      string
	Parent   *State
	Children []*State
	Initial  *State
	Rules    []*Rule

	Parallel, Final, External, Partial bool
	Enter, Exit, Update                bool
}

// A Rule is an on, when, after, every, done, ignore or buffer directive.
type Rule struct {
	ID       int
	Verb     string
	Owner    *State
	Events   []int  // nil for ignore *
	Cond     string // "", "?", "true", "false", "in", "!in", "in&&?", "?||in", "late", "!early&&?", "late||?" or "done"
	Tested   *State // by in
	Late     int    // what late and early compare elapsed with
	Time     int    // 0 for none, and -1 for one that is drawn
	Stack    string
	History  string
	Targets  []*State // several if it is computed
	Computed bool
	Do       bool
	Edits    int // of its action, which change only its text
}

func (r *Rule) moves() bool { return r.Targets != nil || r.Stack == "pop" }

func (r *Rule) isTimed() bool { return r.Verb == "after" || r.Verb == "every" }

func (r *Rule) isAboutEvents() bool {
	return r.Verb == "on" || r.Verb == "ignore" || r.Verb == "buffer"
}

func (s *State) canFinish() bool {
	if s.Parallel {
		return !slices.ContainsFunc(s.Children, func(region *State) bool { return !region.canFinish() })
	}
	return slices.ContainsFunc(s.Children, func(child *State) bool { return child.Final })
}

// Within reports whether s is outer or lies inside it.
func (s *State) Within(outer *State) bool { return s != nil && (s == outer || s.Parent.Within(outer)) }

func (s *State) inside(outer *State) bool { return s != outer && s.Within(outer) }

func (s *State) isLeaf() bool { return len(s.Children) == 0 }

func (s *State) isRegion() bool { return s.Parent != nil && s.Parent.Parallel }

func (s *State) region() *State {
	if s.Parent == nil || s.isRegion() {
		return s
	}
	return s.Parent.region()
}

type chooser struct {
	*rand.Rand
	*Chart
}

func (c chooser) percent(n int) bool { return c.IntN(100) < n }

func pick[T any](c chooser, from ...T) T { return from[c.IntN(len(from))] }

// Random returns a machine of at most about size states that is well formed, though the validator may find
// faults in it.
func Random(seed, size int) *Chart {
	c := chooser{rand.New(rand.NewPCG(uint64(seed), 7)), &Chart{Name: fmt.Sprintf("M%d", seed)}}
	c.Events = 2 + c.IntN(3)
	c.Plain = c.percent(40)
	c.Pure = c.percent(25)
	c.Timed = c.percent(80)
	c.Observes = c.percent(60)
	c.Crowd = c.Timed && c.percent(40)
	c.Clock = pick(c, "time.Duration", "int32", "uint32", "float64", "float32", "int")
	c.Values = pick(c, "iota", "iota", "sparse", "string")
	c.Lists = seed%3 == 1
	c.Paints = seed%4 == 2
	c.Exact = c.Timed && seed%5 == 3
	c.Prefix = c.Name
	c.Context = pick(c, "x", "e", "s", "len", "text", "target", "next", "i")
	c.Amount = pick(c, "amount", "args", "taken", "from", "leaf")
	for e := range c.Events {
		c.EventNames = append(c.EventNames, fmt.Sprintf("%sE%d", c.Name, e))
	}
	c.Root = &State{ID: -1, Name: c.Name, Partial: c.percent(50)}
	c.grow(c.Root, 2+c.IntN(size-1), pick(c, 0, 40, 60, 60), pick(c, 0, 35, 50))

	var stackRegion *State
	if c.percent(50) {
		stackRegion = pick(c, c.States...).region()
	}
	buffers := c.percent(50)
	for _, s := range append([]*State{c.Root}, c.States...) {
		s.Update = c.Timed && c.percent(25)
		for range c.IntN(5) {
			c.addRule(s, stackRegion, buffers, pick(c, "on", "on", "on", "on", "on", "on", "when", "after",
				"after", "after", "every", "ignore", "buffer"))
		}
		if s.canFinish() && c.percent(60) {
			for range 1 + c.IntN(2) {
				c.addRule(s, stackRegion, buffers, "done")
			}
			last := s.Rules[max(0, len(s.Rules)-1):]
			if len(last) > 0 && last[0].Verb == "done" {
				last[0].Cond = ""
			}
		}
	}
	if seed%4 == 3 {
		c.calm()
	}
	c.Never = []*State{pick(c, c.States...), pick(c, c.States...)}
	c.Home = pick(c, c.States...)
	return c.Chart
}

// calm edits the chart so that most states have no work in a frame, other than conditions that call nothing.
func (c chooser) calm() {
	c.Crowd = false
	for _, s := range append([]*State{c.Root}, c.States...) {
		s.Update = s.Update && s.isLeaf() && c.percent(40)
		for _, r := range s.Rules {
			if r.Verb == "when" && strings.Contains(r.Cond, "?") && c.percent(90) {
				r.Cond = "late"
				r.Late = 1 + c.IntN(5)
			}
		}
	}
}

// grow gives s children, and shares out the rest of the budget among them.
func (c chooser) grow(s *State, budget, nesting, regions int) {
	s.Parallel = c.percent(regions)
	n := budget
	if nesting > 0 {
		n = min(budget, pick(c, 1, 2, 2, 2, 3, 3))
	}
	for range n {
		child := &State{ID: len(c.States), Name: fmt.Sprintf("%sS%d", c.Name, len(c.States)), Parent: s}
		child.Enter = c.percent(50)
		child.Exit = c.percent(50)
		child.External = c.percent(4)
		c.States = append(c.States, child)
		s.Children = append(s.Children, child)
	}
	budget -= n
	for i, child := range s.Children {
		share := (budget + n - i - 1) / (n - i)
		if share > 0 && (s.Parallel || i == n-1 || c.percent(nesting)) {
			share = min(budget, max(share, 2))
			budget -= share
			c.grow(child, share, nesting, regions)
		}
		child.Final = child.isLeaf() && !s.Parallel && c.percent(14)
	}
	if !s.Parallel {
		s.Initial = pick(c, s.Children...)
	}
}

func (c chooser) addRule(s, stackRegion *State, buffers bool, verb string) {
	r := &Rule{ID: len(c.Rules), Owner: s, Verb: verb}
	r.Events = c.Perm(c.Events)[:pick(c, 1, 1, 1, 2)]
	switch r.Verb {
	case "ignore", "buffer":
		clashes := func(other *Rule) bool {
			isShared := func(e int) bool { return slices.Contains(other.Events, e) }
			return (other.Verb == "ignore" || other.Verb == "buffer") && slices.ContainsFunc(r.Events, isShared)
		}
		cannotBuffer := r.Verb == "buffer" && (!buffers || slices.ContainsFunc(r.Events, c.Carries))
		if cannotBuffer || slices.ContainsFunc(s.Rules, clashes) {
			return
		}
		if r.Verb == "buffer" && c.Timed {
			r.Time = pick(c, 0, -1, 2, 3)
		} else if r.Verb == "ignore" && c.percent(15) {
			r.Events = nil
		}
	default:
		r.Cond = pick(c, "", "", "", "?", "?", "?", "?", "in", "!in", "in&&?", "?||in",
			pick(c, "true", "false", "done"))
		r.Tested = pick(c, c.States...)
		if c.Timed && c.percent(15) {
			r.Cond = pick(c, "late", "!early&&?", "late||?")
			r.Late = 1 + c.IntN(3)
		}
		if r.Verb == "when" && r.Cond == "" {
			r.Cond = "?"
		} else if r.isTimed() {
			r.Time = pick(c, -1, 1, 2, 3)
		}
		if !s.Final && r.Verb != "every" && (r.Verb == "when" || r.Verb == "done" || c.percent(80)) {
			c.aim(r, stackRegion)
		}
		r.Do = !r.moves() || c.percent(40)
		if r.Verb != "on" && r.Verb != "done" && !c.Timed || (r.Verb == "when" || r.Verb == "done") && !r.moves() {
			return
		}
	}
	c.Rules = append(c.Rules, r)
	s.Rules = append(s.Rules, r)
}

func (c chooser) aim(r *Rule, stackRegion *State) {
	if r.Owner.region() == stackRegion && c.percent(45) {
		r.Stack = pick(c, "push", "push", "pop", "pop", "pop", "clear")
	}
	if r.Verb == "done" && r.Stack == "push" {
		r.Stack = "clear"
	}
	targets := slices.DeleteFunc(slices.Clone(c.States), func(t *State) bool {
		around := scope(r.Owner, []*State{t})
		crosses := around.Parallel && r.Owner != around && toward(around, r.Owner) != toward(around, t)
		// A push that goes forward, and a plain rule that does too, seldom leak.
		return crosses || r.Stack != "" && t.region() != stackRegion || r.Stack == "push" && t.ID <= r.Owner.ID
	})
	switch {
	case r.Stack == "pop":
	case len(targets) == 0:
		r.Stack = ""
	default:
		c.Shuffle(len(targets), func(i, j int) {
			targets[i], targets[j] = targets[j], targets[i]
		})
		r.Targets = targets[:1]
		r.Computed = c.percent(20)
		if r.Computed {
			r.Targets = targets[:min(len(targets), 1+c.IntN(3))]
		}
		all := func(is func(*State) bool) bool {
			return !slices.ContainsFunc(r.Targets, func(t *State) bool { return !is(t) })
		}
		if all(func(t *State) bool { return !t.isLeaf() }) && c.percent(45) {
			r.History = pick(c, "history", "deep history")
		}
		inStackRegion := func(s *State) bool { return s.region() == stackRegion }
		leadsBack := r.Targets[0].ID <= r.Owner.ID
		if r.Stack == "" && leadsBack && inStackRegion(r.Owner) && all(inStackRegion) && c.percent(75) {
			r.Stack = "clear"
		}
	}
}

// Carries reports whether the event has a parameter.
func (c *Chart) Carries(event int) bool { return !c.Plain && event == c.Events-1 }

// Has reports whether any rule satisfies is.
func (c *Chart) Has(is func(*Rule) bool) bool { return slices.ContainsFunc(c.Rules, is) }

// paints reports whether a state has a during line for the hook Paint.
func (c *Chart) paints(s *State) bool { return c.Paints && s.ID%2 != 0 }
