package tree

import (
	"slices"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// Next returns the state that the target next stands for in a rule of owner. That is its next sibling
// or, after the last sibling, the next state of its parent. If there is none, it returns nil and the reason.
func Next(owner *machine.State) (*machine.State, string) {
	if owner.Parent == nil {
		return nil, "a rule on the type has no next state"
	}
	for s := owner; s.Parent != nil; s = s.Parent {
		siblings := s.Parent.Children
		following := siblings[slices.Index(siblings, s)+1:]
		switch {
		case len(following) == 0:
		case s.Parent.Parallel:
			return nil, "next would lead from the region " + s.Name + " into its sibling " + following[0].Name
		default:
			return following[0], ""
		}
	}
	return nil, "there is no next state: " + owner.Name + " is the last"
}

// Next is like the function Next, for the word at a place in a directive. If there is no such state,
// Check will report that.
func (t *Tree) Next(owner *machine.State, word parse.Name) *machine.State {
	next, reason := Next(owner)
	if next == nil {
		t.deadNexts.Add(t.position(word.Pos), diag.Structure, "%s", reason).Detail("name the target instead")
	}
	return next
}
