package rename

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// This file pairs the names in the Go of each directive, which the output quotes in a remark, with those in the code beside it.

// A codeRecord holds the present names in one machine's Go. Where the output disagrees with itself, the name is "".
type codeRecord struct {
	byPlace map[place]string
	byChain map[string]string // for directives that have been edited since
}

// A place is an offset in the text of a directive.
type place struct {
	directive string
	offset    int
}

func learn[Key comparable](names map[Key]string, key Key, name string) {
	if known, found := names[key]; found && known != name {
		name = ""
	}
	names[key] = name
}

// chain returns the mention at i with the names that it is selected from, as in p.body.play.
func chain(mentions []parse.Name, i int) string {
	if mentions[i].Qualifier == "" || i == 0 {
		return mentions[i].Name
	}
	return chain(mentions, i-1) + "." + mentions[i].Name
}

// A word is an identifier in generated code that the user has declared.
type word struct {
	*ast.Ident
	selected bool // it is a field or a method
}

// A span is the code that a remark at the end of a line is about.
type span struct{ from, to token.Pos }

// A function is one of the output's, with the words in it.
type function struct {
	*record
	output
	words  []word
	others map[string]bool // the other identifiers in it, which an editor cannot have renamed
	spans  map[int]span    // by line
}

func (r *record) readCode(o output) *codeRecord {
	code := &codeRecord{map[place]string{}, map[string]string{}}
	groups := o.Comments
	for _, decl := range o.Decls {
		decl, ok := decl.(*ast.FuncDecl)
		if !ok {
			continue
		}
		f := &function{record: r, output: o, others: map[string]bool{}, spans: map[int]span{}}
		f.findWords(decl)
		f.findSpans(decl)
		for ; len(groups) > 0 && f.line(groups[0].Pos()) <= f.line(decl.End()); groups = groups[1:] {
			if groups[0].Pos() > decl.Body.Pos() {
				f.readRemarks(code, groups[0].List)
			}
		}
	}
	return code
}

func (f *function) line(pos token.Pos) int { return f.lines.PositionFor(pos, false).Line }

func (f *function) findWords(decl *ast.FuncDecl) {
	args := "" // the parameter that holds those of the event
	if params := decl.Type.Params.List; len(params) > 0 {
		if pointer, ok := params[len(params)-1].Type.(*ast.StarExpr); ok && f.generated[nameOf(pointer.X)] && !f.present[global{f.pkg.Path, nameOf(pointer.X)}] {
			args = params[len(params)-1].Names[0].Name
		}
	}
	ast.PreorderStack(decl.Body, nil, func(n ast.Node, around []ast.Node) bool {
		id, ok := n.(*ast.Ident)
		if !ok {
			return !isEmitters(n)
		}
		selector, _ := around[len(around)-1].(*ast.SelectorExpr)
		pair, _ := around[len(around)-1].(*ast.KeyValueExpr)
		usersOwn, selected := f.pkg.Declares(id.Name) || pair != nil && pair.Key == id, false
		if selector != nil && selector.Sel == id {
			switch from := nameOf(selector.X); {
			case from == args && args != "":
				f.others[strings.TrimRight(id.Name, "0123456789")], usersOwn = true, false
			case f.imports[from] != "":
				usersOwn = f.imports[from] != "time" && !f.present[global{f.imports[from], id.Name}]
			case from == "fsm" && f.generated["."+id.Name]:
				return true
			default:
				usersOwn, selected = true, true
			}
		} else if f.present[global{f.pkg.Path, id.Name}] {
			return true
		}
		if usersOwn {
			f.words = append(f.words, word{id, selected})
		} else if selector == nil || selector.X == id || nameOf(selector.X) == args {
			f.others[id.Name] = true
		}
		return true
	})
}

func nameOf(x ast.Expr) string {
	if id, ok := x.(*ast.Ident); ok {
		return id.Name
	}
	return ""
}

// isEmitters reports whether n is generated code that selects a name as the user's might: a look into the stack, or the message about a computed target.
func isEmitters(n ast.Node) bool {
	for inner := n; ; {
		switch x := inner.(type) {
		case *ast.IndexExpr:
			inner = x.X
		case *ast.SelectorExpr:
			inner = x.X
		case *ast.BinaryExpr:
			if x.Op != token.ADD {
				return false
			}
			inner = x.X
		case *ast.BasicLit:
			return strings.Contains(x.Value, ": the rule of ")
		default:
			_, indexed := n.(*ast.IndexExpr)
			id, _ := inner.(*ast.Ident)
			return indexed && id != nil && id.Name == "fsm"
		}
	}
}

