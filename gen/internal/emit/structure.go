package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/layout"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// structure returns the methods and functions that tell how the states and events are arranged.
func (g *generator) structure() block {
	var declarations block
	if g.Places() {
		declarations = append(declarations, g.place())
	}
	if g.HasRegions || g.Save {
		declarations = append(declarations, g.activate())
	}
	for _, e := range g.enums() {
		if _, _, dense := e.bounds(); !dense {
			declarations = append(declarations, g.isMemberFunction(e))
		}
	}
	if g.declaresArgs {
		declarations = append(declarations, g.argsType())
	}
	if !g.Nested {
		return declarations
	}
	declarations = append(declarations, g.parentFunction(), g.firstLeafFunction())
	if g.Stacks || g.Save && g.Remembers {
		declarations = append(declarations, g.withinFunction())
	}
	for _, s := range g.States {
		if g.predicates[s] != "" {
			declarations = append(declarations, g.predicate(s))
		}
	}
	if g.HasRegions {
		declarations = append(declarations, g.lane())
	}
	if g.Parks {
		declarations = append(declarations, g.align())
	}
	return declarations
}

// membership returns the body of a function that is true for the constants.
func membership(value jen.Code, constants []machine.Go, otherwise jen.Code) block {
	return append(switchOn(value, choice{constants: constants, body: block{jen.Return(jen.True())}}),
		jen.Return(otherwise))
}

// place returns the method that starts a zero machine in some state, without hooks.
func (g *generator) place() jen.Code {
	s := g.variable("s")
	var body block
	if !g.FilterMarksStart {
		body = append(body, set(g.field("started"), jen.True()))
	}
	if g.Remembers {
		body = append(body, g.call("resetHistory"))
	}
	if g.HasRegions {
		for _, lane := range g.Lanes {
			body = append(body, set(g.laneField(lane), jen.Id(layout.EntryLeaf(g.Root, lane).Name)))
		}
		body = append(body, g.call("activate", s))
	} else {
		body = append(body, set(g.field("state"), g.firstLeafOf(s)))
		body = append(body, g.callRefresh()...)
	}
	body = append(body, set(g.field("previous"), g.field("state")))
	return g.fixedMethod("place", "starts a zero machine in "+g.local("s")+", without hooks.", g.stateParam()).
		Block(body...)
}

func (g *generator) activate() jen.Code {
	s := g.variable("s")
	ok := g.variable("ok")
	head := g.fixedMethod("activate",
		"makes "+g.local("s")+" active, without hooks, and changes as little else as it can.", g.stateParam())
	inactive := not(fsm().Dot("In").Call(s))
	if !g.HasRegions {
		return head.Block(ifThen(inactive,
			append(block{set(g.field("state"), g.firstLeafOf(s))}, g.callRefresh()...)...))
	}
	outward := set(jen.List(s, ok), g.helper("Parent").Call(s))
	body := block{jen.For(define(ok, jen.True()), ok, outward).Block(
		ifThen(inactive, set(pointee(g.call("lane", s)), g.firstLeafOf(s))),
	)}
	if g.Parks {
		body = append(body, g.call("align"))
	}
	return head.Block(append(body, g.callRefresh()...)...)
}

func (g *generator) predicate(s *machine.State) jen.Code {
	leaves := s.Leaves()
	otherwise := jen.False()
	if bulky := bulkyChild(s); bulky != nil {
		leaves = slices.DeleteFunc(slices.Clone(leaves), bulky.Contains)
		otherwise = g.isActive(bulky)
	}
	body := membership(g.laneField(s.Lane), stateConstants(leaves), otherwise)
	if len(leaves) == len(s.Leaves()) && len(leaves) <= 3 {
		body = block{jen.Return(compare(g.laneField(s.Lane), "==", stateConstants(leaves)))}
	}
	doc := docOf(g.predicates[s], "reports whether %s is active, once the machine has started.", s.Name)
	return g.method(doc, g.predicates[s]).Bool().Block(body...)
}

