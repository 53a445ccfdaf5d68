package emit

import (
	"cmp"
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// This file prints the exported methods that only look at a machine.

func (g *generator) queries() block {
	active := "active state"
	if g.HasRegions {
		active = "first active leaf"
	} else if g.Nested {
		active = "active leaf"
	}
	methods := block{
		g.leafQuery("State", "returns the "+active+".", "state"),
		g.leafQuery("Previous", "returns the state that the latest transition left.", "previous"),
		g.in(),
		g.done(),
	}
	if g.API["Leaf"] {
		methods = append(methods, g.leaf())
	}
	if g.API["Suspended"] {
		methods = append(methods, g.suspended())
	}
	if g.Timed {
		methods = append(methods, g.elapsed(), g.elapsedIn())
	}
	if g.API["Due"] {
		methods = append(methods, g.dueQuery())
	}
	if g.API["IsZero"] {
		text := "reports whether the machine has not started."
		if g.FilterMarksStart {
			text += fmt.Sprintf(" Once it has, %s always has a bit set that stands for no event.", g.member("ignored"))
		}
		methods = append(methods, withBody(g.valueMethod("IsZero", text).Bool(), jen.Return(g.unstarted())))
	}
	return append(methods, g.stringMethod())
}

// leafQuery returns a method that gives the leaf in a field, or the initial leaf before the start.
func (g *generator) leafQuery(name, text, field string) jen.Code {
	var body block
	if !g.StartsAtZero() {
		body = block{ifThen(g.unstarted(), jen.Return(g.initialLeaf()))}
	}
	body = append(body, jen.Return(g.field(field)))
	return withBody(g.method(docOf(name, "%s", text), name).Add(g.stateType()), body...)
}

// stateQuery starts the declaration of a method that takes a state. In the text, %[1]s is that parameter.
func (g *generator) stateQuery(name, text string) *jen.Statement {
	return g.method(docOf(name, text, g.local("s")), name, g.stateParam())
}

func (g *generator) in() jen.Code {
	s := g.variable("s")
	if !g.Nested {
		head := g.stateQuery("In", "reports whether %s is active.").Bool()
		return withBody(head, jen.Return(binary(fsm().Dot("State").Call(), "==", s)))
	}
	var initial []*machine.State
	machine.Entered(g.Root, g.Root, func(entered *machine.State) { initial = append(initial, entered) })

	var parents choiceSet[*machine.State] // States that are always active together share a case.
	for parent := range g.Root.Tree() {
		switch {
		case parent.IsLeaf() || parent == g.Root:
		case isAlways(parent):
			parents.add(g.Root, parent, func() block { return block{jen.Return(jen.True())} })
		default:
			parents.add(standIn(parent), parent, func() block { return block{jen.Return(g.isActive(parent))} })
		}
	}
	choices := parents.choices
	for _, lane := range g.Lanes[1:] {
		holdsIt := binary(g.laneField(lane), "==", s)
		choices = append(choices, choice{constants: stateConstants(lane.Leaves), body: block{jen.Return(holdsIt)}})
	}
	body := block{ifThen(g.unstarted(), jen.Return(compare(s, "==", stateConstants(initial[1:]))))}
	body = append(body, switchOn(s, choices...)...)
	body = append(body, jen.Return(binary(g.field("state"), "==", s)))
	return g.stateQuery("In", "reports whether %s is active, as a leaf or around one.").Bool().Block(body...)
}

func (g *generator) done() jen.Code {
	leafOf := func(lane *machine.Lane) *jen.Statement {
		if lane.Index == 0 {
			return fsm().Dot("State").Call()
		}
		return fsm().Dot("Leaf").Call(jen.Id(lane.Region.Name))
	}
	test := cmp.Or(finished(g.Root, leafOf, false), jen.False())
	return withBody(g.method(docOf("Done", "reports whether the machine has finished."), "Done").Bool(),
		jen.Return(test))
}

func (g *generator) leaf() jen.Code {
	s := g.variable("s")
	body := block{ifThen(not(fsm().Dot("In").Call(s)), jen.Return(s))}
	if g.HasRegions {
		body = append(body, ifThen(g.unstarted(), jen.Return(g.firstLeafOf(s))), jen.Return(pointee(g.call("lane", s))))
	} else {
		body = append(body, jen.Return(fsm().Dot("State").Call()))
	}
	head := g.stateQuery("Leaf", "returns the first active leaf inside %[1]s, or %[1]s if it is not active.")
	return head.Add(g.stateType()).Block(body...)
}

func (g *generator) suspended() jen.Code {
	s := g.variable("s")
	i := g.variable("i")
	leaf := g.variable("leaf")
	test := binary(leaf, "==", s)
	if g.Nested {
		test = g.helper("Within").Call(leaf, s)
	}
	if g.Parks {
		test = and(g.isLeaf(leaf), test)
	}
	found := ifThen(test, jen.Return(not(fsm().Dot("In").Call(s))))
	return g.stateQuery("Suspended", "reports whether %s is not active, and the stack remembers it.").Bool().Block(
		forIndex(i, g.framesInUse(), forEach(leaf, g.leavesOfFrame(i), found)),
		jen.Return(jen.False()),
	)
}

func (g *generator) elapsed() jen.Code {
	value := fsm().Dot("ElapsedIn").Call(fsm().Dot("State").Call())
	if !g.Nested {
		value = g.inClockType(g.timerValue(0))
	}
	head := g.method(docOf("Elapsed", "returns the time since State() was entered."), "Elapsed")
	return withBody(head.Add(g.clockType()), jen.Return(value))
}

func (g *generator) elapsedIn() jen.Code {
	s := g.variable("s")
	value := fsm().Dot("Elapsed").Call()
	if g.Nested {
		value = g.inClockType(g.call("timerOf", s))
	}
	return g.stateQuery("ElapsedIn", "returns the time since %s was entered, or 0 if it is not active.").
		Add(g.clockType()).Block(
		ifThen(not(fsm().Dot("In").Call(s)), jen.Return(jen.Lit(0))),
		jen.Return(value),
	)
}

func (g *generator) dueQuery() jen.Code {
	atOnce := g.unstarted()
	if g.HasJoins {
		atOnce = or(atOnce, and(g.field("joining"), not(g.field("busy"))))
	}
	body := block{ifThen(atOnce, jen.Return(jen.Lit(0), jen.True()))}
	due := g.call("alarm").Dot("Due").Call()
	if g.FloatClock && !g.Clock.Float64 {
		left := g.variable("left")
		ok := g.variable("ok")
		body = append(body, define(jen.List(left, ok), due), jen.Return(g.inClockType(left), ok))
	} else {
		body = append(body, jen.Return(due))
	}
	doc := docOf("Due", "returns how long it is until an after or every rule is due, or false if none will be.")
	return g.method(doc, "Due").Params(g.clockType(), jen.Bool()).Block(body...)
}

func (g *generator) stringMethod() jen.Code {
	if !g.HasRegions {
		head := g.valueMethod("String", "returns the name of the active state.").String()
		return withBody(head, jen.Return(g.stateString(fsm().Dot("State").Call())))
	}
	text := g.variable("text")
	leaf := g.variable("leaf")
	add := block{binary(text, "+=", binary(jen.Lit("+"), "+", g.stateString(leaf)))}
	if g.Parks {
		add = onlyIf(g.isLeaf(leaf), add)
	}
	return g.valueMethod("String", "returns the names of the active leaves, joined by +.").String().Block(
		ifThen(g.unstarted(), g.call("place", g.initialLeaf())),
		define(text, jen.Lit("")),
		forEach(leaf, g.activeLeaves(), add...),
		jen.Return(jen.Add(text).Index(jen.Lit(1), jen.Empty())),
	)
}
