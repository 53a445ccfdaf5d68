package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// moves returns the methods that change the active states, one for each scope, and what they call.
func (g *generator) moves() block {
	var b block
	for _, scope := range g.scopes {
		b = append(b, g.moveMethod(scope))
	}
	return slices.Concat(b, g.refresh(), g.dispatchers(g.rememberWalk), g.resetHistory())
}

func (g *generator) moveMethod(scope machine.Scope) jen.Code {
	name, lane, leaf := g.moveMethods[scope], scope.Part().Lane, g.variable("leaf")
	doc := comment("%s makes %s active, without hooks.", name, g.local("leaf"))
	if scope.Region != nil {
		doc = comment("%s enters the region %s again at %s, without hooks.", name, scope.Region.Name, g.local("leaf"))
	} else if scope.Around.Parent != nil {
		doc = comment("%s makes %s active within %s, without hooks.", name, g.local("leaf"), scope.Around.Name)
	}
	if within := (machine.Scope{Around: scope.Region}); scope.Region != nil && !scope.Region.Parallel && g.moveMethods[within] != "" && len(g.HistoryLanes(scope.Region)) == 0 {
		own := plan.Span{First: g.Restarted(scope).First, End: g.Restarted(within).First}
		return g.method(doc, name, g.variable("leaf").Add(g.stateType())).Block(append(block{g.move(within, leaf)}, g.restartTimers(own)...)...)
	}
	body := append(g.inScope(g.rememberWalk, scope, nil), jen.List(g.field("previous"), g.laneField(lane)).Op("=").List(g.laneField(lane), leaf))
	body = append(body, g.restartTimers(g.Restarted(scope))...)
	if g.hasLanes(scope) {
		var places, values block
		for _, inner := range g.LanesInside(scope.Part()) {
			if !isPermanent(inner) {
				places, values = append(places, g.laneField(inner)), append(values, jen.Id(parked(inner).Name))
			}
		}
		if body = append(body, assign(places, values)...); len(places) > 0 {
			body = append(body, g.call("align"))
		}
		body = append(body, g.callRefresh()...)
	} else {
		body = slices.Concat(body, g.refilter(func(*machine.Lane) *jen.Statement { return leaf }, lane), g.noteMove())
	}
	return g.method(doc, name, g.variable("leaf").Add(g.stateType())).Block(body...)
}

// restartTimers returns the statements that put some timers, and all that hangs on them, back to zero.
func (g *generator) restartTimers(span plan.Span) block {
	var b, places, values block
	switch {
	case g.OneTimer:
		places, values = g.waking()
		places, values = append(block{g.field("elapsed")}, places...), append(block{jen.Lit(0)}, values...)
	case g.Timed:
		b = block{g.call("restart", jen.Lit(span.First), jen.Lit(span.End))}
	}
	for _, slot := range g.SlotsIn(span) {
		if places, values = append(places, g.slot(slot)), append(values, jen.False()); slot.IsTime() {
			values[len(values)-1] = jen.Lit(0)
		}
	}
	return append(b, assign(places, values)...)
}

// noteMove returns the statements that call for the steps that follow a transition.
func (g *generator) noteMove() block {
	var b block
	if g.HasJoins {
		b = append(b, g.field("joining").Op("=").Add(g.call("canJoin")))
	}
	if g.Buffers {
		b = append(b, g.field("reoffer").Op("=").Add(g.hasBuffered()))
	}
	return b
}

func (g *generator) hasBuffered() *jen.Statement {
	return g.field("buffer").Index(jen.Lit(0)).Dot("status").Op("!=").Add(g.generic("Empty"))
}

func (g *generator) callRefresh() block {
	if !g.refreshes() {
		return nil
	}
	return block{g.call("refresh")}
}

func (g *generator) refresh() block {
	if !g.refreshes() || !g.PlacesOften() { // else only the moves change a leaf
		return nil
	}
	doc := comment("%s brings up to date all that follows from the active leaves.", g.member("refresh"))
	return block{withBody(g.method(doc, g.member("refresh")), append(g.refilter(g.laneField, g.Lanes...), g.noteMove()...))}
}

// recordHistory returns the statements by which s remembers its leaves.
func (g *generator) recordHistory(s *machine.State) block {
	var places, values block
	for i, lane := range g.HistoryLanes(s) {
		places, values = append(places, fsm().Dot(g.history[s][i])), append(values, g.laneField(lane))
	}
	return assign(places, values)
}

func (g *generator) resetHistory() block {
	var places, values block
	for _, s := range g.States {
		for i, lane := range g.HistoryLanes(s) {
			places, values = append(places, fsm().Dot(g.history[s][i])), append(values, jen.Id(entryLeaf(s, lane).Name))
		}
	}
	if len(places) == 0 {
		return nil
	}
	doc := comment("%s makes each state with history remember its initial leaves.", g.member("resetHistory"))
	return block{g.method(doc, g.member("resetHistory")).Block(assign(places, values)...)}
}

// A recall is a state with the kind of history by which it is entered.
type recall struct {
	state   *machine.State
	history machine.History
}

// recall returns the call that swaps the initial leaves of a state that was just entered for those that it remembers.
func (g *generator) recall(key recall) jen.Code {
	return fsm().Dot(g.recalls.name(key, func() (string, jen.Code) {
		s := key.state
		name, what, lanes := g.newMember("recall", s.Name), "leaves that were", g.LanesOf(s)
		if key.history == machine.Shallow {
			what, lanes = "child that was", lanes[:1]
		}
		var places, values block
		for i, lane := range lanes {
			places, values = append(places, g.laneField(lane)), append(values, fsm().Dot(g.history[s][i]))
		}
		body := assign(places, values)
		if key.history == machine.Shallow {
			body = append(body, g.switchChild(s, func(child *machine.State) block {
				if len(child.Leaves()) == 1 {
					return nil
				}
				return block{g.laneField(s.Lane).Op("=").Id(child.FirstLeaf().Name)}
			})...)
			if len(g.LanesInside(s)) > 0 {
				body = append(body, g.call("align"))
			}
		}
		doc := comment("%s goes back to the %s active when %s was last left.", name, what, s.Name)
		return name, g.method(doc, name).Block(append(body, g.callRefresh()...)...)
	})).Call()
}
