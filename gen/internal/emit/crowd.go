package emit

import (
	"go/constant"
	"go/token"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// A crowd's function, in the support file, sorts each block of elements into groups by state. The two functions here
// have the Update walk printed into their loops, which spares each element a call and a defer.

// maxGroups bounds the index lists that a crowd update keeps on the stack.
const maxGroups = 64

// groups returns how many groups there are: a power of two, and enough for each leaf to have its own if possible.
func (l *layout) groups() int {
	groups := 2
	for groups < maxGroups && len(l.loners(groups)) < len(l.Root.Leaves()) {
		groups *= 2
	}
	return groups
}

func groupOf(s *machine.State, groups int) int {
	if s.Value.Kind() == constant.String {
		return len(constant.StringVal(s.Value)) & (groups - 1)
	}
	n, _ := constant.Int64Val(constant.BinaryOp(s.Value, token.AND, constant.MakeInt64(int64(groups-1))))
	return int(n)
}

// loners returns the leaves that have a group to themselves.
func (l *layout) loners(groups int) []*machine.State {
	sizes := make([]int, groups)
	for _, leaf := range l.Root.Leaves() {
		sizes[groupOf(leaf, groups)]++
	}
	return slices.DeleteFunc(slices.Clone(l.Root.Leaves()), func(s *machine.State) bool { return sizes[groupOf(s, groups)] > 1 })
}

// isWorthUnrolling reports whether each leaf should have a loop of its own, which repeats what it inherits.
func (l *layout) isWorthUnrolling() bool {
	repeated := 0
	for s := range l.Root.Tree() {
		if repeated += len(l.Of(s).Polls) * (len(s.Leaves()) - 1); s.Update != nil {
			repeated += len(s.Leaves()) - 1
		}
	}
	return !l.HasRegions && repeated <= 2*(len(l.States)+len(l.Rules))
}

// deservesLoop reports whether a crowd should have a loop that knows the leaf to be active. A leaf that
// only waits seldom comes there, and one with an every rule can be left before its walk begins.
func (l *layout) deservesLoop(leaf *machine.State) bool {
	applying := slices.Collect(l.Of(leaf).Applying)
	if slices.ContainsFunc(applying, (*plan.Node).Repeats) {
		return false
	}
	return !l.Sleeps || slices.ContainsFunc(applying, (*plan.Node).Restless)
}

// crowdHelpers returns the names of the two functions of a crowd.
func (l *layout) crowdHelpers(crowd machine.Crowd) (inOrder, ofGroup string) {
	for _, suffix := range []string{"InOrder", "OfGroup"} {
		if _, known := l.own.chosen[crowd.Name+suffix]; !known {
			l.own.chosen[crowd.Name+suffix] = l.own.choose(words.Upper(crowd.Name) + suffix)
		}
	}
	return l.own.name(crowd.Name + "InOrder"), l.own.name(crowd.Name + "OfGroup")
}

func (g *generator) crowds() block {
	var b block
	for _, crowd := range g.Crowds {
		inOrder, ofGroup := g.crowdHelpers(crowd)
		i, members, groups := g.variable("i"), g.variable("members"), g.groups()
		elements := g.variable("block").Add(g.named(crowd.Slice))
		rest := g.params(g.variable("dt").Add(g.named(g.Clock.Go)))[1:]
		overMembers := func(body block) jen.Code {
			return jen.For(jen.List(jen.Id("_"), i).Op(":=").Range().Add(members)).Block(body...)
		}

		update := block{g.element(crowd), jen.Id(g.context[0]).Dot(crowd.Field).Dot("Update").Call(g.args(g.variable("dt"))...)}
		if !g.Sleeps { // else Update is inlined, and a plain loop will do
			doc := comment("%s is %s for a crowd so small that the processor learns its pattern.", inOrder, crowd.Name)
			loop := func(body block) jen.Code {
				return jen.For(jen.Add(i).Op(":=").Range().Add(g.variable("block"))).Block(body...)
			}
			body := block{loop(update)}
			if !g.Traced() {
				body = append(g.crowdGuard(), loop(g.updateElement(crowd, nil, labels{})))
			}
			b = append(b, function(doc, inOrder, append(block{elements}, rest...)...).Block(body...))
		}

		body := block{overMembers(update)}
		loners := slices.DeleteFunc(g.loners(groups), func(leaf *machine.State) bool { return !g.deservesLoop(leaf) })
		if g.isWorthUnrolling() && len(loners) > 0 && !g.Traced() {
			var cases block
			taken := labels{}
			for _, leaf := range loners {
				cases = append(cases, remarked(jen.Case(jen.Lit(groupOf(leaf, groups))), leaf.Name, block{overMembers(g.updateElement(crowd, leaf, taken))}))
			}
			body = append(g.crowdGuard(), jen.Switch(g.variable("group")).Block(append(cases, jen.Default().Block(body...))...))
		}
		doc := comment("%s updates the members of a block that were in one group of states.", ofGroup)
		params := slices.Concat(block{elements, g.variable("group").Int(), jen.Add(members).Index().Uint8()}, rest)
		b = append(b, function(doc, ofGroup, params...).Block(body...))
	}
	return b
}

// element declares the first context parameter.
func (g *generator) element(crowd machine.Crowd) jen.Code {
	element := g.variable("block").Index(g.variable("i"))
	if !crowd.Pointers {
		element = jen.Op("&").Add(element)
	}
	return jen.Id(g.context[0]).Op(":=").Add(element)
}

// crowdGuard returns one defer for all the elements, which lets the machine whose hook panics work again.
func (g *generator) crowdGuard() block {
	if !g.Settles {
		return nil
	}
	running := g.variable("running")
	finish := block{jen.Add(running).Dot(g.member("finish")).Call()}
	if g.Sleeps {
		finish = append(finish, jen.Add(running).Dot(g.member("doze")).Call())
	}
	test := jen.Add(running).Op("!=").Nil().Op("&&").Add(running).Dot(g.member("busy"))
	return block{jen.Var().Add(running).Op("*").Id(g.Name), jen.Defer().Func().Params().Block(onlyIf(test, finish)...).Call()}
}

// updateElement returns Update for one element, which is most likely idle, and in the given leaf unless that is nil.
func (g *generator) updateElement(crowd machine.Crowd, leaf *machine.State, taken labels) block {
	dt := g.variable("dt")
	end := &label{wish: "done"}
	if leaf != nil {
		end.wish = "after" + words.Upper(leaf.Name)
	}
	fallback := block{fsm().Dot("Update").Call(g.args(dt)...), jen.Continue()}
	if !g.FloatClock {
		fallback = append(block{g.running().Op("-=").Add(dt)}, fallback...)
	}
	opening := block{
		g.element(crowd), fsm().Op(":=").Op("&").Id(g.context[0]).Dot(crowd.Field),
		jen.If(g.advance(leaf)).Block(fallback...),
	}
	var closing block
	if g.Settles {
		opening = append(opening, jen.List(g.variable("running"), g.field("busy")).Op("=").List(fsm(), jen.True()))
		unsettled := joined("||", append(g.pending(), jen.Op("!").Add(g.field("busy")))...)
		closing = block{jen.If(unsettled).Block(jen.Add(g.variable("running")).Dot(g.member("conclude")).Call(g.args()...)), g.field("busy").Op("=").False()}
	}
	if g.Sleeps {
		closing = append(closing, g.call("doze"))
	}
	if closing == nil {
		end.statement = jen.Continue()
	}
	declarations, walk := g.walkStates(leaf, end, taken)
	before := g.beforeWalk(g.Repeats && leaf == nil, func() jen.Code { return taken.jump(end) })
	return slices.Concat(opening, declarations, before, walk, end.place(), closing)
}
