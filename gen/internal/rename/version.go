package rename

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/bind"
	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// A Version is a package as it stands, or as it would be after some edits that add no line.
type Version struct {
	Program  *load.Program
	Package  *load.Package
	Machines []bind.Outline

	// Only a version that Search.Try has made has the rest.
	Refs     map[token.Pos]bind.Ref
	Problems diag.List    // of its directives, without those that the validator finds
	Plans    []*plan.Plan // if it has none
	Outputs  []string     // likewise

	edits []diag.Edit // in order
}

func (v *Version) position(pos token.Pos) token.Position {
	return v.Program.Fset.PositionFor(pos, false)
}

func (v *Version) setEdits(edits []diag.Edit) {
	v.edits = slices.SortedFunc(slices.Values(edits), func(a, b diag.Edit) int {
		return cmp.Compare(a.Pos.Offset, b.Pos.Offset)
	})
}

// original returns where a position of this version lies in the text as it stands.
func (v *Version) original(pos token.Position) token.Position {
	for _, e := range v.edits {
		if e.Pos.Filename != pos.Filename || e.Pos.Offset >= pos.Offset {
			continue
		}
		growth := min(len(e.Text)-(e.End.Offset-e.Pos.Offset), pos.Offset-e.Pos.Offset)
		pos.Offset -= growth
		if e.Pos.Line == pos.Line {
			pos.Column -= growth
		}
	}
	return pos
}

// uses lists how the directives of a package use some names, as its output shows. Types are used by being pinned.
func (r *record) uses(machines []bind.Outline, names map[string]bool) []string {
	var all []string
	constants := map[string]bool{}
	for _, m := range machines {
		if own := r.machines[m.Decl.Name.Name]; own != nil {
			all = append(all, own.uses(names)...)
		}
		for _, c := range m.Constants {
			constants[c.Name()] = true
		}
	}
	for _, g := range r.pinned {
		if names[g.name] && !constants[g.name] {
			all = append(all, g.name)
		}
	}
	return all
}

// isSubsequence reports whether whole has all the items of part, in their order.
func isSubsequence(part, whole []string) bool {
	for _, item := range whole {
		if len(part) > 0 && part[0] == item {
			part = part[1:]
		}
	}
	return len(part) == 0
}
