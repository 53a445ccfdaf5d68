package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// A walk does one job in each active state of a subtree, such as running exit hooks.
// Where it is not known which states are active, a dispatcher finds out.
type walk struct {
	job     string // for the comment of a dispatcher, as in "runs the exit hooks"
	acts    func(*machine.State) bool
	outward bool // inner states and later regions come first

	hook    func(*machine.State) *machine.Code // nil for recording history
	methods map[*machine.State]string          // of the hooks
	flag    machine.Given                      // the bool that they take, if any can see it true

	needs       map[*machine.State]bool // it or a state inside it acts
	dispatchers map[*machine.State]string
}

func (d *design) newWalk(verb string, acts func(*machine.State) bool) *walk {
	w := &walk{acts: acts, needs: map[*machine.State]bool{}, dispatchers: map[*machine.State]string{}}
	for _, s := range d.States {
		for around := s; acts(s) && around != nil && !w.needs[around]; around = around.Parent {
			w.needs[around] = true
		}
	}
	for s := range d.Root.Tree() {
		switch {
		case w.dispatcherFor(s) != s:
		case s.Parent == nil:
			w.dispatchers[s] = d.newMember(verb, "Active")
		default:
			w.dispatchers[s] = d.newMember(verb, "In", s.Name)
		}
	}
	return w
}

func (d *design) hookWalk(verb string, flag machine.Given, hook func(*machine.State) *machine.Code) *walk {
	methods := map[*machine.State]string{}
	for _, s := range d.States {
		if hook(s) != nil {
			methods[s] = d.newMember(verb, s.Name)
		}
	}
	w := d.newWalk(verb, func(s *machine.State) bool { return hook(s) != nil })
	w.job = "runs the " + verb + " hooks"
	w.hook = hook
	w.methods = methods
	if d.Stacks && slices.ContainsFunc(d.States, func(s *machine.State) bool { return hook(s).Reads(flag) }) {
		w.flag = flag
	}
	return w
}

// dispatcherFor returns the state whose dispatcher does the job for all inside s, or nil if there is no job.
// A dispatcher does nothing unless its state is active, so one that would only call another is left out.
func (w *walk) dispatcherFor(s *machine.State) *machine.State {
	var needy *machine.State
	for _, child := range s.Children {
		if w.needs[child] && (needy != nil || w.acts(child)) {
			return s
		} else if w.needs[child] {
			needy = child
		}
	}
	if needy == nil {
		return nil
	}
	return w.dispatcherFor(needy)
}

// flagName returns the name of a hook's bool parameter.
func (g *generator) flagName(w *walk) *jen.Statement {
	if w.flag == machine.Resumed {
		return g.variable("resumed")
	}
	return g.variable("suspended")
}

func (g *generator) walkParams(w *walk) block {
	switch {
	case w.hook == nil:
		return nil
	case w.flag != 0:
		return g.params(g.flagName(w).Bool())
	}
	return g.params()
}

func (g *generator) walkCall(w *walk, method string, flag jen.Code) block {
	var args block
	if w.hook != nil {
		args = g.args()
	}
	if w.flag != 0 {
		args = append(args, flag)
	}
	return block{fsm().Dot(method).Call(args...)}
}

// at returns the job for s alone.
func (g *generator) at(w *walk, s *machine.State, flag jen.Code) block {
	switch {
	case !w.acts(s):
		return nil
	case w.hook == nil:
		return g.recordHistory(s)
	}
	return g.walkCall(w, w.methods[s], flag)
}

// within returns the job for the active states inside s.
func (g *generator) within(w *walk, s *machine.State, flag jen.Code) block {
	if top := w.dispatcherFor(s); top != nil {
		return g.walkCall(w, w.dispatchers[top], flag)
	}
	return nil
}

// withInner returns the job for s, which is active, and the active states inside it.
func (g *generator) withInner(w *walk, s *machine.State, flag jen.Code) block {
	if w.outward {
		return append(g.within(w, s, flag), g.at(w, s, flag)...)
	}
	return append(g.at(w, s, flag), g.within(w, s, flag)...)
}

// inScope returns the job for the active states that a scope covers.
func (g *generator) inScope(w *walk, scope machine.Scope, flag jen.Code) block {
	if scope.Region != nil {
		return g.withInner(w, scope.Region, flag)
	}
	return g.within(w, scope.Around, flag)
}

// fewHooks is how many hooks a rule may call by name, rather than through a dispatcher.
const fewHooks = 6

// enterToward returns the enter hooks of a transition whose target is known.
func (g *generator) enterToward(t *plan.Transition) block {
	var calls block
	var visit func(s *machine.State)
	visit = func(s *machine.State) {
		switch {
		case !g.enter.needs[s] || len(calls) > fewHooks:
		case s == t.Target && t.Has(plan.Recall):
			calls = append(calls, g.withInner(g.enter, s, jen.False())...)
		default:
			calls = append(calls, g.at(g.enter, s, jen.False())...)
			for _, child := range s.Children {
				if s.Parallel || child == s.Entry(t.Target) {
					visit(child)
				}
			}
		}
	}
	visit(t.Top())
	if len(calls) > fewHooks {
		return g.inScope(g.enter, t.Scope, jen.False())
	}
	return calls
}

// exitFrom returns the exit hooks of a transition that leaves a state which is known to be active.
func (g *generator) exitFrom(owner *machine.State, scope machine.Scope, suspends bool) block {
	flag := jen.Lit(suspends)
	calls := g.withInner(g.exit, owner, flag)
	for s := owner.Parent; scope.Covers(s); s = s.Parent {
		if s.Parallel { // what is to be left in its other regions is not known
			calls = g.within(g.exit, s, flag)
		}
		calls = append(calls, g.at(g.exit, s, flag)...)
	}
	if len(calls) > fewHooks {
		return g.inScope(g.exit, scope, flag)
	}
	return calls
}

// dispatchers returns the methods that do the job for whichever states are active.
func (g *generator) dispatchers(w *walk) block {
	var b block
	for s := range g.Root.Tree() {
		if w.dispatchers[s] == "" {
			continue
		}
		var flag jen.Code
		if w.flag != 0 {
			flag = g.flagName(w)
		}
		each := func(child *machine.State) block { return g.withInner(w, child, flag) }
		var body block
		if s.Parallel {
			regions := slices.Clone(s.Children)
			if w.outward {
				slices.Reverse(regions)
			}
			for _, region := range regions {
				body = append(body, each(region)...)
			}
			if slices.ContainsFunc(regions, w.acts) {
				body = onlyIf(g.isActive(s), body)
			}
		} else {
			body = g.switchChild(s, each)
		}
		doc := docOf(w.dispatchers[s], "%s of the active states inside %s.", w.job, s.Name)
		b = append(b, g.method(doc, w.dispatchers[s], g.walkParams(w)...).Block(body...))
	}
	return b
}
