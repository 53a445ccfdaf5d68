package model

import (
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// A Configuration is the leaf of each lane, by index. A lane whose region is not active holds a state that is no leaf.
type Configuration struct {
	*Machine
	Active []int // none before the start
}

func (c Configuration) Leaf(lane *machine.Lane) *machine.State {
	if len(c.Active) == 0 || !c.ByIndex[c.Active[lane.Index]].IsLeaf() {
		return nil
	}
	return c.ByIndex[c.Active[lane.Index]]
}

func (c Configuration) IsActive(s *machine.State) bool {
	return c.Leaf(s.Lane) != nil && s.Contains(c.Leaf(s.Lane))
}

// In implements machine.Active.
func (c Configuration) In(s *machine.State) machine.Truth { return machine.Known(c.IsActive(s)) }

// Applies reports whether a state is active, and no final child has silenced it.
func (c Configuration) Applies(s *machine.State) bool {
	return c.IsActive(s) && !slices.ContainsFunc(c.Of(s).SilencedBy, c.IsActive)
}

func (m *Machine) LeavesAmong(indexes []int) (leaves []*machine.State) {
	for _, i := range indexes {
		if m.ByIndex[i].IsLeaf() {
			leaves = append(leaves, m.ByIndex[i])
		}
	}
	return leaves
}

func (m *Machine) SpellLeaves(indexes []int) string {
	return strings.Join(machine.NamesOf(m.LeavesAmong(indexes)), "+")
}

// StackFrames splits a snapshot's stack into the leaves of each push, oldest first.
func (m *Machine) StackFrames(stack []int) [][]int {
	if len(stack) == 0 {
		return nil
	}
	return slices.Collect(slices.Chunk(stack, len(m.LanesOf(m.StackRegion))))
}

// BranchOf returns the way in which a rule is taken, given its computed target and the stack. It is nil if there is none.
func (m *Machine) BranchOf(r *plan.Rule, target int, stack []int) *plan.Branch {
	frames := m.StackFrames(stack)
	for _, b := range r.Branches {
		if r.Pick != nil && b.Target.Index == target || r.Pick == nil && (!r.NeedsStack || len(frames) > 0 && b.Scope.Part().Contains(m.ByIndex[frames[len(frames)-1][0]])) {
			return b
		}
	}
	return nil
}
