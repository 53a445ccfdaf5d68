package emit

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// A block is a sequence of statements or declarations.
type block = []jen.Code

// lineWidth is where lists and comments are wrapped.
const lineWidth = 100

func fsm() *jen.Statement { return jen.Id("fsm") }

// field returns a field of the machine that has a fixed name.
func (g *generator) field(name string) *jen.Statement { return fsm().Dot(g.member(name)) }

// call returns a call of a method of the machine that has a fixed name.
func (g *generator) call(name string, args ...jen.Code) *jen.Statement {
	return g.field(name).Call(args...)
}

func (g *generator) variable(wish string) *jen.Statement { return jen.Id(g.local(wish)) }

func (g *generator) helper(suffix string) *jen.Statement { return jen.Id(g.own.name(suffix)) }

func (g *generator) generic(suffix string) *jen.Statement { return jen.Id(g.shared.name(suffix)) }

func (g *generator) imported(name string) *jen.Statement {
	return jen.Id(g.file.importName(standard[name]))
}

// spell returns Go that has no given names in it, such as a type or an event.
func (g *generator) spell(text machine.Go) string {
	var spelt strings.Builder
	for _, part := range text {
		if part.Package != "" {
			spelt.WriteString(g.file.importName(part.Package) + ".")
		}
		spelt.WriteString(part.Text)
	}
	return spelt.String()
}

func (g *generator) named(text machine.Go) *jen.Statement { return jen.Id(g.spell(text)) }

func (g *generator) stateType() *jen.Statement { return g.named(g.StateType.Go) }

func (g *generator) laneField(lane *machine.Lane) *jen.Statement {
	return fsm().Dot(g.laneFields[lane.Index])
}

// params returns the context parameters, followed by others.
func (g *generator) params(more ...jen.Code) block {
	var all block
	for i, p := range g.Context {
		all = append(all, jen.Id(g.context[i]).Add(g.named(p.Type)))
	}
	return append(all, more...)
}

// args returns the context as arguments, followed by others.
func (g *generator) args(more ...jen.Code) block { return append(identifiers(g.context), more...) }

func identifiers(names []string) block {
	all := make(block, len(names))
	for i, name := range names {
		all[i] = jen.Id(name)
	}
	return all
}

func (g *generator) eventNames(events []*machine.Event) []string {
	names := make([]string, len(events))
	for i, e := range events {
		names[i] = g.spell(e.Go)
	}
	return names
}

// wrapped puts line breaks into a list whose items are about as long as the names.
func wrapped(names []string, item func(string) *jen.Statement) block {
	items, width := make(block, len(names)), 0
	for i, name := range names {
		length := utf8.RuneCountInString(name) + 2
		if items[i], width = item(name), width+length; i > 0 && width > lineWidth {
			items[i], width = jen.Line().Add(items[i]), length
		}
	}
	return items
}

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

// compare returns the condition that value is one of the constants (==), or none of them (!=).
func compare(value jen.Code, operator string, constants []string) *jen.Statement {
	padded := make([]string, len(constants)) // for the length of the value
	for i, name := range constants {
		padded[i] = name + strings.Repeat(" ", 10)
	}
	tests := wrapped(padded, func(name string) *jen.Statement { return jen.Add(value).Op(operator).Id(strings.TrimSpace(name)) })
	if operator == "==" {
		return joined("||", tests...)
	}
	return joined("&&", tests...)
}

// isOneOf is compare with ==, in a form that can stand beside &&.
func isOneOf(value jen.Code, constants []string) *jen.Statement {
	if len(constants) > 1 {
		return jen.Parens(compare(value, "==", constants))
	}
	return compare(value, "==", constants)
}

// assign returns statements that give each place its value, a few to a line.
func assign(places, values block) block {
	var b block
	for i := 0; i < len(places); i += 3 {
		end := min(i+3, len(places))
		b = append(b, jen.List(places[i:end]...).Op("=").List(values[i:end]...))
	}
	return b
}

// lines returns the statements, each on a new line.
func lines(statements block) *jen.Statement {
	s := jen.Null()
	for _, statement := range statements {
		s.Line().Add(statement)
	}
	return s
}

// remarked returns a head, such as a case, with a comment at the end of its line and the statements below it.
func remarked(head *jen.Statement, remark string, body block) *jen.Statement {
	if remark != "" {
		head.Comment("// " + remark)
	}
	return head.Add(lines(body))
}

// braced is remarked for a head that takes a block, such as an if.
func braced(head *jen.Statement, remark string, body block) *jen.Statement {
	return remarked(head.Op("{"), remark, body).Line().Op("}")
}

// onlyIf returns the statements under a condition, which may be nil.
func onlyIf(test *jen.Statement, body block) block {
	if test == nil || len(body) == 0 {
		return body
	}
	return block{jen.If(test).Block(body...)}
}

// A conditional is an if with no else, which can merge with one around it.
type conditional struct {
	*jen.Statement
	test   *jen.Statement // can stand beside &&
	remark string
	body   block
}

