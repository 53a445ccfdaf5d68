// Package parse turns //fsm: comments into directives. It checks their
// spelling and grammar, and knows nothing of what the names in them mean.
package parse

import (
	"go/ast"
	"go/token"
	"time"
)

// A Directive is one //fsm: line. Its verb decides which fields are set.
type Directive struct {
	Verb     string
	Pos, End token.Pos // End is before any comment
	Source   string    // the verb and its arguments, without any comment

	Names  []Name   // the states or events listed, or the names declared
	All    bool     // ignore *
	Go     *Snippet // statements, a type or a parameter list
	Cond   *Snippet
	Time   *Snippet
	Target *Target
	Hook   Name   // of hook and during: the name of the hook
	Number int    // of queue
	Path   string // of import and diagram

	TimeWords, OtherWords string // the tokens of an after or every rule, with standard spacing

	// Earlier holds the earlier forms of a timed rule. A was directive has the one form that it gives. The
	// rule itself has those of all the was directives above it.
	Earlier []*Directive

	Mentions []Name // every name in the arguments, whatever its role
}

// A Name is an identifier, perhaps qualified by a package.
type Name struct {
	Pos, End  token.Pos
	Qualifier string
	Name      string
}

// Start returns where the identifier itself starts, after any qualifier.
func (n Name) Start() token.Pos { return n.End - token.Pos(len(n.Name)) }

func (n Name) String() string {
	if n.Qualifier == "" {
		return n.Name
	}
	return n.Qualifier + "." + n.Name
}

// A Target is what follows "->".
type Target struct {
	Stack   string   // "", "push", "clear" or "pop"
	History string   // "", "history" or "deep history"
	States  []Name   // none for pop, and one unless the target is computed
	Pick    *Snippet // chooses among them
}

// A Snippet is Go code inside a directive.
type Snippet struct {
	Pos       token.Pos
	Text      string
	Durations []Duration
	Braces    bool // It has a brace outside brackets, so it needs parentheses in the head of an if.
}

// Holds reports whether pos is in the snippet. A nil snippet holds nothing.
func (s *Snippet) Holds(pos token.Pos) bool {
	return s != nil && s.Pos <= pos && pos < s.Pos+token.Pos(len(s.Text))
}

// Picks returns the Go that computes the directive's target, or nil.
func (d *Directive) Picks() *Snippet {
	if d.Target == nil {
		return nil
	}
	return d.Target.Pick
}

// A Duration is a literal such as 400ms, at Text[Start:End] of its snippet.
type Duration struct {
	Start, End int
	Value      time.Duration
}

// Masked returns the text as plain Go of the same length. Each duration literal is replaced by a string
// literal.
func (s *Snippet) Masked() string {
	text := []byte(s.Text)
	for _, d := range s.Durations {
		for i := d.Start; i < d.End; i++ {
			text[i] = ' '
		}
		text[d.Start] = '"'
		text[d.End-1] = '"'
	}
	return string(text)
}

// A Decl is a type or a constant with the directives on it.
type Decl struct {
	Name       *ast.Ident
	IsType     bool
	Directives []*Directive
	Broken     bool // A directive on it had an error, and was left out.
}

// All returns the directives with the given verb. A nil Decl has none.
func (d *Decl) All(verb string) []*Directive {
	if d == nil {
		return nil
	}
	var found []*Directive
	for _, directive := range d.Directives {
		if directive.Verb == verb {
			found = append(found, directive)
		}
	}
	return found
}

// First returns the first directive with the given verb, or nil.
func (d *Decl) First(verb string) *Directive {
	for i := 0; d != nil && i < len(d.Directives); i++ {
		if d.Directives[i].Verb == verb {
			return d.Directives[i]
		}
	}
	return nil
}
