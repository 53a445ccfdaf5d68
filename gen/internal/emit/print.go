package emit

import (
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// This file holds short ways to write common pieces of Go. jennifer's own methods add to the statement
// that they are called on. These functions leave their operands as they are, so one can be used twice.

// A block is a sequence of statements or declarations.
type block = []jen.Code

// lineWidth is where lists and comments are wrapped.
const lineWidth = 100

func fsm() *jen.Statement { return jen.Id("fsm") }

func not(x jen.Code) *jen.Statement { return jen.Op("!").Add(x) }

func address(x jen.Code) *jen.Statement { return jen.Op("&").Add(x) }

func pointee(x jen.Code) *jen.Statement { return jen.Op("*").Add(x) }

func dot(x jen.Code, name string) *jen.Statement { return jen.Add(x).Dot(name) }

func index(x, i jen.Code) *jen.Statement { return jen.Add(x).Index(i) }

// whole returns a slice of all of an array.
func whole(array jen.Code) *jen.Statement { return index(array, jen.Op(":")) }

func binary(x jen.Code, operator string, y jen.Code) *jen.Statement {
	return jen.Add(x).Op(operator).Add(y)
}

func set(place, value jen.Code) *jen.Statement { return binary(place, "=", value) }

func define(name, value jen.Code) *jen.Statement { return binary(name, ":=", value) }

func increment(x jen.Code) *jen.Statement { return jen.Add(x).Op("++") }

// typed returns a parameter or a field with its type.
func typed(name, typ jen.Code) *jen.Statement { return jen.Add(name).Add(typ) }

func and(terms ...jen.Code) *jen.Statement { return joined("&&", terms...) }

func or(terms ...jen.Code) *jen.Statement { return joined("||", terms...) }

// joined returns the terms with an operator between them.
func joined(operator string, terms ...jen.Code) *jen.Statement {
	s := jen.Null()
	for i, term := range terms {
		if i > 0 {
			s.Op(operator)
		}
		s.Add(term)
	}
	return s
}

// forEach returns a loop over the elements of a list.
func forEach(element, list jen.Code, body ...jen.Code) *jen.Statement {
	return jen.For(jen.List(jen.Id("_"), element).Op(":=").Range().Add(list)).Block(body...)
}

// forIndex returns a loop over the indexes of a list.
func forIndex(i, list jen.Code, body ...jen.Code) *jen.Statement {
	return jen.For(jen.Add(i).Op(":=").Range().Add(list)).Block(body...)
}

// named returns Go that has no given names in it, such as a type or an event.
func named(text machine.Go) *jen.Statement {
	code := jen.Null()
	for _, part := range text {
		if part.Package != "" {
			code.Qual(part.Package, part.Text)
		} else {
			code.Id(part.Text)
		}
	}
	return code
}

// plain returns a name or a literal as Go.
func plain(text string) machine.Go { return machine.Go{{Text: text}} }

func stateConstants(states []*machine.State) []machine.Go {
	constants := make([]machine.Go, len(states))
	for i, s := range states {
		constants[i] = plain(s.Name)
	}
	return constants
}

func eventConstants(events []*machine.Event) []machine.Go {
	constants := make([]machine.Go, len(events))
	for i, e := range events {
		constants[i] = e.Go
	}
	return constants
}

func identifiers(names []string) block {
	all := make(block, len(names))
	for i, name := range names {
		all[i] = jen.Id(name)
	}
	return all
}

// wrapped returns an item for each constant, with line breaks. Each item is about extra characters longer
// than its constant.
func wrapped(constants []machine.Go, extra int, item func(machine.Go) *jen.Statement) block {
	items := make(block, len(constants))
	width := 0
	for i, constant := range constants {
		length := extra + len(", ")
		for _, part := range constant {
			length += utf8.RuneCountInString(part.Text)
			if part.Package != "" {
				length += len(path.Base(part.Package) + ".")
			}
		}
		items[i] = item(constant)
		width += length
		if i > 0 && width > lineWidth {
			items[i] = jen.Line().Add(items[i])
			width = length
		}
	}
	return items
}

// compare returns the condition that value is one of the constants (==), or none of them (!=).
func compare(value jen.Code, operator string, constants []machine.Go) *jen.Statement {
	const usualLength = len("fsm.state ==")
	tests := wrapped(constants, usualLength, func(c machine.Go) *jen.Statement {
		return binary(value, operator, named(c))
	})
	if operator == "==" {
		return or(tests...)
	}
	return and(tests...)
}

// isOneOf is compare with ==, in a form that can stand beside &&.
func isOneOf(value jen.Code, constants []machine.Go) *jen.Statement {
	if len(constants) > 1 {
		return jen.Parens(compare(value, "==", constants))
	}
	return compare(value, "==", constants)
}

// lines returns the statements, each on a new line.
func lines(statements block) *jen.Statement {
	s := jen.Null()
	for _, statement := range statements {
		s.Line().Add(statement)
	}
	return s
}

// oneToALine returns the items of a list, each on a line of its own.
func oneToALine(items block) block {
	var list block
	for _, item := range items {
		list = append(list, jen.Line().Add(item))
	}
	return append(list, jen.Line())
}

// withComment returns a head, such as a case, with a comment at the end of its line and the statements below it.
func withComment(head *jen.Statement, note string, body block) *jen.Statement {
	if note != "" {
		head.Comment("// " + note)
	}
	return head.Add(lines(body))
}

// braced is withComment for a head that takes a block, such as an if.
func braced(head *jen.Statement, note string, body block) *jen.Statement {
	return withComment(head.Op("{"), note, body).Line().Op("}")
}

// comment returns a wrapped comment. Each line break in its text begins a new paragraph.
func comment(format string, args ...any) *jen.Statement {
	var lines []string
	for paragraph := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		if lines != nil {
			lines = append(lines, "//")
		}
		line := "//"
		for word := range strings.FieldsSeq(paragraph) {
			if line != "//" && utf8.RuneCountInString(line+word) > lineWidth {
				lines = append(lines, line)
				line = "//"
			}
			line += " " + word
		}
		lines = append(lines, line)
	}
	return jen.Comment(strings.Join(lines, "\n"))
}

