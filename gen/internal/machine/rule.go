package machine

import (
	"go/constant"
	"go/token"
	"math/big"
	"slices"
	"strings"
)

// A Rule is an on, when, after, ignore or buffer directive.
type Rule struct {
	Kind   RuleKind
	Pos    token.Position
	Source string
	Index  int // in Machine.Rules
	Owner  *State

	Events    []*Event
	All       bool // ignore *
	Cond      *Code
	Formula   *Formula       // of Cond
	NotBefore constant.Value // Cond cannot hold until elapsed has reached this; nil without one
	Time      *Code          // of after, or of buffer's for
	Do        *Code

	Target  *State // nil for pop, and for a rule that makes no transition
	Stack   StackOp
	History History
}

// A RuleKind is a rule's verb.
type RuleKind string

const (
	On     RuleKind = "on"
	When   RuleKind = "when"
	After  RuleKind = "after"
	Ignore RuleKind = "ignore"
	Buffer RuleKind = "buffer"
)

// A StackOp is what a transition does to the stack.
type StackOp string

const (
	Plain StackOp = ""
	Push  StackOp = "push"
	Pop   StackOp = "pop"
	Clear StackOp = "clear"
)

// History is how much of its past a target restores.
type History uint8

const (
	Afresh History = iota
	Shallow
	Deep
)

// Moves reports whether the rule makes a transition.
func (r *Rule) Moves() bool { return r.Target != nil || r.Stack == Pop }

// Trigger returns the rule as written, up to its condition or its outcome.
func (r *Rule) Trigger() string {
	switch r.Kind {
	case When:
		return "when " + r.Cond.Source[0]
	case After:
		return "after " + r.Time.Source[0]
	}
	if r.All {
		return "ignore *"
	}
	return string(r.Kind) + " " + Spell(r.Events)
}

// Spellings returns the events as rules spell them.
func Spellings(events []*Event) []string {
	names := make([]string, len(events))
	for i, e := range events {
		names[i] = e.Source
	}
	return names
}

// Spell returns the events as a rule lists them.
func Spell(events []*Event) string { return strings.Join(Spellings(events), ", ") }

// RulesFor returns the rules of s itself that an offer of e can come to, in order.
func (s *State) RulesFor(e *Event) []*Rule {
	var rules []*Rule
	for _, r := range slices.Concat(s.On, s.Fallback) {
		if !r.Covers(e) {
			continue
		}
		if rules = append(rules, r); r.Cond == nil && r.Stack != Pop {
			break
		}
	}
	return rules
}

// Covers reports whether the rule is about e.
func (r *Rule) Covers(e *Event) bool { return r.All || slices.Contains(r.Events, e) }

// Recalls reports whether the rule's history can differ from entering its target afresh.
// The children of a parallel state are all active, so it has no shallow history.
func (r *Rule) Recalls() bool { return r.History == Deep || r.History == Shallow && !r.Target.Parallel }

// Inward reports whether the target lies strictly inside the owner, which then stays active.
func (r *Rule) Inward() bool {
	return r.Target != nil && r.Target != r.Owner && r.Owner.Contains(r.Target)
}

// Holds reports whether the rule is a when that does nothing while its target is active.
func (r *Rule) Holds() bool { return r.Kind == When && r.Inward() }

// Spends reports whether the rule is an after whose owner's entry outlasts taking it,
// so that the machine must remember that it was taken.
func (r *Rule) Spends() bool {
	return r.Kind == After && (!r.Moves() || r.Inward() || r.Stack == Push || r.Stack == Pop && !r.Owner.IsLeaf())
}

// Draws reports whether the rule is an after whose time is evaluated once for each entry.
func (r *Rule) Draws() bool { return r.Kind == After && r.Time.Value == nil }

// Drops reports whether an offer of e that comes to s has no effect there or further out.
func (s *State) Drops(e *Event) bool {
	covers := func(r *Rule) bool { return r.Covers(e) }
	for ; s != nil && !slices.ContainsFunc(s.On, covers); s = s.Parent {
		if i := slices.IndexFunc(s.Fallback, covers); i >= 0 {
			return s.Fallback[i].Kind == Ignore
		}
	}
	return s == nil
}

// IgnoresAll reports whether s has ignore *.
func (s *State) IgnoresAll() bool { return len(s.Fallback) > 0 && s.Fallback[len(s.Fallback)-1].All }

// An EventSet is a set of one machine's events. The zero value is empty.
type EventSet struct{ bits big.Int }

// Add adds events to the set.
func (set *EventSet) Add(events ...*Event) {
	for _, e := range events {
		set.bits.SetBit(&set.bits, e.Index, 1)
	}
}

// AddSet adds the members of other to the set.
func (set *EventSet) AddSet(other *EventSet) { set.bits.Or(&set.bits, &other.bits) }

// Has reports whether e is in the set.
func (set *EventSet) Has(e *Event) bool { return set.bits.Bit(e.Index) == 1 }

// In returns those of the events that are in the set.
func (set *EventSet) In(events []*Event) []*Event {
	return slices.DeleteFunc(slices.Clone(events), func(e *Event) bool { return !set.Has(e) })
}

// Named returns the events that the rules of s, or of a state inside it, list by name.
func (s *State) Named() *EventSet { return s.named(func(*Rule) bool { return true }) }

func (s *State) named(by func(*Rule) bool) *EventSet {
	set := new(EventSet)
	for inner := range s.Tree() {
		for _, r := range slices.Concat(inner.On, inner.Fallback) {
			if by(r) {
				set.Add(r.Events...)
			}
		}
	}
	return set
}

// Hears returns the events that s or a state inside it may take, buffer or ignore.
func (m *Machine) Hears(s *State) []*Event {
	if s.Any((*State).IgnoresAll) {
		return m.Events
	}
	return s.Named().In(m.Events)
}
