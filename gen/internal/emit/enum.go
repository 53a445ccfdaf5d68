package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// A member is a constant of an enum: its name, and how generated code spells it.
type member struct{ name, code string }

func eventMembers(events []*machine.Event) []member {
	members := make([]member, len(events))
	for i, e := range events {
		members[i] = member{e.Name, e.Go}
	}
	return members
}

// enums returns the functions between constants and their names, as far as this machine provides or needs them.
func (g *generator) enums() block {
	var states []member
	for _, s := range g.States {
		states = append(states, member{s.Name, s.Name})
	}
	b := g.enum(g.StateType, g.local("s"), states)
	if g.StateType.Stringer == machine.NoStringer || g.Save && !g.namesAreGenerated() {
		b = append(b, g.function(nil, g.helper("StateName"), g.text("($s %s) string", g.State), g.nameOf(g.StateType, g.local("s"), states)...))
	}
	if g.Save && g.StateType.Parse == "" {
		b = append(b, g.parser(nil, g.ParseState(), g.StateType, states))
	}
	if g.EventType != nil {
		b = append(b, g.enum(*g.EventType, g.local("e"), eventMembers(g.Events))...)
	}
	if g.Save && g.Buffers {
		b = append(b, g.function(nil, g.helper("BufferedName"), g.text("($e %s) string", g.Event), g.nameOf(*g.EventType, g.local("e"), eventMembers(g.bufferable))...))
	}
	return b
}

func (g *generator) namesAreGenerated() bool {
	return g.StateType.Stringer == machine.OwnStringer || g.StateType.Stringer == machine.SharedStringer
}

// StateName returns the name of a state's constant, whatever the user's String makes of it. Its argument is fixed text.
func (g *generator) StateName(state string) string {
	if g.namesAreGenerated() {
		return g.expand(state) + ".String()"
	}
	return g.text("@StateName(%s)", g.expand(state))
}

// ParseState returns the function that finds a state by the name of its constant.
func (g *generator) ParseState() string {
	if g.StateType.Parse != "" {
		return g.StateType.Parse
	}
	return g.helper("ParseState")
}

func (g *generator) enum(e machine.Enum, receiver string, members []member) block {
	var b block
	if e.Stringer == machine.OwnStringer {
		b = append(b, documented(g.comment("String returns the name of the constant."),
			jen.Func().Params(jen.Id(receiver).Id(e.Go)).Id("String").Params().String().Block(g.nameOf(e, receiver, members)...)))
	}
	if e.Parse != "" {
		b = append(b, g.parser(g.comment("%s returns the %s constant that has the given name.", e.Parse, e.Name), e.Parse, e, members))
	}
	return b
}

func (g *generator) nameOf(e machine.Enum, value string, members []member) block {
	var cases block
	for _, m := range members {
		cases = append(cases, g.clause(m.code, jen.Return(jen.Lit(m.name))))
	}
	unknown := map[machine.Kind]string{
		machine.Signed:   "#strconv.FormatInt(int64(%s), 10)",
		machine.Unsigned: "#strconv.FormatUint(uint64(%s), 10)",
		machine.String:   "#strconv.Quote(string(%s))",
	}[e.Kind]
	return append(g.switchOn(value, cases), g.code(`return "%s(" + `+unknown+` + ")"`, e.Name, value))
}

func (g *generator) parser(doc jen.Code, name string, e machine.Enum, members []member) jen.Code {
	var cases block
	for _, m := range members {
		cases = append(cases, jen.Case(jen.Lit(m.name)).Block(g.code("return %s, nil", m.code)))
	}
	zero := "0"
	if e.Kind == machine.String {
		zero = `""`
	}
	return g.function(doc, name, g.text("($name string) (%s, error)", e.Go),
		append(g.switchOn(g.local("name"), cases), g.code(`return %s, #errors.New("unknown %s " + #strconv.Quote($name))`, zero, e.Name))...)
}
