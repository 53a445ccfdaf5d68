package rename

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// A written is a directive as syntax. Places in it are offsets in the directive's Source.
type written struct {
	*parse.Directive
	time, cond, pick, body *snippet // nil where the directive has none
	words                  []word   // in order
}

// A snippet is some of the Go in a directive.
type snippet struct {
	parts []ast.Node // one expression, or some statements
	shift int        // from a position in them to an offset in the directive
}

// A word is an identifier in a directive. The directive's keywords are none, and nor are the parameters that
// it declares.
type word struct {
	name      string
	offset    int
	role      role
	qualifier string // the plain name that it is selected from, if any
	selected  string // the name that is selected from it, if any
	chain     string // how it is reached, as in p.body.play or Keys{Jump
	listed    bool   // it is one of the machine's states, events or types, and no part of an expression
}

// A role is what the syntax alone says about a word.
type role uint8

const (
	plain    role = iota
	selected      // it follows a dot
	key           // it is a key in a literal: either a field or a value
	declared      // it names a field or a parameter in a type
	hookName      // it is the hook that a hook or a during directive is about
)

func parseWritten(d *parse.Directive) *written {
	w := &written{Directive: d}
	w.time = w.parseSnippet(d.Time, "", "")
	w.cond = w.parseSnippet(d.Cond, "", "")
	w.pick = w.parseSnippet(d.Picks(), "", "")
	switch {
	case d.Verb == "context" || d.Verb == "params" || d.Verb == "hook":
		w.parseSnippet(d.Go, "func(", ") {}")
	case d.SpellsTypes():
		w.parseSnippet(d.Go, "", "")
		w.addListed(d.Names)
	case d.Verb != "was" && d.Verb != "import":
		w.body = w.parseSnippet(d.Go, "func() {", "\n}")
		w.addListed(d.Names)
	}
	if d.Hook.Name != "" {
		w.words = append(w.words, word{name: d.Hook.Name, offset: w.offsetOf(d.Hook.Pos), role: hookName})
	}
	if d.Target != nil {
		w.addListed(d.Target.States)
	}
	slices.SortFunc(w.words, func(a, b word) int { return cmp.Compare(a.offset, b.offset) })
	return w
}

// offsetOf converts one of the directive's own positions.
func (w *written) offsetOf(pos token.Pos) int { return int(pos-w.End) + len(w.Source) }

// posOf is the inverse of offsetOf.
func (w *written) posOf(offset int) token.Pos { return w.End + token.Pos(offset-len(w.Source)) }

func (w *written) addListed(names []parse.Name) {
	for _, name := range names {
		last := word{name: name.Name, offset: w.offsetOf(name.Start()), listed: true}
		if name.Qualifier != "" {
			last.role = selected
			last.qualifier = name.Qualifier
			w.words = append(w.words,
				word{name: name.Qualifier, offset: w.offsetOf(name.Pos), selected: name.Name, listed: true})
		}
		w.words = append(w.words, last)
	}
}

// parseSnippet parses Go between two strings that make it an expression, and adds its words.
func (w *written) parseSnippet(source *parse.Snippet, before, after string) *snippet {
	if source == nil {
		return nil
	}
	tree, err := parser.ParseExprFrom(token.NewFileSet(), "", before+source.Masked()+after, parser.SkipObjectResolution)
	if err != nil {
		return nil // The directive would have been refused already.
	}
	s := &snippet{parts: []ast.Node{tree}, shift: w.offsetOf(source.Pos) - 1 - len(before)}
	if function, ok := tree.(*ast.FuncLit); ok && before != "" {
		s.parts = children(function.Body)
	}
	ast.PreorderStack(tree, nil, func(n ast.Node, around []ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok {
			found := describeWord(id, around)
			found.offset = s.offsetOf(id)
			found.listed = w.SpellsTypes()
			if !found.listed || found.role != declared {
				w.words = append(w.words, found)
			}
		}
		return true
	})
	return s
}

func (s *snippet) offsetOf(n ast.Node) int { return int(n.Pos()) + s.shift }

func describeWord(id *ast.Ident, around []ast.Node) word {
	found := word{name: id.Name, chain: id.Name}
	if len(around) == 0 {
		return found
	}
	switch parent := around[len(around)-1].(type) {
	case *ast.SelectorExpr:
		if parent.Sel != id {
			found.selected = parent.Sel.Name
			break
		}
		found.role = selected
		found.qualifier = nameOf(parent.X)
		found.chain = types.ExprString(parent)
	case *ast.KeyValueExpr:
		if parent.Key != id {
			break
		}
		found.role = key
		found.chain = ""
		if literal := around[len(around)-2].(*ast.CompositeLit); literal.Type != nil {
			found.chain = types.ExprString(literal.Type) + "{" + id.Name
		}
	case *ast.Field:
		if slices.Contains(parent.Names, id) {
			found.role = declared
			found.chain = ""
		}
	}
	return found
}

// respell returns the directive's text with each word as spell gives it.
func (w *written) respell(spell func(word) string) string {
	var text strings.Builder
	done := 0
	for _, found := range w.words {
		text.WriteString(w.Source[done:found.offset])
		text.WriteString(spell(found))
		done = found.offset + len(found.name)
	}
	return text.String() + w.Source[done:]
}

// children returns the nodes directly inside n, apart from comments and empty statements.
func children(n ast.Node) []ast.Node {
	var all []ast.Node
	ast.Inspect(n, func(inner ast.Node) bool {
		switch inner.(type) {
		case nil, *ast.CommentGroup, *ast.EmptyStmt:
		default:
			if inner != n {
				all = append(all, inner)
			}
		}
		return inner == n
	})
	return all
}
