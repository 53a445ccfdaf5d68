package layout

import (
	"go/constant"
	"go/token"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// A crowd's function sorts each block of elements into groups by state, and then updates one group after another.

// maxGroups limits the lists of indexes that a crowd's function keeps on the stack.
const maxGroups = 64

// Groups returns how many groups there are: a power of two, and enough for each leaf to have its own if possible.
func (l *Layout) Groups() int {
	groups := 2
	for groups < maxGroups && len(l.loners(groups)) < len(l.Root.Leaves()) {
		groups *= 2
	}
	return groups
}

// GroupOf returns the group of a state: the low bits of its value or, for a string, of its length.
func GroupOf(s *machine.State, groups int) int {
	if s.Value.Kind() == constant.String {
		return len(constant.StringVal(s.Value)) & (groups - 1)
	}
	low, _ := constant.Int64Val(constant.BinaryOp(s.Value, token.AND, constant.MakeInt64(int64(groups-1))))
	return int(low)
}

// loners returns the leaves that have a group to themselves.
func (l *Layout) loners(groups int) []*machine.State {
	sizes := make([]int, groups)
	for _, leaf := range l.Root.Leaves() {
		sizes[GroupOf(leaf, groups)]++
	}
	shares := func(leaf *machine.State) bool { return sizes[GroupOf(leaf, groups)] > 1 }
	return slices.DeleteFunc(slices.Clone(l.Root.Leaves()), shares)
}

// LoopedLeaves returns the leaves for which a crowd has a loop of their own, which knows the leaf to be active.
func (l *Layout) LoopedLeaves() []*machine.State {
	if l.Exact || !l.isWorthUnrolling() {
		return nil
	}
	return slices.DeleteFunc(l.loners(l.Groups()), func(leaf *machine.State) bool { return !l.deservesLoop(leaf) })
}

// isWorthUnrolling reports whether the leaves' loops, which each repeat what the leaf inherits, would stay small.
func (l *Layout) isWorthUnrolling() bool {
	repeated := 0
	for s := range l.Root.Tree() {
		copies := len(s.Leaves()) - 1
		repeated += copies * len(l.Of(s).Polls)
		if s.Update != nil {
			repeated += copies
		}
	}
	return !l.HasRegions && repeated <= 2*(len(l.States)+len(l.Rules))
}

// deservesLoop reports whether a leaf would gain by a loop of its own. One that only
// waits seldom comes there, and one with an every rule can be left before its walk begins.
func (l *Layout) deservesLoop(leaf *machine.State) bool {
	applying := slices.Collect(l.Of(leaf).Applying)
	if slices.ContainsFunc(applying, (*plan.Node).Repeats) {
		return false
	}
	return !l.Sleeps || slices.ContainsFunc(applying, (*plan.Node).Restless)
}
