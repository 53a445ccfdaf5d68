package machine

import (
	"go/constant"
	"go/token"
	"slices"
	"strings"
)

// A Rule is an on, when, after, every, done, ignore or buffer directive.
type Rule struct {
	Kind   RuleKind
	Pos    token.Position
	Source string
	Owner  *State

	Events    []*Event
	All       bool // ignore *
	Cond      *Code
	Formula   *Formula       // what the validator knows about Cond
	NotBefore constant.Value // Cond cannot hold until elapsed has reached this. It is nil if there is no Cond.
	Time      *Code          // the time of an after or every rule, or the for of a buffer
	Do        *Code

	Targets []*State // none for pop, and for a rule that makes no transition
	Pick    *Code    // chooses among Targets, if the target is computed
	Stack   StackOp
	History History

	// SaveKeys holds the keys by which saves know a timed rule. The first is its present key, and the others
	// are those of its earlier forms.
	SaveKeys []string
}

// A RuleKind is a rule's verb.
type RuleKind string

const (
	On     RuleKind = "on"
	When   RuleKind = "when"
	After  RuleKind = "after"
	Every  RuleKind = "every"
	Finish RuleKind = "done"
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
func (r *Rule) Moves() bool { return len(r.Targets) > 0 || r.Stack == Pop }

// IsTimed reports whether the rule waits for its owner's timer.
func (r *Rule) IsTimed() bool { return r.Kind == After || r.Kind == Every }

// Covers reports whether the rule is about e.
func (r *Rule) Covers(e *Event) bool { return r.All || slices.Contains(r.Events, e) }

// Recalls reports whether the rule's history can differ from entering the target afresh.
// The children of a parallel state are all active, so it has no shallow history.
func (r *Rule) Recalls(target *State) bool {
	return r.History == Deep || r.History == Shallow && !target.Parallel
}

// Trigger returns the rule as written, up to its condition or its outcome.
func (r *Rule) Trigger() string {
	switch {
	case r.Kind == When:
		return "when " + r.Cond.Source[0]
	case r.IsTimed():
		return string(r.Kind) + " " + r.Time.Source[0]
	case r.All:
		return "ignore *"
	}
	return strings.TrimSpace(string(r.Kind) + " " + Spell(r.Events))
}
