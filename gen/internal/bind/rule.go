package bind

import (
	"fmt"
	"go/types"
	"path/filepath"
	"slices"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

var histories = map[string]machine.History{"history": machine.Shallow, "deep history": machine.Deep}

func (m *machineBinder) addRule(owner *machine.State, d *parse.Directive) {
	file := m.declOf[owner].file
	r := &machine.Rule{
		Kind:   machine.RuleKind(d.Verb),
		Pos:    m.position(d.Pos),
		Source: d.Source,
		Owner:  owner,
		All:    d.All,
	}
	if d.IsTimed() {
		r.SaveKeys = saveKeys(d)
		m.checkSaveKeys(r, d)
	}
	resolved := true
	for _, name := range d.Names {
		e := m.event(file, name)
		switch {
		case e == nil:
			resolved = false
		case slices.Contains(r.Events, e):
			m.fail(name.Pos, diag.Syntax, "%s is listed twice", name)
		default:
			r.Events = append(r.Events, e)
			m.checkFallback(r, e, name)
		}
	}
	if d.Target != nil {
		m.addTargets(r, d.Target)
	}
	if resolved {
		m.addRuleCode(r, d, file)
	}
	owner.Rules = append(owner.Rules, r)
}

func (m *machineBinder) addTargets(r *machine.Rule, t *parse.Target) {
	r.Stack = machine.StackOp(t.Stack)
	r.History = histories[t.History]
	if m.meansNext(t) {
		if next := m.tree.Next(r.Owner, t.States[0]); next != nil {
			r.Targets = []*machine.State{next}
			m.note(t.States[0], m.types.Scope().Lookup(next.Name))
		}
		return
	}
	for _, name := range t.States {
		s := m.state(name)
		switch {
		case s == nil:
		case slices.Contains(r.Targets, s):
			m.fail(name.Pos, diag.Syntax, "%s is listed twice", name)
		default:
			r.Targets = append(r.Targets, s)
		}
	}
}

// meansNext reports whether a target is the word next, and no state has that name.
func (m *machineBinder) meansNext(t *parse.Target) bool {
	if t.Pick != nil || len(t.States) != 1 || t.States[0].String() != "next" {
		return false
	}
	return m.states.member(m.lookup(m.decl.file, t.States[0])) == nil
}

// checkFallback reports an event in an ignore or a buffer rule that another such rule of the same state
// already lists.
func (m *machineBinder) checkFallback(r *machine.Rule, e *machine.Event, name parse.Name) {
	if r.Kind == machine.On {
		return
	}
	if r.Kind == machine.Buffer && len(e.Params) > 0 {
		m.fail(name.Pos, diag.Structure, "%s has parameters, so it cannot be buffered", name)
	}
	for _, other := range r.Owner.Rules {
		switch {
		case other.Kind == machine.On || !slices.Contains(other.Events, e):
		case other.Kind != r.Kind:
			m.fail(name.Pos, diag.Structure, "%s cannot both ignore and buffer %s", r.Owner.Name, name)
		case r.Kind == machine.Buffer:
			m.fail(name.Pos, diag.Structure, "%s buffers %s already, on line %d", r.Owner.Name, name, other.Pos.Line).
				See(other.Pos, "here")
		}
	}
}

// state returns the state that a name stands for. If there is none, it reports why.
func (m *machineBinder) state(name parse.Name) *machine.State {
	obj := m.lookup(m.decl.file, name)
	m.note(name, obj)
	if s := m.stateOf[m.states.member(obj)]; s != nil {
		return s
	}
	if m.events.member(obj) != nil {
		m.fail(name.Pos, diag.Name, "%s is an event, but a state belongs here", name)
	} else {
		m.notMember(name, obj, "state", m.states, func() []string { return machine.NamesOf(m.States) })
	}
	return nil
}

// event returns the event that a name stands for. If there is none, it reports why.
func (m *machineBinder) event(file *load.File, name parse.Name) *machine.Event {
	obj := m.lookup(file, name)
	m.note(name, obj)
	if e := m.eventOf[m.events.member(obj)]; e != nil {
		return e
	}
	switch {
	case m.states.member(obj) != nil:
		m.fail(name.Pos, diag.Name, "%s is a state, but an event belongs here", name)
	case m.events != nil:
		m.notMember(name, obj, "event", m.events, func() []string { return machine.Spellings(m.Events) })
	case !m.lacksEvents:
		m.lacksEvents = true
		typeName := "T"
		if c, ok := obj.(*types.Const); ok {
			typeName = m.relative(c.Type())
		}
		problem := m.fail(name.Pos, diag.Name, "%s is no event, because %s has no event type", name, m.Name).
			Detail("add //fsm:events %s above type %s", typeName, m.StateType.Name)
		if obj != nil {
			problem.OfferAbove(m.StateType.Name, m.Pos, "events "+typeName)
		}
	}
	return nil
}

func (m *machineBinder) notMember(name parse.Name, obj types.Object, kind string, e *enum, members func() []string) {
	problem := m.fail(name.Pos, diag.Name, "%s has no %s %s", m.Name, kind, name)
	c, isConst := obj.(*types.Const)
	unqualified := m.eventOf[e.member(e.source.types.Scope().Lookup(name.Name))]
	switch {
	case isConst && types.Identical(c.Type(), e.typ):
		problem.Detail("//fsm:skip leaves it out")
	case obj == nil && name.Qualifier == "" && m.declaration(name.Name).IsValid():
		problem.Detail("%s is declared in %s, which is not in every build of %s",
			name, filepath.Base(m.position(m.declaration(name.Name)).Filename), m.Name)
	case isConst:
		problem.Detail("the constant %s is of type %s, not %s", name, m.relative(c.Type()), m.relative(e.typ))
	case name.Qualifier != "" && obj == nil && slices.Contains(members(), name.String()):
		problem.Detail("this file does not import %s: add //fsm:import %q", name.Qualifier, e.source.pkg.Path).
			OfferAbove(m.StateType.Name, m.Pos, fmt.Sprintf("import %q", e.source.pkg.Path))
	case unqualified != nil:
		problem.Detail("did you mean %s?", unqualified.Source).OfferText(int(name.End-name.Pos), unqualified.Source)
	default:
		m.suggest(problem, name.String(), members)
	}
}

// lookup finds a package-level name as a directive in the file sees it.
func (m *machineBinder) lookup(file *load.File, name parse.Name) types.Object {
	qualifier := name.Qualifier
	if qualifier == "" {
		if obj := m.types.Scope().Lookup(name.Name); obj != nil && !m.isHidden(obj) {
			return obj
		}
		qualifier = "."
	}
	for _, i := range file.DirectiveImports([]*parse.Decl{m.decl.Decl}) {
		pkg := m.pkg.Import(i.Path)
		if pkg != nil && pkg.IsReached() && m.pkg.NameOf(i) == qualifier {
			obj := m.pkgBinder.declare(pkg).types.Scope().Lookup(name.Name)
			if obj != nil && obj.Exported() && !m.isHidden(obj) {
				return obj
			}
		}
	}
	return nil
}
