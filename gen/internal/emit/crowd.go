package emit

import (
	"cmp"
	"go/constant"
	"go/token"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// maxGroups bounds the index lists that a crowd update keeps on the stack.
const maxGroups = 64

// A crowdView is what the crowd template sees.
type crowdView struct {
	*generator
	Crowd                machine.Crowd
	InOrder              string // the function for small crowds
	RestParams, RestArgs string // the context after its first parameter
	Self                 string // the first context parameter
	Element              string // declares it
	Groups               int    // a power of two
	Loops                []crowdLoop
	AnyLeaf              inset // Update for a machine that is idle
	Slack, LoopSlack     inset
}

// A crowdLoop is Update for one known leaf.
type crowdLoop struct {
	Leaf string
	Body inset
}

func (g *generator) crowds() block {
	var b block
	for _, crowd := range g.Crowds {
		v := &crowdView{generator: g, Crowd: crowd, InOrder: g.helper(crowd.Name + "InOrder"), Self: g.contextArgs[0], Groups: 2}
		for i, p := range g.Context[1:] {
			v.RestParams += g.contextArgs[i+1] + " " + p.Type + ", "
			v.RestArgs += g.contextArgs[i+1] + ", "
		}
		if v.Element = g.text("%s := &$block[$i]", v.Self); crowd.Pointers {
			v.Element = g.text("%s := $block[$i]", v.Self)
		}
		for v.Groups < maxGroups && len(v.loners()) < len(g.Root.Leaves()) {
			v.Groups *= 2
		}
		if g.Guarded || !g.Buffers { // else each element needs a defer of its own
			v.inlineUpdates()
		}
		b = append(b, fill(g, "crowd", v))
	}
	return b
}

// GroupOf returns the group of a state, which must be cheap to work out without a branch. Its argument is fixed text.
func (v *crowdView) GroupOf(state string) string {
	if v.StateType.Kind == machine.String {
		return v.text("len(%s) & %d", v.expand(state), v.Groups-1)
	}
	return v.text("int(%s & %d)", v.expand(state), v.Groups-1)
}

// loners returns the leaves that have a group to themselves.
func (v *crowdView) loners() []*machine.State {
	group := func(s *machine.State) int64 {
		if s.Value.Kind() == constant.String {
			return int64(len(constant.StringVal(s.Value)) & (v.Groups - 1))
		}
		n, _ := constant.Int64Val(constant.BinaryOp(s.Value, token.AND, constant.MakeInt64(int64(v.Groups-1))))
		return n
	}
	sizes := map[int64]int{}
	for _, leaf := range v.Root.Leaves() {
		sizes[group(leaf)]++
	}
	return slices.DeleteFunc(slices.Clone(v.Root.Leaves()), func(s *machine.State) bool { return sizes[group(s)] > 1 })
}

// isWorthUnrolling reports whether each leaf should have a loop of its own, which repeats what it inherits.
func (g *generator) isWorthUnrolling() bool {
	repeated := 0
	for _, s := range append([]*machine.State{g.Root}, g.States...) {
		repeated += len(s.Polls) * (len(s.Leaves()) - 1)
	}
	return !g.HasRegions && repeated <= 2*(len(g.States)+len(g.Rules))
}

// inlineUpdates prints Update into the crowd's loops, which spares each element a call and a defer.
func (v *crowdView) inlineUpdates() {
	u := v.newUpdater()
	v.AnyLeaf = v.inset(v.updateIdle(nil, u))
	v.Slack = v.inset(u.slack())
	if !v.isWorthUnrolling() {
		return
	}
	u = v.newUpdater()
	for _, leaf := range v.loners() {
		v.Loops = append(v.Loops, crowdLoop{leaf.Name, v.inset(v.updateIdle(leaf, u))})
	}
	v.LoopSlack = v.inset(u.slack())
}

// updateIdle returns the body of Update for a machine that is idle: in the given leaf, unless that is nil.
func (v *crowdView) updateIdle(leaf *machine.State, u *updater) block {
	u.only = leaf
	if !v.Guarded {
		return slices.Concat(v.tick(), u.walk(v.Root, &exit{statement: jen.Continue()}))
	}
	end := &exit{after: cmp.Or(leaf, v.Root)}
	return slices.Concat(
		block{v.code("$running, fsm.phase = fsm, @Busy")}, v.tick(), v.ageBuffer(), u.walk(v.Root, end), end.place(),
		block{
			jen.If(v.splice(v.Unsettled())).Block(v.code("fsm.settle(%s)", v.Args), v.code("fsm.finish()")),
			v.code("fsm.phase = @Idle"),
		})
}
