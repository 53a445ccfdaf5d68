package parse

import (
	"go/token"
	"slices"
	"strconv"
	"strings"
)

// A line is a directive being parsed.
type line struct {
	Directive
	text    string    // after the verb
	base    token.Pos // of text
	lexemes []lexeme  // not yet read
	arrow   int       // where the -> is, once it has been read

	inStatements bool // the rest of the line is an action
}

func (l *line) parse(v verb) (failure *mistake) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *mistake:
			failure = r
		default:
			panic(r)
		}
	}()
	if v.arguments == nil {
		l.path()
	} else {
		l.scan()
		l.Mentions = l.mentions()
		v.arguments(l)
	}
	if len(l.lexemes) > 0 {
		l.leftover()
	}
	l.Source = strings.TrimSpace(l.Verb + l.text)
	l.End = l.base + token.Pos(len(l.Source)-len(l.Verb))
	return nil
}

func (l *line) leftover() {
	x := l.lexemes[0]
	switch {
	case x.kind == token.IF && l.Verb == "when":
		l.fail(x.start, "when takes one condition: join the two with &&")
	case x.kind == token.IF && l.Target != nil:
		l.misplacedCondition()
	case x.kind == token.IF && (l.Verb == "ignore" || l.Verb == "buffer"):
		l.fail(x.start, "%s takes no condition", l.Verb)
	case x.kind == token.IDENT && l.Target == nil &&
		slices.Contains([]string{"ignore", "buffer", "never", "was", "states", "regions"}, l.Verb):
		end := len(strings.TrimRight(l.text[:x.start], " \t"))
		panic(&mistake{
			offset:  x.start,
			message: "missing comma before " + x.text,
			patch:   &patch{end, end, ","},
			certain: x.text != "for" && x.text != "do",
		})
	}
	l.fail(x.start, "unexpected %s in %s%s", x.text, Prefix, l.Verb)
}

// misplacedCondition fails at an if that follows the target.
func (l *line) misplacedCondition() {
	condition := l.take(l.clause())
	first := condition[0].start
	end := condition[len(condition)-1].end
	failure := &mistake{
		offset:  first,
		message: "the condition goes before the target: the order is if, ->, do",
		certain: true,
	}
	arrow := l.arrow
	if l.Cond == nil && l.Go == nil && len(condition) > 1 {
		failure.patch = &patch{arrow, end, l.text[first:end] + " " + strings.TrimSpace(l.text[arrow:first])}
	}
	panic(failure)
}

// expected fails at the next lexeme.
func (l *line) expected(what string) {
	if len(l.lexemes) == 0 {
		l.fail(len(strings.TrimRight(l.text, " \t")), "%s%s ends where it needs %s", Prefix, l.Verb, what)
	}
	l.fail(l.lexemes[0].start, "expected %s, found %s", what, l.lexemes[0].text)
}

// accept reads the next lexeme if it is spelt text.
func (l *line) accept(text string) bool {
	if len(l.lexemes) == 0 || l.lexemes[0].text != text {
		return false
	}
	if x := l.take(1)[0]; x.kind == arrow {
		l.arrow = x.start
	}
	return true
}

func (l *line) take(n int) []lexeme {
	span := l.lexemes[:n]
	l.lexemes = l.lexemes[n:]
	return span
}

func (l *line) rest() []lexeme { return l.take(len(l.lexemes)) }

func (l *line) identifier(what string) Name {
	if len(l.lexemes) == 0 || l.lexemes[0].kind != token.IDENT {
		l.expected(what)
	}
	x := l.take(1)[0]
	return l.nameOf(x)
}

func (l *line) nameOf(x lexeme) Name {
	return Name{Pos: l.base + token.Pos(x.start), End: l.base + token.Pos(x.end), Name: x.text}
}

func (l *line) nothing() {
	if len(l.lexemes) > 0 {
		l.suggest(l.lexemes[0].start, l.lexemes[len(l.lexemes)-1].end, "", "%s%s takes no arguments", Prefix, l.Verb)
	}
}

func (l *line) name() { l.Names = append(l.Names, l.identifier("a name")) }

func (l *line) names() { l.list("a state") }

// was reads either a list of earlier names, or the earlier form of a timed rule. A state could have been
// called after, but then no operand would follow that word.
func (l *line) was() {
	if len(l.lexemes) < 2 || l.lexemes[1].kind == token.COMMA || !isTimed(l.lexemes[0].text) {
		l.list("an earlier name")
		return
	}
	rule := &line{Directive: Directive{Verb: l.take(1)[0].text}, text: l.text, base: l.base, lexemes: l.lexemes}
	if rule.Verb == "after" {
		rule.after()
	} else {
		rule.every()
	}
	l.lexemes = rule.lexemes
	l.Earlier = []*Directive{&rule.Directive}
	l.Mentions = nil // Its names stand for nothing any more.
}

func (l *line) list(what string) { l.Names = l.nameList(what) }

func (l *line) nameList(what string) (names []Name) {
	for more := true; more; more = l.accept(",") {
		name := l.identifier(what)
		if l.accept(".") {
			last := l.identifier(what)
			name.Qualifier = name.Name
			name.Name = last.Name
			name.End = last.End
		}
		names = append(names, name)
	}
	return names
}

func (l *line) capacity() {
	if len(l.lexemes) == 0 {
		l.expected("a number")
	}
	n, err := strconv.Atoi(l.lexemes[0].text)
	if err != nil || n < 1 || n > 255 {
		l.expected("a number from 1 to 255")
	}
	l.take(1)
	l.Number = n
}

func (l *line) crowd() {
	l.name()
	l.goType()
}

func (l *line) importSpec() {
	isName := func(x lexeme) bool { return x.kind == token.IDENT || x.kind == token.PERIOD }
	if len(l.lexemes) > 1 && isName(l.lexemes[0]) && l.lexemes[1].kind == token.STRING {
		l.Names = []Name{{Name: l.take(1)[0].text}}
	}
	if len(l.lexemes) == 0 || l.lexemes[0].kind != token.STRING {
		l.expected("an import path in quotes")
	}
	x := l.take(1)[0]
	l.Path, _ = strconv.Unquote(x.text) // the scanner has checked it
	isMalformed := strings.ContainsAny(l.Path, " \\\"\x00") || strings.Contains(l.Path, "...")
	if l.Path == "" || isMalformed || strings.ContainsAny(l.Path[:1], "-./") {
		l.fail(x.start, "%s is not an import path", x.text)
	}
	l.Mentions = nil
}

// path reads a file name, which is not made of Go tokens, and may be quoted.
func (l *line) path() {
	if i := strings.Index(l.text, " //"); i >= 0 {
		l.cutComment(i + 1)
	}
	l.Path = strings.TrimSpace(l.text)
	if unquoted, err := strconv.Unquote(l.Path); err == nil {
		l.Path = unquoted
	}
	if l.Path == "" {
		l.expected("a file name")
	}
}

// hook reads the name of a hook, and its parameters if it has any.
func (l *line) hook() {
	l.Hook = l.identifier("the name of a method")
	if len(l.lexemes) > 0 {
		l.parameters()
	}
}

func (l *line) during() {
	l.Hook = l.identifier("the name of a hook")
	l.statements()
}
