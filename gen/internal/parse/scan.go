package parse

import (
	"cmp"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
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
	isClosing := x.kind == token.RPAREN || x.kind == token.RBRACK || x.kind == token.RBRACE
	return x.kind.IsLiteral() || x.kind == duration || isClosing
}

var (
	durationLiteral = regexp.MustCompile(`^(?:(?:\d+\.?\d*|\.\d+)(?:ns|us|µs|μs|ms|s|m|h))+\b`)
	wrongArrow      = regexp.MustCompile(`^(?:=>|-->|->>|==>|- >|[—–−－]>|[→⇒➔➜⟶]|－＞)`)
	quoted          = regexp.MustCompile(`^(?:[“”]([^"“”]*)["”“]|[‘’]([^'‘’]*)['’‘])`)
	closers         = map[token.Token]token.Token{
		token.LPAREN: token.RPAREN,
		token.LBRACK: token.RBRACK,
		token.LBRACE: token.RBRACE,
	}
	operators  = map[string]string{"and": "&&", "or": "||"}
	lookalikes = map[rune]rune{
		'“': '"',
		'”': '"',
		'‘': '\'',
		'’': '\'',
		'、': ',',
		'。': '.',
		'–': '-',
		'—': '-',
		'−': '-',
	}
)

// scan splits the arguments into lexemes, and cuts off a comment.
func (l *line) scan() {
	file := token.NewFileSet().AddFile("", -1, len(l.text))
	var s scanner.Scanner
	var failure *mistake
	s.Init(file, []byte(l.text), func(pos token.Position, message string) {
		if failure == nil {
			failure = &mistake{offset: pos.Offset, message: message}
		}
	}, scanner.ScanComments)

	var open []lexeme
	for end := 0; ; {
		pos, kind, text := s.Scan()
		start := file.Offset(pos)
		if kind == token.EOF {
			break
		}
		if start < end || text == "\n" { // This is part of an arrow or a duration, or an implied semicolon.
			failure = nil
			continue
		}
		rest := l.text[start:]
		if strings.HasPrefix(rest, "//") {
			l.cutComment(start)
			break
		}
		literal := durationLiteral.FindString(rest)
		switch {
		case wrongArrow.MatchString(rest):
			wrong := wrongArrow.FindString(rest)
			l.arrowSlip(start, wrong)
		case strings.HasPrefix(rest, "->"):
			kind = arrow
			text = "->"
		case literal != "":
			kind = duration
			text = literal
			failure = nil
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

// arrowSlip fails at a wrong arrow. After an operand in a condition, => may be a slip for >= instead.
func (l *line) arrowSlip(start int, wrong string) {
	end := start + len(wrong)
	hasCondition := l.Verb == "when" ||
		slices.ContainsFunc(l.lexemes, func(x lexeme) bool { return x.kind == token.IF })
	if wrong == "=>" && hasCondition {
		l.mend(start, end, "->", "write -> instead of => before a target, or >= to compare")
	}
	l.mend(start, end, "->", "write -> instead of %s", wrong)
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

func (l *line) cutComment(start int) {
	if strings.HasPrefix(l.text[start:], Prefix) {
		l.fail(start, "each directive needs a line of its own")
	}
	l.text = l.text[:start]
}

func (l *line) illegal(offset int) {
	r, size := utf8.DecodeRuneInString(l.text[offset:])
	plain, known := lookalikes[r]
	switch {
	case unicode.IsSpace(r):
		l.mend(offset, offset+size, " ", "%U only looks like a space: type an ordinary one", r)
	case r >= '！' && r <= '～':
		l.mend(offset, offset+size, string(r-'！'+'!'), "%c is a full-width character: write %c", r, r-'！'+'!')
	case known && quoted.MatchString(l.text[offset:]):
		match := quoted.FindStringSubmatch(l.text[offset:])
		l.mend(offset, offset+len(match[0]), string(plain)+match[1]+match[2]+string(plain),
			"write %c instead of %c", plain, r)
	case known && plain != '"' && plain != '\'':
		l.mend(offset, offset+size, string(plain), "write %c instead of %c", plain, r)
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
		case operators[x.text] != "" && standsBetweenOperands(span, i):
			l.operatorSlip(x, span[:i])
		case x.kind == token.IDENT && i > 0 && (span[i-1].kind == token.INT || span[i-1].kind == token.FLOAT):
			l.notDuration(span[i-1], x)
		}
	}
	return s
}

// operatorSlip fails at the word "and" or "or". If that follows a whole call in an action, it can only be
// meant to separate two statements.
func (l *line) operatorSlip(word lexeme, before []lexeme) {
	isCall := before[len(before)-1].kind == token.RPAREN && !slices.ContainsFunc(before, func(x lexeme) bool {
		return x.depth == 0 && (x.kind.IsKeyword() || strings.HasSuffix(x.text, "="))
	})
	if l.inStatements && isCall {
		end := before[len(before)-1].end
		l.suggest(end, word.end, ";", "statements are separated by ; and not by %s", word.text)
	}
	l.mend(word.start, word.end, operators[word.text], "write %s instead of %s", operators[word.text], word.text)
}

// longUnits holds what people write for the units of a duration.
var longUnits = map[string]string{
	"msec":    "ms",
	"millis":  "ms",
	"sec":     "s",
	"secs":    "s",
	"second":  "s",
	"seconds": "s",
	"min":     "m",
	"mins":    "m",
	"minute":  "m",
	"minutes": "m",
	"hour":    "h",
	"hours":   "h",
}

func (l *line) notDuration(number, unit lexeme) {
	const message = "%s is not a duration: write the number and its unit together, as in " +
		"400ms; the units are ns, us, ms, s, m and h"
	written := l.text[number.start:unit.end]
	meant := number.text + cmp.Or(longUnits[unit.text], unit.text)
	if durationLiteral.FindString(meant) == meant {
		l.mend(number.start, unit.end, meant, message, written)
	}
	l.fail(number.start, message, written)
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
		name := l.nameOf(x)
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

// A Token is a word or a sign in a directive's arguments, at text[Start:End].
type Token struct {
	Kind       token.Token // an arrow is token.ARROW, and a duration token.INT
	Start, End int
}

// Tokens returns the tokens of a directive's arguments, as far as they can be read. It also returns the
// brackets that would close the ones that are still open.
func Tokens(arguments string) (tokens []Token, closing string) {
	l := &line{text: arguments}
	var scanned []lexeme
	l.parse(verb{arguments: func(*line) { scanned = l.rest() }})
	for _, x := range append(scanned, l.lexemes...) {
		kind := map[token.Token]token.Token{arrow: token.ARROW, duration: token.INT}[x.kind]
		tokens = append(tokens, Token{cmp.Or(kind, x.kind), x.start, x.end})
		closing = closing[len(closing)-x.depth:]
		if closer, opens := closers[x.kind]; opens {
			closing = closer.String() + closing
		}
	}
	return tokens, closing
}

// standsBetweenOperands reports whether a lexeme is where a binary operator would be, outside all brackets.
func standsBetweenOperands(span []lexeme, i int) bool {
	if i == 0 || i+1 == len(span) || span[i].depth != 0 {
		return false
	}
	next := span[i+1].kind
	return span[i-1].endsOperand() && next != token.ASSIGN && next != token.SEMICOLON
}
