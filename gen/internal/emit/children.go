package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// manyLeaves is how many leaves a state's list may hold before the largest child is left out
// of it. Otherwise a deep machine would list each leaf once for every state around it.
const manyLeaves = 32

// bulkyChild returns the child of s whose leaves are not to be listed, or nil.
func bulkyChild(s *machine.State) *machine.State {
	if s.IsLeaf() {
		return nil
	}
	largest := s.Children[0]
	if !s.Parallel {
		largest = slices.MaxFunc(s.Children, func(a, b *machine.State) int { return len(a.Leaves()) - len(b.Leaves()) })
	}
	if len(largest.Leaves()) <= manyLeaves || 2*len(largest.Leaves()) <= len(s.Leaves()) {
		return nil
	}
	return largest
}

// switchChild returns a switch on the active leaf that runs the code for the active child of s.
func (g *generator) switchChild(s *machine.State, leaf string, code func(*machine.State) block) block {
	return g.switchOn(leaf, g.childCases(s.Children, bulkyChild(s), code))
}

func (g *generator) childCases(children []*machine.State, bulky *machine.State, code func(*machine.State) block) block {
	var cases, last block
	for _, child := range children {
		switch body := code(child); {
		case len(body) == 0:
		case child == bulky:
			last = block{jen.Default().Block(jen.If(g.code("fsm.In(%s)", child.Name)).Block(body...))}
		case child.IsLeaf():
			cases = append(cases, g.clause(child.Name, body...))
		default:
			cases = append(cases, g.code("case %s: // in %s", stateList(child.Leaves()), child.Name).Add(lines(body)))
		}
	}
	return append(cases, last...)
}

// switchOn returns a switch, or nothing if there are no cases.
func (g *generator) switchOn(value string, cases block) block {
	if len(cases) == 0 {
		return nil
	}
	return block{jen.Switch(g.splice(value)).Block(cases...)}
}
