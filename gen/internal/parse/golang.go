package parse

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

// expression reads the next n lexemes.
func (l *line) expression(what string, n int) *Snippet {
	if n == 0 {
		l.expected(what)
	}
	span := l.take(n)
	for _, x := range span {
		if x.depth == 0 && x.kind == token.ASSIGN {
			l.mend(x.start, x.end, "==", "= assigns: compare with ==")
		}
	}
	s := l.snippet(span)
	l.checkGo(s, "", "")
	return s
}

func (l *line) statements() {
	l.inStatements = true
	l.goRest("Go statements")
	l.checkGo(l.Go, "func() {", "\n}")
}

func (l *line) goType() {
	i := slices.IndexFunc(l.lexemes, func(x lexeme) bool { return x.kind == token.COMMA && x.depth == 0 })
	if i >= 0 {
		l.fail(l.lexemes[i].start, "%s%s takes the name of one type, not a list", Prefix, l.Verb)
	}
	l.goRest("a type")
	l.checkGo(l.Go, "", "")
	if len(l.Mentions) == 0 {
		l.fail(int(l.Go.Pos-l.base), "expected a type, found %s", l.Go.Text)
	}
}

func (l *line) parameters() {
	l.goRest("a parameter list")
	start := int(l.Go.Pos - l.base)
	const opening = "func("
	list := l.checkGo(l.Go, opening, ") {}").(*ast.FuncLit).Type.Params.List
	for _, field := range list {
		offset := start + int(field.Type.Pos()) - 1 - len(opening)
		if len(field.Names) == 0 {
			l.fail(offset, "each parameter needs a name and a type")
		}
		if _, variadic := field.Type.(*ast.Ellipsis); variadic {
			l.fail(offset, "a parameter cannot be variadic here: use a slice")
		}
		for _, name := range field.Names {
			shift := l.Go.Pos - 1 - token.Pos(len(opening))
			l.Names = append(l.Names, Name{Pos: shift + name.Pos(), End: shift + name.End(), Name: name.Name})
		}
	}
}

func (l *line) goRest(what string) {
	if len(l.lexemes) == 0 {
		l.expected(what)
	}
	l.Go = l.snippet(l.rest())
}

// checkGo parses the snippet between two strings that make it an expression.
func (l *line) checkGo(s *Snippet, before, after string) ast.Expr {
	expr, err := parser.ParseExprFrom(token.NewFileSet(), "", before+s.Masked()+after, parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		offset := list[0].Pos.Offset - len(before)
		message := strings.Replace(list[0].Msg, "'EOF'", "the end of the Go code", 1)
		if offset >= len(s.Text) {
			message = "the Go code is incomplete"
		}
		l.fail(int(s.Pos-l.base)+max(0, min(offset, len(s.Text))), "%s", message)
	}
	return expr
}
