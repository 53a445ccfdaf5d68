package diag

import (
	"cmp"
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// A Mend is one way to fix a problem.
type Mend struct {
	Title   string
	Edits   []Edit
	Certain bool // This is the only thing that the user can have meant, so fsmgen -fix makes it.
}

// An Edit replaces the text from Pos up to End.
type Edit struct {
	Pos, End token.Position
	Text     string
}

// Shift returns the position that is some bytes further along the line.
func Shift(pos token.Position, bytes int) token.Position {
	pos.Offset = pos.Offset + bytes
	pos.Column = pos.Column + bytes
	return pos
}

// Replace returns the edit that replaces some bytes of one line.
func Replace(pos token.Position, length int, text string) Edit {
	return Edit{pos, Shift(pos, length), text}
}

// Above returns the edit that adds a directive to the type or constant whose name is at pos. [List.Place] completes it.
func Above(name token.Position, directive string) Edit {
	return Edit{Pos: name, Text: "//fsm:" + directive}
}

// Offer adds a fix that the user may choose.
func (d *Diagnostic) Offer(title string, edits ...Edit) *Diagnostic {
	d.Mends = append(d.Mends, Mend{Title: title, Edits: edits})
	return d
}

// OfferText offers to replace the first bytes of the problem.
func (d *Diagnostic) OfferText(length int, text string) *Diagnostic {
	d.End = Shift(d.Pos, length)
	return d.Offer("write "+text, Replace(d.Pos, length, text))
}

// OfferAbove offers to add a directive to a declaration.
func (d *Diagnostic) OfferAbove(name string, pos token.Position, directive string) *Diagnostic {
	return d.Offer(fmt.Sprintf("add //fsm:%s to %s", directive, name), Above(pos, directive))
}

// Surely marks the latest fix as certain.
func (d *Diagnostic) Surely() *Diagnostic {
	d.Mends[len(d.Mends)-1].Certain = true
	return d
}

var (
	// extent matches the text to underline if nothing more is known: a directive, a name, a number, or one
	// character.
	extent = regexp.MustCompile(`^(?://.*[^\s]|[\pL\pN_]+(?:\.[\pL\pN_]+)*|"[^"\n]*"|[^\r\n]?)`)
	// declarationStart matches a line up to the name that it declares.
	declarationStart = regexp.MustCompile(`^([ \t]*)(?:(?:const|type)[ \t]+)?$`)
	// firstOfSeveral matches a name that is declared together with others, and so can have no directive.
	firstOfSeveral = regexp.MustCompile(`^[\pL\pN_]+[ \t]*,`)
)

// Place fills in the details that depend on the text of the files. Those are where each problem ends, and the
// indentation and line ends of added lines.
func (l List) Place(source func(path string) string) {
	for _, d := range l {
		text := source(d.Pos.Filename)
		if !d.End.IsValid() {
			d.End = Shift(d.Pos, len(extent.FindString(text[min(d.Pos.Offset, len(text)):])))
		}
		d.Mends = slices.DeleteFunc(d.Mends, func(m Mend) (unplaced bool) {
			for i := range m.Edits {
				unplaced = !m.Edits[i].place(source(m.Edits[i].Pos.Filename)) || unplaced
			}
			return unplaced
		})
	}
}

// place turns an edit made by Above into a plain one. It fails unless the declaration is alone on its line.
func (e *Edit) place(source string) bool {
	if e.End.IsValid() {
		return true
	}
	start := Shift(e.Pos, 1-e.Pos.Column)
	if e.Pos.Offset > len(source) {
		return false
	}
	match := declarationStart.FindStringSubmatch(source[start.Offset:e.Pos.Offset])
	if match == nil || firstOfSeveral.MatchString(source[e.Pos.Offset:]) {
		return false
	}
	*e = Replace(start, 0, match[1]+e.Text+LineEnd(source, start.Offset))
	return true
}

// LineEnd returns how the line before the one at offset ends.
func LineEnd(source string, offset int) string {
	if i := strings.LastIndexByte(source[:offset], '\n'); i > 0 && source[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// Apply returns the source of one file after some edits that do not overlap.
func Apply(source string, edits []Edit) string {
	var text strings.Builder
	done := 0
	byOffset := func(a, b Edit) int { return cmp.Compare(a.Pos.Offset, b.Pos.Offset) }
	for _, e := range slices.SortedStableFunc(slices.Values(edits), byOffset) {
		text.WriteString(source[done:e.Pos.Offset] + e.Text)
		done = e.End.Offset
	}
	return text.String() + source[done:]
}
