// Package tree arranges a machine's states as a tree, and checks what depends on its shape.
//
// The states form a tree even if the directives are faulty, so the editor can use it too.
package tree

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// A Tree is the states of a machine, with the declarations that they come from.
type Tree struct {
	machine *machine.Machine
	fset    *token.FileSet
	decls   map[*machine.State]*parse.Decl // nil for a state without directives

	listedAt  map[*machine.State]parse.Name // where each listed state is named by its parent
	deadNexts diag.List                     // the targets next that lead nowhere
	hasOrphan bool                          // The parent of some state is unknown.
	cycles    [][]*machine.State            // Each has been cut at its first state.
	problems  diag.List
}

// Build gives each state its parent, its children and its depth, and marks it as parallel or final.
// The function resolve returns the state that a name stands for, or nil. A state goes directly under
// the root if its parent is unknown, or if it would be inside itself.
func Build(
	m *machine.Machine,
	fset *token.FileSet,
	decls map[*machine.State]*parse.Decl,
	resolve func(parse.Name) *machine.State,
) *Tree {
	t := &Tree{machine: m, fset: fset, decls: decls, listedAt: map[*machine.State]parse.Name{}}
	all := append([]*machine.State{m.Root}, m.States...)
	for _, s := range all {
		s.Parallel = decls[s].First("parallel") != nil || decls[s].First("regions") != nil
		s.Final = decls[s].First("final") != nil
		t.readLists(s, resolve)
	}
	for _, s := range m.States {
		if in := decls[s].First("in"); in != nil {
			t.readIn(s, in, resolve)
		}
	}
	t.checkAllHavePlaces()
	for _, s := range m.States {
		s.Parent = cmp.Or(s.Parent, m.Root)
	}
	t.connect()
	for _, s := range all {
		t.sortAsListed(s.Children)
	}
	return t
}

// readIn makes s a child of the state that its in directive names.
func (t *Tree) readIn(s *machine.State, in *parse.Directive, resolve func(parse.Name) *machine.State) {
	parent := resolve(in.Names[0])
	switch {
	case parent == nil:
		t.hasOrphan = true
	case t.isListed(s):
		t.report(t.position(in.Pos), "%s is in the list of %s, so it takes no //fsm:in", s.Name, s.Parent.Name).
			See(t.position(t.listedAt[s].Pos), "%s is listed here", s.Name)
	case len(t.listsOf(parent)) > 0:
		s.Parent = parent
		t.report(t.position(in.Pos), "%s lists its children, so %s cannot join them with //fsm:in",
			parent.Name, s.Name).
			Detail("remove this line, and add %s to that list", s.Name).
			See(t.position(t.listsOf(parent)[0].Pos), "the list is here")
	default:
		s.Parent = parent
	}
}

// connect cuts each cycle of parents, and then works out the children and the depths.
func (t *Tree) connect() {
	visited := map[*machine.State]bool{t.machine.Root: true}
	for _, s := range t.machine.States {
		var path []*machine.State
		at := s
		for !visited[at] {
			visited[at] = true
			path = append(path, at)
			at = at.Parent
		}
		if i := slices.Index(path, at); i >= 0 {
			t.cycles = append(t.cycles, path[i:])
			at.Parent = t.machine.Root
			at.Depth = 1
		}
		for _, inner := range slices.Backward(path) {
			inner.Depth = inner.Parent.Depth + 1
		}
		s.Parent.Children = append(s.Parent.Children, s)
	}
}

// Check returns the problems of the tree and of the rules on it. If the states are where their
// directives put them, it also gives each parent its initial child, and links the machine.
// It reports whether the machine is sound, which it is not if resolve has failed.
func (t *Tree) Check() (diag.List, bool) {
	if t.hasOrphan {
		return nil, false // A mistyped name in a list would also seem to be a forgotten state.
	}
	if len(t.problems) > 0 || !t.checkShape() {
		return t.problems, false
	}
	if len(t.deadNexts) > 0 {
		return t.deadNexts, false
	}
	for s := range t.machine.Root.Tree() {
		t.checkState(s)
	}
	t.machine.Link()
	t.checkRules()
	return t.problems, len(t.problems) == 0
}

func (t *Tree) position(pos token.Pos) token.Position { return t.fset.PositionFor(pos, false) }

func (t *Tree) report(at token.Position, format string, args ...any) *diag.Diagnostic {
	return t.problems.Add(at, diag.Structure, format, args...)
}

// checkShape reports whether there are states, and their parents form a tree within the limit.
func (t *Tree) checkShape() bool {
	m := t.machine
	atType := t.position(t.decls[m.Root].Name.Pos())
	if len(m.States) == 0 {
		t.report(atType, "there are no constants of type %s, so %s has no states", m.StateType.Name, m.Name).
			Detail("the first constant of a group needs the type: Idle %s = iota", m.StateType.Name)
		return false
	}
	for _, cycle := range t.cycles {
		pos := t.listedAt[cycle[0]].Pos
		if !t.isListed(cycle[0]) {
			pos = t.decls[cycle[0]].First("in").Pos
		}
		at := t.position(pos)
		t.report(at, "%s is inside itself, by a cycle: %s in %[1]s",
			cycle[0].Name, strings.Join(machine.NamesOf(cycle), " in "))
	}
	if len(t.cycles) > 0 {
		return false
	}
	for _, s := range m.States {
		if s.Depth > machine.MaxNesting {
			t.problems.Add(atType, diag.Limit, "%s is nested %d deep, and the limit is %d",
				s.Name, s.Depth, machine.MaxNesting)
			return false
		}
	}
	return true
}

// checkState checks a state's marks, and finds its initial child.
func (t *Tree) checkState(s *machine.State) {
	decl := t.decls[s]
	switch {
	case s.Parallel && s.IsLeaf():
		t.report(t.position(decl.First("parallel").Pos),
			"%s is parallel, but has no children to be its regions", s.Name).
			Detail("put //fsm:in %s on each region", s.Name)
	case s.Final && !s.IsLeaf():
		t.report(t.position(decl.First("final").Pos), "%s has children, and only a leaf can be final", s.Name)
	case s.Final && s.Parent.Parallel:
		t.report(t.position(decl.First("final").Pos),
			"%s is a region of %s, and a region cannot be final: one of its children can", s.Name, s.Parent.Name)
	}
	for _, child := range s.Children {
		d := t.decls[child].First("initial")
		switch {
		case d == nil:
		case t.isListed(child) && !s.Parallel:
			t.report(t.position(d.Pos), "%s is in the list of %s, so it takes no //fsm:initial", child.Name, s.Name).
				Detail("the first state of a list is the initial one")
		case s.Parallel:
			t.report(t.position(d.Pos),
				"%s cannot be initial: %s is parallel, so all its children start at once", child.Name, s.Name)
		case s.Initial != nil:
			t.report(t.position(d.Pos), "%s and %s are both initial, and %s can start in only one",
				s.Initial.Name, child.Name, s.Name).
				See(s.Initial.Pos, "%s is initial too", s.Initial.Name)
		default:
			s.Initial = child
		}
	}
	if !s.Parallel && !s.IsLeaf() && t.isListed(s.Children[0]) {
		s.Initial = s.Children[0]
	}
	if s.Initial == nil && !s.Parallel && !s.IsLeaf() {
		problem := t.report(s.Pos, "%s has no initial state", s.Name).
			Detail("put //fsm:initial above the state that it starts in, such as %s", s.Children[0].Name)
		for _, child := range s.Children[:min(len(s.Children), 8)] {
			problem.OfferAbove(child.Name, child.Pos, "initial")
		}
	}
}
