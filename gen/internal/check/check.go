// Package check is the validator. It explores what a machine can do, and reports
// what it cannot reach, what it leaves undecided and which claims are false.
//
// The explorer visits every configuration and is exact. Where there are too many,
// the survey takes over: it follows one leaf at a time and assumes the best of all
// other regions, so it may miss a fault but never invents one.
package check

import (
	"context"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// A Report holds a machine's faults, as messages and as marks for a diagram.
type Report struct {
	Problems    diag.List
	Unreachable map[*machine.State]bool
	DeadEnd     map[*machine.State]bool
	Missing     map[*machine.State][]*machine.Event
	Stack       plan.Stack
	Paths       map[*diag.Diagnostic][]Step
}

// facts records what the runs of a machine can do. Its slices go by the index of a state or the ID of a rule.
type facts struct {
	entered, left []bool // left is only for leaves, and leaving by Force does not count
	taken         []bool
	enabled       []bool // the rule's condition can hold while its owner is active
	stacked       []bool // the stack can hold something while the rule's owner is active
	depth         int    // the depth of the deepest stack
}

func newFacts(m *plan.Plan) facts {
	states := len(m.States) + 1
	rules := len(m.Rules)
	return facts{
		entered: make([]bool, states), left: make([]bool, states),
		taken: make([]bool, rules), enabled: make([]bool, rules), stacked: make([]bool, rules),
	}
}

type checker struct {
	Report
	ctx      context.Context
	m        *plan.Plan
	index    *ruleIndex
	stepwise *explorer // an exploration without shortcuts, made when a path first needs it
}

// Machine validates a plan. If ctx is cancelled before it has finished, the report must not be used.
func Machine(ctx context.Context, m *plan.Plan) Report {
	return validate(ctx, m, quickBudget(m))
}

func validate(ctx context.Context, m *plan.Plan, quick int) Report {
	c := &checker{ctx: ctx, m: m, index: indexRules(m)}
	c.Unreachable = map[*machine.State]bool{}
	c.DeadEnd = map[*machine.State]bool{}
	c.Missing = map[*machine.State][]*machine.Event{}
	c.Paths = map[*diag.Diagnostic][]Step{}
	if c.reportEndlessJoins() {
		return c.Report
	}
	limit := quick
	if len(m.Claims) > 0 {
		limit = fullBudget
	}
	x := c.explore(search{budget: limit, shortcuts: true})
	found := *x.facts
	stack := x
	var unbounded *plan.Rule
	if !x.complete {
		forced := forceTargets(m)
		s := c.survey(func(s *machine.State) bool { return forced[s] })
		found = s.facts
		unbounded = s.overflow
	}
	// The survey cannot tell whether an overflow is real. Look for one near the stack first, and then everywhere.
	for _, closer := range []search{{quickBudget(m), true, m.StackRegion}, {fullBudget, true, nil}} {
		if unbounded != nil && len(stack.leaks) == 0 && closer != x.search {
			stack = c.explore(closer)
			if stack.complete {
				found = *stack.facts
				unbounded = nil
			}
		}
	}
	if m.StackRegion != nil {
		c.sizeStack(found.depth)
	}
	c.reportUnreachable(found)
	c.reportMissing(found)
	c.reportDeadEnds(found, c.reportUntaken(found))
	c.reportStack(stack, unbounded)
	c.reportClaims(x, len(stack.leaks) > 0)
	return c.Report
}

// choosable reports whether r is a rule that a step can take.
func choosable(r *plan.Rule) bool {
	return len(r.Branches) > 0
}
