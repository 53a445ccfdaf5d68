package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/layout"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// moves returns the methods that change the active states, one for each scope, and what they call.
func (g *generator) moves() block {
	var methods, aliases block
	first := map[moveKey]machine.Scope{}
	for _, scope := range g.scopes {
		key := g.moveKeyOf(scope)
		twin, hasTwin := first[key]
		if !hasTwin {
			first[key] = scope
			methods = append(methods, g.moveMethod(scope))
			continue
		}
		leaf := g.variable("leaf")
		aliases = append(aliases,
			g.method(nil, g.moveMethods[scope], typed(leaf, g.stateType())).Values(g.move(twin, leaf)))
	}
	if len(aliases) > 0 {
		methods = append(methods,
			comment("These states use the same fields as another, so a move within them is the same."))
		methods = append(methods, oneLiners(aliases)...)
	}
	return slices.Concat(methods, g.refresh(), g.dispatchers(g.rememberWalk), g.resetHistory())
}

// A moveKey is all that the body of a move depends on.
type moveKey struct {
	lane      *machine.Lane
	timers    plan.Span
	remembers *machine.State // whose dispatcher records history
	special   machine.Scope  // the scope itself, if it is a region or has regions in it
}

func (g *generator) moveKeyOf(scope machine.Scope) moveKey {
	if scope.Region != nil || g.hasLanes(scope) {
		return moveKey{special: scope}
	}
	key := moveKey{lane: scope.Around.Lane, remembers: g.rememberWalk.dispatcherFor(scope.Around)}
	if g.Timed {
		key.timers = g.Restarted(scope)
	}
	return key
}

func (g *generator) moveMethod(scope machine.Scope) jen.Code {
	name := g.moveMethods[scope]
	leaf := g.variable("leaf")
	doc := docOf(name, "makes %s active, without hooks.", g.local("leaf"))
	if scope.Region != nil {
		doc = docOf(name, "enters the region %s again at %s, without hooks.", scope.Region.Name, g.local("leaf"))
	} else if scope.Around != g.Root {
		doc = docOf(name, "makes %s active within %s, without hooks.", g.local("leaf"), scope.Around.Name)
	}
	return g.method(doc, name, typed(leaf, g.stateType())).Block(g.moveBody(scope)...)
}

func (g *generator) moveBody(scope machine.Scope) block {
	lane := scope.Part().Lane
	leaf := g.variable("leaf")
	inside := machine.Scope{Around: scope.Region}
	if scope.Region != nil && !scope.Region.Parallel && g.moveMethods[inside] != "" &&
		!layout.HasHistory(scope.Region) {
		// This is a move inside the region, and a restart of the region's own timer.
		own := plan.Span{First: g.Restarted(scope).First, End: g.Restarted(inside).First}
		return append(block{g.move(inside, leaf)}, g.clearTimers(own)...)
	}

	body := g.inScope(g.rememberWalk, scope, nil)
	body = append(body, set(g.field("previous"), g.laneField(lane)), set(g.laneField(lane), leaf))
	if g.HasOffsets() {
		body = append(body, ifThen(binary(g.running(), "!=", jen.Lit(0)), g.call("fold")))
	}
	body = append(body, g.clearTimers(g.Restarted(scope))...)
	if g.OneTimer {
		body = append(body, g.waking()...)
	}
	if !g.hasLanes(scope) {
		return slices.Concat(body, g.refilter(func(*machine.Lane) *jen.Statement { return leaf }, lane), g.noteMove())
	}
	var parking block
	for _, inner := range g.LanesInside(scope.Part()) {
		if !layout.IsPermanent(inner) {
			parking = append(parking, set(g.laneField(inner), jen.Id(layout.Parked(inner).Name)))
		}
	}
	if len(parking) > 0 {
		parking = append(parking, g.call("align"))
	}
	return slices.Concat(body, parking, g.callRefresh())
}

