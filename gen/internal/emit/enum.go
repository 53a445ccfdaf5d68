package emit

import (
	"go/constant"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// An enum is the state type or the event type, with its constants.
type enum struct {
	machine.Enum
	role     string // State or Event
	variable string
	members  []member
}

type member struct {
	name  string
	code  machine.Go
	value constant.Value
	was   []string
}

// enums returns the state type, and then the event type if there is one.
func (l *layout) enums() []enum {
	all := []enum{{Enum: l.StateType, role: "State", variable: "s"}}
	for _, s := range l.States {
		all[0].members = append(all[0].members, member{s.Name, machine.Go{{Text: s.Name}}, s.Value, s.Was})
	}
	if l.EventType != nil {
		all = append(all, enum{Enum: *l.EventType, role: "Event", variable: "e"})
		for _, e := range l.Events {
			all[1].members = append(all[1].members, member{e.Name, e.Go, e.Value, e.Was})
		}
	}
	return all
}

func (e enum) provides() bool { return e.Stringer == machine.OwnStringer || e.Parse != "" }

// maxListed is how many names a String method may list. With more, a switch is quicker.
const maxListed = 16

// isList reports whether the enum's names can be looked up by position.
func (e enum) isList() bool {
	for i, m := range e.members {
		if m.value.ExactString() != strconv.Itoa(i) || m.was != nil {
			return false
		}
	}
	return len(e.members) <= maxListed && (e.Kind == machine.Signed || e.Bits > 0 && e.Bits < 64)
}

// list returns the body of a function that passes a value, the type's name and all the constants' names to a helper.
func (e enum) list(helper *jen.Statement, value jen.Code) jen.Code {
	names := []string{strconv.Quote(e.Name)}
	for _, m := range e.members {
		names = append(names, strconv.Quote(m.name))
	}
	return jen.Return(helper.Call(append(block{value}, wrapped(names, jen.Id)...)...))
}

func (g *generator) constants(e enum) []string {
	names := make([]string, len(e.members))
	for i, m := range e.members {
		names[i] = g.spell(m.code)
	}
	return names
}

// stringGivesName reports whether the enum's String method is sure to return the names of all its constants.
func (l *layout) stringGivesName(e machine.Enum) bool {
	return e.Kind != machine.String && (e.Stringer == machine.OwnStringer && e.Builds.Constraint() == l.Builds.Constraint() ||
		e.Stringer == machine.SharedStringer && l.Builds.IsAll())
}

// parseTakesName reports whether the enum's Parse function is there, and takes nothing but names.
func (l *layout) parseTakesName(e machine.Enum) bool {
	return e.Kind != machine.String && e.Parse != "" && e.Builds.Constraint() == l.Builds.Constraint()
}

// stateString returns a state as people are shown it.
func (g *generator) stateString(s jen.Code) *jen.Statement {
	if g.StateType.Stringer == machine.NoStringer {
		return g.helper("StateName").Call(s)
	}
	return jen.Add(s).Dot("String").Call()
}

// ownNames returns the functions between constants and their names that the machine needs for itself.
func (g *generator) ownNames() block {
	var b block
	for i, e := range g.enums() {
		saved := g.Save && (i == 0 || g.Buffers)
		if saved && !g.stringGivesName(e.Enum) || i == 0 && e.Stringer == machine.NoStringer {
			b = append(b, function(nil, g.own.name(e.role+"Name"), g.variable(e.variable).Add(g.named(e.Go))).String().Block(g.nameOf(e)...))
		}
		if saved && !g.parseTakesName(e.Enum) {
			b = append(b, g.parser(nil, g.own.name("Parse"+e.role), e, false))
		}
	}
	return b
}

// enumNames returns the String method and the Parse function of an enum, as far as this machine provides them.
func (g *generator) enumNames(e enum) block {
	var b block
	isText := e.Kind == machine.String
	stringMethod := func(doc string) *jen.Statement {
		return comment("%s", doc).Line().Func().Params(g.variable(e.variable).Add(g.named(e.Go))).Id("String").Params().String()
	}
	if e.Stringer == machine.OwnStringer && isText {
		b = append(b, stringMethod("String returns the value.").Values(jen.Return(jen.String().Call(g.variable(e.variable)))))
	} else if e.Stringer == machine.OwnStringer && e.isList() {
		b = append(b, stringMethod("String returns the name of the constant.").Values(e.list(g.generic("Name"), g.variable(e.variable))))
	} else if e.Stringer == machine.OwnStringer {
		b = append(b, stringMethod("String returns the name of the constant.").Block(g.nameOf(e)...))
	}
	if e.Parse != "" && isText {
		b = append(b, g.parser(comment("%s returns the %s constant that has the given value or name.", e.Parse, e.Name), e.Parse, e, true))
	} else if e.Parse != "" {
		b = append(b, g.parser(comment("%s returns the %s constant that has the given name.", e.Parse, e.Name), e.Parse, e, false))
	}
	return b
}

func (g *generator) nameOf(e enum) block {
	value := g.variable(e.variable)
	var choices []choice
	for _, m := range e.members {
		choices = append(choices, choice{constants: []string{g.spell(m.code)}, body: block{jen.Return(jen.Lit(m.name))}})
	}
	unknown := g.imported("strconv")
	switch e.Kind {
	case machine.Signed:
		unknown.Dot("FormatInt").Call(jen.Int64().Call(value), jen.Lit(10))
	case machine.Unsigned:
		unknown.Dot("FormatUint").Call(jen.Uint64().Call(value), jen.Lit(10))
	default:
		unknown.Dot("Quote").Call(jen.String().Call(value))
	}
	return append(switchOn(value, choices...), jen.Return(jen.Lit(e.Name+"(").Op("+").Add(unknown).Op("+").Lit(")")))
}

// parser returns a function from a constant's present and earlier names to the constant. If it takes values too, those come first.
func (g *generator) parser(doc *jen.Statement, name string, e enum, takesValues bool) jen.Code {
	head := function(doc, name, g.variable("name").String()).Params(g.named(e.Go), jen.Error())
	if name == e.Parse && e.isList() {
		return head.Values(e.list(g.generic("Parse").Types(g.named(e.Go)), g.variable("name")))
	}
	choices, listed := make([]choice, len(e.members)), map[string]bool{}
	add := func(i int, texts ...string) {
		for _, text := range texts {
			if !listed[text] {
				choices[i].constants, listed[text] = append(choices[i].constants, strconv.Quote(text)), true
			}
		}
	}
	for i, m := range e.members {
		if choices[i].body = (block{jen.Return(g.named(m.code), jen.Nil())}); takesValues {
			add(i, constant.StringVal(m.value))
		}
	}
	for i, m := range e.members {
		add(i, m.name)
		add(i, m.was...)
	}
	zero, text := jen.Lit(0), g.variable("name")
	if e.Kind == machine.String {
		zero = jen.Lit("")
	}
	failure := g.imported("errors").Dot("New").Call(jen.Lit("unknown " + e.Name + " ").Op("+").Add(g.imported("strconv")).Dot("Quote").Call(text))
	return head.Block(append(switchOn(text, choices...), jen.Return(zero, failure))...)
}
