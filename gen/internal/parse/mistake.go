package parse

import (
	"fmt"
	"strings"

	"github.com/fsmgen/fsmgen/gen/diag"
)

// A mistake ends the parsing of a line, by way of a panic that parse recovers.
type mistake struct {
	offset  int
	message string
	patch   *patch // nil if there is no evident mend
	certain bool
}

// A patch replaces text[start:end] of a line.
type patch struct {
	start, end int
	text       string
}

func (l *line) fail(offset int, format string, args ...any) {
	panic(&mistake{offset: offset, message: fmt.Sprintf(format, args...)})
}

// mend fails at text that can only mean something else.
func (l *line) mend(start, end int, meant, format string, args ...any) {
	panic(&mistake{start, fmt.Sprintf(format, args...), &patch{start, end, meant}, true})
}

// suggest fails at text that may mean something else.
func (l *line) suggest(start, end int, meant, format string, args ...any) {
	panic(&mistake{start, fmt.Sprintf(format, args...), &patch{start, end, meant}, false})
}

// MaxSlips is how many mistakes in one line are mended.
const MaxSlips = 40

// mendsFully reports whether certain patches alone make a directive of the text. If not, one of them may be a misreading, as in hp => 0.
func mendsFully(text string) bool {
	for range MaxSlips {
		_, m := attempt(text)
		if m == nil || m.patch == nil || !m.certain {
			return m == nil
		}
		verb := len(verbOf(text))
		text = text[:verb+m.patch.start] + m.patch.text + text[verb+m.patch.end:]
	}
	return false
}

// addMend gives the problem that reports a mistake its patch.
func (m *mistake) addMend(problem *diag.Diagnostic, verb, text string) {
	p := m.patch
	if p == nil {
		return
	}
	old := text[p.start:p.end]
	title := ""
	switch {
	case p.text == "":
		title = "remove " + old
	case old == "":
		title = "add " + p.text
	case strings.TrimSpace(p.text) == "":
		title = "write an ordinary space"
	default:
		title = fmt.Sprintf("write %s instead of %s", p.text, old)
	}
	edit := diag.Replace(diag.Shift(problem.Pos, p.start-m.offset), len(old), p.text)
	problem.Offer(title, edit)
	if mendsFully(verb + text) {
		problem.Surely()
	}
	if p.end > m.offset {
		problem.End = edit.End
	}
}