// heading returns a comment that begins a part of a file.
func heading(title, explanation string) *jen.Statement {
	if explanation == "" {
		return comment("---- %s ----", title)
	}
	return comment("---- %s ----\n%s", title, explanation)
}

// docOf returns the doc comment of a declaration, given what follows its name.
func docOf(name, format string, args ...any) *jen.Statement {
	return comment("%s %s", name, fmt.Sprintf(format, args...))
}

// function starts the declaration of a function.
func function(doc *jen.Statement, name string, params ...jen.Code) *jen.Statement {
	return doc.Line().Func().Id(name).Params(params...)
}

// withBody ends a declaration. gofmt leaves a single simple statement on the same line, if it fits.
func withBody(head *jen.Statement, body ...jen.Code) *jen.Statement {
	if len(body) == 1 {
		return head.Values(body[0])
	}
	return head.Block(body...)
}

// oneLiners returns short declarations as one, with no blank lines between them.
func oneLiners(declarations block) block {
	if len(declarations) == 0 {
		return nil
	}
	return block{jen.Add(declarations[0]).Add(lines(declarations[1:]))}
}

// paragraphs joins blocks, with blank lines between those that have anything in them.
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

// onDemand holds methods that are generated when they are first called for, one for each key.
type onDemand[Key comparable] struct {
	names        map[Key]string
	declarations block
}

// name returns the name of the key's method. The first time, it calls define for the name and the declaration.
func (d *onDemand[Key]) name(key Key, define func() (string, jen.Code)) string {
	if d.names[key] != "" {
		return d.names[key]
	}
	if d.names == nil {
		d.names = map[Key]string{}
	}
	name, declaration := define()
	d.names[key] = name
	d.declarations = append(d.declarations, declaration)
	return name
}
