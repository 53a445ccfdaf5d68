package parse

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// Prefix starts each directive.
const Prefix = "//fsm:"

// A File holds the directives of one Go file.
type File struct {
	Decls    []*Decl
	Problems diag.List
	// These comments look like broken directives. They are errors only if the package has machines.
	Suspects diag.List
	Strays   bool // some directive belongs to no type or constant
}

// Directives reads the directives in file and attaches each to its declaration.
func Directives(fset *token.FileSet, file *ast.File) *File {
	r := &reader{fset: fset, attached: map[*ast.CommentGroup]bool{}}
	for _, decl := range file.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok {
			r.group(decl)
		}
	}
	for _, group := range file.Comments {
		if r.attached[group] {
			continue
		}
		r.findMisspelt(group)
		reported := false // One blank line cuts off the whole group, so one message is enough.
		for _, comment := range group.List {
			if d, _ := r.comment(comment); d != nil && !reported {
				reported = true
				problem := r.report(d.Pos, "%s%s is attached to no type or constant", Prefix, d.Verb).
					Detail("put it directly above %s, at package level, with no blank line between", d.Home())
				r.offerToAttach(problem, group, file)
			}
			r.Strays = r.Strays || isDirective(comment.Text)
		}
	}
	return &r.File
}

// offerToAttach offers to close the gap between some comments and a type or constant that comes after blank lines.
func (r *reader) offerToAttach(problem *diag.Diagnostic, group *ast.CommentGroup, file *ast.File) {
	for n := range ast.Preorder(file) {
		decl, isDecl := n.(*ast.GenDecl)
		_, isSpec := n.(ast.Spec)
		_, isComment := n.(*ast.CommentGroup)
		if n.Pos() < group.End() {
			continue
		}
		lines := r.fset.File(n.Pos())
		from := lines.PositionFor(group.List[len(group.List)-1].Slash, false).Line + 1
		to := lines.PositionFor(n.Pos(), false).Line
		between := slices.ContainsFunc(file.Comments, func(c *ast.CommentGroup) bool {
			return group.End() < c.Pos() && c.Pos() < n.Pos()
		})
		if (isSpec || isComment || isDecl && !decl.Lparen.IsValid()) && to == from+1 && !between {
			problem.Offer("remove the blank line", diag.Edit{
				Pos: lines.PositionFor(lines.LineStart(from), false),
				End: lines.PositionFor(lines.LineStart(to), false),
			})
		}
		return
	}
}

type reader struct {
	File
	fset     *token.FileSet
	attached map[*ast.CommentGroup]bool
}

func (r *reader) report(pos token.Pos, format string, args ...any) *diag.Diagnostic {
	return r.Problems.Add(r.fset.PositionFor(pos, false), diag.Syntax, format, args...)
}

func (r *reader) group(group *ast.GenDecl) {
	var lone *ast.CommentGroup // A declaration without parentheses has its doc comment on the GenDecl.
	if !group.Lparen.IsValid() {
		lone = group.Doc
	}
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			r.declaration(&Decl{Name: spec.Name, IsType: true}, lone, spec.Doc, spec.Comment)
		case *ast.ValueSpec:
			if group.Tok != token.CONST {
				continue
			}
			decl := &Decl{Name: spec.Names[0]}
			r.declaration(decl, lone, spec.Doc, spec.Comment)
			if len(spec.Names) > 1 && len(decl.Directives) > 0 {
				r.report(decl.Directives[0].Pos,
					"a directive describes one constant, but this line declares %d", len(spec.Names)).
					Detail("give %s a line of its own", decl.Name.Name)
				decl.Broken = true
			}
		}
	}
}

// declaration reads the comments of a type or a constant. The last group is the one at the end of its line.
func (r *reader) declaration(decl *Decl, groups ...*ast.CommentGroup) {
	for i, group := range groups {
		if group == nil {
			continue
		}
		r.attached[group] = true
		for _, comment := range group.List {
			d, broken := r.comment(comment)
			if d != nil && r.allowed(decl, d) {
				decl.Directives = append(decl.Directives, d)
			} else if d != nil || broken {
				decl.Broken = true
			}
		}
		r.findLost(decl, group, i == len(groups)-1)
	}
	if !decl.Broken {
		r.attachEarlierForms(decl)
	}
	if len(decl.Directives) > 0 || decl.Broken {
		r.Decls = append(r.Decls, decl)
	}
}

