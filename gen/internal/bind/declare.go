package bind

import (
	"fmt"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/header"
	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
	"github.com/fsmgen/fsmgen/gen/internal/tree"
)

// A machineBinder builds one machine.
type machineBinder struct {
	*pkgBinder
	*machine.Machine
	decl  annotated
	spelt map[*parse.Directive]*fragment // the types that its directives name

	typ                 *types.Named
	pointer             types.Type          // a pointer to typ
	holders, containers map[types.Type]bool // what holdsMachine and mayHoldMachine have found
	states, events      *enum
	context             []*types.Var
	clock               types.Type
	eventParams         map[*machine.Event][]*types.Var
	slots               map[string][]types.Type // for each name of an event parameter, its different types
	stateOf             map[*types.Const]*machine.State
	eventOf             map[*types.Const]*machine.Event
	declOf              map[*machine.State]annotated

	scratchFor map[*load.File]*scratchFile
	pending    []pendingCode

	unsound     bool // A problem was reported, so the validator must not run: it would report follow-on errors.
	hooks       []*hook
	tree        *tree.Tree
	shapeless   bool // The problem may have hidden a parent or an initial state.
	unreadable  bool // The problem is in something that all directives depend on.
	lacksEvents bool // The problem is a missing //fsm:events, which is reported only once.
}

const defaultQueueSize = 8

// addMachine starts to build a machine. It declares the generated type, and queues the types that the
// directives name.
func (p *pkgBinder) addMachine(decl annotated) {
	d := decl.First("machine")
	if d == nil {
		if !decl.Broken && !decl.file.Directives.Strays {
			p.report(decl.Directives[0].Pos, diag.Structure, "type %s has directives, but no //fsm:machine",
				decl.Name.Name).
				Detail("add //fsm:machine Name, where Name is the type to generate").
				OfferAbove(decl.Name.Name, p.position(decl.Name.Pos()), "machine "+decl.Name.Name+"Machine")
		}
		return
	}
	m := &machineBinder{
		pkgBinder:  p,
		decl:       decl,
		spelt:      map[*parse.Directive]*fragment{},
		scratchFor: map[*load.File]*scratchFile{},
		holders:    map[types.Type]bool{},
		containers: map[types.Type]bool{},
		slots:      map[string][]types.Type{},
		Machine: &machine.Machine{
			Name: d.Names[0].Name, Package: p.pkg.Name, Pos: p.position(decl.Name.Pos()),
			QueueSize: defaultQueueSize, Save: decl.First("save") != nil, Exact: decl.First("exact") != nil,
			API: map[string]bool{},
			Names: machine.Names{
				Used:    map[string]bool{},
				InCode:  map[string]bool{},
				Methods: map[string]bool{},
				Imports: map[string]machine.Import{},
			},
		},
	}
	m.Source = filepath.Base(decl.file.Path)
	m.File = header.MachineFile(m.Name, decl.file.Builds())
	m.Builds = decl.file.Builds()
	m.Names.Prefix = m.helperPrefix()
	m.unsound = decl.Broken
	m.unreadable = decl.Broken
	s := p.newScratch(decl.file, decl.file, []*parse.Decl{decl.Decl})
	if m.claimName(d.Names[0]) {
		s.add(m, fmt.Sprintf("type %s struct{ _ bool }", m.Name), "")
		m.checkFileName(d.Names[0])
	} else {
		m.unreadable = true
	}
	p.machines = append(p.machines, m)
	for _, d := range decl.Directives {
		switch d.Verb {
		case "events", "clock", "crowd":
			m.spelt[d] = s.typeName(d.Go, m)
			m.spelt[d].essential = d.Verb != "crowd"
		case "context":
			m.spelt[d] = s.parameters(d.Go, m)
		case "hook":
			if d.Go != nil {
				m.spelt[d] = s.parameters(d.Go, m)
			}
		case "queue":
			m.QueueSize = d.Number
		case "import":
			m.checkImport(d)
		}
	}
}

func (m *machineBinder) fail(pos token.Pos, code diag.Code, format string, args ...any) *diag.Diagnostic {
	m.unsound = true
	return m.report(pos, code, format, args...)
}

func (m *machineBinder) checkImport(d *parse.Directive) {
	if pkg := m.pkg.Import(d.Path); pkg == nil || pkg.Err != nil || pkg.Name == "" {
		problem := m.fail(d.Pos, diag.Name, "cannot find package %q", d.Path)
		if pkg != nil && pkg.Err != nil {
			problem.Details = strings.Split(pkg.Err.Error(), "\n")
		}
		m.unreadable = true
	}
}

// declare works out the machine's states, events and parameters, and from those its API.
func (m *machineBinder) declare() {
	m.declareStates()
	m.clock = m.duration()
	for _, d := range m.decl.Directives {
		switch d.Verb {
		case "events":
			m.declareEvents(d)
		case "context":
			var ok bool
			m.context, ok = m.spelt[d].variables(d)
			m.unreadable = m.unreadable || !ok
			m.Context = m.paramsOf(m.context)
			for _, v := range m.context {
				m.Names.Used[v.Name()] = true
			}
		case "clock":
			m.declareClock(d)
		}
	}
	if !m.unreadable {
		for _, d := range m.decl.All("hook") {
			m.declareHook(d)
		}
	}
	if m.states != nil {
		m.planNames(m.states, &m.StateType)
	}
	if m.events != nil {
		m.planNames(m.events, m.EventType)
	}
	if m.unreadable {
		m.unsound = true
		return
	}
	if m.usesTime() {
		kind, _ := kindOf(m.clock)
		m.Clock = &machine.Clock{
			Go:       m.typeString(m.clock),
			Kind:     kind,
			Bits:     bitsOf(m.clock),
			Duration: types.Identical(m.clock, m.duration()),
			Float64:  types.Identical(m.clock, types.Typ[types.Float64]),
		}
	}
	m.declareAPI()
}

