package main

import (
	"net/url"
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
	if drive := filepath.VolumeName(strings.TrimPrefix(u.Path, "/")); drive != "" { // on Windows, the go command gives it in upper case
		u.Path = strings.ToUpper(drive) + u.Path[1+len(drive):]
	}
	return filepath.Clean(filepath.FromSlash(u.Path))
}

// A document is an open file. Its text is in the snapshot.
type document struct {
	uri     string // as the editor spells it
	version int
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
	if strings.HasPrefix(text, "\ufeff") { // which editors do not count
		l.starts[0] = len("\ufeff")
	}
	for line := range strings.Lines(text[l.starts[0]:]) {
		if strings.HasSuffix(line, "\n") {
			l.starts = append(l.starts, l.starts[len(l.starts)-1]+len(line))
		}
	}
	return l
}

// offset returns the nearest to a position that is past the end of its line, or of the text.
func (l lines) offset(p position) int {
	if p.Line >= len(l.starts) {
		return len(l.text)
	}
	start, units := l.starts[max(0, p.Line)], 0
	for i, r := range l.text[start:] {
		if units >= p.Character || r == '\n' || strings.HasPrefix(l.text[start+i:], "\r\n") {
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
