package bind

import (
	"go/types"
	"slices"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
	"github.com/fsmgen/fsmgen/gen/internal/tree"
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
		s := &machine.State{Name: c.Name(), Pos: m.position(c.Pos()), Value: c.Val()}
		m.States = append(m.States, s)
		m.stateOf[c] = s
		m.declOf[s] = m.decls[c.Name()]
		m.Names.Used[s.Name] = true
	}
	decls := map[*machine.State]*parse.Decl{}
	for s, decl := range m.declOf {
		decls[s] = decl.Decl
	}
	m.tree = tree.Build(m.Machine, m.prog.Fset, decls, m.state)
}

func (m *machineBinder) addDirectives(s *machine.State) {
	decl := m.declOf[s]
	if decl.Decl == nil {
		return
	}
	m.unsound = m.unsound || decl.Broken
	m.shapeless = m.shapeless || decl.Broken
	for _, d := range decl.Directives {
		isHook := d.Go != nil && !d.IsRule() && !d.SpellsTypes()
		m.checked[d] = !m.unreadable && !(isHook && decl.Broken)
		if d.IsRule() {
			m.addRule(s, d)
		}
		switch d.Verb {
		case "external":
			s.External = true
		case "partial":
			s.Partial = true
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
	if !decl.Broken { // If a line were missing, the variables that it declares would be reported as undefined.
		s.Enter = m.hook(decl, "enter")
		s.Exit = m.hook(decl, "exit")
		s.Update = m.hook(decl, "update")
		m.addDuring(s, decl)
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
	if m.unreadable || m.shapeless || m.hasStrays() {
		return false
	}
	problems, isSound := m.tree.Check()
	m.problems = append(m.problems, problems...)
	return isSound && !m.unsound
}

// hasStrays reports whether a directive that may be meant for this machine is attached to nothing.
func (m *machineBinder) hasStrays() bool {
	for _, f := range m.pkg.Files {
		isInFile := func(s *machine.State) bool { return s.Pos.Filename == f.Path }
		if f.Directives.Strays && (f == m.decl.file || slices.ContainsFunc(m.States, isInFile)) {
			return true
		}
	}
	return false
}