// stateFunction starts the declaration of a helper that takes a state. In the text, %[1]s is that parameter.
func (g *generator) stateFunction(suffix, text string) *jen.Statement {
	name := g.own.name(suffix)
	return function(docOf(name, text, g.local("s")), name, g.stateParam())
}

func (g *generator) parentFunction() jen.Code {
	var parents []choice
	for _, parent := range g.States {
		if !parent.IsLeaf() {
			parents = append(parents, choice{
				constants: stateConstants(parent.Children),
				body:      block{jen.Return(jen.Id(parent.Name), jen.True())},
			})
		}
	}
	s := g.variable("s")
	head := g.stateFunction("Parent", "returns the state around %s, if there is one.").Params(g.stateType(), jen.Bool())
	return head.Block(append(switchOn(s, parents...), jen.Return(s, jen.False()))...)
}

func (g *generator) firstLeafFunction() jen.Code {
	var leaves choiceSet[*machine.State]
	for _, parent := range g.States {
		if !parent.IsLeaf() {
			leaf := parent.FirstLeaf()
			leaves.add(leaf, parent, func() block { return block{jen.Return(jen.Id(leaf.Name))} })
		}
	}
	s := g.variable("s")
	head := g.stateFunction("FirstLeaf", "returns the first leaf that entering %s makes active.").Add(g.stateType())
	return head.Block(append(switchOn(s, leaves.choices...), jen.Return(s))...)
}

func (g *generator) withinFunction() jen.Code {
	s := g.variable("s")
	outer := g.variable("outer")
	parent := g.variable("parent")
	ok := g.variable("ok")
	name := g.own.name("Within")
	doc := docOf(name, "reports whether %s is %s or lies inside it.", g.local("s"), g.local("outer"))
	return function(doc, name, typed(jen.List(s, outer), g.stateType())).Bool().Block(
		define(jen.List(parent, ok), g.helper("Parent").Call(s)),
		jen.Return(or(binary(s, "==", outer), and(ok, jen.Id(name).Call(parent, outer)))),
	)
}

func (g *generator) lane() jen.Code {
	var lanes choiceSet[*machine.Lane]
	for s := range g.Root.Tree() {
		lanes.add(s.Lane, s, func() block { return block{jen.Return(address(g.laneField(s.Lane)))} })
	}
	head := g.fixedMethod("lane", "returns the field that holds the first active leaf in "+g.local("s")+".",
		g.stateParam())
	return head.Add(pointee(g.stateType())).Block(switchOrFirst(g.variable("s"), lanes.choices)...)
}

func (g *generator) align() jen.Code {
	var body block
	for s := range g.Root.Tree() {
		if !s.Parallel || len(s.Children) == 1 || s == g.Root {
			continue
		}
		var opening, parking block
		for _, region := range s.Children[1:] {
			field := g.laneField(region.Lane)
			opening = append(opening,
				ifThen(binary(field, "==", jen.Id(s.Name)), set(field, jen.Id(region.FirstLeaf().Name))))
			parking = append(parking, set(field, jen.Id(s.Name)))
		}
		if active := g.isActive(s); active != nil {
			opening = block{ifThen(active, opening...).Else().Block(parking...)}
		}
		body = append(body, opening...)
	}
	const text = "starts the regions of each parallel state that has become active. " +
		"The field of a region that is not active gets the parallel state, in place of a leaf."
	return g.fixedMethod("align", text).Block(body...)
}

func (g *generator) argsType() jen.Code {
	var fields fieldList
	declared := map[string]bool{}
	for _, e := range g.Events {
		for _, p := range e.Params {
			field := g.argFields[argument{p.Name, p.Variant}]
			if field != "" && !declared[field] {
				fields.add(field, named(p.Type), "")
				declared[field] = true
			}
		}
	}
	return docOf(g.argsName, "holds the parameters of an event.").Line().Type().Id(g.argsName).Struct(fields...)
}
