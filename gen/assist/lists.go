package assist

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/bind"
	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// AsLists returns the edits that rewrite a machine's in, initial and parallel directives as lists. The
// offset must be in one of those directives. It reports false unless the machine has an in directive,
// and is the same machine after the edits. It may not be if it has a target next.
func (s Snapshot) AsLists(path string, offset int) (diag.Mend, bool) {
	c, inDirective := commentAt(s.Text(path), offset)
	if !inDirective || !slices.Contains(treeVerbs, c.verb) {
		return diag.Mend{}, false
	}
	v := s.view(path)
	if v == nil {
		return diag.Mend{}, false
	}
	_, decl := v.directiveAt(v.pos(offset))
	if decl == nil {
		return diag.Mend{}, false
	}
	m := v.machineOf(decl)
	if m == nil || m.Lanes == nil || !hasIn(m) {
		return diag.Mend{}, false
	}
	// A problem is the means to have the edits placed in their files.
	carrier := diag.List{{Pos: m.Pos}}
	carrier[0].Offer("write the states of "+m.Name+" as lists", s.listEdits(v, m)...)
	carrier.Place(s.Text)
	if len(carrier[0].Mends) == 0 {
		return diag.Mend{}, false
	}
	mend := carrier[0].Mends[0]
	slices.SortStableFunc(mend.Edits, func(a, b diag.Edit) int { return a.Pos.Offset - b.Pos.Offset })
	return mend, s.keepsMachine(filepath.Join(v.Package.Dir, m.Source), m, mend.Edits)
}

// treeVerbs holds the verbs that lists replace.
var treeVerbs = []string{"in", "initial", "parallel"}

func hasIn(m *bind.Outline) bool {
	return slices.ContainsFunc(m.Constants, func(c bind.Member) bool { return c.Decl.First("in") != nil })
}

// listEdits returns the edits that remove each directive with one of treeVerbs, and that add the lists.
func (s Snapshot) listEdits(v *view, m *bind.Outline) []diag.Edit {
	decls := map[*machine.State]*parse.Decl{m.Root: m.Decl}
	for _, c := range m.Constants {
		decls[c.State] = c.Decl
	}
	var edits []diag.Edit
	for state := range m.Root.Tree() {
		decl := decls[state]
		for _, verb := range treeVerbs {
			if d := decl.First(verb); d != nil {
				edits = append(edits, s.removal(v, d))
			}
		}
		if decl.First("states") == nil && decl.First("regions") == nil {
			for _, list := range listsFor(state) {
				edits = append(edits, diag.Above(state.Pos, list))
			}
		}
	}
	return edits
}

// removal returns the edit that removes a directive, and its line too if nothing else is on that.
func (s Snapshot) removal(v *view, d *parse.Directive) diag.Edit {
	start := v.Program.Fset.PositionFor(d.Pos, false)
	end := v.Program.Fset.PositionFor(d.End, false)
	text := s.Text(start.Filename)
	before := text[start.Offset+1-start.Column : start.Offset]
	after, _, _ := strings.Cut(text[end.Offset:], "\n")
	code := strings.TrimRight(before, " \t")
	switch {
	case strings.TrimSpace(after) != "": // A comment follows, and takes the directive's place.
		end = diag.Shift(end, len(after)-len(strings.TrimLeft(after, " \t")))
	case code != "":
		start = diag.Shift(start, len(code)-len(before))
	default:
		start = diag.Shift(start, -len(before))
		end = diag.Shift(end, len(after)+len("\n"))
	}
	return diag.Edit{Pos: start, End: end}
}

// maxListLength is about how long one line of a list can be.
const maxListLength = 90

// listsFor returns the directives that list a state's children, with the initial one first.
func listsFor(s *machine.State) []string {
	verb := "states"
	if s.Parallel {
		verb = "regions"
	}
	var lists []string
	for _, child := range initialFirst(s) {
		last := len(lists) - 1
		if last >= 0 && len(lists[last])+len(child.Name) < maxListLength {
			lists[last] += ", " + child.Name
		} else {
			lists = append(lists, verb+" "+child.Name)
		}
	}
	return lists
}

func initialFirst(s *machine.State) []*machine.State {
	if s.Initial == nil {
		return s.Children
	}
	others := slices.DeleteFunc(slices.Clone(s.Children), func(child *machine.State) bool { return child == s.Initial })
	return slices.Insert(others, 0, s.Initial)
}

// keepsMachine reports whether a machine, whose type is in the file at path, has the same shape after some edits.
func (s Snapshot) keepsMachine(path string, m *bind.Outline, edits []diag.Edit) bool {
	edited := Snapshot{Workspace: s.Workspace, Buffers: load.Overlay(s.Buffers).With(edits, s.Text)}
	v := edited.view(path)
	return v != nil && slices.ContainsFunc(v.Outlines, func(after bind.Outline) bool {
		return after.Name == m.Name && after.Lanes != nil && slices.Equal(shapeOf(after.Root), shapeOf(m.Root))
	})
}

// shapeOf describes a state and those inside it: their nesting, their marks, and the targets of their rules.
func shapeOf(s *machine.State) []string {
	shape := append([]string{s.Name, "{"}, s.Marks()...)
	for _, r := range s.Rules {
		shape = append(shape, machine.NamesOf(r.Targets)...)
	}
	for _, child := range initialFirst(s) {
		shape = append(shape, shapeOf(child)...)
	}
	return append(shape, "}")
}