func (f *function) findSpans(decl *ast.FuncDecl) {
	var draw ast.Stmt // the latest statement that evaluates the time of an after rule, which is the next if
	for n := range ast.Preorder(decl.Body) {
		switch n := n.(type) {
		case *ast.IfStmt:
			s := span{n.Pos(), n.Body.End()}
			if draw != nil && f.line(draw.End())+1 == f.line(n.Pos()) {
				s.from = draw.Pos()
			}
			if f.spans[f.line(n.Body.Lbrace)] = s; isDraw(n) {
				draw = n
			}
		case *ast.ForStmt:
			f.spans[f.line(n.Body.Lbrace)] = span{n.Pos(), n.End()}
		case *ast.CaseClause:
			f.spans[f.line(n.Colon)] = span{n.Pos(), n.End()}
		case *ast.ExprStmt, *ast.AssignStmt, *ast.IncDecStmt, *ast.SendStmt, *ast.GoStmt:
			if _, known := f.spans[f.line(n.End())]; !known {
				f.spans[f.line(n.End())] = span{n.Pos(), n.End()}
			}
		}
	}
}

// isDraw reports whether an if only sets two fields of the machine, the second to true.
func isDraw(n *ast.IfStmt) bool {
	if len(n.Body.List) != 1 {
		return false
	}
	assign, ok := n.Body.List[0].(*ast.AssignStmt)
	if !ok || len(assign.Rhs) != 2 || nameOf(assign.Rhs[1]) != "true" {
		return false
	}
	field, ok := assign.Lhs[1].(*ast.SelectorExpr)
	return ok && nameOf(field.X) == "fsm"
}

// wordsIn returns the words from one place up to another.
func (f *function) wordsIn(s span) []word {
	at := func(pos token.Pos) int {
		i, _ := slices.BinarySearchFunc(f.words, pos, func(w word, pos token.Pos) int { return int(w.Pos() - pos) })
		return i
	}
	return f.words[at(s.from):at(s.to)]
}

// readRemarks reads comments that follow each other. Those on lines of their own come before their code, in its order.
func (f *function) readRemarks(code *codeRecord, remarks []*ast.Comment) {
	last := remarks[len(remarks)-1]
	following := f.wordsIn(f.codeBelow(last))
	for _, remark := range remarks {
		d := parse.Text(strings.TrimPrefix(remark.Text, "// "))
		if d == nil || d.IsRule() && remark != last { // a rule that no event comes to has no code
			continue
		}
		timed, rest := f.mentionsIn(d, d.Time), f.mentionsIn(d, d.Cond, d.Picks(), d.Go)
		mentions, words := slices.Concat(timed, rest), f.wordsIn(f.spans[f.line(remark.Pos())])
		switch {
		case f.before(remark) == "":
			words = following[:min(len(mentions), len(following))]
			following = following[len(words):]
		case d.Verb == "every" && len(words) >= len(mentions): // its time comes again, and so may a deadline's
			words = slices.Concat(words[:len(timed)], words[len(words)-len(rest):])
		}
		fits := func(i int, w word) bool {
			from := d.Mentions[i].Qualifier
			return w.selected == (from != "" && f.imports[from] == "")
		}
		if !slices.EqualFunc(mentions, words, fits) {
			continue
		}
		for i, w := range words {
			learn(code.byPlace, place{d.Source, int(d.Mentions[mentions[i]].Pos) - 1}, w.Name)
			learn(code.byChain, chain(d.Mentions, mentions[i]), w.Name)
		}
	}
}

// codeBelow returns the lines that follow a remark, up to the end of its block or the next remark on a line of its own.
func (f *function) codeBelow(remark *ast.Comment) span {
	indent, s := strings.Repeat("\t", f.lines.PositionFor(remark.Pos(), false).Column-1), span{remark.End(), remark.End()}
	for number := f.line(remark.Pos()) + 1; number < f.lines.LineCount(); number++ {
		rest, inBlock := strings.CutPrefix(f.source[f.lines.Offset(f.lines.LineStart(number)):], indent)
		if !inBlock || strings.HasPrefix(rest, "//") {
			break
		}
		s.to = f.lines.LineStart(number + 1)
	}
	return s
}

// mentionsIn returns the indexes of the mentions in some snippets that became words.
func (f *function) mentionsIn(d *parse.Directive, snippets ...*parse.Snippet) (indexes []int) {
	for i, m := range d.Mentions {
		if !slices.ContainsFunc(snippets, func(s *parse.Snippet) bool { return s.Holds(m.Pos) }) {
			continue
		}
		isWord := true
		switch path := f.imports[m.Qualifier]; {
		case m.Qualifier == "":
			isWord = !f.others[m.Name] && f.globals[global{f.pkg.Path, m.Name}] == "" && (f.pkg.Declares(m.Name) || !slices.Contains(givens, m.Name))
		case m.Qualifier == "fsm":
			isWord = !f.generated["."+m.Name]
		case path != "":
			isWord = path != "time" && f.globals[global{path, m.Name}] == ""
		}
		if isWord {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// givens holds the names that the emitter may spell otherwise.
var givens = []string{"fsm", "elapsed", "dt", "suspended", "resumed", "from", "to"}
