package tree

import (
	"fmt"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// checkRules checks what depends on where the states lie in the tree.
func (t *Tree) checkRules() {
	var firstOnStack *machine.Rule
	for s := range t.machine.Root.Tree() {
		for _, r := range s.Rules {
			switch {
			case r.Moves() && s.Final:
				t.report(r.Pos, "%s is final, so its rules can have no target", s.Name).
					Detail("to go on once it is entered, put //fsm:done -> … on %s", t.decls[s.Parent].Name.Name)
			case r.Kind == machine.Finish && !t.checkDone(r) || !t.checkTargets(r) || r.Stack == machine.Plain:
			case firstOnStack == nil:
				firstOnStack = r
			case s.Region() != firstOnStack.Owner.Region():
				t.report(r.Pos, "a machine has one stack: this rule lies %s, but that of %s lies %s",
					where(s), firstOnStack.Owner.Name, where(firstOnStack.Owner))
			}
		}
	}
}

// checkTargets reports whether the rule can lead to each of its targets.
func (t *Tree) checkTargets(r *machine.Rule) bool {
	for _, target := range r.Targets {
		if fault := TargetFault(r, target); fault != nil {
			t.report(r.Pos, "%s", fault[0]).Details = fault[1:]
			return false
		}
	}
	return true
}

// TargetFault returns the lines of a message that says why the rule cannot lead to the target, or nil if it can.
func TargetFault(r *machine.Rule, target *machine.State) []string {
	scope := machine.ScopeOf(r.Owner, target)
	around := scope.Around
	switch {
	case around != r.Owner && !scope.Covers(r.Owner):
		return []string{
			fmt.Sprintf("this rule leads from the region %s into its sibling %s",
				around.Toward(r.Owner).Name, around.Toward(target).Name),
			fmt.Sprintf("let %s take the event itself, or watch with //fsm:when fsm.In(…)", around.Toward(target).Name),
		}
	case r.History != machine.Afresh && target.IsLeaf():
		return []string{target.Name + " has no children, so it has no history"}
	case r.Stack != machine.Plain && target.Region() != r.Owner.Region():
		return []string{
			fmt.Sprintf("a stack rule stays in one region, but %s lies %s and %s lies %s",
				r.Owner.Name, where(r.Owner), target.Name, where(target)),
		}
	}
	return nil
}

// checkDone reports whether a done rule is sound.
func (t *Tree) checkDone(r *machine.Rule) bool {
	s := r.Owner
	isLast := !slices.ContainsFunc(s.Rules[slices.Index(s.Rules, r)+1:], func(later *machine.Rule) bool {
		return later.Kind == machine.Finish
	})
	switch {
	case !s.CanFinish() && s.Parallel:
		t.report(r.Pos, "%s can never finish: each of its regions needs a final state", s.Name)
	case !s.CanFinish():
		t.report(r.Pos, "%s can never finish: it has no final child", s.Name).
			Detail("done stands on the parent of a state with //fsm:final")
	case r.Stack == machine.Push:
		t.report(r.Pos, "a done rule cannot push: pop would return to a state that has finished")
	case isLast && r.Cond != nil:
		t.report(r.Pos,
			"the last done rule of %s cannot have a condition: it is not tried again if that is false", s.Name).
			Detail("add a done rule without one after it")
	default:
		return true
	}
	return false
}

func where(s *machine.State) string {
	if region := s.Region(); region.Parent != nil {
		return "in the region " + region.Name
	}
	return "outside every region"
}