// clearTimers returns the statements that put some timers, and the slots that belong to them, back to zero.
func (g *generator) clearTimers(span plan.Span) block {
	if !g.Timed {
		return nil
	}
	var statements block
	if span.End-span.First == g.Timers && g.Timers > 1 {
		statements = block{set(g.field(g.timerStruct()), g.helper("Timers").Values())}
	} else {
		for timer := span.First; timer < span.End; timer++ {
			statements = append(statements, set(g.timerPlace(timer), jen.Lit(0)))
		}
	}
	for _, slot := range g.SlotsIn(span) {
		statements = append(statements, g.clearSlot(slot))
	}
	return statements
}

// noteMove returns the statements that call for the steps that follow a transition.
func (g *generator) noteMove() block {
	var statements block
	if g.HasJoins {
		statements = append(statements, set(g.field("joining"), g.call("canJoin")))
	}
	if g.Buffers {
		statements = append(statements, set(g.field("reoffer"), g.hasBuffered()))
	}
	return statements
}

func (g *generator) callRefresh() block {
	if !g.Refreshes() {
		return nil
	}
	return block{g.call("refresh")}
}

func (g *generator) refresh() block {
	if !g.Refreshes() || !g.Places() { // Without place, only the moves change a leaf.
		return nil
	}
	head := g.fixedMethod("refresh", "brings up to date all that follows from the active leaves.")
	return block{withBody(head, append(g.refilter(g.laneField, g.Lanes...), g.noteMove()...)...)}
}

// recordHistory returns the statements by which s remembers its leaves.
func (g *generator) recordHistory(s *machine.State) block {
	var statements block
	for i, lane := range g.HistoryLanes(s) {
		statements = append(statements, set(fsm().Dot(g.history[s][i]), g.laneField(lane)))
	}
	return statements
}

func (g *generator) resetHistory() block {
	if !g.Remembers {
		return nil
	}
	var body block
	for _, s := range g.States {
		for i, lane := range g.HistoryLanes(s) {
			body = append(body, set(fsm().Dot(g.history[s][i]), jen.Id(layout.EntryLeaf(s, lane).Name)))
		}
	}
	return block{
		g.fixedMethod("resetHistory", "makes each state with history remember its initial leaves.").Block(body...),
	}
}

// A recall is a state with the kind of history by which it is entered.
type recall struct {
	state   *machine.State
	history machine.History
}

// recall returns the call that swaps the initial leaves of a state that was just entered for those that it remembers.
func (g *generator) recall(key recall) jen.Code {
	method := g.recalls.name(key, func() (string, jen.Code) {
		name := g.newMember("recall", key.state.Name)
		what := "leaves that were"
		var body block
		if key.history == machine.Shallow {
			what = "child that was"
			body = g.recallChild(key.state)
		} else {
			body = g.recallLanes(key.state, g.LanesOf(key.state))
		}
		doc := docOf(name, "goes back to the %s active when %s was last left.", what, key.state.Name)
		return name, g.method(doc, name).Block(append(body, g.callRefresh()...)...)
	})
	return fsm().Dot(method).Call()
}

func (g *generator) recallLanes(s *machine.State, lanes []*machine.Lane) block {
	var statements block
	for i, lane := range lanes {
		statements = append(statements, set(g.laneField(lane), fsm().Dot(g.history[s][i])))
	}
	return statements
}

// recallChild returns the statements that bring back the remembered leaf, and then start the child around it afresh.
func (g *generator) recallChild(s *machine.State) block {
	afresh := g.switchChild(s, func(child *machine.State) block {
		if len(child.Leaves()) == 1 {
			return nil
		}
		return block{set(g.laneField(s.Lane), jen.Id(child.FirstLeaf().Name))}
	})
	statements := append(g.recallLanes(s, []*machine.Lane{s.Lane}), afresh...)
	if len(g.LanesInside(s)) > 0 {
		statements = append(statements, g.call("align"))
	}
	return statements
}
