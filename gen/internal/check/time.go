package check

import (
	"fmt"
	"go/constant"
	"go/token"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// An overrun is why time rules a rule out: its moment comes only after a state has ended.
type overrun struct {
	needs    constant.Value // from entering that state
	deadline *machine.Rule
}

func (o overrun) explain(clock *machine.Clock) string {
	return fmt.Sprintf("it takes at least %s to get there, and %s ends after %s", clock.Spell(o.needs), o.deadline.Owner.Name, clock.Spell(o.deadline.Time.Value))
}

// findOverruns returns the rules that time rules out. When in doubt, a rule can be taken.
func findOverruns(m *machine.Machine) map[*machine.Rule]overrun {
	found := map[*machine.Rule]overrun{}
	if m.Clock == nil {
		return found
	}
	shortcuts := findShortcuts(m)
	for s := range m.Root.Tree() { // from the outside in, so the nearest deadline is the one blamed
		deadline := s.Deadline()
		if deadline == nil || !keepsDeadline(s, deadline) {
			continue
		}
		limit, outlasted := deadline.Time.Value, mayOutlast(s, deadline)
		for inner, way := range quickestWays(s, shortcuts[s]) {
			if inner.Final && inner.Parent == s {
				continue // the deadline has stopped applying
			}
			for _, r := range inner.Polls {
				if needs := sum(way, waitOf(r)); inner != s && r.Kind == machine.After && r.Time.Value != nil && !machine.Before(sum(way, r.Time.Value), limit) {
					found[r] = overrun{needs, deadline}
				}
			}
			for _, r := range inner.On {
				if wait := waitOf(r); !outlasted && constant.Sign(wait) > 0 && !machine.Before(sum(withSlack(way), wait), limit) {
					found[r] = overrun{sum(way, wait), deadline}
				}
			}
		}
	}
	return found
}

func sum(a, b constant.Value) constant.Value { return constant.BinaryOp(a, token.ADD, b) }

// withSlack returns the least that a chain of after rules can really take, since each is due a thousandth of a frame early.
func withSlack(way constant.Value) constant.Value {
	return constant.BinaryOp(way, token.MUL, constant.MakeFloat64(0.999))
}

// waitOf returns the least time from entering a rule's owner to taking the rule.
func waitOf(r *machine.Rule) constant.Value {
	wait := machine.AtOnce
	if r.NotBefore != nil {
		wait = r.NotBefore
	}
	if r.Kind == machine.After && r.Time.Value != nil {
		wait = machine.Later(wait, r.Time.Value)
	}
	return wait
}

// keepsDeadline reports whether the timers inside s cannot be ahead of its own, and no Update walks past its deadline into it.
func keepsDeadline(s *machine.State, deadline *machine.Rule) bool {
	pops := func(inner *machine.State) bool {
		return slices.ContainsFunc(inner.Rules(), func(r *machine.Rule) bool { return r.Stack == machine.Pop })
	}
	return s.IsLeaf() || !s.Any(pops) && !(s.Parallel && slices.ContainsFunc(before(deadline), (*machine.Rule).Inward))
}

func before(poll *machine.Rule) []*machine.Rule {
	return poll.Owner.Polls[:slices.Index(poll.Owner.Polls, poll)]
}

// mayOutlast reports whether s, or a state inside it, can get an event after the deadline has passed.
// That happens if another rule comes first in the Update that is due to end s, and keeps or suspends it.
func mayOutlast(s *machine.State, deadline *machine.Rule) bool {
	suspended := slices.ContainsFunc(before(deadline), isPush)
	for around := range s.Parent.Outward() {
		suspended = suspended || slices.ContainsFunc(around.Polls, isPush)
	}
	kept := slices.ContainsFunc(before(deadline), (*machine.Rule).Inward) || len(s.Finals()) > 0
	return suspended || kept
}

// A shortcut is a way into the middle of a state, at any time.
type shortcut struct {
	target  *machine.State
	history bool
}

// findShortcuts returns, for each state, the ways into it that do not start from a rule inside it.
func findShortcuts(m *machine.Machine) map[*machine.State][]shortcut {
	found := map[*machine.State][]shortcut{}
	for _, r := range m.Rules {
		for s := r.Target; s != nil && r.Scope().Covers(s); s = s.Parent {
			found[s] = append(found[s], shortcut{r.Target, r.Recalls()})
		}
	}
	forced := forceTargets(m)
	for _, target := range m.States {
		for s := range target.Outward() {
			if forced[target] {
				found[s] = append(found[s], shortcut{target, false})
			}
			if s.History == machine.Deep && s != target {
				found[target] = append(found[target], shortcut{target, true})
			}
		}
	}
	return found
}

// quickestWays returns the least time from entering s to entering each state in it, as far as there is a way.
func quickestWays(s *machine.State, shortcuts []shortcut) map[*machine.State]constant.Value {
	ways := map[*machine.State]constant.Value{}
	var improved []*machine.State
	enter := func(top *machine.State, to shortcut, at constant.Value) {
		reach := func(inner *machine.State) {
			if ways[inner] == nil || machine.Before(at, ways[inner]) {
				ways[inner], improved = at, append(improved, inner)
			}
		}
		if machine.Entered(top, to.target, reach); to.history {
			for inner := range to.target.Tree() {
				reach(inner)
			}
		}
	}
	for _, to := range append(shortcuts, shortcut{target: s}) {
		enter(s, to, machine.AtOnce)
	}
	for ; len(improved) > 0; improved = improved[1:] {
		for _, r := range improved[0].Rules() {
			if r.Target != nil && s.Contains(r.Scope().Around) {
				enter(r.Scope().Top(r.Target), shortcut{r.Target, r.Recalls()}, sum(ways[r.Owner], waitOf(r)))
			}
		}
	}
	return ways
}
