package emit

import (
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// structure returns the functions that tell how the states and events are arranged.
func (g *generator) structure() block {
	isOneOf := func(name, param, typ, members string) jen.Code {
		return g.function(nil, g.helper(name), "("+param+" "+typ+") bool",
			append(g.switchOn(param, block{g.clause(members, g.code("return true"))}), g.code("return false"))...)
	}
	b := block{isOneOf("IsState", g.local("s"), g.State, stateList(g.States))}
	if g.EventType != nil {
		b = append(b, isOneOf("IsEvent", g.local("e"), g.Event, eventList(g.Events)))
	}
	b = append(b, g.filterFunctions()...)
	if !g.Nested {
		return b
	}
	var parents, firstLeaves block
	for _, s := range g.States {
		if !s.IsLeaf() {
			parents = append(parents, g.clause(stateList(s.Children), g.code("return %s, true", s.Name)))
			firstLeaves = append(firstLeaves, g.clause(s.Name, g.code("return %s", s.FirstLeaf().Name)))
		}
	}
	s := g.local("s")
	b = append(b,
		g.function(g.comment("@Parent returns the state around $s, if there is one."), g.helper("Parent"), g.text("($s %[1]s) (%[1]s, bool)", g.State),
			append(g.switchOn(s, parents), g.code("return $s, false"))...),
		g.function(g.comment("@FirstLeaf returns the first leaf that entering $s makes active."), g.helper("FirstLeaf"), g.text("($s %[1]s) %[1]s", g.State),
			append(g.switchOn(s, firstLeaves), g.code("return $s"))...))
	if g.Root.Any(parks) || g.HasRegions && g.Save { // for Force, or for loading
		b = append(b, g.activate())
	}
	if g.Clock != nil {
		b = append(b, g.timersMethod())
	}
	return b
}

func (g *generator) activate() jen.Code {
	return g.method(g.comment("activate sets the leaves on the way to $s. Other regions are left to be opened."), "activate", g.text("($s %s)", g.State),
		append(g.switchLane(func(lane *machine.Lane) block {
			b := block{g.code("%s = @FirstLeaf($s)", g.leafField(lane))}
			if !isPermanent(lane) {
				b = append(b, jen.If(g.code("!fsm.In(%s)", parked(lane))).Block(g.code("fsm.activate(%s)", parked(lane))))
			}
			return append(b, jen.Return())
		}), g.code("fsm.state = @FirstLeaf($s)"))...)
}

func (g *generator) timersMethod() jen.Code {
	sharers := map[string][]*machine.State{}
	var timers []string
	for s := range g.Root.Tree() {
		if timer := g.fieldsOf(s.Lane).timers + "[" + strconv.Itoa(level(s)) + ":]"; s.Depth > 1 || s.Lane.Index > 0 {
			if sharers[timer] = append(sharers[timer], s); len(sharers[timer]) == 1 {
				timers = append(timers, timer)
			}
		}
	}
	var cases block
	for _, timer := range timers {
		cases = append(cases, g.clause(stateList(sharers[timer]), g.code("return fsm.%s", strings.Replace(timer, "[0:", "[:", 1))))
	}
	return g.method(g.comment("timers returns the timer of $s, followed by those of the states inside it."), "timers", g.text("($s %s) []%s", g.State, g.Clock.Go),
		append(g.switchOn(g.local("s"), cases), g.code("return fsm.elapsed[:]"))...)
}
