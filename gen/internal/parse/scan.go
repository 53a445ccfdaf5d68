package parse

import (
	"fmt"
	"go/scanner"
	"go/token"
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// A lexeme is a Go token, an arrow or a duration, at text[start:end] of its line.
type lexeme struct {
	kind       token.Token
	text       string
	start, end int
	depth      int // of the brackets around it
}

// Two tokens that Go lacks.
const (
	arrow token.Token = -1 - iota
	duration
)

// endsOperand reports whether a keyword after this lexeme starts a new clause.
func (x lexeme) endsOperand() bool {
	return x.kind.IsLiteral() || x.kind == duration || x.kind == token.RPAREN || x.kind == token.RBRACK || x.kind == token.RBRACE
}

var (
	durationLiteral = regexp.MustCompile(`^(?:(?:\d+\.?\d*|\.\d+)(?:ns|us|µs|μs|ms|s|m|h))+\b`)
	wrongArrow      = regexp.MustCompile(`^(?:=>|-->|->>|==>|- >|[—–−－]>|[→⇒➔➜⟶]|－＞)`)
	closers         = map[token.Token]token.Token{token.LPAREN: token.RPAREN, token.LBRACK: token.RBRACK, token.LBRACE: token.RBRACE}
	operators       = map[string]string{"and": "&&", "or": "||"}
	lookalikes      = map[rune]rune{'“': '"', '”': '"', '‘': '\'', '’': '\'', '、': ',', '。': '.', '–': '-', '—': '-', '−': '-'}
)

// scan splits the arguments into lexemes, and cuts off a remark.
func (l *line) scan() {
	file := token.NewFileSet().AddFile("", -1, len(l.text))
	var s scanner.Scanner
	var failure *mistake
	s.Init(file, []byte(l.text), func(pos token.Position, message string) {
		if failure == nil {
			failure = &mistake{pos.Offset, message}
		}
	}, scanner.ScanComments)

	var open []lexeme
	for end := 0; ; {
		pos, kind, text := s.Scan()
		start := file.Offset(pos)
		if kind == token.EOF {
			break
		}
		if start < end || text == "\n" { // part of an arrow or a duration, or an implied semicolon
			failure = nil
			continue
		}
		rest := l.text[start:]
		if strings.HasPrefix(rest, "//") {
			l.cutRemark(start)
			break
		}
		switch literal := durationLiteral.FindString(rest); {
		case wrongArrow.MatchString(rest):
			l.fail(start, "write -> instead of %s", wrongArrow.FindString(rest))
		case strings.HasPrefix(rest, "->"):
			kind, text = arrow, "->"
		case literal != "":
			kind, text, failure = duration, literal, nil
		case kind == token.ILLEGAL:
			l.illegal(start)
		case failure != nil:
			panic(failure)
		case kind == token.COMMENT:
			continue
		case text == "":
			text = kind.String()
		}
		end = start + len(text)
		x := lexeme{kind, text, start, end, len(open)}
		open = l.balance(open, &x)
		l.lexemes = append(l.lexemes, x)
	}
	if len(open) > 0 {
		l.fail(open[0].start, "this %s is never closed: a directive ends with its line", open[0].text)
	}
}

func (l *line) balance(open []lexeme, x *lexeme) []lexeme {
	switch x.kind {
	case token.LPAREN, token.LBRACK, token.LBRACE:
		return append(open, *x)
	case token.RPAREN, token.RBRACK, token.RBRACE:
		if len(open) == 0 || closers[open[len(open)-1].kind] != x.kind {
			l.fail(x.start, "this %s closes nothing", x.text)
		}
		x.depth--
		return open[:len(open)-1]
	}
	return open
}

func (l *line) cutRemark(start int) {
	if strings.HasPrefix(l.text[start:], prefix) {
		l.fail(start, "each directive needs a line of its own")
	}
	l.text = l.text[:start]
}

func (l *line) illegal(offset int) {
	r, _ := utf8.DecodeRuneInString(l.text[offset:])
	plain, known := lookalikes[r]
	switch {
	case unicode.IsSpace(r):
		l.fail(offset, "%U only looks like a space: type an ordinary one", r)
	case r >= '！' && r <= '～':
		l.fail(offset, "%c is a full-width character: write %c", r, r-'！'+'!')
	case known:
		l.fail(offset, "write %c instead of %c", plain, r)
	}
	l.fail(offset, "unexpected character %#U", r)
}

// snippet returns the Go code that the lexemes span.
func (l *line) snippet(span []lexeme) *Snippet {
	start := span[0].start
	s := &Snippet{Pos: l.base + token.Pos(start), Text: l.text[start:span[len(span)-1].end]}
	for i, x := range span {
		switch {
		case x.kind == arrow:
			l.fail(x.start, "-> cannot stand inside Go code: the order is if, ->, do")
		case x.kind == duration:
			value, err := time.ParseDuration(x.text)
			if err != nil {
				l.fail(x.start, "%s is too long for a time.Duration", x.text)
			}
			s.Durations = append(s.Durations, Duration{x.start - start, x.end - start, value})
		case x.kind == token.LBRACE && x.depth == 0:
			s.Braces = true
		case operators[x.text] != "" && i > 0 && i+1 < len(span) && span[i-1].endsOperand() && x.depth == 0 && span[i+1].kind != token.ASSIGN && span[i+1].kind != token.SEMICOLON:
			l.fail(x.start, "write %s instead of %s", operators[x.text], x.text)
		case x.kind == token.IDENT && i > 0 && (span[i-1].kind == token.INT || span[i-1].kind == token.FLOAT):
			l.fail(span[i-1].start, "%s is not a duration: write the number and its unit together, as in 400ms; the units are ns, us, ms, s, m and h", l.text[span[i-1].start:x.end])
		}
	}
	return s
}

// Operand is the qualifier of a name that is selected from something other than a plain name.
const Operand = "()"

// mentions lists the identifiers on the line, each also with the one that it is selected from.
func (l *line) mentions() []Name {
	var names []Name
	for i, x := range l.lexemes {
		if x.kind != token.IDENT {
			continue
		}
		name := Name{Pos: l.base + token.Pos(x.start), Name: x.text}
		if i > 1 && l.lexemes[i-1].kind == token.PERIOD {
			name.Qualifier = l.lexemes[i-2].text
			if l.lexemes[i-2].kind != token.IDENT || i > 2 && l.lexemes[i-3].kind == token.PERIOD {
				name.Qualifier = Operand
			}
		}
		names = append(names, name)
	}
	return names
}

// A mistake ends the parsing of a line, by way of a panic that parse recovers.
type mistake struct {
	offset  int
	message string
}

func (l *line) fail(offset int, format string, args ...any) {
	panic(&mistake{offset, fmt.Sprintf(format, args...)})
}
