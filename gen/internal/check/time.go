package check

import (
	"fmt"
	"go/constant"
	"go/token"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// An overrun explains why a rule can never be taken: its moment comes only after a deadline has ended a
// state.
type overrun struct {
	needs    constant.Value // how long after entering that state the rule's moment comes
	deadline *plan.Rule
}

func (o overrun) explain(clock *machine.Clock) string {
	return fmt.Sprintf("it takes at least %s to get there, and %s ends after %s",
		clock.Spell(o.needs), o.deadline.Owner.Name, clock.Spell(o.deadline.Time.Value))
}

// findOverruns returns an overrun for each rule. It is the zero value unless time is certain to rule the rule
// out.
func findOverruns(p *plan.Plan) []overrun {
	found := make([]overrun, len(p.Rules))
	if p.Clock == nil {
		return found
	}
	shortcuts := findShortcuts(p)
	firing := firingPeriods(p)
	// Going from the outside in means that the nearest deadline is the one that is blamed.
	for s := range p.Root.Tree() {
		n := p.Of(s)
		deadline := n.ConstantDeadline()
		if deadline == nil || !keepsDeadline(p, n) {
			continue
		}
		limit := deadline.Time.Value
		outlasted := mayOutlast(p, n) || firesFromPeriod(s, firing)
		for inner, way := range quickestWays(p, s, shortcuts[s]) {
			if slices.Contains(n.SilencedBy, inner) {
				continue
			}
			for _, r := range p.Of(inner).All() {
				var late bool
				wait := waitOf(r)
				switch {
				case r.Kind == machine.On:
					late = !outlasted && constant.Sign(wait) > 0 && !machine.Before(sum(withSlack(way), wait), limit)
				case !r.IsTimed() || r.Time.Value == nil:
				case r.Kind == machine.Every: // A period that ends exactly at the deadline still runs.
					late = machine.Before(limit, sum(withSlack(way), r.Time.Value))
				case inner != s:
					late = !machine.Before(sum(way, r.Time.Value), limit)
				}
				if late {
					found[r.ID] = overrun{sum(way, waitOf(r)), deadline}
				}
			}
		}
	}
	return found
}

func sum(a, b constant.Value) constant.Value { return constant.BinaryOp(a, token.ADD, b) }

// withSlack returns the least time that a chain of after rules can really take. Each one can be due a
// thousandth of a frame early.
func withSlack(way constant.Value) constant.Value {
	return constant.BinaryOp(way, token.MUL, constant.MakeFloat64(0.999))
}

// waitOf returns the least time from entering a rule's owner to taking the rule.
func waitOf(r *plan.Rule) constant.Value {
	wait := machine.AtOnce
	if r.NotBefore != nil {
		wait = r.NotBefore
	}
	if r.IsTimed() && r.Time.Value != nil {
		wait = machine.Later(wait, r.Time.Value)
	}
	return wait
}

// keepsDeadline reports whether a state's deadline also limits the states inside it. It does not if a pop can
// bring back older timers, or if an Update can get past the deadline and into a region.
func keepsDeadline(p *plan.Plan, n *plan.Node) bool {
	pops := func(inner *machine.State) bool {
		return slices.ContainsFunc(p.Of(inner).All(), func(r *plan.Rule) bool { return r.NeedsStack })
	}
	return n.IsLeaf() || !n.Any(pops) && !(n.Parallel && slices.ContainsFunc(beforeDeadline(n), (*plan.Rule).MayStay))
}

func beforeDeadline(n *plan.Node) []*plan.Rule {
	return n.Polls[:slices.Index(n.Polls, n.ConstantDeadline())]
}

// firingPeriods returns the every rules whose Go may fire an event at the machine.
func firingPeriods(p *plan.Plan) []*plan.Rule {
	var firing []*plan.Rule
	reenters := func(code *machine.Code) bool { return code != nil && code.Reenters }
	for _, r := range p.Rules {
		if r.Kind == machine.Every && (reenters(r.Time) || reenters(r.Cond) || reenters(r.Do)) {
			firing = append(firing, r)
		}
	}
	return firing
}

// firesFromPeriod reports whether one of the rules can run while s is active. Its event is handled
// before the walk, so after a long frame it finds s still active, with a timer that is past the deadline.
func firesFromPeriod(s *machine.State, firing []*plan.Rule) bool {
	return slices.ContainsFunc(firing, func(r *plan.Rule) bool { return !r.Owner.Excludes(s) })
}

// mayOutlast reports whether a state, or one inside it, can still get an event after its deadline has passed.
// That can happen if the state has finished. It can also happen if another rule is taken first in that
// Update, and keeps the state active or pushes it on the stack.
func mayOutlast(p *plan.Plan, n *plan.Node) bool {
	for around := range n.Parent.Outward() {
		if slices.ContainsFunc(p.Of(around).Polls, isPush) {
			return true
		}
	}
	keepsState := func(r *plan.Rule) bool { return r.MayStay() || isPush(r) }
	return len(n.SilencedBy) > 0 || slices.ContainsFunc(beforeDeadline(n), keepsState)
}

// A shortcut is a way to enter a state somewhere in its middle, with no wait.
type shortcut struct {
	target  *machine.State
	history bool
}

// findShortcuts returns, for each state, the ways into it that do not begin with a rule inside it.
func findShortcuts(m *plan.Plan) map[*machine.State][]shortcut {
	found := map[*machine.State][]shortcut{}
	for _, b := range m.Branches {
		for s := b.Target; s != nil && b.Scope.Covers(s); s = s.Parent {
			found[s] = append(found[s], shortcut{b.Target, b.Has(plan.Recall)})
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

// quickestWays returns the least time from entering s to entering each state inside it. A state that cannot
// be reached has no entry.
func quickestWays(p *plan.Plan, s *machine.State, shortcuts []shortcut) map[*machine.State]constant.Value {
	ways := map[*machine.State]constant.Value{}
	var improved []*machine.State
	enter := func(top *machine.State, to shortcut, at constant.Value) {
		reach := func(inner *machine.State) {
			if ways[inner] == nil || machine.Before(at, ways[inner]) {
				ways[inner] = at
				improved = append(improved, inner)
			}
		}
		machine.Entered(top, to.target, reach)
		if to.history {
			for inner := range to.target.Tree() {
				reach(inner)
			}
		}
	}
	for _, to := range append(shortcuts, shortcut{target: s}) {
		enter(s, to, machine.AtOnce)
	}
	for ; len(improved) > 0; improved = improved[1:] {
		for _, r := range p.Of(improved[0]).All() {
			for _, b := range r.Branches {
				if b.Target != nil && s.Contains(b.Scope.Around) {
					enter(b.Top(), shortcut{b.Target, b.Has(plan.Recall)}, sum(ways[r.Owner], waitOf(r)))
				}
			}
		}
	}
	return ways
}
