package parse

import (
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"strings"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// findLost reports the comments on a declaration that are not directives, but were probably meant to be a
// directive or part of one.
func (r *reader) findLost(decl *Decl, group *ast.CommentGroup, trailing bool) {
	lost := r.findMisspelt(group)
	for i, comment := range group.List {
		if isDirective(comment.Text) {
			continue
		}
		before, after, found := strings.Cut(comment.Text, Prefix)
		followsText := strings.HasPrefix(before, "//") && strings.Trim(before, "/ \t") != ""
		if found && followsText && (trailing && !decl.IsType || Text(after) != nil) {
			r.suspect(comment.Slash+token.Pos(len(before)), "this directive is inside a comment").
				Detail("put the directive first and the comment after it; if it is only mentioned, put it in quotes")
			lost = true
		}
		for _, d := range decl.Directives {
			follows := i > 0 && group.List[i-1].Slash == d.Pos
			if continues(d, comment.Text, follows) {
				problem := r.report(comment.Slash,
					"this comment looks like more of %s%s, but a directive ends with its line", Prefix, d.Verb).
					Detail("join the two lines; if this is a comment, put it at the end " +
						"of the directive's line, after //")
				if follows && d.End == group.List[i-1].End() {
					r.offerToJoin(problem, d, comment)
				}
				lost = true
				break
			}
		}
	}
	if lost && len(decl.Directives) > 0 {
		decl.Broken = true
	} else if lost {
		r.Strays = true
	}
}

func (r *reader) offerToJoin(problem *diag.Diagnostic, d *Directive, comment *ast.Comment) {
	rest := strings.TrimLeft(comment.Text, "/ \t")
	joint := " "
	if !clauseStart.MatchString(rest) && !joinerStart.MatchString(rest) {
		joint = "; "
	}
	problem.Offer("join the two lines", diag.Edit{
		Pos:  r.fset.PositionFor(d.End, false),
		End:  diag.Shift(problem.Pos, len(comment.Text)-len(rest)),
		Text: joint,
	})
}

func (r *reader) suspect(pos token.Pos, format string, args ...any) *diag.Diagnostic {
	return r.Suspects.Add(r.fset.PositionFor(pos, false), diag.Syntax, format, args...)
}

// otherPrefix matches a comment that has the form of a directive, with some short word in the place of fsm.
var otherPrefix = regexp.MustCompile(`^//+\s*([\pL\d]{2,5}[:;.,_=/-]+)\s*(.*)`)

// findMisspelt reports directives whose prefix has a typo. It returns true if it has found any.
func (r *reader) findMisspelt(group *ast.CommentGroup) (found bool) {
	for _, comment := range group.List {
		m := otherPrefix.FindStringSubmatch(comment.Text)
		if m == nil || !words.IsSlip(m[1], "fsm:") || isDirective(comment.Text) {
			continue
		}
		if d := Text(m[2]); d != nil {
			problem := r.suspect(comment.Slash, "%q is not a directive: write %s%s", "//"+m[1]+d.Verb, Prefix, d.Verb)
			problem.OfferText(len(comment.Text)-len(m[2])+len(d.Verb), Prefix+d.Verb).Surely()
			found = true
		}
	}
	return found
}

// Text parses a verb and its arguments. It returns nil if they are not a directive. Each position in the
// result is an offset in the text, plus 1.
func Text(text string) *Directive {
	d, _ := attempt(text)
	return d
}

func verbOf(text string) string {
	return text[:len(text)-len(strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyz"))]
}

func attempt(text string) (*Directive, *mistake) {
	end := len(verbOf(text))
	verb, known := verbs[text[:end]]
	if !known {
		return nil, new(mistake)
	}
	l := &line{Directive: Directive{Verb: text[:end]}, text: text[end:], base: token.Pos(1 + end)}
	if failure := l.parse(verb); failure != nil {
		return nil, failure
	}
	return &l.Directive, nil
}

var (
	clauseStart = regexp.MustCompile(`^(?:->|(?:do|if|for|of)\s)`)
	joinerStart = regexp.MustCompile(`^(?:&&|\|\||[,;+]|\.\pL|else\b)`)
	tag         = regexp.MustCompile(`^[A-Z]+\([\w.@#-]*\)$`) // such as TODO(name)
)

// continues reports whether a comment reads as the rest of a wrapped directive, rather than as prose. An
// indented comment counts even if it does not follow the directive, because gofmt moves such a line above the
// directives of a type.
func continues(d *Directive, comment string, follows bool) bool {
	text := strings.TrimSpace(strings.TrimPrefix(comment, "//"))
	isRule := d.IsRule() && d.Verb != "ignore"
	fits := func(directive string) bool {
		joined := Text(directive)
		return joined != nil && (joined.Go == nil || joined.SpellsTypes() || areStatements(joined.Go.Masked()))
	}
	switch {
	case !follows && !strings.HasPrefix(comment, "//\t"):
		return false
	case clauseStart.MatchString(text) && isRule &&
		(fits(d.Source+" "+text) || fits("on E "+text) || follows && fits("on E "+text+" -> S")):
		return true
	case joinerStart.MatchString(text):
		return fits(d.Source+" "+text) || isRule && fits("on E if x "+text+" -> S")
	}
	isProse := text == "" || tag.MatchString(text) || strings.HasPrefix(text, "//")
	return follows && d.Go != nil && !isProse && fits(d.Source+"; "+text)
}

// areStatements reports whether text is Go statements that do something. A lone word or a sum also parses as
// a statement, but does nothing.
func areStatements(text string) bool {
	body, err := parser.ParseExpr("func() {" + text + "\n}")
	if err != nil {
		return false
	}
	for n := range ast.Preorder(body) {
		switch n := n.(type) {
		case *ast.ExprStmt:
			if _, calls := n.X.(*ast.CallExpr); !calls {
				return false
			}
		case *ast.LabeledStmt: // as in "note: see f()"
			if _, loops := n.Stmt.(*ast.ForStmt); !loops {
				return false
			}
		}
	}
	return true
}
