package gen

import (
	"go/token"
	"maps"
	"slices"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// A Source is a file of the user's whose directives have been mended.
type Source struct {
	Path          string // absolute
	Before, After string
}

// A Change is one mend.
type Change struct {
	Pos   token.Position
	Title string
}

// Fix is Generate for the directives as they are once every certain mend has been made: those that follow an
// editor's renames, and those of slips that can mean only one thing. The result also holds the mended sources.
func Fix(config Config, patterns ...string) (*Result, error) {
	if config.Cache == nil {
		config.Cache = new(Cache)
	}
	before := map[string]string{}
	var changes []Change
	// One mend can bring the next to light, since a line is read only up to its first mistake.
	for round := 0; ; round++ {
		result, err := Generate(config, patterns...)
		if err != nil {
			return nil, err
		}
		edits, made := certainEdits(result.Problems)
		if len(edits) == 0 || round == maxRounds {
			for _, path := range slices.Sorted(maps.Keys(before)) {
				result.Sources = append(result.Sources, Source{path, before[path], config.Overlay[path]})
			}
			result.Changes = changes
			return result, nil
		}
		changes, config.Overlay = append(changes, made...), load.Overlay(config.Overlay).With(edits, func(path string) string { return result.texts[path] })
		for _, e := range edits {
			if _, known := before[e.Pos.Filename]; !known {
				before[e.Pos.Filename] = result.texts[e.Pos.Filename]
			}
		}
	}
}

// maxRounds leaves room for the prefix and the renames, beside the slips in one line.
const maxRounds = parse.MaxSlips + 10

// certainEdits returns the edits of the certain mends, apart from any that touches an earlier one.
func certainEdits(problems diag.List) (edits []diag.Edit, changes []Change) {
	type line struct {
		path   string
		number int
	}
	taken := map[line][]diag.Edit{}
	for _, problem := range problems {
		for _, m := range problem.Mends {
			e := m.Edits[0] // a certain mend has one, within a line
			at := line{e.Pos.Filename, e.Pos.Line}
			if m.Certain && !slices.ContainsFunc(taken[at], func(other diag.Edit) bool {
				return e.Pos.Offset <= other.End.Offset && other.Pos.Offset <= e.End.Offset
			}) {
				taken[at], edits, changes = append(taken[at], e), append(edits, e), append(changes, Change{problem.Pos, m.Title})
			}
		}
	}
	return edits, changes
}
