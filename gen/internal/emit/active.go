package emit

import (
	"cmp"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/layout"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// This file holds the ways to ask which states are active, once the machine has started.

// fewLeaves is how many leaves a test compares one by one.
const fewLeaves = 2

// manyLeaves is how many leaves a state's list may hold before the largest child is left out
// of it. Otherwise a deep machine would list each leaf once for every state around it.
const manyLeaves = 32

// isAlways reports whether s is active whenever the machine is.
func isAlways(s *machine.State) bool {
	return s.Parent == nil || (s.Parent.Parallel || len(s.Parent.Children) == 1) && isAlways(s.Parent)
}

// standIn returns the innermost state that is active exactly when s is, in the same lane.
func standIn(s *machine.State) *machine.State {
	for s.Parallel || len(s.Children) == 1 {
		s = s.Children[0]
	}
	return s
}

func hasPredicate(s *machine.State) bool {
	return s == standIn(s) && !isAlways(s) && len(s.Leaves()) > fewLeaves && len(s.Leaves()) < len(s.Lane.Leaves)
}

func isIn(s *machine.State) *jen.Statement { return fsm().Dot("In").Call(jen.Id(s.Name)) }

// stateTest returns the condition that s is active, or that it is not. It can stand beside && and ||.
func (g *generator) stateTest(s *machine.State, active bool) *jen.Statement {
	lane := g.laneField(s.Lane)
	leaves := stateConstants(s.Leaves())
	s = standIn(s)
	switch {
	case isAlways(s) && active:
		return isIn(s)
	case isAlways(s):
		return jen.Op("!").Add(g.stateTest(s, true))
	case g.predicates[s] != "" && active:
		return fsm().Dot(g.predicates[s]).Call()
	case g.predicates[s] != "":
		return jen.Op("!").Add(g.stateTest(s, true))
	case len(leaves) == len(s.Lane.Leaves) && active:
		return lane.Op("!=").Id(layout.Parked(s.Lane).Name)
	case len(leaves) == len(s.Lane.Leaves):
		return lane.Op("==").Id(layout.Parked(s.Lane).Name)
	case active:
		return isOneOf(lane, leaves)
	}
	return compare(lane, "!=", leaves)
}

// isActive is stateTest for a whole condition. It is nil if s is always active.
func (g *generator) isActive(s *machine.State) *jen.Statement {
	leaves := s.Leaves()
	switch {
	case isAlways(s):
		return nil
	case len(leaves) <= fewLeaves && len(leaves) < len(s.Lane.Leaves):
		return compare(g.laneField(s.Lane), "==", stateConstants(leaves))
	}
	return g.stateTest(s, true)
}

// bulkyChild returns the child of s whose leaves are not to be listed, or nil.
func bulkyChild(s *machine.State) *machine.State {
	if s.IsLeaf() {
		return nil
	}
	largest := slices.MaxFunc(s.Children, func(a, b *machine.State) int { return len(a.Leaves()) - len(b.Leaves()) })
	if len(largest.Leaves()) <= manyLeaves || 2*len(largest.Leaves()) <= len(s.Leaves()) {
		return nil
	}
	return largest
}

// switchChild returns the code for whichever child of s is active. It does nothing if s is not.
func (g *generator) switchChild(s *machine.State, code func(*machine.State) block) block {
	return switchOn(g.laneField(s.Lane), childChoices(s, s.Children, g.isActive, code)...)
}

// inActiveChildren returns the code for each active child of s: all its regions in turn, or else a switch.
func (g *generator) inActiveChildren(s *machine.State, code func(*machine.State) block) block {
	if !s.Parallel {
		return g.switchChild(s, code)
	}
	var statements block
	for _, region := range s.Children {
		statements = append(statements, code(region)...)
	}
	return statements
}

// childChoices returns a choice for each of some children of s that has any code.
func childChoices(
	s *machine.State,
	children []*machine.State,
	isActive func(*machine.State) *jen.Statement,
	code func(*machine.State) block,
) []choice {
	var choices, last []choice
	bulky := bulkyChild(s)
	for _, child := range children {
		c := choice{constants: stateConstants(child.Leaves()), body: code(child)}
		if !child.IsLeaf() {
			c.note = "in " + child.Name
			c.test = isActive(child)
		}
		switch {
		case len(c.body) == 0:
		case child == bulky:
			c.constants = nil
			c.test = cmp.Or(c.test, isIn(child))
			last = append(last, c)
		default:
			choices = append(choices, c)
		}
	}
	return append(choices, last...)
}

// finished returns the condition that s has finished, given how to ask for a lane's leaf. It is nil if s never can.
func finished(s *machine.State, leaf func(*machine.Lane) *jen.Statement, beside bool) *jen.Statement {
	switch {
	case !s.CanFinish():
		return nil
	case !s.Parallel && beside:
		return isOneOf(leaf(s.Lane), stateConstants(s.Finals()))
	case !s.Parallel:
		return compare(leaf(s.Lane), "==", stateConstants(s.Finals()))
	}
	var all block
	for i, region := range s.Children {
		all = append(all, finished(region, leaf, beside || len(s.Children) > 1))
		if i%3 == 0 && i > 0 {
			all[i] = jen.Line().Add(all[i])
		}
	}
	return and(all...)
}

// unlessSilenced returns what a state does itself, under the condition that no final child has silenced it.
func (g *generator) unlessSilenced(s *machine.State, leaf func(*machine.Lane) *jen.Statement, own block) block {
	if finals := g.Of(s).SilencedBy; len(finals) > 0 && len(own) > 0 {
		return onlyIf(compare(leaf(s.Lane), "!=", stateConstants(finals)), own)
	}
	return own
}
