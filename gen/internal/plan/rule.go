package plan

import (
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// A Rule is a guard, and the branches that can follow it.
type Rule struct {
	*machine.Rule
	ID         int
	NeedsStack bool // While the stack is empty, it is skipped before its condition is evaluated.
	Certain    bool // It always applies, so a search ends here.
	// There is one branch for each computed target, or for each scope that a pop can have. A buffer or an
	// ignore has none.
	Branches []*Branch
	Marks
}

// A Branch is one way in which a rule can be taken.
type Branch struct {
	Transition
	Rule    *Rule
	ID      int
	Inward  bool           // the target lies strictly inside the owner, which stays active
	Rests   bool           // it does nothing while its target is active
	Escapes *machine.State // the outermost parallel state around the owner that it leaves
}

// A Transition is a list of operations, with the states that they work on. For a rule without a target, only
// the operations are set.
type Transition struct {
	Ops    []Op
	Scope  machine.Scope
	Target *machine.State // nil for a pop
}

// An Op is one thing that taking a rule does.
type Op uint8

const (
	CheckRoom  Op = iota // panic if the stack is full
	Exit                 // run the exit hooks of the active states in the scope
	Do                   // run the rule's action
	Spend                // mark the after rule as taken
	Push                 // remember the stack's region
	EmptyStack           // forget all that the stack remembers
	Move                 // record history, and make the target active
	Recall               // swap the target's initial states for those that it remembers
	Pop                  // record history, and bring back what the stack remembered last
	Enter                // run the enter hooks of the active states in the scope
	Observe              // run the observer
)

// Has reports whether the transition has the operation.
func (t *Transition) Has(op Op) bool { return slices.Contains(t.Ops, op) }

// Top returns the outermost state that the transition enters.
func (t *Transition) Top() *machine.State { return t.Scope.Top(t.Target) }

// MayStay reports whether the rule can lead to a state inside its owner.
func (r *Rule) MayStay() bool {
	return slices.ContainsFunc(r.Branches, func(b *Branch) bool { return b.Inward })
}

// MayRest reports whether the rule can hold and yet do nothing, because its target is active already.
func (r *Rule) MayRest() bool {
	return slices.ContainsFunc(r.Branches, func(b *Branch) bool { return b.Rests })
}

// Resting returns whether taking the branch would do nothing. If so, its owner passes over the rules that YieldToRest.
func (b *Branch) Resting(active machine.Active) machine.Truth {
	if !b.Rests {
		return machine.False
	}
	return active.In(b.Target)
}

// YieldsToRest reports whether the rule is passed over once an earlier rule of its owner has held and rested.
// That makes the when rules of a state one if-else chain.
func (r *Rule) YieldsToRest() bool { return r.Kind == machine.When }

// isDeadline reports whether the rule is sure to end its owner once its time has come.
func (r *Rule) isDeadline() bool {
	leaves := len(r.Targets) > 0 && r.Stack != machine.Push && !r.MayStay()
	return r.Kind == machine.After && r.Cond == nil && leaves
}

// Forcing returns the transition of a Force whose outermost entered state is top.
func (p *Plan) Forcing(top, target *machine.State) Transition {
	t := Transition{Scope: machine.ScopeFor(top), Target: target}
	empties := p.StackRegion != nil && (t.Scope.Covers(p.StackRegion) || p.StackRegion.Contains(t.Scope.Around))
	t.Ops = p.operations(map[Op]bool{EmptyStack: empties, Move: true})
	return t
}

// operations returns the operations of a transition in order. Those are the wanted ones, and the ones that
// every transition has.
func (p *Plan) operations(wanted map[Op]bool) []Op {
	wanted[Exit] = true
	wanted[Enter] = true
	wanted[Observe] = p.Observe != nil
	return slices.DeleteFunc([]Op{
		CheckRoom, Exit, Do, Spend, Push, EmptyStack, Move, Recall, Pop, Enter, Observe,
	}, func(op Op) bool { return !wanted[op] })
}

func (p *Plan) lowerRule(source *machine.Rule) *Rule {
	r := &Rule{Rule: source, ID: len(p.Rules), NeedsStack: source.Stack == machine.Pop}
	r.Certain = r.Cond == nil && !r.NeedsStack
	p.Rules = append(p.Rules, r)
	add := func(b *Branch) {
		b.Rule = r
		b.ID = len(p.Branches)
		r.Branches = append(r.Branches, b)
		p.Branches = append(p.Branches, b)
	}
	timed := r.Kind == machine.After
	switch {
	case r.Kind == machine.Buffer || r.Kind == machine.Ignore:
	case r.Stack == machine.Pop:
		for _, scope := range popScopes(r.Owner) {
			ops := p.operations(map[Op]bool{Do: r.Do != nil, Spend: timed && !r.Owner.IsLeaf(), Pop: true})
			add(&Branch{Transition: Transition{Ops: ops, Scope: scope}})
		}
	case !r.Moves() && timed:
		add(&Branch{Transition: Transition{Ops: []Op{Spend, Do}}})
	case !r.Moves():
		add(&Branch{Transition: Transition{Ops: []Op{Do}}})
	}
	for _, target := range r.Targets {
		scope := machine.ScopeOf(r.Owner, target)
		pushes := r.Stack == machine.Push
		inward := target != r.Owner && r.Owner.Contains(target)
		ops := p.operations(map[Op]bool{
			CheckRoom: pushes, Do: r.Do != nil, Spend: timed &&
				(inward || pushes), Push: pushes, Move: true, Recall: r.Recalls(target),
			EmptyStack: r.Stack == machine.Clear ||
				r.Stack == machine.Plain && p.StackRegion != nil && scope.Covers(p.StackRegion),
		})
		add(&Branch{
			Transition: Transition{ops, scope, target},
			Inward:     inward,
			Rests:      inward && r.Kind == machine.When,
			Escapes:    escapes(r.Owner, scope),
		})
	}
	return r
}

// popScopes returns the scopes that a pop can have, with the innermost first. The pop takes the first one
// whose Part has the remembered leaves inside it. If there is none, it takes the last.
func popScopes(owner *machine.State) []machine.Scope {
	region := owner.Region()
	if region.IsLeaf() {
		return []machine.Scope{machine.ScopeFor(region)}
	}
	var scopes []machine.Scope
	for s := owner; s != region.Parent; s = s.Parent {
		if !s.IsLeaf() {
			scopes = append(scopes, machine.Scope{Around: s})
		}
	}
	return scopes
}

func escapes(owner *machine.State, scope machine.Scope) (outermost *machine.State) {
	for s := owner.Parent; s != nil && scope.Covers(s); s = s.Parent {
		if s.Parallel {
			outermost = s
		}
	}
	return outermost
}
