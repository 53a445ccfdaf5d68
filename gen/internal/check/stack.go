package check

import (
	"fmt"
	"slices"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// A leak is a push that can repeat without end, or go past the limit.
type leak struct {
	push    *plan.Rule
	blamed  []*plan.Rule // the pushes that this one report covers
	endless bool
	path    []hop
}

// isLeak reports whether the push that has just been taken is a leak. If so, it records the leak.
func (x *explorer) isLeak(depth int) bool {
	loop := x.loopLength(depth)
	if loop == 0 && depth <= machine.MaxStackDepth {
		return false
	}
	push := x.trace[slices.IndexFunc(x.trace, func(b *plan.Branch) bool { return b.Has(plan.Push) })].Rule
	if x.blames(push) {
		return true
	}
	l := leak{push: push, endless: loop > 0, path: append(x.pathTo(x.from), x.hop(x.configs.at(x.from)))}
	if !l.endless {
		loop = len(l.path)
	}
	for _, h := range l.path[len(l.path)-loop:] {
		l.blamed = append(l.blamed,
			slices.DeleteFunc(slices.Clone(h.rules), func(r *plan.Rule) bool { return !isPush(r) })...)
	}
	i := slices.IndexFunc(x.leaks, func(old leak) bool {
		return slices.ContainsFunc(l.blamed, func(r *plan.Rule) bool { return slices.Contains(old.blamed, r) })
	})
	if i >= 0 {
		x.leaks[i].blamed = append(x.leaks[i].blamed, push)
	} else {
		x.leaks = append(x.leaks, l)
	}
	return true
}

func isPush(r *plan.Rule) bool { return r.Stack == machine.Push }

func (x *explorer) blames(push *plan.Rule) bool {
	return slices.ContainsFunc(x.leaks, func(l leak) bool { return slices.Contains(l.blamed, push) })
}

// loopLength looks for an earlier point in the run with the same states as now, and a shallower stack that
// has not been popped since. The steps from there can be repeated for ever. It returns how many they are, or
// 0 if there is no such point.
func (x *explorer) loopLength(depth int) int {
	same := slices.Clone(x.now)
	lowest := depth
	for id, steps := x.from, 1; id >= 0 && x.depthOf(id) > 0; id, steps = int(x.parents[id]), steps+1 {
		x.work++
		earlier := x.configs.at(id)
		if x.depthOf(id) <= lowest {
			lowest = x.depthOf(id)
			same.set(x.stack, earlier.get(x.stack))
			if lowest < depth && slices.Equal(same, earlier) {
				return steps
			}
		}
	}
	return 0
}

// sizeStack works out the size of the stack. For loading saves, it also works out how deep the stack can be
// in each leaf, whichever states the program forces.
func (c *checker) sizeStack(depth int) {
	c.Stack = plan.Stack{Size: max(1, depth), Deepest: map[*machine.State]int{}}
	if c.m.Save {
		for at := range c.survey((*machine.State).IsLeaf).seen {
			c.Stack.Deepest[at.leaf] = max(c.Stack.Deepest[at.leaf], min(at.depth, c.Stack.Size))
		}
	}
}

// reportStack reports the leaks that the explorer has found. If there are none, it reports any push that
// could neither be proved safe nor be shown to leak.
func (c *checker) reportStack(x *explorer, unbounded *plan.Rule) {
	if len(x.leaks) == 0 && unbounded != nil {
		c.Problems.Add(c.m.Pos, diag.Limit,
			"%s has too many configurations to prove that its stack stays within %d", c.m.Name, machine.MaxStackDepth).
			Detail("judged by its own region alone, the push of %s on line %d can repeat",
				unbounded.Owner.Name, unbounded.Pos.Line)
	}
	for _, l := range x.leaks {
		path, _ := c.shortest(x, func(x *explorer) ([]hop, bool) {
			i := slices.IndexFunc(x.leaks, func(other leak) bool { return other.push == l.push })
			if i < 0 {
				return nil, false
			}
			return x.leaks[i].path, true
		})
		target := words.List(machine.NamesOf(l.push.Targets), "or")
		problem := c.Problems.Add(l.push.Pos, diag.Stack,
			"push %s can repeat without end, so the stack would overflow", target)
		if !l.endless {
			problem.Message = fmt.Sprintf("push %s can make the stack more than %d deep", target, machine.MaxStackDepth)
		}
		c.show(problem, path)
		problem.Detail("leave a pushed state by pop, or by -> clear to forget the stack")
	}
}