// attachEarlierForms gives each timed rule the forms in the was directives above it.
func (r *reader) attachEarlierForms(decl *Decl) {
	var below *Directive // the nearest directive below that is not a was
	for _, d := range slices.Backward(decl.Directives) {
		switch {
		case d.Verb != "was":
			below = d
		case d.Earlier == nil:
		case below != nil && below.Verb == d.Earlier[0].Verb:
			below.Earlier = append(below.Earlier, d.Earlier[0])
		default:
			r.report(d.Pos, "this gives the earlier form of an %s rule, so that rule belongs on the next line",
				d.Earlier[0].Verb).
				Detail("if the rule is gone, remove this line too")
			decl.Broken = true
		}
	}
}

func (r *reader) allowed(decl *Decl, d *Directive) bool {
	place := OnState | OnEvent
	kind := "constant"
	if decl.IsType {
		place = OnType
		kind = "type"
	}
	switch {
	case !d.Fits(place):
		r.report(d.Pos, "%s%s belongs on %s, not on the %s %s", Prefix, d.Verb, d.Home(), kind, decl.Name.Name)
	case verbs[d.Verb].once && decl.First(d.Verb) != nil:
		r.report(d.Pos, "%s already has %s%s, and can have only one", decl.Name.Name, Prefix, d.Verb).
			See(r.fset.PositionFor(decl.First(d.Verb).Pos, false), "the first")
	default:
		return true
	}
	return false
}

// opening matches the start of a directive, however it is misspelt, up to the end of its verb.
var opening = regexp.MustCompile(
	`^(?:/\*+|//+)[\s\p{Zs}]*(?i:fsm(?:gen)?)(?:[\s\p{Zs}]*([:：])([\s\p{Zs}]*)|[ ;.])([\pL\d_]*)`)

// Likely reports whether src may hold a directive. It is much quicker than parsing.
func Likely(src string) bool {
	for {
		i := strings.IndexByte(src, '/')
		if i < 0 {
			return false
		}
		src = src[i:]
		rest := strings.TrimLeft(src, "/* \t\u00a0\u3000")
		if len(rest) > 3 && strings.EqualFold(rest[:3], "fsm") && isDirective(src) {
			return true
		}
		src = rest
	}
}

// isDirective tells a directive or a near miss from prose that starts with "fsm".
func isDirective(comment string) bool {
	m := opening.FindStringSubmatch(comment)
	if m == nil {
		return false
	}
	colon := m[1] != ""
	gap := m[2] != ""
	word := m[3]
	_, known := verbs[strings.ToLower(word)]
	if !colon {
		return known && strings.HasPrefix(comment, "//fsm")
	}
	return known || !gap && word != "" || strings.HasPrefix(comment, Prefix)
}

// comment parses one comment. It returns nil for prose, and for a directive that it reported as broken.
func (r *reader) comment(comment *ast.Comment) (d *Directive, broken bool) {
	text := comment.Text
	if !isDirective(text) {
		return nil, false
	}
	m := opening.FindStringSubmatch(text)
	head := m[0]
	word := m[3]
	name := strings.ToLower(word)
	verb, known := verbs[name]
	switch {
	case !known:
		r.unknownVerb(comment.Slash+token.Pos(len(head)-len(word)), word)
		return nil, true
	case head != Prefix+name:
		respell(r.report(comment.Slash, "%q is not a directive: write %s%s", head, Prefix, name), text, head, name)
		return nil, true
	}
	l := &line{
		Directive: Directive{Verb: name, Pos: comment.Slash},
		text:      text[len(head):],
		base:      comment.Slash + token.Pos(len(head)),
	}
	if mistake := l.parse(verb); mistake != nil {
		problem := r.report(l.base+token.Pos(mistake.offset), "%s", mistake.message)
		mistake.addMend(problem.Detail("for example: %s%s", Prefix, verb.example), name, text[len(head):])
		return nil, true
	}
	return &l.Directive, false
}

// respell offers to fix the start of a misspelt directive. The fix is certain if the comment cannot be prose.
// That is so if the colon touches the verb, or if the rest of the comment parses as the verb's arguments.
func respell(problem *diag.Diagnostic, comment, head, verb string) {
	if !strings.HasPrefix(comment, "//") {
		return
	}
	problem.OfferText(len(head), Prefix+verb)
	if strings.HasSuffix(strings.ToLower(head), "fsm:"+verb) || mendsFully(verb+comment[len(head):]) {
		problem.Surely()
	}
}

func (r *reader) unknownVerb(pos token.Pos, word string) {
	problem := r.report(pos, "unknown directive %s%s", Prefix, word)
	meant := otherWords[strings.ToLower(word)]
	if meant == "" {
		meant = words.Nearest(word, Verbs())
	}
	if meant == "" {
		problem.Detail("the directives are %s", words.List(Verbs(), "and"))
		return
	}
	problem.Detail("did you mean %s%s?", Prefix, meant).OfferText(len(word), meant)
}
