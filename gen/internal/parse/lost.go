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

// findLost reports the comments on a declaration that are no directives, but were meant to be one, or part of one.
func (r *reader) findLost(decl *Decl, group *ast.CommentGroup, trailing bool) {
	lost := r.findMisspelt(group)
	for i, comment := range group.List {
		if isDirective(comment.Text) {
			continue
		}
		before, after, found := strings.Cut(comment.Text, Prefix)
		if found && strings.Trim(before, "/ \t") != "" && strings.HasPrefix(before, "//") && (trailing && !decl.IsType || Text(after) != nil) {
			r.suspect(comment.Slash+token.Pos(len(before)), "this directive is inside a remark").
				Detail("put the directive first and the remark after it; if it is only mentioned, put it in quotes")
			lost = true
		}
		for _, d := range decl.Directives {
			follows := i > 0 && group.List[i-1].Slash == d.Pos
			if continues(d, comment.Text, follows) {
				problem := r.report(comment.Slash, "this comment looks like more of %s%s, but a directive ends with its line", Prefix, d.Verb).
					Detail("join the two lines; if this is a remark, put it at the end of the directive's line, after //")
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
	problem.Offer("join the two lines", diag.Edit{Pos: r.fset.PositionFor(d.End, false), End: diag.Shift(problem.Pos, len(comment.Text)-len(rest)), Text: joint})
}

func (r *reader) suspect(pos token.Pos, format string, args ...any) *diag.Diagnostic {
	return r.Suspects.Add(r.fset.PositionFor(pos, false), diag.Syntax, format, args...)
}

// otherPrefix matches a comment that has the form of a directive, with some short word in the place of fsm.
var otherPrefix = regexp.MustCompile(`^//+\s*([\pL\d]{2,5}[:;.,_=/-]+)\s*(.*)`)

// findMisspelt reports directives whose prefix is a slip of the finger, and whether there are any.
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

// Text returns the directive that a verb and its arguments make, or nil. Its positions are offsets in the text, plus 1.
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

// continues reports whether a comment reads as the rest of the directive, rather than as prose. It need not
// follow the directive if it is indented, because gofmt moves such a line above the directives of a type.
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
	case clauseStart.MatchString(text) && isRule && (fits(d.Source+" "+text) || fits("on E "+text) || follows && fits("on E "+text+" -> S")):
		return true
	case joinerStart.MatchString(text):
		return fits(d.Source+" "+text) || isRule && fits("on E if x "+text+" -> S")
	}
	return follows && d.Go != nil && !tag.MatchString(text) && text != "" && !strings.HasPrefix(text, "//") && fits(d.Source+"; "+text)
}

// areStatements reports whether text is Go statements that do something. Words and sums, which also parse, do not.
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
