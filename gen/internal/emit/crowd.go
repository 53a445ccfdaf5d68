package emit

import (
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
	Crowd      machine.Crowd
	RestParams string
	Self       string // the first context parameter
	Element    string // declares it
	Groups     int    // a power of two
	Loops      []crowdLoop
}

// A crowdLoop is Update for one known leaf.
type crowdLoop struct {
	Leaf string
	Body inset
}

func (g *generator) crowds() block {
	var b block
	for _, crowd := range g.Crowds {
		v := &crowdView{generator: g, Crowd: crowd, Self: g.contextArgs[0], Groups: 1}
		for i, p := range g.Context[1:] {
			v.RestParams += g.contextArgs[i+1] + " " + p.Type + ", "
		}
		if v.Element = g.text("%s := &$block[$i]", v.Self); crowd.Pointers {
			v.Element = g.text("%s := $block[$i]", v.Self)
		}
		for v.Groups < maxGroups && len(v.loners()) < len(g.Root.Leaves()) {
			v.Groups *= 2
		}
		if g.isWorthUnrolling() {
			for _, leaf := range v.loners() {
				v.Loops = append(v.Loops, crowdLoop{leaf.Name, g.inset(g.updateLeaf(leaf))})
			}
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

// updateLeaf returns the body of Update for a machine that is idle in a known leaf.
func (g *generator) updateLeaf(leaf *machine.State) block {
	var begin, end block
	if g.Settles {
		end = block{jen.If(g.splice(g.Unsettled())).Block(g.code("fsm.settle(%s)", g.Args))}
	}
	if g.Guarded {
		begin = block{g.code("$running, fsm.call.busy = fsm, true")}
		end = append(end, g.code("$running = nil"), g.code("fsm.finish()"))
	}
	u := &updater{generator: g, only: leaf, done: append(slices.Clip(end), jen.Continue())}
	return slices.Concat(begin, g.tick(), g.ageBuffer(), u.state(g.Root), end)
}
