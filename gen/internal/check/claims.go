package check

import (
	"slices"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

func (c *checker) reportClaims(x *explorer, leaks bool) {
	var unproved []string
	for _, claim := range c.m.Claims {
		if claim.Home && c.Unreachable[claim.States[0]] {
			continue
		}
		path, broken := c.shortest(x, func(x *explorer) ([]hop, bool) {
			id := x.counterexample(claim)
			if id < 0 {
				return nil, false
			}
			return x.pathTo(id), true
		})
		names := machine.NamesOf(claim.States)
		switch {
		case broken && claim.Home:
			c.show(c.Problems.Add(claim.Pos, diag.Home,
				"%s can get stuck: at the end of this path, no rules lead to %s", c.m.Name, names[0]), path)
		case broken && len(names) == 1:
			c.show(c.Problems.Add(claim.Pos, diag.Never, "%s can be active", names[0]), path)
		case broken:
			c.show(c.Problems.Add(claim.Pos, diag.Never, "%s can be active at once", words.List(names, "and")), path)
		case !x.whole && !leaks:
			unproved = append(unproved, claim.Source)
		}
	}
	if len(unproved) > 0 {
		c.Problems.Add(c.m.Pos, diag.Limit, "%s has too many configurations to prove %s",
			c.m.Name, words.List(unproved, "and")).
			Detail("the proof stopped after %d; the limit is %d, or fewer if each has many ways on",
				min(x.configs.len(), MaxConfigurations), MaxConfigurations).
			Detail("move regions that the claim does not depend on into a machine of their own")
	}
}

// counterexample returns the first config that breaks the claim, or -1.
func (x *explorer) counterexample(claim machine.Claim) int {
	breaks := func(id int) bool { return x.allActive(x.configs.at(id), claim.States) }
	if claim.Home {
		if !x.whole {
			return -1
		}
		leadsHome := x.leadingTo(claim.States[0])
		breaks = func(id int) bool {
			at := x.configs.at(id)
			return !leadsHome[id] && x.m.Root.Finished(moment{x.layout, at}) == machine.False &&
				!slices.ContainsFunc(x.forceable, func(s *machine.State) bool { return s.External && x.active(at, s) })
		}
	}
	for id := range x.configs.len() {
		if breaks(id) {
			return id
		}
	}
	return -1
}

func (x *explorer) allActive(at config, states []*machine.State) bool {
	return !slices.ContainsFunc(states, func(s *machine.State) bool { return !x.active(at, s) })
}

// leadingTo returns, for each config, whether the rules can lead from it to a config in which s is active.
func (x *explorer) leadingTo(s *machine.State) []bool {
	n := x.configs.len()
	ends := make([]int32, n+1) // once filled, the configs that lead to i are sources[ends[i]:ends[i+1]]
	for _, to := range x.edges {
		ends[to]++
	}
	for i := range n {
		ends[i+1] += ends[i]
	}
	sources := make([]int32, len(x.edges))
	leads := make([]bool, n)
	var queue []int32
	for from := range int32(n) {
		for _, to := range x.edges[x.starts[from]:x.starts[from+1]] {
			ends[to]--
			sources[ends[to]] = from
		}
		leads[from] = x.active(x.configs.at(int(from)), s)
		if leads[from] {
			queue = append(queue, from)
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, from := range sources[ends[queue[i]]:ends[queue[i]+1]] {
			if !leads[from] {
				leads[from] = true
				queue = append(queue, from)
			}
		}
	}
	return leads
}
