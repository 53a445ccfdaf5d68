package emit

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// A block is a sequence of statements or declarations.
type block = []jen.Code

// lineWidth is where lists and comments are wrapped.
const lineWidth = 80

// text formats Go text. Sigils count in the format only, so the arguments may be the user's.
func (g *generator) text(format string, args ...any) string {
	if g.formats[format] == "" {
		g.formats[format] = g.expand(format)
	}
	return fmt.Sprintf(g.formats[format], args...)
}

// code is text as a jennifer statement.
func (g *generator) code(format string, args ...any) *jen.Statement {
	return g.splice(g.text(format, args...))
}

// splice passes Go text through as it is, but for its references to packages, which jennifer must import.
func (g *generator) splice(text string) *jen.Statement {
	s := jen.Null()
	for strings.Contains(text, "\x00") {
		at := machine.Qualified.FindStringSubmatchIndex(text)
		path := text[at[2]:at[3]]
		g.importName(path, path[strings.LastIndex(path, "/")+1:])
		s.Id(text[:at[0]]).Qual(path, text[at[4]:at[5]])
		text = text[at[1]:]
	}
	return s.Id(text)
}

// comment returns a wrapped comment.
func (g *generator) comment(format string, args ...any) *jen.Statement {
	return jen.Comment("// " + wrap(strings.Fields(g.text(format, args...)), " ", "\n// "))
}

// wrap joins items with a separator, or with a line break where the line would grow too long.
func wrap(items []string, separator, lineBreak string) string {
	var text strings.Builder
	width := 0
	for i, item := range items {
		length := utf8.RuneCountInString(item[strings.LastIndexByte(item, 0)+1:]) // without any package's path
		if i > 0 && width+length > lineWidth {
			text.WriteString(lineBreak)
			width = 0
		} else if i > 0 {
			text.WriteString(separator)
		}
		text.WriteString(item)
		width += length + len(separator)
	}
	return text.String()
}

func list(items []string) string { return wrap(items, ", ", ",\n") }

func stateList(states []*machine.State) string { return list(machine.NamesOf(states)) }

func eventList(events []*machine.Event) string {
	names := make([]string, len(events))
	for i, e := range events {
		names[i] = e.Go
	}
	return list(names)
}

// clause returns a case of a switch.
func (g *generator) clause(values string, body ...jen.Code) jen.Code {
	return jen.Case(g.splice(values)).Block(body...)
}

// lines returns the statements, each on a new line.
func lines(statements block) *jen.Statement {
	s := jen.Null()
	for _, statement := range statements {
		s.Line().Add(statement)
	}
	return s
}

// method returns a method of the machine. The signature is its parameters in parentheses, and any result.
func (g *generator) method(doc jen.Code, name, signature string, body ...jen.Code) jen.Code {
	return documented(doc, jen.Func().Params(jen.Id("fsm").Op("*").Id(g.Name)).Id(name).Add(g.splice(signature)).Block(body...))
}

func (g *generator) function(doc jen.Code, name, signature string, body ...jen.Code) jen.Code {
	return documented(doc, jen.Func().Id(name).Add(g.splice(signature)).Block(body...))
}

func documented(doc, declaration jen.Code) jen.Code {
	s := jen.Line()
	if doc != nil {
		s.Add(doc).Line()
	}
	return s.Add(declaration)
}

// paragraphs joins blocks with blank lines between those that have anything in them.
func paragraphs(blocks ...block) block {
	var all block
	for _, b := range blocks {
		if len(all) > 0 && len(b) > 0 {
			all = append(all, jen.Id(""))
		}
		all = append(all, b...)
	}
	return all
}
