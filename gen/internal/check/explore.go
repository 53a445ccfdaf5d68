package check

import (
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// MaxConfigurations is the most that the proof of a claim may explore.
const MaxConfigurations = 2_000_000

// fullBudget is the most work that an exploration may do. Work is the number of states visited and words
// copied, so the limit is the same on every computer.
const fullBudget = 300_000_000

const (
	maxWords = 32_000_000 // in all configs together
	maxEdges = 60_000_000
)

// quickBudget is enough work for any machine that does not have many regions, histories or stacks. A machine
// without a stack gets more. It uses its whole budget only if it has a fault, or a rule that is never taken.
func quickBudget(m *plan.Plan) int {
	work := 2_000_000 + 200*(len(m.States)+len(m.Rules))
	if m.StackRegion == nil {
		work += 10_000_000
	}
	return work
}

// A search says how to explore.
type search struct {
	budget    int            // the most work to do
	shortcuts bool           // Shortcuts are much quicker on regions, but may spread one step over several.
	focus     *machine.State // If this is set, the regions beside it move only when they must.
}

// An explorer visits a machine's configs breadth first.
type explorer struct {
	stepper
	search  search
	configs configSet
	parents []int32 // the config that each was first reached from
	from    int     // the config being expanded

	// The configs that rules lead to from config i are edges[starts[i]:starts[i+1]]. They are kept only for a
	// home claim.
	edges, starts []int32
	keepEdges     bool

	leaks    []leak
	complete bool // Exploring further would not change the facts.
	whole    bool // Every config was visited.

	forceable   []*machine.State // the states that can be forced at any time
	interleaves bool             // see eventsMayComeFirst
	seenEvent   []int            // for each event, 1 + the last config in which it was tried
}

func (c *checker) explore(how search) *explorer {
	x := c.newExplorer(how)
	x.arrive = x.add
	open := slices.Clone(c.m.Claims) // the claims that are not yet known to be false
	for ; x.from < x.configs.len(); x.from++ {
		open = slices.DeleteFunc(open, func(claim machine.Claim) bool {
			return !claim.Home && x.allActive(x.configs.at(x.from), claim.States)
		})
		if len(open) == 0 {
			x.complete = c.m.StackRegion == nil && x.unknown == 0
			if x.complete {
				return x
			}
			if len(c.m.Claims) > 0 {
				x.maxWork = min(x.maxWork, quickBudget(c.m))
			}
		}
		x.starts = append(x.starts, int32(len(x.edges)))
		x.expand(x.from)
		isTooLarge := x.configs.len() > min(MaxConfigurations, maxWords/x.words) || len(x.edges) > maxEdges
		isCancelled := x.from%256 == 255 && c.ctx.Err() != nil // Asking is slow, so it is done only now and then.
		if x.work > x.maxWork || isTooLarge || isCancelled {
			return x
		}
	}
	x.starts = append(x.starts, int32(len(x.edges)))
	x.whole = len(x.leaks) == 0 && how.focus == nil
	x.complete = x.whole
	if x.complete {
		x.explainUntaken()
	}
	return x
}

func (c *checker) newExplorer(how search) *explorer {
	m := c.m
	x := &explorer{search: how, seenEvent: make([]int, len(m.Events)), parents: []int32{-1}}
	x.layout = newLayout(m)
	x.facts = new(newFacts(m))
	x.index = c.index
	x.maxWork = how.budget
	x.focus = how.focus
	x.configs.words = x.words
	x.stacks.frames.words = x.words
	x.moves = make([]move, len(m.Branches))
	x.hearers = map[*machine.State][][]*machine.State{}
	x.keepEdges = slices.ContainsFunc(m.Claims, func(claim machine.Claim) bool { return claim.Home })
	for s := range m.Root.Tree() {
		x.unknown++
		if s.IsLeaf() && needsExit(s) {
			x.unknown++
		}
		if s.External || s.Forced {
			x.forceable = append(x.forceable, s)
		}
		if s.Parallel {
			x.hearers[s] = make([][]*machine.State, len(m.Events))
			for _, region := range s.Children {
				hearsAll := region.Any(func(s *machine.State) bool { return m.Of(s).IgnoresAll() })
				for _, e := range m.Events {
					if hearsAll || m.Of(region).Named.Has(e) {
						x.hearers[s][e.Index] = append(x.hearers[s][e.Index], region)
					}
				}
			}
		}
	}
	if how.shortcuts && len(m.Lanes) > 1 && len(x.forcing) == 0 {
		x.forced = make([][]*plan.Rule, len(m.Events)+1)
	}
	for _, r := range m.Rules {
		if choosable(r) {
			x.unknown++
		}
		if x.forced != nil && r.Moves() && !r.Formula.Allows(false) {
			for _, e := range r.Events {
				x.forced[e.Index] = append(x.forced[e.Index], r)
			}
			if r.Kind == machine.When {
				x.forced[len(m.Events)] = append(x.forced[len(m.Events)], r)
			}
		}
	}
	x.now = x.leaves(m.Root, m.Root)
	for _, s := range m.States {
		x.queue(s.Enter, x.In(s))
	}
	x.interleaves = eventsMayComeFirst(m)
	x.configs.add(x.now)
	for _, lane := range m.Lanes {
		x.noteEntered(x.leaf(x.now, lane))
	}
	return x
}

// expand runs every step that can change a config.
func (x *explorer) expand(id int) {
	copy(x.now, x.configs.at(id))
	x.step = step{done: true}
	if x.join(func(r *plan.Rule) { x.choose(r, func(b *plan.Branch) { x.take(b, func(outcome) { x.arrive() }) }) }) {
		return
	}
	queued := x.nextForces()
	for _, f := range queued {
		x.runQueued(f)
	}
	if len(queued) > 0 && !x.interleaves {
		return
	}
	polls := len(x.forcing) > 0
	for _, lane := range x.m.Lanes {
		for s := x.leaf(x.now, lane); s != nil && s.Lane == lane; s = s.Parent {
			if x.isAside(s) {
				continue
			}
			polls = polls || len(x.m.Of(s).Polls) > 0
			if len(queued) == 0 {
				x.runPeriods(x.m.Of(s))
			}
			for _, t := range x.index.offers[s.Index] {
				if choosable(t.rule) && x.seenEvent[t.event] != id+1 {
					x.seenEvent[t.event] = id + 1
					x.run(step{event: x.m.Events[t.event]})
				}
			}
		}
	}
	x.work += len(x.m.Lanes)
	if len(queued) > 0 {
		return
	}
	if polls {
		x.run(step{})
	}
	if polls && x.m.Exact {
		x.run(step{midFrame: true})
	}
	x.runHooks()
	for _, s := range x.forceable {
		x.run(step{force: s})
	}
}

func (x *explorer) add() {
	if x.m.StackRegion != nil {
		depth := x.stacks.depth(x.now.get(x.stack))
		if depth > x.depthOf(x.from) && x.isLeak(depth) {
			return
		}
		x.depth = max(x.depth, depth)
	}
	id, added := x.configs.add(x.now)
	if added {
		x.parents = append(x.parents, int32(x.from))
	}
	if x.keepEdges && (x.step.force == nil || x.step.queued) && id != x.from {
		x.edges = append(x.edges, int32(id))
	}
}

func (x *explorer) depthOf(id int) int { return x.stacks.depth(x.configs.at(id).get(x.stack)) }

// explainUntaken looks at each rule that no run takes, and finds out whether its condition can ever hold.
func (x *explorer) explainUntaken() {
	for _, r := range x.m.Rules {
		if !choosable(r) || x.taken[r.ID] || !x.entered[r.Owner.Index] {
			continue
		}
		for id := 0; id < x.configs.len() && !x.enabled[r.ID]; id++ {
			copy(x.now, x.configs.at(id))
			if x.active(x.now, r.Owner) && x.applies(r) {
				x.stacked[r.ID] = x.stacked[r.ID] || !x.stackEmpty()
				x.enabled[r.ID] = x.index.truth(r, x) != machine.False
			}
		}
	}
}

// applies reports whether a step from the present config may try a rule, given that the rule's owner is
// active.
func (x *explorer) applies(r *plan.Rule) bool {
	if r.Kind == machine.Finish {
		return r.Owner.Finished(x) == machine.True
	}
	return !x.silenced(x.now, r.Owner) && len(x.nextForces()) == 0 && !x.mustJoin()
}
