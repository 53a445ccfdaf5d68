package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// queries returns the methods that only look at the machine.
func (g *generator) queries() block {
	takesState := func(result string) string { return g.text("($s %s) %s", g.State, result) }
	getter := func(doc jen.Code, name, initial, field string) jen.Code {
		return g.method(doc, name, "() "+g.State, jen.If(g.splice(g.Unstarted())).Block(g.code("return %s", initial)), g.code("return %s", field))
	}
	first := g.Root.FirstLeaf().Name
	stateDoc, inDoc := "State returns the active state.", "In reports whether $s is active."
	if g.Nested {
		stateDoc, inDoc = "State returns the active leaf.", "In reports whether $s is active, as a leaf or around one."
	}
	if g.HasRegions {
		stateDoc = "State returns the first active leaf."
	}
	b := block{getter(g.comment(stateDoc), "State", first, "fsm.state")}
	for _, lane := range g.Lanes[1:] {
		b = append(b, getter(nil, g.fieldsOf(lane).getter, entryLeaf(g.Root, lane), g.leafField(lane)))
	}
	b = append(b,
		g.method(g.comment(inDoc), "In", takesState("bool"), g.membership(g.Root, g.leafQuery, "fsm.In")...),
		getter(g.comment("Previous returns the state that the latest transition left."), "Previous", first, "fsm.previous"),
		g.method(g.comment("Done reports whether the machine has finished."), "Done", "() bool", g.code("return %s", g.finished(g.Root))),
	)
	if g.HasRegions {
		b = append(b, g.method(g.comment("Leaf returns the first active leaf inside $s, or $s if it is not active."), "Leaf", takesState(g.State), slices.Concat(
			block{jen.If(g.code("!fsm.In($s)")).Block(g.code("return $s"))},
			g.switchLane(func(lane *machine.Lane) block { return block{g.code("return %s", g.leafQuery(lane))} }),
			block{g.code("return fsm.State()")})...))
	}
	if g.Stacks {
		b = append(b, g.method(g.comment("Suspended reports whether $s is not active, and the stack remembers it."), "Suspended", takesState("bool"),
			jen.For(g.code("$i := range fsm.stack[:fsm.depth]")).Block(jen.If(g.code("fsm.stack[$i].has($s)")).Block(g.code("return !fsm.In($s)"))),
			g.code("return false")))
	}
	if g.Clock != nil {
		timer := "fsm.elapsed"
		if g.Nested {
			timer = g.text("fsm.timers($s)[0]")
		}
		b = append(b,
			g.method(g.comment("Elapsed returns the time since State() was entered."), "Elapsed", "() "+g.Clock.Go,
				g.code("return fsm.%s", g.timerPath(g.Root.Lane, g.lanes[0].levels-1))),
			g.method(g.comment("ElapsedIn returns the time since $s was entered, or 0 if it is not active."), "ElapsedIn", takesState(g.Clock.Go),
				jen.If(g.code("!fsm.In($s)")).Block(g.code("return 0")), g.code("return %s", timer)))
	}
	return append(b, g.stringMethod())
}

// membership returns the body of a function that tells whether $s, a state within top, is active.
func (g *generator) membership(top *machine.State, leafOf func(*machine.Lane) string, self string) block {
	var cases block
	for s := range top.Tree() {
		if s.Parent == nil || s.IsLeaf() {
			continue
		}
		leaves, otherwise := s.Leaves(), "false"
		if bulky := bulkyChild(s); bulky != nil {
			leaves, otherwise = slices.DeleteFunc(slices.Clone(leaves), bulky.Contains), self+"("+bulky.Name+")"
		}
		var body block
		switch leaf := leafOf(s.Lane); {
		case s.IsRegion() && s.Depth == 1:
			body = block{g.code("return true")}
		case s.Lane.Region == s:
			body = block{g.code("return %s != %s", leaf, parked(s.Lane))}
		case len(leaves) == 0:
			body = block{g.code("return %s", otherwise)}
		case len(leaves) <= 2 && otherwise == "false":
			body = block{g.code("return %s", compareAll(leaf, "==", leaves))}
		default:
			body = append(g.switchOn(leaf, block{g.clause(stateList(leaves), g.code("return true"))}), g.code("return %s", otherwise))
		}
		cases = append(cases, g.clause(s.Name, body...))
	}
	for _, lane := range g.LanesInside(top) {
		cases = append(cases, g.clause(stateList(lane.Leaves), g.code("return %s == $s", leafOf(lane))))
	}
	return append(g.switchOn(g.local("s"), cases), g.code("return %s == $s", leafOf(top.Lane)))
}

// switchLane returns a switch on $s with the code for each lane but the first.
func (g *generator) switchLane(code func(*machine.Lane) block) block {
	members := make([][]*machine.State, len(g.Lanes))
	for s := range g.Root.Tree() {
		members[s.Lane.Index] = append(members[s.Lane.Index], s)
	}
	var cases block
	for _, lane := range g.Lanes[1:] {
		cases = append(cases, g.clause(stateList(members[lane.Index]), code(lane)...))
	}
	return g.switchOn(g.local("s"), cases)
}

// finished returns the condition that the machine or a region has finished.
func (g *generator) finished(s *machine.State) string {
	if !s.Parallel {
		if finals := s.Finals(); len(finals) > 1 && s.Parent != nil {
			return "(" + compareAll(g.leafQuery(s.Lane), "==", finals) + ")"
		} else if len(finals) > 0 {
			return compareAll(g.leafQuery(s.Lane), "==", finals)
		}
		return "false"
	}
	var all []string
	for _, region := range s.Children {
		if all = append(all, g.finished(region)); all[len(all)-1] == "false" {
			return "false"
		}
	}
	return wrap(all, " && ", " &&\n")
}

func (g *generator) stringMethod() jen.Code {
	name := func(leaf string) string {
		if g.StateType.Stringer == machine.NoStringer {
			return g.text("@StateName(%s)", leaf)
		}
		return leaf + ".String()"
	}
	doc, body := "String returns the name of the active state.", block{g.code("return %s", name("fsm.State()"))}
	if len(g.Lanes) > 1 {
		doc, body = "String returns the names of the active leaves, joined by +.", block{g.code("$text := %s", name("fsm.State()"))}
		for _, lane := range g.Lanes[1:] {
			if isPermanent(lane) {
				body = append(body, g.code(`$text += "+" + %s`, name(g.leafQuery(lane))))
			} else {
				body = append(body, jen.If(g.code("$leaf := %s; $leaf != %s", g.leafQuery(lane), parked(lane))).Block(g.code(`$text += "+" + %s`, name(g.local("leaf")))))
			}
		}
		body = append(body, g.code("return $text"))
	}
	return documented(g.comment(doc), jen.Func().Params(jen.Id("fsm").Id(g.Name)).Id("String").Params().String().Block(body...))
}
