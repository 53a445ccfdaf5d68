package check

import (
	"go/constant"
	"go/token"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// knowledge is what the explorer or the survey knows about one moment of a run.
type knowledge interface {
	machine.Active
	stackEmpty() bool
	spent(*machine.Rule) machine.Truth
}

// A ruleIndex finds the on rules of a state for an event.
type ruleIndex struct {
	on       [][]trigger         // by state, sorted by event
	stops    []*machine.EventSet // by state: what it ignores or buffers by name
	overruns map[*machine.Rule]overrun
}

type trigger struct {
	event int
	rule  *machine.Rule
}

func indexRules(m *machine.Machine) *ruleIndex {
	x := &ruleIndex{on: make([][]trigger, len(m.States)+1), stops: make([]*machine.EventSet, len(m.States)+1), overruns: findOverruns(m)}
	for s := range m.Root.Tree() {
		for _, r := range s.On {
			for _, e := range r.Events {
				x.on[s.Index] = append(x.on[s.Index], trigger{e.Index, r})
			}
		}
		slices.SortStableFunc(x.on[s.Index], func(a, b trigger) int { return a.event - b.event })
		x.stops[s.Index] = new(machine.EventSet)
		for _, r := range s.Fallback {
			x.stops[s.Index].Add(r.Events...)
		}
	}
	return x
}

// truth returns whether r would be taken if the search came to it.
func (x *ruleIndex) truth(r *machine.Rule, k knowledge) machine.Truth {
	if r.Stack == machine.Pop && k.stackEmpty() || x.overruns[r].deadline != nil {
		return machine.False
	}
	return r.Formula.Eval(k)
}

// offer calls take for each rule of s that may take e. It reports whether the search
// may pass beyond s, and whether it may end at s without a transition.
func (x *ruleIndex) offer(s *machine.State, e *machine.Event, k knowledge, take func(*machine.Rule)) (passes, ends bool) {
	on := x.on[s.Index]
	first, _ := slices.BinarySearchFunc(on, e.Index, func(t trigger, event int) int { return t.event - event })
	for _, t := range on[first:] {
		if t.event != e.Index {
			break
		}
		holds := x.truth(t.rule, k)
		if holds != machine.False {
			take(t.rule)
			ends = ends || !t.rule.Moves()
		}
		if holds == machine.True {
			return false, ends
		}
	}
	if s.IgnoresAll() || x.stops[s.Index].Has(e) {
		return false, true
	}
	return true, ends
}

// poll calls take for each when and after rule of s that an Update may take, and hold for each
// when that may hold with its target active already. It reports whether s may make no transition.
func (x *ruleIndex) poll(s *machine.State, k knowledge, take, hold func(*machine.Rule)) (stays bool) {
	open, held := true, false // the walk may get this far with no when having held, and with one
	var notDue constant.Value // elapsed is below this, or an earlier after would have been taken
	for _, r := range s.Polls {
		holds := x.truth(r, k)
		switch {
		case holds == machine.False || !open && !held:
		case r.Kind == machine.After:
			time, spent := r.Time.Value, k.spent(r)
			if spent == machine.True || time != nil && notDue != nil && constant.Compare(time, token.GEQ, notDue) {
				continue
			}
			take(r)
			if time != nil && holds == machine.True && spent == machine.False && r.Moves() {
				notDue = time
			}
		case open:
			there := machine.False
			if r.Holds() {
				there = k.In(r.Target)
			}
			if there != machine.True {
				take(r)
			}
			if there != machine.False {
				hold(r)
				held = true
			}
			open = holds != machine.True
		}
	}
	return open || held
}
