// Package diag holds the problems that fsmgen reports, as data. It is a stable API, like package gen.
package diag

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"
)

// A Code names a kind of problem. docs/diagnostics.md describes each.
type Code string

const (
	Syntax      Code = "syntax"
	Name        Code = "name"
	Type        Code = "type"
	Structure   Code = "structure"
	Unreachable Code = "unreachable"
	Missing     Code = "missing"
	DeadEnd     Code = "dead-end"
	Shadowed    Code = "shadowed"
	Stack       Code = "stack"
	Never       Code = "never"
	Home        Code = "home"
	Limit       Code = "limit"
	Renamed     Code = "renamed"
	Stale       Code = "stale"
)

// IsAboutText reports whether the problem is in how a directive is written, and not in the machine that the
// directives describe.
func (c Code) IsAboutText() bool { return c == Syntax || c == Name || c == Type }

// A Diagnostic is one problem at one place.
type Diagnostic struct {
	Pos, End token.Position
	Code     Code
	Message  string
	Details  []string // a path, a suggestion or a line to paste
	Related  []Place
	Mends    []Mend
}

// A Place is somewhere else that has to do with a problem.
type Place struct {
	Pos     token.Position
	Message string
}

// See adds a related place.
func (d *Diagnostic) See(pos token.Position, format string, args ...any) *Diagnostic {
	d.Related = append(d.Related, Place{pos, fmt.Sprintf(format, args...)})
	return d
}

// Detail adds a line below the message.
func (d *Diagnostic) Detail(format string, args ...any) *Diagnostic {
	d.Details = append(d.Details, fmt.Sprintf(format, args...))
	return d
}

// String returns "file:line:col: message [code]", with the details indented below.
func (d *Diagnostic) String() string {
	head := fmt.Sprintf("%s: %s [%s]", d.Pos, d.Message, d.Code)
	return strings.Join(append([]string{head}, d.Details...), "\n\t")
}

// A List collects diagnostics.
type List []*Diagnostic

// Add appends a diagnostic and returns it, so that details can follow.
func (l *List) Add(pos token.Position, code Code, format string, args ...any) *Diagnostic {
	d := &Diagnostic{Pos: pos, Code: code, Message: fmt.Sprintf(format, args...)}
	*l = append(*l, d)
	return d
}

// Clone returns a copy that can be changed without affecting the original.
func (l List) Clone() List {
	clone := make(List, len(l))
	for i, d := range l {
		clone[i] = new(*d)
		clone[i].Details = slices.Clone(d.Details)
		clone[i].Related = slices.Clone(d.Related)
		clone[i].Mends = slices.Clone(d.Mends)
		for j, m := range d.Mends {
			clone[i].Mends[j].Edits = slices.Clone(m.Edits)
		}
	}
	return clone
}

// Sort orders the list by position and drops repeats.
func (l *List) Sort() {
	slices.SortStableFunc(*l, compare)
	*l = slices.CompactFunc(*l, func(a, b *Diagnostic) bool { return compare(a, b) == 0 })
}

func compare(a, b *Diagnostic) int {
	return cmp.Or(
		cmp.Compare(a.Pos.Filename, b.Pos.Filename),
		cmp.Compare(a.Pos.Line, b.Pos.Line),
		cmp.Compare(a.Pos.Column, b.Pos.Column),
		cmp.Compare(a.Code, b.Code),
		cmp.Compare(a.Message, b.Message),
	)
}
