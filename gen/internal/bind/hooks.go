package bind

import (
	"go/types"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// A hook is a method that //fsm:hook asks for.
type hook struct {
	*machine.Hook
	params []*types.Var
	method *types.Func // It stands for the hook in an editor, and is declared where the directive names it.
}

// declareHook adds the hook that a directive declares.
func (m *machineBinder) declareHook(d *parse.Directive) {
	name := d.Hook
	var params []*types.Var
	if d.Go != nil {
		var ok bool
		params, ok = m.spelt[d].variables(d)
		m.unreadable = m.unreadable || !ok
	}
	if earlier := m.hookNamed(name.Name); earlier != nil {
		m.fail(name.Pos, diag.Name, "%s has a hook %s already", m.Name, name).
			See(m.position(earlier.method.Pos()), "it is declared here")
		return
	}
	receiver := vars(types.NewPointer(m.types.Scope().Lookup(m.Name).Type()))[0]
	signature := types.NewSignatureType(receiver, nil, nil,
		types.NewTuple(slices.Concat(m.context, params)...), nil, false)
	h := &hook{
		Hook:   &machine.Hook{Name: name.Name, Params: m.paramsOf(params)},
		params: params,
		method: types.NewFunc(name.Pos, m.types, name.Name, signature),
	}
	m.note(name, h.method)
	m.hooks = append(m.hooks, h)
	m.Hooks = append(m.Hooks, h.Hook)
	m.Names.Methods[name.Name] = true
}

func (m *machineBinder) hookNamed(name string) *hook {
	i := slices.IndexFunc(m.hooks, func(h *hook) bool { return h.Name == name })
	if i < 0 {
		return nil
	}
	return m.hooks[i]
}

// hookMethods returns the methods of the hooks. It reports one whose name is taken by the rest of the API.
func (m *machineBinder) hookMethods(others []method) []method {
	var methods []method
	for _, h := range m.hooks {
		isTaken := slices.ContainsFunc(others, func(other method) bool { return other.name == h.Name })
		if isTaken || strings.Trim(h.Name, "_") == "" || strings.HasPrefix(h.Name, "Fsmdebug") {
			m.fail(h.method.Pos(), diag.Name, "a hook cannot be called %s: fsmgen keeps that name for itself", h.Name)
			continue
		}
		methods = append(methods, method{h.Name, true, slices.Concat(m.context, h.params), nil, 0})
	}
	return methods
}

// addDuring queues the Go that a state runs in each hook.
func (m *machineBinder) addDuring(s *machine.State, decl annotated) {
	lines := map[*hook][]*parse.Snippet{}
	for _, d := range decl.All("during") {
		h := m.hookNamed(d.Hook.Name)
		if h == nil {
			m.reportNoHook(d.Hook)
			continue
		}
		m.note(d.Hook, h.method)
		lines[h] = append(lines[h], d.Go)
	}
	for _, h := range m.hooks {
		if len(lines[h]) == 0 {
			continue
		}
		code := m.queue(decl.file, statements, nil, m.scope("during", h.params), lines[h]...)
		if code != nil {
			s.During = append(s.During, machine.During{Hook: h.Hook, Code: code})
		}
	}
}

func (m *machineBinder) reportNoHook(name parse.Name) {
	problem := m.fail(name.Pos, diag.Name, "%s has no hook %s", m.Name, name)
	var names []string
	for _, h := range m.hooks {
		names = append(names, h.Name)
	}
	if !m.suggest(problem, name.Name, func() []string { return names }) {
		problem.Detail("during begins with the name of a hook: declare that with //fsm:hook Name above type %s", m.StateType.Name)
	}
}