func (m *machineBinder) declareStates() {
	name := m.decl.Name
	if obj := m.types.Scope().Lookup(name.Name); obj != nil {
		m.states = m.enumOf(obj.Type())
	}
	switch {
	case m.states == nil || m.states.home != m.pkgBinder:
		m.fail(name.Pos(), diag.Type,
			"%s cannot hold states: a machine goes on an integer or string type that this package defines", name.Name).
			Detail("for example: type State uint8")
		m.states = nil
		m.unreadable = true
		return
	case len(m.states.members) > machine.MaxStates:
		m.fail(name.Pos(), diag.Limit, "%s has %d states, and the limit is %d",
			m.Name, len(m.states.members), machine.MaxStates)
		m.unreadable = true
	}
	i := slices.IndexFunc(m.machines, func(other *machineBinder) bool {
		return other.states != nil && other.states.typ == m.states.typ
	})
	if m.machines[i] != m {
		m.fail(name.Pos(), diag.Structure, "%s is the state type of %s already", name.Name, m.machines[i].Name)
		m.unreadable = true
	}
	m.unreadable = m.unreadable || m.states.unsound
	m.StateType = m.states.model(m)
}

func (m *machineBinder) declareEvents(d *parse.Directive) {
	typ := m.spelt[d].typ()
	if typ != nil {
		m.events = m.enumOf(typ)
	}
	switch {
	case typ == nil:
	case m.events == nil:
		m.fail(d.Go.Pos, diag.Type,
			"%s cannot hold events: they are the constants of a defined integer or string type", d.Go.Text)
	case m.states != nil && m.events.typ == m.states.typ:
		m.fail(d.Go.Pos, diag.Type, "%s is the state type: events need a type of their own", d.Go.Text)
	case len(m.events.members) == 0 && !m.events.unsound:
		m.fail(d.Go.Pos, diag.Structure, "there are no constants of type %s, so there are no events", d.Go.Text).
			Detail("the first constant of a group needs the type: Jump %s = iota", d.Go.Text)
	case len(m.events.members) > machine.MaxEvents:
		m.fail(m.decl.Name.Pos(), diag.Limit, "%s has %d events, and the limit is %d",
			m.Name, len(m.events.members), machine.MaxEvents)
	default:
		m.EventType = new(m.events.model(m))
		m.addEvents(d)
		m.unreadable = m.unreadable || m.events.unsound
		return
	}
	m.events = nil
	m.unreadable = true
}

func (m *machineBinder) addEvents(d *parse.Directive) {
	m.eventOf = map[*types.Const]*machine.Event{}
	m.eventParams = map[*machine.Event][]*types.Var{}
	for i, c := range m.events.members {
		e := &machine.Event{
			Name:   c.Name(),
			Source: c.Name(),
			Go:     m.qualified(c.Pkg(), c.Name()),
			Index:  i,
			Value:  c.Val(),
		}
		if m.events.source != m.pkgBinder {
			e.Source = m.spelling(m.decl.file, c)
		}
		m.Events = append(m.Events, e)
		m.eventOf[c] = e
		m.Names.Used[c.Name()] = true
		decl, home := m.events.declOf(c)
		if decl == nil {
			continue
		}
		ok := !decl.Broken
		if list := home.params[decl]; list != nil && ok {
			m.eventParams[e], ok = list.variables(decl.First("params"))
			for i, v := range m.eventParams[e] {
				m.eventParams[e][i] = types.NewParam(v.Pos(), v.Pkg(), v.Name(), m.nameable(v.Type()))
			}
			e.Params = m.paramsOf(m.eventParams[e])
		}
		if !ok && home != m.pkgBinder {
			m.fail(d.Go.Pos, diag.Type, "the directives on %s have errors", e.Source).
				Detail("run fsmgen on %s to see them", home.pkg.Path)
		}
		m.unreadable = m.unreadable || !ok
	}
}

func (m *machineBinder) declareClock(d *parse.Directive) {
	typ := m.spelt[d].typ()
	if typ == nil {
		m.unreadable = true
		return
	}
	kind, ok := kindOf(typ)
	if !ok || kind == machine.String || bitsOf(typ) == 8 || bitsOf(typ) == 16 {
		m.fail(d.Go.Pos, diag.Type,
			"%s cannot be a clock: use time.Duration, or an integer or float type of 32 bits or more", d.Go.Text)
		m.unreadable = true
	}
	m.clock = typ
}

// bitsOf returns the size of a number type, or 0 if it depends on the platform.
func bitsOf(typ types.Type) int {
	switch typ.Underlying().(*types.Basic).Kind() {
	case types.Int8, types.Uint8:
		return 8
	case types.Int16, types.Uint16:
		return 16
	case types.Int32, types.Uint32, types.Float32:
		return 32
	case types.Int64, types.Uint64, types.Float64:
		return 64
	}
	return 0
}

func (m *machineBinder) paramsOf(vars []*types.Var) []machine.Param {
	params := make([]machine.Param, len(vars))
	for i, v := range vars {
		slot := slices.IndexFunc(m.slots[v.Name()], func(typ types.Type) bool { return types.Identical(typ, v.Type()) })
		if slot < 0 {
			slot = len(m.slots[v.Name()])
			m.slots[v.Name()] = append(m.slots[v.Name()], v.Type())
		}
		params[i] = machine.Param{Name: v.Name(), Type: m.typeString(v.Type()), Variant: slot}
	}
	return params
}
