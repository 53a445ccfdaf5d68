package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// A Step is one step of the path that a problem shows, with the transitions that it makes. It is an event, a
// Force, a done rule or a call of a hook. If it is none of those, it is an Update.
type Step struct {
	Event    *machine.Event
	Force    *machine.State
	Done     bool
	Hook     *machine.Hook
	Branches []*plan.Branch
}

// A hop is a Step with what is needed to describe it.
type hop struct {
	step
	branches []*plan.Branch
	rules    []*plan.Rule     // the rules of its transitions
	from, to []*machine.State // the leaves that changed
}

// pathTo returns the steps from the start to a config, by running each of them again.
func (x *explorer) pathTo(id int) []hop {
	replay := *x
	replay.now = slices.Clone(x.now)
	replay.trace = nil
	replay.undo = nil
	replay.seenEvent = make([]int, len(x.seenEvent))
	replay.maxWork = math.MaxInt
	var path []hop
	for ; x.parents[id] >= 0; id = int(x.parents[id]) {
		from := int(x.parents[id])
		found := false
		replay.arrive = func() {
			if !found && slices.Equal(replay.now, x.configs.at(id)) {
				path = append(path, replay.hop(x.configs.at(from)))
				found = true
				replay.maxWork = 0
			}
		}
		replay.expand(from)
		replay.maxWork = math.MaxInt
	}
	slices.Reverse(path)
	return path
}

// hop describes the step that has led from before to now.
func (x *stepper) hop(before config) hop {
	h := hop{step: x.step, branches: slices.Clone(x.trace)}
	for _, b := range h.branches {
		h.rules = append(h.rules, b.Rule)
	}
	for _, lane := range x.m.Lanes {
		old := x.leaf(before, lane)
		now := x.leaf(x.now, lane)
		if old != nil && old != now {
			h.from = append(h.from, old)
		}
		if now != nil && old != now {
			h.to = append(h.to, now)
		}
	}
	return h
}

func (h hop) String() string {
	var causes []string
	switch {
	case h.event != nil:
		causes = []string{"on " + h.event.Source}
	case h.force != nil:
		causes = []string{"Force(" + h.force.Name + ")"}
	case h.hook != nil:
		causes = []string{h.hook.Name}
	case h.period != nil:
		causes = []string{h.period.Trigger()}
	default:
		for _, r := range h.rules {
			causes = append(causes, r.Trigger())
		}
	}
	from := joinLeaves(h.from)
	to := joinLeaves(h.to)
	if from == "" && len(h.rules) == 0 { // The step only calls Force.
		return cmp.Or(strings.Join(causes, ""), "Update")
	}
	if from == "" && len(h.rules) > 0 { // The same leaves were entered again.
		from = h.rules[0].Owner.Name
		to = h.rules[0].Owner.Name
	}
	for _, r := range h.rules {
		if r.Stack != machine.Plain {
			to = string(r.Stack) + " " + to
		}
	}
	return fmt.Sprintf("%s: %s -> %s", strings.Join(causes, ", "), from, strings.Replace(to, "pop ", "pop to ", 1))
}

func joinLeaves(leaves []*machine.State) string { return strings.Join(machine.NamesOf(leaves), "+") }

// show adds the path below a problem.
func (c *checker) show(problem *diag.Diagnostic, path []hop) {
	problem.Detail("start in %s", joinLeaves(c.m.InitialLeaves()))
	c.Paths[problem] = []Step{}
	for _, h := range path {
		if !h.queued || h.force != nil {
			c.Paths[problem] = append(c.Paths[problem],
				Step{Event: h.event, Force: h.force, Done: h.done, Hook: h.hook, Branches: h.branches})
			problem.Detail("%s", h)
		}
		for _, r := range h.rules {
			problem.See(r.Pos, "%s", h)
		}
	}
}

// shortest returns the shortest path that find can come up with. Shortcuts can make a path longer, so if the
// explorer x took any, it explores again without them.
func (c *checker) shortest(x *explorer, find func(*explorer) ([]hop, bool)) ([]hop, bool) {
	path, found := find(x)
	if found && x.cut && len(path) > 1 {
		if c.stepwise == nil {
			c.stepwise = c.explore(search{budget: 10_000_000})
		}
		if shorter, found := find(c.stepwise); found {
			return shorter, true
		}
	}
	return path, found
}
