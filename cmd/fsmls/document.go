package main

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/fsmgen/fsmgen/gen/assist"
)

// pathOf returns the path of a Go file, or "" for any other URI.
func pathOf(uri string) string {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "file" || !strings.HasSuffix(u.Path, ".go") {
		return ""
	}
	// On Windows, the go command writes the drive's letter in upper case.
	if drive := filepath.VolumeName(strings.TrimPrefix(u.Path, "/")); drive != "" {
		u.Path = strings.ToUpper(drive) + u.Path[1+len(drive):]
	}
	return filepath.Clean(filepath.FromSlash(u.Path))
}

// A document is an open file. Its text is in the snapshot.
type document struct {
	uri     string // as the editor spells it
	version int
	unsaved bool // it is a generated file that the editor has changed, as in a rename, and not saved
}

// isUnsavedOutput reports whether a text that the editor has just sent is that of a generated file, and is not on disk.
func isUnsavedOutput(path, text string) bool {
	return strings.Contains(filepath.Base(path), "_fsm") && !isStored(path, text)
}

func isStored(path, text string) bool {
	stored, err := os.ReadFile(path)
	return err == nil && sameText(string(stored), text)
}

// sameText reports whether two texts differ only in line ends and a byte order mark.
func sameText(a, b string) bool {
	plain := strings.NewReplacer("\r\n", "\n", "\ufeff", "")
	return plain.Replace(a) == plain.Replace(b)
}

// A moment is the editor's files as they were when some message came. Nothing in it changes.
type moment struct {
	assist.Snapshot
	documents map[string]document // by path
}

func (m moment) uriOf(path string) string {
	if d, open := m.documents[path]; open {
		return d.uri
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// lines converts between offsets in one text and the protocol's positions.
type lines struct {
	text   string
	starts []int
}

func linesOf(text string) lines {
	l := lines{text, []int{0}}
	if strings.HasPrefix(text, "\ufeff") { // Editors do not count a byte order mark.
		l.starts[0] = len("\ufeff")
	}
	for i := range len(text) { // The protocol ends a line at \n, at \r\n and at \r alone.
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			l.starts = append(l.starts, i+1)
		}
	}
	return l
}

// offset converts a position to an offset. If the position is past the end of its line or of the text, it
// returns that end.
func (l lines) offset(p position) int {
	if p.Line >= len(l.starts) {
		return len(l.text)
	}
	start := l.starts[max(0, p.Line)]
	units := 0
	for i, r := range l.text[start:] {
		if units >= p.Character || r == '\n' || r == '\r' {
			return start + i
		}
		units += utf16.RuneLen(r)
	}
	return len(l.text)
}

func (l lines) position(offset int) position {
	offset = max(l.starts[0], min(offset, len(l.text)))
	next, _ := slices.BinarySearch(l.starts, offset+1)
	return position{next - 1, len(utf16.Encode([]rune(l.text[l.starts[next-1]:offset])))}
}

func (l lines) span(start, end int) textRange { return textRange{l.position(start), l.position(end)} }

// A locator converts spans in any file, and reads each once.
type locator struct {
	moment
	files map[string]lines
}

func (m moment) locator() locator { return locator{m, map[string]lines{}} }

func (l locator) lines(path string) lines {
	if _, known := l.files[path]; !known {
		l.files[path] = linesOf(l.Text(path))
	}
	return l.files[path]
}

func (l locator) locate(s assist.Span) location {
	return location{l.uriOf(s.Path), l.lines(s.Path).span(s.Start, s.End)}
}
