package parse

import (
	"fmt"
	"strings"

	"github.com/fsmgen/fsmgen/gen/diag"
)

// A mistake ends the parsing of a line. It is thrown as a panic, which parse recovers.
type mistake struct {
	offset  int
	message string
	patch   *patch // nil if there is no evident fix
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

// mend fails at text that can have only one other meaning, and gives the certain fix.
func (l *line) mend(start, end int, meant, format string, args ...any) {
	panic(&mistake{start, fmt.Sprintf(format, args...), &patch{start, end, meant}, true})
}

// suggest fails at text that may have another meaning, and offers that as a fix.
func (l *line) suggest(start, end int, meant, format string, args ...any) {
	panic(&mistake{start, fmt.Sprintf(format, args...), &patch{start, end, meant}, false})
}

// MaxSlips is how many mistakes in one line are fixed.
const MaxSlips = 40

// mendsFully reports whether the text becomes a directive once all its certain patches are made. If it does
// not, one of them may be a misreading, as in hp => 0.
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

// addMend adds the mistake's patch to the problem that reports it.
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
