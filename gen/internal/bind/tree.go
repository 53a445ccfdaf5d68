package bind

import (
	"go/types"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// bind builds the machine's states and rules, and queues their Go to be checked.
func (m *machineBinder) bind() {
	if m.unreadable {
		return
	}
	m.checkNames()
	m.addStates()
	for _, s := range append([]*machine.State{m.Root}, m.States...) {
		m.addDirectives(s)
	}
	m.bindEarlierNames()
}

func (m *machineBinder) addStates() {
	m.Root = &machine.State{Name: m.Name, Pos: m.Pos}
	m.stateOf = map[*types.Const]*machine.State{}
	m.declOf = map[*machine.State]annotated{m.Root: m.decl}
	for _, c := range m.states.members {
		s := &machine.State{Name: c.Name(), Pos: m.position(c.Pos()), Value: c.Val(), Parent: m.Root}
		m.States, m.stateOf[c], m.declOf[s] = append(m.States, s), s, m.decls[c.Name()]
		m.Names.Used[s.Name] = true
	}
}

func (m *machineBinder) addDirectives(s *machine.State) {
	decl := m.declOf[s]
	if decl.Decl == nil {
		return
	}
	m.unsound = m.unsound || decl.Broken
	m.shapeless = m.shapeless || decl.Broken
	for _, d := range decl.Directives {
		isHook := d.Go != nil && !d.IsRule()
		m.checked[d] = !m.unreadable && !(isHook && decl.Broken)
		if d.IsRule() {
			m.addRule(s, d)
		}
		switch d.Verb {
		case "parallel":
			s.Parallel = true
		case "final":
			s.Final = true
		case "external":
			s.External = true
		case "partial":
			s.Partial = true
		case "in":
			if s.Parent = m.state(d.Names[0]); s.Parent == nil {
				m.shapeless = true
			}
		case "never", "home":
			m.addClaim(d)
		case "diagram":
			m.Diagrams = append(m.Diagrams, machine.Diagram{Pos: m.position(d.Pos), Path: d.Path})
		case "params":
			if !m.isEventType(m.states.typ) {
				m.fail(d.Pos, diag.Syntax, "//fsm:params belongs on an event constant, and %s is a state", s.Name)
			}
		}
	}
	if !decl.Broken { // a missing line would leave the names that it declares undefined
		s.Enter, s.Exit, s.Update = m.hook(decl, "enter"), m.hook(decl, "exit"), m.hook(decl, "update")
	}
	if s == m.Root {
		m.Observe = m.hook(decl, "observe")
	}
}

func (m *machineBinder) addClaim(d *parse.Directive) {
	claim := machine.Claim{Pos: m.position(d.Pos), Source: d.Source, Home: d.Verb == "home"}
	for _, name := range d.Names {
		claim.States = append(claim.States, m.state(name))
	}
	m.Claims = append(m.Claims, claim)
}

// finish checks the machine's structure, and reports whether the machine is sound.
func (m *machineBinder) finish() bool {
	if m.unreadable || m.shapeless || m.hasStrays() || !m.buildTree() {
		return false
	}
	for s := range m.Root.Tree() {
		m.checkState(s)
	}
	m.Link()
	m.checkRules()
	return !m.unsound
}

// hasStrays reports whether a directive that may be meant for this machine is attached to nothing.
func (m *machineBinder) hasStrays() bool {
	for _, f := range m.pkg.Files {
		if f.Directives.Strays && (f == m.decl.file || slices.ContainsFunc(m.States, func(s *machine.State) bool { return s.Pos.Filename == f.Path })) {
			return true
		}
	}
	return false
}

// buildTree gives each state its children, unless the parents do not form a tree within the limit.
func (m *machineBinder) buildTree() bool {
	if len(m.States) == 0 {
		m.fail(m.decl.Name.Pos(), diag.Structure, "there are no constants of type %s, so %s has no states", m.StateType.Name, m.Name).
			Detail("the first constant of a group needs the type: Idle %s = iota", m.StateType.Name)
		return false
	}
	ok := true
	visitedFrom := map[*machine.State]*machine.State{m.Root: nil}
	for _, s := range m.States {
		var path []*machine.State
		at := s
		for _, seen := visitedFrom[at]; !seen; _, seen = visitedFrom[at] {
			visitedFrom[at], path, at = s, append(path, at), at.Parent
		}
		if i := slices.Index(path, at); i >= 0 {
			m.fail(m.declOf[at].First("in").Pos, diag.Structure, "%s is inside itself, by a cycle: %s in %[1]s", at.Name, strings.Join(machine.NamesOf(path[i:]), " in "))
			ok = false
		}
		for _, inner := range slices.Backward(path) {
			inner.Depth = inner.Parent.Depth + 1
		}
		s.Parent.Children = append(s.Parent.Children, s)
	}
	if i := slices.IndexFunc(m.States, func(s *machine.State) bool { return s.Depth > machine.MaxNesting }); ok && i >= 0 {
		m.fail(m.decl.Name.Pos(), diag.Limit, "%s is nested %d deep, and the limit is %d", m.States[i].Name, m.States[i].Depth, machine.MaxNesting)
		return false
	}
	return ok
}

func (m *machineBinder) checkState(s *machine.State) {
	decl := m.declOf[s]
	switch {
	case s.Parallel && s.IsLeaf():
		m.fail(decl.First("parallel").Pos, diag.Structure, "%s is parallel, but has no children to be its regions", s.Name).
			Detail("put //fsm:in %s on each region", s.Name)
	case s.Final && !s.IsLeaf():
		m.fail(decl.First("final").Pos, diag.Structure, "%s has children, and only a leaf can be final", s.Name)
	case s.Final && s.Parent.Parallel:
		m.fail(decl.First("final").Pos, diag.Structure, "%s is a region of %s, and a region cannot be final: one of its children can", s.Name, s.Parent.Name)
	}
	for _, child := range s.Children {
		switch d := m.declOf[child].First("initial"); {
		case d == nil:
		case s.Parallel:
			m.fail(d.Pos, diag.Structure, "%s cannot be initial: %s is parallel, so all its children start at once", child.Name, s.Name)
		case s.Initial != nil:
			m.fail(d.Pos, diag.Structure, "%s and %s are both initial, and %s can start in only one", s.Initial.Name, child.Name, s.Name).
				See(s.Initial.Pos, "%s is initial too", s.Initial.Name)
		default:
			s.Initial = child
		}
	}
	if s.Initial == nil && !s.Parallel && !s.IsLeaf() {
		m.unsound = true
		problem := m.problems.Add(s.Pos, diag.Structure, "%s has no initial state", s.Name).
			Detail("put //fsm:initial above the state that it starts in, such as %s", s.Children[0].Name)
		for _, child := range s.Children[:min(len(s.Children), 8)] {
			problem.OfferAbove(child.Name, child.Pos, "initial")
		}
	}
}
