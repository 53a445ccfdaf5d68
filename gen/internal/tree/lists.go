package tree

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// This file reads the directives states and regions, by which a parent lists its children.

func (t *Tree) listsOf(s *machine.State) []*parse.Directive {
	return slices.Concat(t.decls[s].All("states"), t.decls[s].All("regions"))
}

func (t *Tree) isListed(s *machine.State) bool { return t.listedAt[s].Pos.IsValid() }

// readLists makes each state in the parent's lists its child.
func (t *Tree) readLists(parent *machine.State, resolve func(parse.Name) *machine.State) {
	t.checkKindOfLists(parent)
	for _, list := range t.listsOf(parent) {
		for _, name := range list.Names {
			child := resolve(name)
			switch {
			case child == nil:
				t.hasOrphan = true
			case t.isListed(child):
				t.report(t.position(name.Pos), "%s is listed twice: it is a child of %s already",
					child.Name, child.Parent.Name).
					See(t.position(t.listedAt[child].Pos), "%s is listed here too", child.Name)
			default:
				child.Parent = parent
				t.listedAt[child] = name
			}
		}
	}
}

// checkKindOfLists reports a parent whose directives disagree about whether its children are regions.
func (t *Tree) checkKindOfLists(parent *machine.State) {
	states := t.decls[parent].First("states")
	regions := t.decls[parent].First("regions")
	parallel := t.decls[parent].First("parallel")
	switch {
	case states != nil && regions != nil:
		t.report(t.position(max(states.Pos, regions.Pos)), "%s has both states and regions", parent.Name).
			Detail("use states if one child is active at a time, and regions if all are active at once")
	case parallel != nil && regions != nil:
		t.report(t.position(parallel.Pos), "%s lists regions, so it takes no //fsm:parallel", parent.Name)
	case parallel != nil && states != nil:
		t.report(t.position(parallel.Pos), "%s lists states, of which only one is active at a time", parent.Name).
			Detail("to make them all active at once, remove this line, and write regions instead of states")
	}
}

// checkAllHavePlaces reports each state whose place is not stated, if the machine uses lists.
func (t *Tree) checkAllHavePlaces() {
	m := t.machine
	if len(t.listedAt) == 0 {
		return
	}
	if len(t.listsOf(m.Root)) == 0 {
		t.reportNoTopList()
		return
	}
	previous := m.Root // the latest state that has a place
	for _, s := range m.States {
		if s.Parent != nil {
			previous = s
			continue
		}
		problem := t.report(s.Pos, "%s is in no list, so it has no place in %s", s.Name, m.Name).
			Detail("add it to the states or regions of its parent, or mark it //fsm:skip if it is no state")
		for parent := range t.likelyParents(previous) {
			t.offerToList(problem, s, parent)
		}
	}
}

// likelyParents yields a state and those around it. It is safe before cycles have been cut.
func (t *Tree) likelyParents(s *machine.State) iter.Seq[*machine.State] {
	return func(yield func(*machine.State) bool) {
		seen := map[*machine.State]bool{}
		for s != nil && !seen[s] && yield(s) {
			seen[s] = true
			s = s.Parent
		}
	}
}

// offerToList offers to put a state at the end of a parent's last list, if the parent has one.
func (t *Tree) offerToList(problem *diag.Diagnostic, s, parent *machine.State) {
	lists := t.listsOf(parent)
	if len(lists) == 0 {
		return
	}
	last := lists[len(lists)-1]
	title := fmt.Sprintf("add %s to the %s of %s", s.Name, last.Verb, parent.Name)
	problem.Offer(title, diag.Replace(t.position(last.End), 0, ", "+s.Name))
}

// reportNoTopList reports a machine that has lists on some states, but none on its type.
func (t *Tree) reportNoTopList() {
	m := t.machine
	var top []*machine.State
	for _, s := range m.States {
		switch {
		case s.Parent != nil:
		case t.decls[s].First("initial") != nil:
			top = slices.Insert(top, 0, s)
		default:
			top = append(top, s)
		}
	}
	verb := "states"
	if m.Root.Parallel {
		verb = "regions"
	}
	problem := t.report(m.Pos, "%s has lists of states, so its type must list the outermost ones", m.Name).
		Detail("then a state that you forget to list is an error, and cannot end up at the top by mistake")
	if len(top) > 0 {
		problem.Detail("these have no parent: //fsm:%s %s", verb, strings.Join(machine.NamesOf(top), ", "))
	}
}

// sortAsListed puts siblings in the order of their parent's lists. Without lists, they stay as they are.
func (t *Tree) sortAsListed(siblings []*machine.State) {
	slices.SortStableFunc(siblings, func(a, b *machine.State) int {
		return cmp.Compare(t.listedAt[a].Pos, t.listedAt[b].Pos)
	})
}
