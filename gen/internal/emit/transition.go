package emit

import (
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// take returns what a rule does once its condition holds: exit, do, move, enter, observe.
func (g *generator) take(r *machine.Rule, value names) block {
	var spend block
	if g.spent[r] != "" {
		spend = block{g.code("fsm.%s = true", g.spent[r])}
	}
	do := g.action(r.Do, value)
	switch {
	case !r.Moves():
		return slices.Concat(spend, do)
	case r.Stack == machine.Pop:
		return g.pop(r, slices.Concat(do, spend))
	}
	scope, pushes := r.Scope(), r.Stack == machine.Push
	top := scope.Top(r.Target)

	var b block
	if pushes {
		b = append(b, g.code("fsm.checkRoom()"))
	}
	b = slices.Concat(b, g.exitHooks(r, scope), do, spend)
	if pushes {
		b = append(b, g.code("fsm.push()"))
	} else if g.EmptiesStack(r) {
		b = append(b, g.emptyStack())
	}
	b = append(b, g.move(scope, top.LeafToward(r.Target).Name))
	for s := r.Target; s != top; s = s.Parent {
		if s.Lane.Region == s {
			b = append(b, g.code("%s = %s", g.leafField(s.Lane), s.LeafToward(r.Target).Name))
		}
	}
	if r.Recalls() {
		b = append(b, g.recall(recall{r.Target, r.History})...)
	}
	if b = append(b, g.open.toward(top, r.Target, r.Recalls(), "")...); r.Recalls() || g.hasLanes(scope) {
		b = append(b, g.refilter()...)
	}
	return slices.Concat(b, g.enter.toward(top, r.Target, r.Recalls(), "false"), g.observe(scope))
}

// exitHooks returns the call that runs the exit hooks of a rule's transition.
func (g *generator) exitHooks(r *machine.Rule, scope machine.Scope) block {
	suspended := strconv.FormatBool(r.Stack == machine.Push)
	if scope.Covers(r.Owner) {
		return g.exit.toward(scope.Top(r.Owner), r.Owner, true, suspended)
	}
	return g.exit.scope(scope, suspended)
}

// action returns a rule's do. The names that it is given may stay in scope, since nothing generated hides them.
func (g *generator) action(do *machine.Code, value names) block {
	var b block
	if declaration := value.declare(do); declaration != "" {
		b = append(b, g.splice(declaration))
	}
	return append(b, g.statements(do, value.without(do), false)...)
}

func (g *generator) observe(scope machine.Scope) block {
	if g.Observe == nil {
		return nil
	}
	return block{g.code("fsm.observe(%sfsm.previous, %s)", g.Args, g.leafField(scope.Part().Lane))}
}

// hasLanes reports whether a transition in the scope can change more than one lane.
func (g *generator) hasLanes(scope machine.Scope) bool { return len(g.LanesInside(scope.Part())) > 0 }

// scopeLevel returns the level of the outermost states that a scope covers.
func scopeLevel(scope machine.Scope) int {
	if scope.Region != nil {
		return level(scope.Region)
	}
	return level(scope.Around) + 1
}

// scopeName returns the words that end the name of a method for a scope.
func scopeName(scope machine.Scope) []string {
	switch {
	case scope.Region != nil:
		return []string{"With", scope.Region.Name}
	case scope.Around.Parent != nil:
		return []string{"In", scope.Around.Name}
	}
	return nil
}

// move returns the call that changes the active states within a scope, making leaf the first of them.
func (g *generator) move(scope machine.Scope, leaf string) jen.Code {
	return g.code("fsm.%s(%s)", g.moves.name(scope, func() (string, jen.Code) {
		lane := scope.Part().Lane
		var name string
		var doc jen.Code
		switch {
		case scope.Region != nil:
			name = g.member("restart", scope.Region.Name)
			doc = g.comment("%s leaves the region %s and enters it again at $leaf, without hooks.", name, scope.Region.Name)
		case scope.Around.Parent != nil:
			name = g.member("moveIn", scope.Around.Name)
			doc = g.comment("%s makes $leaf active within %s, without hooks.", name, scope.Around.Name)
		default:
			name = g.member("moveTo")
			doc = g.comment("%s makes $leaf active, without hooks.", name)
		}
		var body block
		if leave := g.leave.scope(scope, ""); leave != nil {
			body = slices.Concat(block{g.code("fsm.previous = %s", g.leafField(lane))}, leave, block{g.code("%s = $leaf", g.leafField(lane))})
		} else {
			body = block{g.code("fsm.previous, %[1]s = %[1]s, $leaf", g.leafField(lane))}
		}
		body = append(body, g.reset(g.cells(lane, scopeLevel(scope)))...)
		if !g.hasLanes(scope) {
			body = append(body, g.refilterLane(lane, g.local("leaf"))...)
		}
		if g.Buffers {
			body = append(body, g.code("fsm.call.reoffer = fsm.buffered > 0"))
		}
		return name, g.method(doc, name, g.text("($leaf %s)", g.State), body...)
	}), leaf)
}

// force returns the transition to a state that is known only at run time.
func (g *generator) force() block {
	transition := func(scope machine.Scope, leaf string) block {
		b := g.exit.scope(scope, "false")
		if g.ForceEmptiesStack(scope) {
			b = append(b, g.emptyStack())
		}
		if !g.hasLanes(scope) {
			b = append(b, g.move(scope, leaf))
		} else {
			b = slices.Concat(b, block{g.move(scope, g.text("@FirstLeaf($top)")), g.code("fsm.activate($s)")}, g.open.scope(scope, ""), g.refilter())
		}
		return slices.Concat(b, g.enter.scope(scope, "false"), g.observe(scope))
	}
	signature := g.text("(%s$s %s)", g.Params, g.State)
	if !g.Nested {
		return block{g.method(nil, "force", signature, transition(machine.Scope{Around: g.Root}, g.local("s"))...)}
	}
	var cases block
	leaf := g.text("@FirstLeaf($s)")
	for s := range g.Root.Tree() {
		if s.IsRegion() {
			cases = append(cases, g.clause(s.Name, transition(machine.ScopeFor(s), leaf)...))
		}
		if !s.IsLeaf() && !s.Parallel {
			cases = append(cases, g.clause(stateList(s.Children), transition(machine.Scope{Around: s}, leaf)...))
		}
	}
	return block{g.method(nil, "force", signature, slices.Concat(block{
		g.code("$top := $s").Comment("the outermost state to enter"),
		jen.For(g.code("$parent, $ok := @Parent($s)"), g.code("$ok && !fsm.In($parent)"), g.code("$parent, $ok = @Parent($parent)")).Block(g.code("$top = $parent")),
	}, g.switchOn(g.local("top"), cases))...)}
}
