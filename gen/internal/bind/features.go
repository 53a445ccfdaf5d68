package bind

import (
	"go/types"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// directives yields the directives on the state type and on its constants.
func (m *machineBinder) directives(yield func(*parse.Directive) bool) {
	decls := []*parse.Decl{m.decl.Decl}
	for _, c := range m.states.members {
		if decl := m.decls[c.Name()].Decl; decl != nil {
			decls = append(decls, decl)
		}
	}
	for _, decl := range decls {
		for _, d := range decl.Directives {
			if !yield(d) {
				return
			}
		}
	}
}

func (m *machineBinder) has(is func(*parse.Directive) bool) bool {
	for d := range m.directives {
		if is(d) {
			return true
		}
	}
	return false
}

func (m *machineBinder) hasVerb(verbs ...string) bool {
	return m.has(func(d *parse.Directive) bool { return slices.Contains(verbs, d.Verb) })
}

func (m *machineBinder) pushes() bool {
	return m.has(func(d *parse.Directive) bool { return d.Target != nil && d.Target.Stack == "push" })
}

func (m *machineBinder) usesTime() bool {
	hidden := m.eventWith("elapsed") != "" ||
		slices.ContainsFunc(m.context, func(v *types.Var) bool { return v.Name() == "elapsed" })
	return m.hasVerb("clock", "update", "when", "crowd", "exact") || m.has(func(d *parse.Directive) bool {
		return d.Time != nil || !hidden && d.Verb != "observe" &&
			slices.ContainsFunc(d.Mentions, func(n parse.Name) bool { return n.String() == "elapsed" })
	})
}

// eventWith returns the name of an event that has the parameter, or "".
func (m *machineBinder) eventWith(param string) string {
	if m != nil {
		for _, e := range m.Events {
			if slices.ContainsFunc(e.Params, func(p machine.Param) bool { return p.Name == param }) {
				return e.Source
			}
		}
	}
	return ""
}