func newConditional(test *jen.Statement, remark string, body block) conditional {
	return conditional{braced(jen.If(test), remark, body), test, remark, body}
}

// guard returns the body under a test that can stand beside &&. If the body is one such if, the two become one.
func guard(test *jen.Statement, remark string, body block) block {
	if inner, ok := body[0].(conditional); ok && len(body) == 1 && (remark == "" || inner.remark == "") {
		return block{newConditional(jen.Add(test).Op("&&").Add(inner.test), remark+inner.remark, inner.body)}
	}
	return block{braced(jen.If(test), remark, body)}
}

// A choice is a case of a switch on constants.
type choice struct {
	constants []string
	remark    string
	body      block
	test      *jen.Statement // a shorter way to ask for the constants, if there is one
}

// switchOn returns a switch, or an if where that has only one case.
func switchOn(value jen.Code, choices ...choice) block {
	switch {
	case len(choices) == 0:
		return nil
	case len(choices) == 1 && choices[0].test != nil:
		return block{braced(jen.If(choices[0].test), choices[0].remark, choices[0].body)}
	case len(choices) == 1 && len(choices[0].constants) == 1:
		return guard(compare(value, "==", choices[0].constants), choices[0].remark, choices[0].body)
	case len(choices) == 1 && len(choices[0].constants) <= 3:
		return block{braced(jen.If(compare(value, "==", choices[0].constants)), choices[0].remark, choices[0].body)}
	}
	var cases block
	for _, c := range choices {
		switch {
		case c.constants != nil:
			cases = append(cases, remarked(jen.Case(wrapped(c.constants, jen.Id)...), c.remark, c.body))
		default:
			cases = append(cases, remarked(jen.Default(), c.remark, onlyIf(c.test, c.body)))
		}
	}
	return block{jen.Switch(value).Block(cases...)}
}

// comment returns a wrapped comment.
func comment(format string, args ...any) *jen.Statement {
	var text strings.Builder
	width := 0
	for word := range strings.FieldsSeq(fmt.Sprintf(format, args...)) {
		length := utf8.RuneCountInString(word) + 1
		if width += length; text.Len() > 0 && width > lineWidth {
			text.WriteString("\n//")
			width = length
		}
		text.WriteString(" " + word)
	}
	return jen.Comment("//" + text.String())
}

// method starts the declaration of a method of the machine. The doc comment may be nil.
func (g *generator) method(doc *jen.Statement, name string, params ...jen.Code) *jen.Statement {
	return documented(doc).Func().Params(fsm().Op("*").Id(g.Name)).Id(name).Params(params...)
}

func function(doc *jen.Statement, name string, params ...jen.Code) *jen.Statement {
	return documented(doc).Func().Id(name).Params(params...)
}

func documented(doc *jen.Statement) *jen.Statement {
	if doc == nil {
		return jen.Null()
	}
	return doc.Line()
}

// withBody ends a declaration. gofmt leaves a single simple statement on the same line, if it fits.
func withBody(head *jen.Statement, body block) *jen.Statement {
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

// paragraphs joins blocks with blank lines between those that have anything in them.
func paragraphs(blocks ...block) block {
	var all block
	for _, b := range slices.DeleteFunc(blocks, func(b block) bool { return len(b) == 0 }) {
		if len(all) > 0 {
			all = append(all, jen.Id(""))
		}
		all = append(all, b...)
	}
	return all
}

// onDemand holds methods that are generated when first called for, one for each key.
type onDemand[Key comparable] struct {
	names        map[Key]string
	declarations block
}

// name returns the name of the key's method, calling define for it the first time.
func (d *onDemand[Key]) name(key Key, define func() (string, jen.Code)) string {
	if d.names[key] == "" {
		if d.names == nil {
			d.names = map[Key]string{}
		}
		name, declaration := define()
		d.names[key], d.declarations = name, append(d.declarations, declaration)
	}
	return d.names[key]
}

// A label is a place to jump to. It gets a name, and is printed, only if something jumps there.
type label struct {
	wish, name string
	statement  jen.Code // jumps there without a label, if set
}

// labels holds the names of one function's labels.
type labels map[string]bool

func (taken labels) jump(to *label) jen.Code {
	if to.statement != nil {
		return to.statement
	}
	if to.name == "" {
		to.name = claim(taken, []string{to.wish}, isReserved)
	}
	return jen.Goto().Id(to.name)
}

func (to *label) place() block {
	if to == nil || to.name == "" {
		return nil
	}
	return block{jen.Id(to.name).Op(":")}
}

// flags holds the bools that one function declares at its top, where no goto can jump over them.
type flags []string

func (f *flags) use(name string) *jen.Statement {
	if !slices.Contains(*f, name) {
		*f = append(*f, name)
	}
	return jen.Id(name)
}

func (f flags) declaration() block {
	if len(f) == 0 {
		return nil
	}
	return block{jen.Var().List(wrapped(f, jen.Id)...).Bool()}
}
