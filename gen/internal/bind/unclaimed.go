package bind

import (
	"go/types"
	"slices"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

func (p *pkgBinder) isEventType(typ *types.Named) bool {
	return slices.ContainsFunc(p.machines, func(m *machineBinder) bool {
		return m.events != nil && m.events.typ == typ
	})
}

// checkUnclaimed reports directives on constants that are not states of any machine. It runs before the
// machines are bound, and stops them from reporting the errors that only follow from this one.
func (p *pkgBinder) checkUnclaimed() {
	stateTypes := map[types.Type]bool{}
	for _, decl := range p.pkg.Types() {
		if obj := p.types.Scope().Lookup(decl.Name.Name); obj != nil {
			stateTypes[types.Unalias(obj.Type())] = true
		}
	}
	reported := map[types.Type]bool{}
	for spec := range p.constants {
		name := spec.name
		decl := p.decls[name.Name]
		c, ok := p.types.Scope().Lookup(name.Name).(*types.Const)
		if !ok || decl.Decl == nil || stateTypes[types.Unalias(c.Type())] {
			continue
		}
		named, isNamed := types.Unalias(c.Type()).(*types.Named)
		for _, d := range decl.Directives {
			switch {
			case d.Verb == "skip" || d.Fits(parse.OnEvent) && isNamed:
				continue
			case isNamed && p.isEventType(named):
				p.report(d.Pos, diag.Syntax, "//fsm:%s belongs on %s, and %s is an event", d.Verb, d.Home(), c.Name())
			case reported[c.Type()] || p.typeMayBeLost():
			case isNamed:
				p.report(d.Pos, diag.Syntax, "%s is no state: its type, %s, has no //fsm:machine",
					c.Name(), named.Obj().Name())
			default:
				p.report(name.Pos(), diag.Syntax,
					"%s has directives, but is of type %s instead of a machine's state or event type",
					c.Name(), c.Type()).
					Detail("give it the type, as in: %s %s = iota", c.Name(), p.likelyType(d))
			}
			reported[c.Type()] = true
			for _, m := range p.machines {
				m.unreadable = m.unreadable || m.decl.file == decl.file
			}
		}
	}
}

// typeMayBeLost reports whether a problem has been reported that may have hidden a state type or an event type.
func (p *pkgBinder) typeMayBeLost() bool {
	for _, f := range p.pkg.Files {
		if f.Directives.Strays {
			return true
		}
	}
	return slices.ContainsFunc(p.machines, func(m *machineBinder) bool {
		return m.states == nil || m.events == nil && m.decl.First("events") != nil
	})
}

func (p *pkgBinder) likelyType(d *parse.Directive) string {
	switch {
	case len(p.machines) == 0:
		return "State"
	case !d.Fits(parse.OnState) && p.machines[0].decl.First("events") != nil:
		return p.machines[0].decl.First("events").Go.Text
	}
	return p.machines[0].decl.Name.Name
}
