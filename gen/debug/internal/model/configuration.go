package model

import (
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// A Configuration says which states of a machine are active. It has the index of the active leaf of each
// lane. If a lane's region is not active, it has the index of a state that is not a leaf.
type Configuration struct {
	*Machine
	Active []int // empty before the machine has started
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

// BranchOf returns the way in which a rule is taken, given its computed target and the stack. It is nil if
// there is none.
func (m *Machine) BranchOf(r *plan.Rule, target int, stack []int) *plan.Branch {
	frames := m.StackFrames(stack)
	for _, b := range r.Branches {
		fits := true
		if r.Pick != nil {
			fits = b.Target.Index == target
		} else if r.NeedsStack {
			fits = len(frames) > 0 && b.Scope.Part().Contains(m.ByIndex[frames[len(frames)-1][0]])
		}
		if fits {
			return b
		}
	}
	return nil
}
