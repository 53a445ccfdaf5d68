package assist

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/bind"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// A Kind is what a word in a directive is.
type Kind uint8

const (
	Keyword Kind = iota
	Operator
	Number
	String
	State
	Event
	Constant
	Variable
	Parameter
	Field
	Function
	Method
	Type
	Package
)

// A Token is a word or a sign in a directive.
type Token struct {
	Span
	Kind Kind
}

// Tokens returns the tokens of all the file's directives, in order.
func (s Snapshot) Tokens(path string) (tokens []Token) {
	text := s.Text(path)
	comments := commentsIn(text)
	if len(comments) == 0 {
		return nil
	}
	v := s.view(path)
	members := map[token.Pos]Kind{}
	for i := 0; v != nil && i < len(v.Outlines); i++ {
		for _, c := range v.Outlines[i].Constants {
			members[c.Pos()] = State
			if c.Event != nil {
				members[c.Pos()] = Event
			}
		}
	}
	for _, c := range comments {
		tokens = append(tokens, Token{Span{path, c.start + len("//"), c.verbEnd()}, Keyword})
		if c.verb == "diagram" { // a path is not made of tokens
			continue
		}
		lexemes, _ := parse.Tokens(c.arguments)
		for _, x := range lexemes {
			t := Token{Span{path, c.verbEnd() + x.Start, c.verbEnd() + x.End}, Operator}
			var ref bind.Ref
			if v != nil {
				ref = v.refs[v.pos(t.Start)]
			}
			kind, isMember := members[ref.Declared]
			switch {
			case x.Kind == token.STRING || x.Kind == token.CHAR:
				t.Kind = String
			case x.Kind != token.IDENT && x.Kind.IsLiteral():
				t.Kind = Number
			case isMember:
				t.Kind = kind
			case ref.Object != nil:
				t.Kind = kindOf(ref)
			case x.Kind.IsKeyword() || slices.Contains(ruleWords, text[t.Start:t.End]):
				t.Kind = Keyword
			case c.verb == "machine":
				t.Kind = Type
			case x.Kind == token.IDENT:
				t.Kind = Variable
			}
			tokens = append(tokens, t)
		}
	}
	return tokens
}

func kindOf(ref bind.Ref) Kind {
	switch obj := ref.Object.(type) {
	case *types.Const, *types.Nil:
		return Constant
	case *types.TypeName:
		return Type
	case *types.PkgName:
		return Package
	case *types.Builtin:
		return Function
	case *types.Func:
		if obj.Signature().Recv() != nil {
			return Method
		}
		return Function
	case *types.Var:
		if obj.IsField() {
			return Field
		} else if obj.Kind() == types.ParamVar {
			return Parameter
		}
	}
	return Variable
}

// ruleWords holds the words of a rule that are not keywords of Go.
var ruleWords = []string{"do", "of", "push", "pop", "clear", "history", "deep"}
