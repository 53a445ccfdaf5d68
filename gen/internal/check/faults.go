package check

import (
	"slices"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

func (c *checker) reportUnreachable(f facts) {
	leadsInto := map[*machine.State]*plan.Rule{}
	for _, b := range slices.Backward(c.m.Branches) {
		for r, s := b.Rule, b.Target; s != nil && !s.Contains(r.Owner); s = s.Parent {
			old := leadsInto[s]
			if old == nil || f.entered[r.Owner.Index] || !f.entered[old.Owner.Index] {
				leadsInto[s] = r
			}
		}
	}
	for _, s := range c.m.States {
		if f.entered[s.Index] {
			continue
		}
		c.Unreachable[s] = true
		if !f.entered[s.Parent.Index] {
			continue // The message about its parent covers it.
		}
		problem := c.Problems.Add(s.Pos, diag.Unreachable, "%s is unreachable: no run enters it", s.Name)
		r := leadsInto[s]
		switch {
		case r == nil:
			problem.Detail("add a rule with -> %s; or mark it //fsm:external if Force enters "+
				"it, or //fsm:skip if it is no state", s.Name).OfferAbove(s.Name, s.Pos, "external")
			if len(s.Rules) == 0 && s.IsLeaf() && s.Parent == c.m.Root {
				problem.OfferAbove(s.Name, s.Pos, "skip")
			}
		case !f.entered[r.Owner.Index]:
			problem.Detail("%s leads here, but is unreachable itself", r.Owner.Name).See(r.Pos, "this rule leads there")
		case c.index.overruns[r.ID].deadline != nil:
			problem.Message = s.Name + " is unreachable: " + c.index.overruns[r.ID].explain(c.m.Clock)
			problem.Detail("the rule of %s on line %d leads here: shorten the wait, or "+
				"lengthen the after rule on line %d", r.Owner.Name, r.Pos.Line,
				c.index.overruns[r.ID].deadline.Pos.Line).
				See(r.Pos, "this rule leads there").See(c.index.overruns[r.ID].deadline.Pos, "this one is due first")
		default:
			problem.Detail("the rule of %s on line %d leads here, but is never taken", r.Owner.Name, r.Pos.Line).
				See(r.Pos, "this rule leads there")
		}
	}
}

// reportUntaken reports shadowed rules, and pops that always find the stack empty. It returns the owners of
// the reported rules that would have made a transition.
func (c *checker) reportUntaken(f facts) map[*machine.State]bool {
	owners := map[*machine.State]bool{}
	pushes := c.m.HasRule(isPush)
	pushIsReported := c.m.HasRule(func(r *plan.Rule) bool { return isPush(r) && !f.entered[r.Owner.Index] })
	for _, r := range c.m.Rules {
		switch {
		case !choosable(r) || f.taken[r.ID] || !f.entered[r.Owner.Index]:
			continue
		case c.index.overruns[r.ID].deadline != nil:
			c.Problems.Add(r.Pos, diag.Shadowed, "this rule of %s is never taken: %s",
				r.Owner.Name, c.index.overruns[r.ID].explain(c.m.Clock)).
				Detail("shorten the wait, or lengthen the after rule on line %d",
					c.index.overruns[r.ID].deadline.Pos.Line).
				See(c.index.overruns[r.ID].deadline.Pos, "this rule is due first")
		case r.Stack == machine.Pop && !f.stacked[r.ID] && !pushIsReported:
			problem := c.Problems.Add(r.Pos, diag.Stack,
				"this pop never finds anything: the stack is empty whenever %s is active", r.Owner.Name)
			if !pushes || r.Owner != c.m.Root {
				problem.Detail("enter the state that pops with -> push, or name a target in place of pop")
			}
		case f.enabled[r.ID]:
			c.explainShadow(c.Problems.Add(r.Pos, diag.Shadowed,
				"this rule of %s is never taken, because others always come first", r.Owner.Name), r, f)
		default:
			continue
		}
		owners[r.Owner] = owners[r.Owner] || r.Moves()
	}
	return owners
}

func (c *checker) explainShadow(problem *diag.Diagnostic, r *plan.Rule, f facts) {
	siblings := c.m.Of(r.Owner).UpdateRules()
	switch r.Kind {
	case machine.On:
		siblings = c.m.Of(r.Owner).Offers
	case machine.Finish:
		siblings = c.m.Of(r.Owner).Joins
	}
	for _, earlier := range siblings[:slices.Index(siblings, r)] {
		competes := slices.ContainsFunc(r.Events, earlier.Covers) ||
			r.Kind != machine.On && earlier.Moves() && (earlier.Kind == machine.When || r.Kind != machine.When)
		if competes && f.taken[earlier.ID] && !earlier.Formula.Allows(false) {
			problem.Detail("line %d comes first: //fsm:%s", earlier.Pos.Line, earlier.Source).
				Detail("rules are tried in the order written").
				See(earlier.Pos, "this rule comes first")
			return
		}
	}
	if r.Kind == machine.On {
		problem.Detail("the states inside %s take, buffer or ignore its events first", r.Owner.Name)
	} else if r.Kind == machine.Finish {
		problem.Detail("a done rule of another state is taken first")
	} else {
		problem.Detail("a when rule of a state around %s leaves it first", r.Owner.Name)
	}
}

// needsExit reports whether a leaf must have a way out, so that it is a dead end without one.
func needsExit(leaf *machine.State) bool {
	for s := leaf; s != nil; s = s.Parent {
		if s.External {
			return false
		}
	}
	return !leaf.IsRegion() && !(leaf.Final && leaf.Parent == leaf.Region())
}

func (c *checker) reportDeadEnds(f facts, faultyOwners map[*machine.State]bool) {
	for _, s := range c.m.States {
		if !s.IsLeaf() || !f.entered[s.Index] || f.left[s.Index] || !needsExit(s) {
			continue
		}
		c.DeadEnd[s] = true
		if faultyOwners[s] {
			continue
		}
		problem := c.Problems.Add(s.Pos, diag.DeadEnd, "%s is a dead end: no rule leads out of it", s.Name)
		switch {
		case s.Final:
			problem.Detail("it finishes %s, so say there what follows: //fsm:done -> …", s.Parent.Name)
		case slices.ContainsFunc(s.Rules, isRepeater):
			problem.Detail("to repeat an action without leaving the state, write //fsm:every in place of after")
			fallthrough
		default:
			problem.Detail("add a rule with a target; or mark it //fsm:final if it is the end, "+
				"or //fsm:external if Force leaves it").
				OfferAbove(s.Name, s.Pos, "final").OfferAbove(s.Name, s.Pos, "external")
		}
	}
}

// isRepeater reports whether a rule only enters its own owner again, as a way to act at intervals.
func isRepeater(r *machine.Rule) bool {
	return r.Kind == machine.After && r.Do != nil && slices.Contains(r.Targets, r.Owner)
}
