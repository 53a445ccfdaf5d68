package emit

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// take returns what a rule does once its condition holds. then gives the statements that follow a branch.
func (g *generator) take(r *plan.Rule, then func(*plan.Branch) block) block {
	if r.Pick == nil {
		return g.branches(r, then)
	}
	return append(block{g.pick(r)}, g.branches(r, then)...)
}

// pick returns the statement that computes a rule's target.
func (g *generator) pick(r *plan.Rule) *jen.Statement {
	return g.variable("target").Op(":=").Add(g.siteOf(r).expression(r.Pick, g.stateType()))
}

// branches returns the operations of whichever branch applies. The action stands once, between two switches.
func (g *generator) branches(r *plan.Rule, then func(*plan.Branch) block) block {
	first := r.Branches[0]
	if len(r.Branches) == 1 && r.Pick == nil {
		return slices.Concat(g.tellTaken(r), g.operations(first, first.Ops), then(first))
	}
	split := func(b *plan.Branch) (before, after []plan.Op) {
		i := slices.Index(b.Ops, plan.Exit) + 1
		return b.Ops[:i], slices.DeleteFunc(slices.Clone(b.Ops[i:]), func(op plan.Op) bool { return op == plan.Do })
	}
	endAlike := !slices.ContainsFunc(r.Branches, func(b *plan.Branch) bool {
		return b.Escapes != first.Escapes || r.Owner.Parallel && b.Scope != first.Scope
	})
	var leaving, arriving []branchCode
	leaves := false
	for _, b := range r.Branches {
		before, after := split(b)
		i := slices.IndexFunc(leaving, func(c branchCode) bool { return c.branches[0].Scope == b.Scope })
		if i >= 0 {
			leaving[i].branches = append(leaving[i].branches, b)
		} else {
			leaving = append(leaving, branchCode{[]*plan.Branch{b}, g.operations(b, before)})
			leaves = leaves || len(leaving[len(leaving)-1].body) > 0
		}
		body := g.operations(b, after)
		if !endAlike {
			body = append(body, then(b)...)
		}
		arriving = append(arriving, branchCode{[]*plan.Branch{b}, body})
	}
	var b block
	checksFirst := leaves || r.Pick != nil && r.Do != nil
	if checksFirst {
		b = g.chooseBranch(r, leaving, true)
	}
	b = slices.Concat(g.tellTaken(r), b, g.siteOf(r).statements(r.Do, false), g.chooseBranch(r, arriving, !checksFirst))
	if endAlike {
		b = append(b, then(first)...)
	}
	return b
}

// branchCode is statements that some branches share.
type branchCode struct {
	branches []*plan.Branch
	body     block
}

// chooseBranch returns the switch among branches. If it checks, a computed target that is not in its list panics.
func (g *generator) chooseBranch(r *plan.Rule, codes []branchCode, checks bool) block {
	if r.Pick == nil {
		return g.choosePop(codes)
	}
	var choices []choice
	for _, c := range codes {
		var targets []machine.Go
		for _, b := range c.branches {
			targets = append(targets, plain(b.Target.Name))
		}
		choices = append(choices, choice{constants: targets, body: c.body})
	}
	if checks {
		rule := fmt.Sprintf("%s: the rule of %s, %s -> %s, chose ", g.Name, r.Owner.Name, r.Trigger(), r.Pick.Source[0])
		chosen := jen.Line().Add(g.stateString(g.variable("target")))
		message := joined("+", jen.Lit(rule), chosen, jen.Lit(", which is not in its list: add it after of"))
		choices = append(choices, choice{body: block{jen.Panic(message)}})
	}
	return switchOn(g.variable("target"), choices...)
}

// operations returns the statements for some of a branch's operations.
func (g *generator) operations(b *plan.Branch, ops []plan.Op) block {
	var all block
	for _, op := range ops {
		all = append(all, g.operation(&b.Transition, b.Rule, op)...)
	}
	return all
}

