package gen

import (
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// A Source is a file of the user's whose directives have been fixed.
type Source struct {
	Path          string // absolute
	Before, After string
}

// A Change is one fix.
type Change struct {
	Pos   token.Position
	Title string
}

// Fix is like Generate, but first makes every certain fix to the directives, in memory. Those fixes follow an
// editor's renames, and correct slips that can mean only one thing. The result also holds the fixed sources.
//
// Fix changes a line only if it has checked the outcome. Otherwise the line's problem stays, and says why.
func Fix(config Config, patterns ...string) (*Result, error) {
	if config.Cache == nil {
		config.Cache = new(Cache)
	}
	refused := map[sourceLine]string{}
	for {
		d := &draft{config: config, refused: refused, before: map[string]string{}, added: map[string][]int{}}
		result, err := d.mend(patterns)
		if err != nil {
			return nil, err
		}
		unsound := d.unsoundLines(result)
		if len(unsound) == 0 {
			d.complete(result)
			return result, nil
		}
		maps.Copy(refused, unsound)
	}
}

// A sourceLine is a line of one of the user's files, as that was before any fix.
type sourceLine struct {
	path   string
	number int
}

// A draft is the user's files with some fixes made in memory.
type draft struct {
	config  Config
	refused map[sourceLine]string // the lines to leave alone, each with the reason

	before  map[string]string // the first text of each file that has changed
	added   map[string][]int  // for each line that has been added to a file, in turn, the line that it went above
	changed []sourceLine      // an added line counts as the one below it
	changes []Change
}

// maxRounds leaves room for the prefix and the renames, beside the slips in one line.
const maxRounds = parse.MaxSlips + 10

// fix makes all certain fixes, and returns what is generated then.
// One fix can bring the next to light, since a line is read only up to its first mistake.
func (d *draft) mend(patterns []string) (*Result, error) {
	for round := 0; ; round++ {
		result, err := Generate(d.config, patterns...)
		if err != nil || round == maxRounds {
			return result, err
		}
		edits := d.choose(result.Problems)
		if len(edits) == 0 {
			return result, nil
		}
		d.apply(edits, result.texts)
	}
}

// choose returns the edits of the certain fixes, apart from any that touches an earlier one.
func (d *draft) choose(problems diag.List) []diag.Edit {
	var edits []diag.Edit
	taken := map[sourceLine][]diag.Edit{}
	for _, problem := range problems {
		for _, m := range problem.Mends {
			e := m.Edits[0] // A certain fix has one edit, within a line.
			line := d.lineOf(e.Pos)
			touches := func(other diag.Edit) bool {
				return e.Pos.Offset <= other.End.Offset && other.Pos.Offset <= e.End.Offset
			}
			if !m.Certain || d.refused[line] != "" || slices.ContainsFunc(taken[line], touches) {
				continue
			}
			taken[line] = append(taken[line], e)
			edits = append(edits, e)
			d.changed = append(d.changed, line)
			d.changes = append(d.changes, Change{problem.Pos, m.Title})
		}
	}
	return edits
}

func (d *draft) apply(edits []diag.Edit, texts map[string]string) {
	d.config.Overlay = load.Overlay(d.config.Overlay).With(edits, func(path string) string { return texts[path] })
	// Going upward, no added line moves the place of the next.
	slices.SortFunc(edits, func(a, b diag.Edit) int { return b.Pos.Line - a.Pos.Line })
	for _, e := range edits {
		path := e.Pos.Filename
		if _, known := d.before[path]; !known {
			d.before[path] = texts[path]
		}
		if strings.HasSuffix(e.Text, "\n") {
			d.added[path] = append(d.added[path], e.Pos.Line)
		}
	}
}

// lineOf returns the line that a position of the draft comes from.
func (d *draft) lineOf(pos token.Position) sourceLine {
	number := pos.Line
	for _, above := range slices.Backward(d.added[pos.Filename]) {
		if number > above {
			number--
		}
	}
	return sourceLine{pos.Filename, number}
}

// unsoundLines returns the changed lines that are no valid directives, or that could not be checked, each
// with the reason.
func (d *draft) unsoundLines(result *Result) map[sourceLine]string {
	reasons := map[sourceLine]string{}
	for _, pos := range result.unchecked {
		reasons[d.lineOf(pos)] = "it cannot check the line until the machine's other problems are dealt with"
	}
	for _, problem := range result.Problems {
		if problem.Code.IsAboutText() {
			reasons[d.lineOf(problem.Pos)] = "the line would still be wrong: " + problem.Message
		}
	}
	unsound := map[sourceLine]string{}
	for _, line := range d.changed {
		if reasons[line] != "" {
			unsound[line] = reasons[line]
		}
	}
	return unsound
}

// complete adds the fixed sources to the result, and takes back the fixes that were refused.
func (d *draft) complete(result *Result) {
	for _, path := range slices.Sorted(maps.Keys(d.before)) {
		result.Sources = append(result.Sources, Source{path, d.before[path], d.config.Overlay[path]})
	}
	result.Changes = d.changes
	for _, problem := range result.Problems {
		problem.Mends = slices.DeleteFunc(problem.Mends, func(m diag.Mend) bool {
			reason := d.refused[d.lineOf(m.Edits[0].Pos)]
			if m.Certain && reason != "" {
				problem.Detail("fsmgen -fix leaves this to you, because %s", reason)
			}
			return m.Certain && reason != ""
		})
	}
}
