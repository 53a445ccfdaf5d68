package emit

import (
	"go/constant"
	"go/token"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// structure returns the methods and functions that tell how the states and events are arranged.
func (g *generator) structure() block {
	b := block{g.in(), g.done()}
	if g.PlacesOften() {
		b = append(b, g.place())
	}
	for _, e := range g.enums() {
		if _, _, dense := e.bounds(); !dense {
			b = append(b, function(nil, g.own.name("Is"+e.role), g.variable(e.variable).Add(g.named(e.Go))).Bool().
				Block(membership(g.variable(e.variable), g.constants(e), jen.False())...))
		}
	}
	if g.declaresArgs {
		b = append(b, g.argsType())
	}
	if !g.Nested {
		return b
	}
	b = append(b, g.tree()...)
	for _, s := range g.States {
		if g.predicates[s] != "" {
			b = append(b, g.predicate(s))
		}
	}
	if g.HasRegions {
		b = append(b, g.lane())
	}
	if g.Parks {
		b = append(b, g.align())
	}
	if g.Timed {
		b = append(b, g.timersOf())
	}
	return b
}

// membership returns the body of a function that is true for the constants.
func membership(value jen.Code, constants []string, otherwise jen.Code) block {
	return append(switchOn(value, choice{constants: constants, body: block{jen.Return(jen.True())}}), jen.Return(otherwise))
}

func (g *generator) in() jen.Code {
	s := g.variable("s")
	head := func(doc string) *jen.Statement {
		return g.method(comment(doc, g.local("s")), "In", g.variable("s").Add(g.stateType())).Bool()
	}
	if !g.Nested {
		return head("In reports whether %s is active.").Values(jen.Return(fsm().Dot("State").Call().Op("==").Add(s)))
	}
	var initial []string
	machine.Entered(g.Root, g.Root, func(s *machine.State) { initial = append(initial, s.Name) })
	var choices []choice
	places := map[*machine.State]int{} // states that are active together share a case
	for parent := range g.Root.Tree() {
		if parent.IsLeaf() || parent.Parent == nil {
			continue
		}
		test, key := g.isActive(parent), standIn(parent)
		if test == nil {
			test, key = jen.True(), g.Root
		}
		if _, known := places[key]; !known {
			places[key], choices = len(choices), append(choices, choice{body: block{jen.Return(test)}})
		}
		choices[places[key]].constants = append(choices[places[key]].constants, parent.Name)
	}
	for _, lane := range g.Lanes[1:] {
		choices = append(choices, choice{constants: machine.NamesOf(lane.Leaves), body: block{jen.Return(g.laneField(lane).Op("==").Add(s))}})
	}
	return head("In reports whether %s is active, as a leaf or around one.").Block(slices.Concat(
		onlyIf(g.unstarted(), block{jen.Return(compare(s, "==", initial[1:]))}),
		switchOn(s, choices...), block{jen.Return(g.field("state").Op("==").Add(s))})...)
}

func (g *generator) done() jen.Code {
	head := g.method(comment("Done reports whether the machine has finished."), "Done").Bool()
	test := finished(g.Root, func(lane *machine.Lane) *jen.Statement {
		if lane.Index == 0 {
			return fsm().Dot("State").Call()
		}
		return fsm().Dot("Leaf").Call(jen.Id(lane.Region.Name))
	}, false)
	if test == nil {
		test = jen.False()
	}
	return head.Values(jen.Return(test))
}

// place returns the method that starts a zero machine in some state, without hooks.
func (g *generator) place() jen.Code {
	s := g.variable("s")
	var places, values, rest block
	if !g.FilterMarksStart {
		places, values = block{g.field("started")}, block{jen.True()}
	}
	if g.Remembers {
		rest = block{g.call("resetHistory")}
	}
	switch {
	case g.HasRegions:
		for _, lane := range g.Lanes {
			places, values = append(places, g.laneField(lane)), append(values, jen.Id(entryLeaf(g.Root, lane).Name))
		}
		rest = append(rest, g.call("activate", s), g.field("previous").Op("=").Add(g.field("state")))
	default:
		leaf := s
		if g.Nested {
			leaf = g.helper("FirstLeaf").Call(s)
		}
		places, values, rest = append(places, g.field("state"), g.field("previous")), append(values, leaf, leaf), append(rest, g.callRefresh()...)
	}
	return withBody(g.method(nil, g.member("place"), g.variable("s").Add(g.stateType())), append(assign(places, values), rest...))
}

func (g *generator) predicate(s *machine.State) jen.Code {
	leaves, otherwise := s.Leaves(), jen.False()
	if bulky := bulkyChild(s); bulky != nil {
		leaves, otherwise = slices.DeleteFunc(slices.Clone(leaves), bulky.Contains), g.isActive(bulky)
	}
	body := membership(g.laneField(s.Lane), machine.NamesOf(leaves), otherwise)
	if len(leaves) == len(s.Leaves()) && len(leaves) <= 3 {
		body = block{jen.Return(compare(g.laneField(s.Lane), "==", machine.NamesOf(leaves)))}
	}
	return g.method(nil, g.predicates[s]).Bool().Block(body...)
}

// tree returns the functions that go up and down the tree of states.
func (g *generator) tree() block {
	var parents, firstLeaves []choice
	places := map[*machine.State]int{}
	for _, s := range g.States {
		if s.IsLeaf() {
			continue
		}
		parents = append(parents, choice{constants: machine.NamesOf(s.Children), body: block{jen.Return(jen.Id(s.Name), jen.True())}})
		leaf := s.FirstLeaf()
		if _, known := places[leaf]; !known {
			places[leaf], firstLeaves = len(firstLeaves), append(firstLeaves, choice{body: block{jen.Return(jen.Id(leaf.Name))}})
		}
		firstLeaves[places[leaf]].constants = append(firstLeaves[places[leaf]].constants, s.Name)
	}
	s, param := g.variable("s"), g.variable("s").Add(g.stateType())
	return block{
		function(comment("%s returns the state around %s, if there is one.", g.own.name("Parent"), g.local("s")), g.own.name("Parent"), param).
			Params(g.stateType(), jen.Bool()).Block(append(switchOn(s, parents...), jen.Return(s, jen.False()))...),
		function(comment("%s returns the first leaf that entering %s makes active.", g.own.name("FirstLeaf"), g.local("s")), g.own.name("FirstLeaf"), param).
			Add(g.stateType()).Block(append(switchOn(s, firstLeaves...), jen.Return(s))...),
	}
}

func (g *generator) lane() jen.Code {
	choices := make([]choice, len(g.Lanes))
	for s := range g.Root.Tree() {
		choices[s.Lane.Index].constants = append(choices[s.Lane.Index].constants, s.Name)
		choices[s.Lane.Index].body = block{jen.Return(jen.Op("&").Add(g.laneField(s.Lane)))}
	}
	doc := comment("%s returns the field that holds the first active leaf in %s.", g.member("lane"), g.local("s"))
	return g.method(doc, g.member("lane"), g.variable("s").Add(g.stateType())).Op("*").Add(g.stateType()).
		Block(append(switchOn(g.variable("s"), choices[1:]...), choices[0].body...)...)
}

func (g *generator) align() jen.Code {
	var body block
	for s := range g.Root.Tree() {
		if !s.Parallel || len(s.Children) == 1 || s.Parent == nil {
			continue
		}
		var open, places, values block
		for _, region := range s.Children[1:] {
			field := g.laneField(region.Lane)
			open = append(open, jen.If(jen.Add(field).Op("==").Id(s.Name)).Block(jen.Add(field).Op("=").Id(region.FirstLeaf().Name)))
			places, values = append(places, field), append(values, jen.Id(s.Name))
		}
		if test := g.isActive(s); test != nil {
			open = block{jen.If(test).Block(open...).Else().Block(assign(places, values)...)}
		}
		body = append(body, open...)
	}
	doc := comment("%s opens the regions of each parallel state that has become active, and parks those of the others.", g.member("align"))
	return g.method(doc, g.member("align")).Block(body...)
}

// timersOf returns the function that tells which timers hold the time in a state.
func (g *generator) timersOf() jen.Code {
	var choices []choice
	places := map[plan.Span]int{}
	for s := range g.Root.Tree() {
		span := g.TimersOf(s)
		if s.Parent == nil {
			continue
		} else if !s.IsLeaf() {
			span.End = span.First + 1
		}
		if _, known := places[span]; !known {
			places[span], choices = len(choices), append(choices, choice{body: block{jen.Return(jen.Lit(span.First), jen.Lit(span.End))}})
		}
		choices[places[span]].constants = append(choices[places[span]].constants, s.Name)
	}
	name := g.own.name("Timers")
	doc := comment("%s returns the timers that hold the time in %s. A leaf also has those that no state inside it needs.", name, g.local("s"))
	return function(doc, name, g.variable("s").Add(g.stateType())).Params(jen.List(g.variable("first"), g.variable("end")).Int()).
		Block(append(switchOn(g.variable("s"), choices[1:]...), choices[0].body...)...)
}

func (g *generator) argsType() jen.Code {
	var fields block
	declared := map[string]bool{}
	for _, e := range g.Events {
		for _, p := range e.Params {
			if field := g.argFields[argument{p.Name, p.Variant}]; field != "" && !declared[field] {
				fields, declared[field] = append(fields, jen.Id(field).Add(g.named(p.Type))), true
			}
		}
	}
	return comment("%s holds the parameters of an event.", g.argsName).Line().Type().Id(g.argsName).Struct(fields...)
}

// bounds returns the members with the lowest and the highest value, and whether all values between are members too.
func (e enum) bounds() (low, high member, dense bool) {
	if e.Kind == machine.String {
		return low, high, false
	}
	byValue := func(a, b member) int { return constant.Sign(constant.BinaryOp(a.value, token.SUB, b.value)) }
	low, high = slices.MinFunc(e.members, byValue), slices.MaxFunc(e.members, byValue)
	return low, high, constant.Compare(constant.BinaryOp(high.value, token.SUB, low.value), token.EQL, constant.MakeInt64(int64(len(e.members)-1)))
}