// operation returns the statements for one operation. A Force has no rule, and no target until it runs.
func (g *generator) operation(t *plan.Transition, r *plan.Rule, op plan.Op) block {
	switch op {
	case plan.CheckRoom:
		return block{g.call("checkRoom")}
	case plan.Exit:
		if r != nil && t.Scope.Covers(r.Owner) {
			return g.exitFrom(r.Owner, t.Scope, t.Has(plan.Push))
		}
		return g.inScope(g.exit, t.Scope, jen.Lit(t.Has(plan.Push)))
	case plan.Do:
		return g.siteOf(r).statements(r.Do, false)
	case plan.Spend:
		return block{g.slot(r.Spent).Op("=").True()}
	case plan.Push:
		return block{g.call("push")}
	case plan.EmptyStack:
		return block{g.call("emptyStack")}
	case plan.Move:
		return g.moveToward(t)
	case plan.Recall:
		return block{g.recall(recall{t.Target, r.History})}
	case plan.Pop:
		return block{fsm().Dot(g.popMethod(t.Scope)).Call()}
	case plan.Enter:
		if t.Target != nil {
			return append(g.tellEntered(), g.enterToward(t)...)
		}
		return append(g.tellEntered(), g.inScope(g.enter, t.Scope, jen.Lit(t.Has(plan.Pop)))...)
	}
	return block{g.observeCall(t, r)}
}

// observeCall returns the call of the observer after a transition. A Force has no rule.
func (g *generator) observeCall(t *plan.Transition, r *plan.Rule) jen.Code {
	args := g.args(g.field("previous"), g.laneField(t.Scope.Part().Lane))
	if g.Observe.Reads(machine.RuleText) {
		text := "Force"
		if r != nil {
			text = r.Source
		}
		args = append(args, jen.Lit(text))
	}
	return g.call("observe", args...)
}

func (g *generator) move(scope machine.Scope, leaf jen.Code) jen.Code {
	return fsm().Dot(g.moveMethods[scope]).Call(leaf)
}

// moveToward returns the calls that make the target active.
func (g *generator) moveToward(t *plan.Transition) block {
	s := g.variable
	switch {
	case t.Target != nil && t.Target.Lane == t.Top().Lane:
		return block{g.move(t.Scope, jen.Id(t.Top().LeafToward(t.Target).Name))}
	case t.Target != nil:
		return block{
			g.move(t.Scope, jen.Id(t.Top().LeafToward(t.Target).Name)),
			g.call("activate", jen.Id(t.Target.Name)),
		}
	case !g.Nested:
		return block{g.move(t.Scope, s("s"))}
	case !g.hasLanes(t.Scope):
		return block{g.move(t.Scope, g.helper("FirstLeaf").Call(s("s")))}
	default:
		return block{g.move(t.Scope, g.helper("FirstLeaf").Call(s("top"))), g.call("activate", s("s"))}
	}
}

// force returns the transition to a state that is known only at run time.
func (g *generator) force() block {
	var choices []choice
	for _, scope := range g.scopes {
		tops := scope.Around.Children
		if scope.Region != nil {
			tops = []*machine.State{scope.Region}
		}
		t := g.Forcing(tops[0], nil)
		c := choice{constants: stateConstants(tops)}
		for _, op := range t.Ops {
			c.body = append(c.body, g.operation(&t, nil, op)...)
		}
		choices = append(choices, c)
	}
	body := choices[0].body
	s := g.variable("s")
	top := g.variable("top")
	parent := g.variable("parent")
	ok := g.variable("ok")
	if g.Nested {
		step := func(operator string, from jen.Code) jen.Code {
			return jen.List(parent, ok).Op(operator).Add(g.helper("Parent")).Call(from)
		}
		body = append(block{
			jen.Add(top).Op(":=").Add(s).Comment("the outermost state to enter"),
			jen.For(step(":=", s), jen.Add(ok).Op("&&").Op("!").Add(fsm().Dot("In").Call(parent)), step("=", parent)).
				Block(jen.Add(top).Op("=").Add(parent)),
		}, switchOn(top, choices...)...)
	}
	if g.traced() {
		body = append(g.tellStep("Force", g.helper("StateIndex").Call(s)), body...)
	}
	text := "is the step of Force. It leaves and enters only what lies inside the nearest active state around " +
		g.local("s") + "."
	return block{g.fixedMethod("force", text, g.params(g.stateParam())...).Block(body...)}
}
