package check

import (
	"go/constant"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// knowledge is what the explorer or the survey knows about one moment of a run.
type knowledge interface {
	machine.Active
	stackEmpty() bool
	spent(*plan.Rule) machine.Truth
}

// A ruleIndex tells which of a state's rules can be taken at some moment.
type ruleIndex struct {
	offers   [][]trigger // for each state, its rules for events, sorted by event
	overruns []overrun   // for each rule, whether time rules it out
}

type trigger struct {
	event int
	rule  *plan.Rule
}

func indexRules(p *plan.Plan) *ruleIndex {
	x := &ruleIndex{offers: make([][]trigger, len(p.States)+1), overruns: findOverruns(p)}
	for s := range p.Root.Tree() {
		for _, r := range p.Of(s).Offers {
			for _, e := range r.Events {
				x.offers[s.Index] = append(x.offers[s.Index], trigger{e.Index, r})
			}
		}
		slices.SortStableFunc(x.offers[s.Index], func(a, b trigger) int { return a.event - b.event })
	}
	return x
}

// truth returns whether r would be taken if the search came to it.
func (x *ruleIndex) truth(r *plan.Rule, k knowledge) machine.Truth {
	if r.NeedsStack && k.stackEmpty() || x.overruns[r.ID].deadline != nil {
		return machine.False
	}
	return r.Formula.Eval(k)
}

// offer calls take for each rule of n that may take e. It reports whether the search may go on outward from
// n, and whether the search may end at n without a transition.
func (x *ruleIndex) offer(n *plan.Node, e *machine.Event, k knowledge, take func(*plan.Rule)) (passes, ends bool) {
	offers := x.offers[n.Index]
	first, _ := slices.BinarySearchFunc(offers, e.Index, func(t trigger, event int) int { return t.event - event })
	for _, t := range offers[first:] {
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
	return !n.IgnoresAll(), ends || n.IgnoresAll()
}

// repeat calls take for each of the every rules of n that may run. Periods run before the walk, so no other
// rule can get in their way.
func (x *ruleIndex) repeat(n *plan.Node, k knowledge, take func(*plan.Rule)) {
	for _, r := range n.Periods {
		if x.truth(r, k) != machine.False {
			take(r)
		}
	}
}

// poll calls take for each rule of n that the walk of an Update may take. It reports whether n may make no transition.
// In the middle of an exact machine's frame, the walk skips when rules.
func (x *ruleIndex) poll(n *plan.Node, k knowledge, midFrame bool, take func(*plan.Rule)) (stays bool) {
	open := true
	// open: the walk may get here with no when rule having held; held: with one having rested
	held := false
	var notDue constant.Value // elapsed must be below this, or an earlier after rule would have been taken
	for _, r := range n.Polls {
		holds := x.truth(r, k)
		switch {
		case holds == machine.False || !open && !held || midFrame && r.Kind == machine.When:
		case !r.YieldsToRest():
			time := r.Time.Value
			spent := k.spent(r)
			if spent == machine.True || time != nil && notDue != nil && !machine.Before(time, notDue) {
				continue
			}
			take(r)
			if time != nil && holds == machine.True && spent == machine.False && r.Moves() {
				notDue = time
			}
		case open:
			take(r)
			held = held ||
				slices.ContainsFunc(r.Branches, func(b *plan.Branch) bool { return b.Resting(k) != machine.False })
			open = holds != machine.True
		}
	}
	return open || held
}

// join calls take for each done rule that n may take once it has finished. It reports whether n may take
// none.
func (x *ruleIndex) join(n *plan.Node, k knowledge, take func(*plan.Rule)) (passes bool) {
	for _, r := range n.Joins {
		holds := x.truth(r, k)
		if holds != machine.False {
			take(r)
		}
		if holds == machine.True {
			return false
		}
	}
	return true
}
