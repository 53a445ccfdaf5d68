package emit

import (
	"go/constant"
	"go/token"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// An enum is the state type or the event type, with its constants.
type enum struct {
	machine.Enum
	role     string // State or Event
	variable string // what a parameter of the type is called
	members  []member
}

type member struct {
	name  string
	code  machine.Go
	value constant.Value
	was   []string
}

func (d *design) stateEnum() enum {
	states := enum{Enum: d.StateType, role: "State", variable: "s"}
	for _, s := range d.States {
		states.members = append(states.members, member{s.Name, plain(s.Name), s.Value, s.Was})
	}
	return states
}

func (d *design) eventEnum() enum {
	events := enum{Enum: *d.EventType, role: "Event", variable: "e"}
	for _, e := range d.Events {
		events.members = append(events.members, member{e.Name, e.Go, e.Value, e.Was})
	}
	return events
}

// enums returns the state type, and then the event type if there is one.
func (d *design) enums() []enum {
	if d.EventType == nil {
		return []enum{d.stateEnum()}
	}
	return []enum{d.stateEnum(), d.eventEnum()}
}

// provides reports whether this machine generates any of the enum's String, Parse and Values.
func (e enum) provides() bool {
	return e.Stringer == machine.OwnStringer || e.Parse != "" || e.Values != ""
}

func (e enum) constants() []machine.Go {
	constants := make([]machine.Go, len(e.members))
	for i, m := range e.members {
		constants[i] = m.code
	}
	return constants
}

// bounds returns the members with the lowest and the highest value, and whether all values between are members too.
func (e enum) bounds() (low, high member, dense bool) {
	if e.Kind == machine.String {
		return low, high, false
	}
	byValue := func(a, b member) int { return constant.Sign(constant.BinaryOp(a.value, token.SUB, b.value)) }
	low = slices.MinFunc(e.members, byValue)
	high = slices.MaxFunc(e.members, byValue)
	distance := constant.BinaryOp(high.value, token.SUB, low.value)
	return low, high, constant.Compare(distance, token.EQL, constant.MakeInt64(int64(len(e.members)-1)))
}

// isState returns the condition that s is one of the states.
func (g *generator) isState() *jen.Statement {
	states := g.stateEnum()
	s := g.variable("s")
	low, high, dense := states.bounds()
	switch {
	case !dense:
		return g.helper("IsState").Call(s)
	case states.Kind == machine.Unsigned && constant.Sign(low.value) == 0:
		return binary(s, "<=", named(high.code))
	}
	return and(binary(s, ">=", named(low.code)), binary(s, "<=", named(high.code)))
}

// isNoEvent returns the condition that e is none of the events.
func (g *generator) isNoEvent() *jen.Statement {
	events := g.eventEnum()
	e := g.variable("e")
	low, high, dense := events.bounds()
	switch {
	case !dense:
		return not(g.helper("IsEvent").Call(e))
	case events.Kind == machine.Unsigned && constant.Sign(low.value) == 0:
		return binary(e, ">", named(high.code))
	}
	return or(binary(e, "<", named(low.code)), binary(e, ">", named(high.code)))
}

// enumFunction starts the declaration of a helper that takes a value of the enum. In the text, %[1]s is that parameter.
func (g *generator) enumFunction(e enum, suffix, text string) *jen.Statement {
	name := g.own.name(suffix)
	return function(docOf(name, text, g.local(e.variable)), name, typed(g.variable(e.variable), named(e.Go)))
}

func (g *generator) isMemberFunction(e enum) jen.Code {
	head := g.enumFunction(e, "Is"+e.role, "reports whether %s is one of the constants.").Bool()
	return head.Block(membership(g.variable(e.variable), e.constants(), jen.False())...)
}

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

// list returns the statement that passes a value, the type's name and all the constants' names to a helper.
func (e enum) list(helper *jen.Statement, value jen.Code) jen.Code {
	names := []machine.Go{plain(strconv.Quote(e.Name))}
	for _, m := range e.members {
		names = append(names, plain(strconv.Quote(m.name)))
	}
	return jen.Return(helper.Call(append(block{value}, wrapped(names, 0, named)...)...))
}

// stringGivesName reports whether the enum's String method is sure to return the names of all its constants.
func (d *design) stringGivesName(e machine.Enum) bool {
	isOwn := e.Stringer == machine.OwnStringer && e.Builds.Constraint() == d.Builds.Constraint()
	isShared := e.Stringer == machine.SharedStringer && d.Builds.IsAll()
	return e.Kind != machine.String && (isOwn || isShared)
}

// parseTakesName reports whether the enum's Parse function is there, and takes nothing but names.
func (d *design) parseTakesName(e machine.Enum) bool {
	return e.Kind != machine.String && e.Parse != "" && e.Builds.Constraint() == d.Builds.Constraint()
}

// stateString returns a state as people are shown it.
func (g *generator) stateString(s jen.Code) *jen.Statement {
	if g.StateType.Stringer == machine.NoStringer {
		return g.helper("StateName").Call(s)
	}
	return dot(s, "String").Call()
}

// stateName returns the name of a state's constant, whatever its String method makes of it.
func (g *generator) stateName(s jen.Code) *jen.Statement {
	return g.nameIn(g.StateType, "StateName", s)
}

// eventName does the same for an event.
func (g *generator) eventName(e jen.Code) *jen.Statement {
	return g.nameIn(*g.EventType, "EventName", e)
}

func (g *generator) nameIn(e machine.Enum, helper string, value jen.Code) *jen.Statement {
	if g.stringGivesName(e) {
		return dot(value, "String").Call()
	}
	return g.helper(helper).Call(value)
}

// stateParser returns the function that finds a state by its present name or an earlier one.
func (g *generator) stateParser() *jen.Statement { return g.parserOf(g.StateType, "ParseState") }

// eventParser does the same for an event.
func (g *generator) eventParser() *jen.Statement { return g.parserOf(*g.EventType, "ParseEvent") }

func (g *generator) parserOf(e machine.Enum, helper string) *jen.Statement {
	if g.parseTakesName(e) {
		return jen.Id(e.Parse)
	}
	return g.helper(helper)
}

// ownNames returns the functions between constants and their names that the machine needs for itself.
func (g *generator) ownNames() block {
	var functions block
	for _, e := range g.enums() {
		isStates := e.role == "State"
		saved := g.Save && (isStates || g.Buffers)
		if saved && !g.stringGivesName(e.Enum) || isStates && e.Stringer == machine.NoStringer {
			head := g.enumFunction(e, e.role+"Name", "returns the name of the constant %s.").String()
			functions = append(functions, head.Block(g.nameOf(e)...))
		}
		if saved && !g.parseTakesName(e.Enum) {
			functions = append(functions, g.parser(g.own.name("Parse"+e.role), e, false))
		}
	}
	return functions
}

// enumNames returns an enum's String, Parse and Values, as far as this machine provides them.
func (g *generator) enumNames(e enum) block {
	var declarations block
	if e.Stringer == machine.OwnStringer {
		declarations = append(declarations, g.enumString(e))
	}
	if e.Parse != "" {
		declarations = append(declarations, g.parser(e.Parse, e, e.Kind == machine.String))
	}
	if e.Values != "" {
		declarations = append(declarations, e.valuesFunction())
	}
	return declarations
}

func (e enum) valuesFunction() jen.Code {
	array := func(length jen.Code) *jen.Statement { return jen.Index(length).Add(named(e.Go)) }
	all := array(jen.Op("...")).Values(wrapped(e.constants(), 0, named)...)
	doc := docOf(e.Values, "returns the %s constants, in declaration order.", e.Name)
	return function(doc, e.Values).Add(array(jen.Lit(len(e.members)))).Block(jen.Return(all))
}

func (g *generator) enumString(e enum) jen.Code {
	value := g.variable(e.variable)
	head := func(text string) *jen.Statement {
		return docOf("String", "%s", text).Line().Func().Params(typed(value, named(e.Go))).Id("String").Params().
			String()
	}
	switch {
	case e.Kind == machine.String:
		return withBody(head("returns the value."), jen.Return(jen.String().Call(value)))
	case e.isList():
		return withBody(head("returns the name of the constant."), e.list(g.generic("NameOf"), value))
	}
	return head("returns the name of the constant.").Block(g.nameOf(e)...)
}

func (g *generator) nameOf(e enum) block {
	value := g.variable(e.variable)
	var choices []choice
	for _, m := range e.members {
		choices = append(choices, choice{constants: []machine.Go{m.code}, body: block{jen.Return(jen.Lit(m.name))}})
	}
	var unknown *jen.Statement
	switch e.Kind {
	case machine.Signed:
		unknown = jen.Qual("strconv", "FormatInt").Call(jen.Int64().Call(value), jen.Lit(10))
	case machine.Unsigned:
		unknown = jen.Qual("strconv", "FormatUint").Call(jen.Uint64().Call(value), jen.Lit(10))
	default:
		unknown = jen.Qual("strconv", "Quote").Call(jen.String().Call(value))
	}
	return append(switchOn(value, choices...), jen.Return(joined("+", jen.Lit(e.Name+"("), unknown, jen.Lit(")"))))
}

// parser returns a function from a constant's present and earlier names to the constant.
// If it takes the values of string constants too, those come first.
func (g *generator) parser(name string, e enum, takesValues bool) jen.Code {
	text := g.variable("name")
	doc := docOf(name, "returns the %s constant that has the given name.", e.Name)
	if takesValues {
		doc = docOf(name, "returns the %s constant that has the given value or name.", e.Name)
	}
	head := function(doc, name, typed(text, jen.String())).Params(named(e.Go), jen.Error())
	if name == e.Parse && e.isList() {
		return withBody(head, e.list(g.generic("Parse").Types(named(e.Go)), text))
	}

	choices := make([]choice, len(e.members))
	listed := map[string]bool{}
	add := func(i int, spellings ...string) {
		for _, spelling := range spellings {
			if !listed[spelling] {
				choices[i].constants = append(choices[i].constants, plain(strconv.Quote(spelling)))
				listed[spelling] = true
			}
		}
	}
	for i, m := range e.members {
		choices[i].body = block{jen.Return(named(m.code), jen.Nil())}
		if takesValues {
			add(i, constant.StringVal(m.value))
		}
	}
	for i, m := range e.members {
		add(i, m.name)
		add(i, m.was...)
	}
	zero := jen.Lit(0)
	if e.Kind == machine.String {
		zero = jen.Lit("")
	}
	failure := newError(jen.Lit("unknown "+e.Name+" "), jen.Qual("strconv", "Quote").Call(text))
	return head.Block(append(switchOn(text, choices...), jen.Return(zero, failure))...)
}

// newError returns an error whose message is some strings, one after the other.
func newError(parts ...jen.Code) *jen.Statement {
	return jen.Qual("errors", "New").Call(joined("+", parts...))
}
