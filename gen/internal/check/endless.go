package check

import (
	"slices"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// reportEndlessJoins reports done rules that are sure to follow each other without end. It returns true if it
// has found any.
func (c *checker) reportEndlessJoins() bool {
	// For each state, this holds the state whose done rules come next, for each way that its own can go. An
	// entry is nil if the call may end there.
	next := map[*plan.Node][]*plan.Node{}
	for _, n := range c.m.Joins {
		for _, r := range n.Joins {
			for _, b := range r.Branches {
				if r.Formula.Eval(anywhere{}) != machine.False {
					next[n] = append(next[n], c.joinAfter(b))
				}
			}
			if r.Formula.Eval(anywhere{}) == machine.True {
				break
			}
		}
	}
	for shrunk := true; shrunk; {
		shrunk = false
		for n, followers := range next {
			if slices.ContainsFunc(followers, func(f *plan.Node) bool { return next[f] == nil }) {
				delete(next, n)
				shrunk = true
			}
		}
	}
	reported := map[*plan.Node]bool{}
	for _, n := range c.m.Joins {
		var path []*plan.Node
		for ; next[n] != nil && !reported[n]; n = next[n][0] {
			path = append(path, n)
			reported[n] = true
		}
		if i := slices.Index(path, n); i >= 0 {
			problem := c.Problems.Add(n.Joins[0].Pos, diag.Structure,
				"the done rules of %s follow each other without end: each leads to a state that has finished already", n.Name)
			for _, owner := range path[i:] {
				problem.Detail("%s: //fsm:%s", owner.Name, owner.Joins[len(owner.Joins)-1].Source)
			}
		}
	}
	return len(next) > 0
}

// anywhere stands for a moment at which any state may be active.
type anywhere struct{}

func (anywhere) In(*machine.State) machine.Truth { return machine.Maybe }

// joinAfter returns the state whose done rules are sure to be tried after a branch of a done rule, or nil.
func (c *checker) joinAfter(b *plan.Branch) *plan.Node {
	if b.Target == nil {
		return nil
	}
	owner := b.Rule.Owner
	scope := b.Scope
	top := b.Top()
	var finished func(s *machine.State) bool
	finished = func(s *machine.State) bool {
		switch {
		case !s.Contains(top) && !top.Contains(s): // The branch does not touch this state.
			return s.IsRegion() && owner.Parallel && s.Parent == owner
		case top.Contains(s) && !machine.Enters(top, b.Target, s):
			return false
		case b.Has(plan.Recall) && b.Target.Contains(s):
			return s == owner && s == b.Target && scope.Covers(owner) // Its history brings back the final state.
		case s.Parallel:
			return !slices.ContainsFunc(s.Children, func(region *machine.State) bool { return !finished(region) })
		}
		return !s.IsLeaf() && s.Entry(b.Target).Final
	}
	for _, n := range c.m.Joins {
		if finished(n.State) {
			return n
		}
	}
	return nil
}
