package emit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// A walk is a family of methods that do one job in each active state of a subtree, such as running
// exit hooks. A state has a method only if the job has something to do there and some code calls for it.
type walk struct {
	g       *generator
	verb    string
	doc     string                     // of a method for all inside a state, whose name it takes
	before  func(*machine.State) block // ahead of the states inside
	after   func(*machine.State) block
	acts    func(*machine.State) bool
	context bool   // the methods take the context
	flag    string // the bool that they take, if any
	reverse bool   // later regions come first

	needs   map[*machine.State]bool
	methods map[walkStop]*walkMethod
}

type walkStop struct {
	state  *machine.State
	inside bool // without the state itself
}

type walkMethod struct {
	name        string
	declaration jen.Code
}

func (g *generator) defineWalks() {
	g.enter = &walk{
		verb: "enter", doc: "runs the enter hooks of the active states in %s.", context: true,
		acts:   func(s *machine.State) bool { return s.Enter != nil },
		before: func(s *machine.State) block { return g.statements(s.Enter, g.namesIn(s, nil), s.IsLeaf()) },
		flag:   g.stackFlag("resumed", func(s *machine.State) *machine.Code { return s.Enter }),
	}
	g.exit = &walk{
		verb: "exit", doc: "runs the exit hooks of the active states in %s.", context: true, reverse: true,
		acts:  func(s *machine.State) bool { return s.Exit != nil },
		after: func(s *machine.State) block { return g.statements(s.Exit, g.namesIn(s, nil), true) },
		flag:  g.stackFlag("suspended", func(s *machine.State) *machine.Code { return s.Exit }),
	}
	g.leave = &walk{
		verb: "leave", doc: "records the history and parks the regions of the active states in %s.",
		acts:   func(s *machine.State) bool { return s.History != machine.Afresh || parks(s) },
		before: g.recordHistory, after: g.parkRegions,
	}
	g.open = &walk{
		verb: "open", doc: "starts the regions in %s that have just become active.",
		acts: parks, before: g.openRegions,
	}
	for _, w := range []*walk{g.enter, g.exit, g.leave, g.open} {
		w.g, w.needs, w.methods = g, map[*machine.State]bool{}, map[walkStop]*walkMethod{}
		for _, s := range g.States {
			for around := s; w.acts(s) && around != nil && !w.needs[around]; around = around.Parent {
				w.needs[around] = true
			}
		}
	}
}

// stackFlag returns the parameter that carries suspended or resumed to the hooks, if any can see it true.
func (g *generator) stackFlag(name string, hook func(*machine.State) *machine.Code) string {
	if g.Stacks && slices.ContainsFunc(g.States, func(s *machine.State) bool { return hook(s).Reads(name) }) {
		return g.local(name)
	}
	return ""
}

// state returns the call for s and the active states inside it. flag is the value of the walk's bool.
func (w *walk) state(s *machine.State, flag string) block {
	if s.Parent == nil || !w.acts(s) {
		return w.inside(s, flag)
	}
	return w.call(walkStop{s, false}, flag)
}

// inside returns the call for the active states inside s.
func (w *walk) inside(s *machine.State, flag string) block {
	if !w.needs[s] || !slices.ContainsFunc(s.Children, func(child *machine.State) bool { return w.needs[child] }) {
		return nil
	}
	return w.call(walkStop{s, true}, flag)
}

// scope returns the call for the active states that a scope covers.
func (w *walk) scope(scope machine.Scope, flag string) block {
	if scope.Region != nil {
		return w.state(scope.Region, flag)
	}
	return w.inside(scope.Around, flag)
}

// toward is state, for when s is known to be active on the way to target, and also
// beyond it by its initial states unless open-ended. That saves looking at run time.
func (w *walk) toward(s, target *machine.State, openEnded bool, flag string) block {
	switch {
	case !w.needs[s] || s.Parent != nil && w.acts(s) || openEnded && s == target:
		return w.state(s, flag)
	case !s.Parallel:
		return w.toward(s.Entry(target), target, openEnded, flag)
	case w.reverse || len(s.Children) > fewRegions: // what is to be left in other regions is not known
		return w.state(s, flag)
	}
	var b block
	for _, region := range s.Children {
		b = append(b, w.toward(region, target, openEnded, flag)...)
	}
	return b
}

// fewRegions is how many regions a rule may spell out, rather than call one method for all.
const fewRegions = 4

func (w *walk) call(stop walkStop, flag string) block {
	g := w.g
	params, args := "", ""
	if w.context {
		params, args = g.Params, g.Args
	}
	if w.flag != "" {
		params, args = params+w.flag+" bool", args+flag
	}
	if w.methods[stop] == nil {
		w.define(stop, params)
	}
	return block{g.code("fsm.%s(%s)", w.methods[stop].name, args)}
}

func (w *walk) define(stop walkStop, params string) {
	g, s := w.g, stop.state
	var name string
	var doc jen.Code
	switch {
	case !stop.inside:
		name = g.member(w.verb, s.Name)
	case s.Parent == nil:
		name = g.member(w.verb, "Active")
	default:
		name = g.member(w.verb, "In", s.Name)
	}
	if stop.inside {
		doc = g.comment("%s "+w.doc, name, s.Name)
	}
	own := func(action func(*machine.State) block) block {
		if stop.inside || action == nil {
			return nil
		}
		return action(s)
	}
	body := slices.Concat(own(w.before), w.children(s), own(w.after))
	w.methods[stop] = &walkMethod{name, g.method(doc, name, "("+params+")", body...)}
}

func (w *walk) children(s *machine.State) block {
	each := func(child *machine.State) block { return w.state(child, w.flag) }
	if !s.Parallel {
		return w.g.switchChild(s, w.g.leafField(s.Lane), each)
	}
	regions := slices.Clone(s.Children)
	if w.reverse {
		slices.Reverse(regions)
	}
	var b block
	for _, region := range regions {
		b = append(b, each(region)...)
	}
	return b
}

// declarations returns the methods that were called for, in the order of their states. Those that only choose among states come last.
func (w *walk) declarations() block {
	rank := func(stop walkStop) int {
		if stop.inside {
			return len(w.g.States) + 1 + stop.state.Index
		}
		return stop.state.Index
	}
	var b block
	for _, stop := range slices.SortedFunc(maps.Keys(w.methods), func(a, b walkStop) int { return cmp.Compare(rank(a), rank(b)) }) {
		b = append(b, w.methods[stop].declaration)
	}
	return b
}
