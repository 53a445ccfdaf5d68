// Package plan works out what a machine does. It lists each state's rules in the order in which they are
// tried, each rule's branches, and each branch's operations. It is the only place that knows these orders.
// The emitter prints a plan, the validator explores it, and the diagrams draw it. None of them changes it.
package plan

import (
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// A Plan is a machine together with what it does.
type Plan struct {
	*machine.Machine
	Rules    []*Rule          // by ID
	Branches []*Branch        // by ID
	Joins    []*Node          // the states with done rules, in the order in which those are tried
	Buffered []*machine.Event // the events that some state buffers
	Queues   bool             // whether the user's code can reach the machine during a step
	Storage

	nodes []*Node // by the state's index
}

// A Node is what one state does.
type Node struct {
	*machine.State
	Offers  []*Rule // for an event: the on rules, and then buffer and ignore
	Periods []*Rule // for the first part of an Update: the every rules
	Polls   []*Rule // for the walk of an Update, after the update hook: when and after
	Joins   []*Rule // once it has finished

	SilencedBy []*machine.State // While one of these final children is active, only Joins apply.
	Outer      *Node            // the state whose rules apply next, going outward; nil for Root

	// Deadlines holds the after rules that have no condition and always leave the state.
	// A period that ends later than one of them does not run, here or in a state inside.
	Deadlines []*Rule

	Heard  machine.EventSet // the events that can have an effect in this state, or further out
	Wanted machine.EventSet // the events that it or a state inside it takes or buffers
	Named  machine.EventSet // the events that any rule of it or of a state inside it lists
}

// Stack is how deep the stack gets, which the validator works out.
type Stack struct {
	Size    int
	Deepest map[*machine.State]int // for loading saves: the greatest depth in each leaf, even with Force
}

// New returns the plan of a machine.
func New(m *machine.Machine) *Plan {
	p := &Plan{Machine: m, nodes: make([]*Node, len(m.States)+1)}
	p.lower(m.Root)
	var buffered machine.EventSet
	for _, r := range p.Rules {
		if r.Kind == machine.Buffer {
			buffered.Add(r.Events...)
		}
	}
	p.Buffered = buffered.In(m.Events)
	p.Queues = slices.ContainsFunc(m.Code(), func(c *machine.Code) bool { return c.Reenters })
	p.allocate()
	return p
}

// Of returns what a state does.
func (p *Plan) Of(s *machine.State) *Node { return p.nodes[s.Index] }

// HasRule reports whether any rule satisfies is.
func (p *Plan) HasRule(is func(*Rule) bool) bool { return slices.ContainsFunc(p.Rules, is) }

// RepeatsIn reports whether s or a state inside it has an every rule.
func (p *Plan) RepeatsIn(s *machine.State) bool {
	return s.Any(func(inner *machine.State) bool { return p.Of(inner).Repeats() })
}

// UpdatesIn reports whether s or a state inside it has anything to do in the walk of an Update.
func (p *Plan) UpdatesIn(s *machine.State) bool {
	return s.Any(func(inner *machine.State) bool { return p.Of(inner).Updates() })
}

func (p *Plan) lower(s *machine.State) *Node {
	n := &Node{State: s}
	p.nodes[s.Index] = n
	inTurn := func(tests ...func(*machine.Rule) bool) []*Rule {
		var rules []*Rule
		for _, is := range tests {
			for _, r := range s.Rules {
				if is(r) {
					rules = append(rules, p.lowerRule(r))
				}
			}
		}
		return rules
	}
	n.Offers = inTurn(kind(machine.On), kind(machine.Buffer, machine.Ignore),
		func(r *machine.Rule) bool { return r.All })
	n.Periods = inTurn(kind(machine.Every))
	n.Polls = inTurn(kind(machine.When, machine.After))
	n.Joins = inTurn(kind(machine.Finish))
	n.SilencedBy = s.Finals()
	if s.Parent != nil {
		n.Outer = p.Of(s.Parent)
		if s.Final {
			n.Outer = n.Outer.Outer
		}
	}
	p.findHeard(n)
	for _, r := range n.Polls {
		if r.isDeadline() {
			n.Deadlines = append(n.Deadlines, r)
		}
	}
	for _, child := range s.Children {
		inner := p.lower(child)
		n.Wanted.AddSet(&inner.Wanted)
		n.Named.AddSet(&inner.Named)
	}
	if len(n.Joins) > 0 {
		p.Joins = append(p.Joins, n)
	}
	return n
}

func kind(kinds ...machine.RuleKind) func(*machine.Rule) bool {
	return func(r *machine.Rule) bool { return slices.Contains(kinds, r.Kind) && !r.All }
}

func (p *Plan) findHeard(n *Node) {
	if n.Outer != nil && !n.IgnoresAll() {
		n.Heard.AddSet(&n.Outer.Heard)
	}
	for _, r := range n.Offers {
		n.Named.Add(r.Events...)
		if r.Kind == machine.Ignore {
			n.Heard.Remove(r.Events...)
		} else {
			n.Wanted.Add(r.Events...)
		}
	}
	n.Heard.AddSet(&n.Wanted)
}

// ConstantDeadline returns the earliest deadline whose time is a constant, or nil if there is none.
func (n *Node) ConstantDeadline() *Rule {
	var earliest *Rule
	for _, r := range n.Deadlines {
		if r.Time.Value == nil {
			continue
		}
		if earliest == nil || machine.Before(r.Time.Value, earliest.Time.Value) {
			earliest = r
		}
	}
	return earliest
}

// IgnoresAll reports whether the state has ignore *.
func (n *Node) IgnoresAll() bool { return len(n.Offers) > 0 && n.Offers[len(n.Offers)-1].All }

// All returns the state's rules.
func (n *Node) All() []*Rule { return slices.Concat(n.Offers, n.Periods, n.Polls, n.Joins) }

// UpdateRules returns the state's rules for both parts of an Update.
func (n *Node) UpdateRules() []*Rule { return slices.Concat(n.Periods, n.Polls) }

// Repeats reports whether the state has an every rule.
func (n *Node) Repeats() bool { return len(n.Periods) > 0 }

// RulesFor returns the state's own rules that may be tried for e, in order.
func (n *Node) RulesFor(e *machine.Event) []*Rule {
	var rules []*Rule
	for _, r := range n.Offers {
		if r.Covers(e) {
			rules = append(rules, r)
			if r.Certain {
				break
			}
		}
	}
	return rules
}

// Applying yields the state and those around it whose rules apply while it is active, from the inside out.
func (n *Node) Applying(yield func(*Node) bool) {
	for ; n != nil && yield(n); n = n.Outer {
	}
}

// Updates reports whether the state itself has anything to do in the walk of an Update.
func (n *Node) Updates() bool { return n.Update != nil || len(n.Polls) > 0 }

// Restless reports whether the state has work in every frame, and not only when a timed rule is due.
func (n *Node) Restless() bool {
	return n.Update != nil || slices.ContainsFunc(n.Polls, func(r *Rule) bool { return !r.IsTimed() })
}
