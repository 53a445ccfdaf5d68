package assist

import (
	"go/scanner"
	"go/token"
	"strings"
	"unicode"

	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// A comment is a comment that starts with //fsm:, whether or not the rest is right.
type comment struct {
	start           int // of the prefix
	verb, arguments string
}

func (c comment) verbEnd() int { return c.start + len(parse.Prefix) + len(c.verb) }
func (c comment) end() int     { return c.verbEnd() + len(c.arguments) }

// commentsIn returns the comments that start with //fsm:. It only scans tokens, so the Go around them need
// not parse.
func commentsIn(text string) (comments []comment) {
	text = text[:lineEnd(text, max(0, strings.LastIndex(text, parse.Prefix)))]
	file := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, []byte(text), nil, scanner.ScanComments)
	for pos, kind, literal := s.Scan(); kind != token.EOF; pos, kind, literal = s.Scan() {
		rest, found := strings.CutPrefix(literal, parse.Prefix)
		if found && kind == token.COMMENT {
			arguments := strings.TrimLeftFunc(rest, isInName)
			comments = append(comments, comment{file.Offset(pos), rest[:len(rest)-len(arguments)], arguments})
		}
	}
	return comments
}

// commentAt returns the comment that the offset is in, if the offset is past its prefix.
func commentAt(text string, offset int) (comment, bool) {
	line := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
	if !strings.Contains(line, parse.Prefix) {
		return comment{}, false
	}
	comments := commentsIn(text[:lineEnd(text, offset)])
	n := len(comments)
	if n > 0 && comments[n-1].start+len(parse.Prefix) <= offset && offset <= comments[n-1].end() {
		return comments[n-1], true
	}
	return comment{}, false
}

func lineEnd(text string, offset int) int {
	line, _, _ := strings.Cut(text[offset:], "\n")
	return offset + len(line)
}

func isInName(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// wordAt returns the name that the offset is in or beside, which may be empty.
func wordAt(path, text string, offset int) Span {
	return Span{
		path,
		len(strings.TrimRightFunc(text[:offset], isInName)),
		len(text) - len(strings.TrimLeftFunc(text[offset:], isInName)),
	}
}
