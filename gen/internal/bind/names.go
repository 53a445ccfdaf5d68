package bind

import (
	"cmp"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/gotypes"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// claimName reserves a package-level name that the user chose for generated code.
func (m *machineBinder) claimName(name parse.Name) bool {
	pos, taken := m.generated[name.Name]
	if !taken {
		pos = cmp.Or(m.declaration(name.Name), m.generatedElsewhere(name.Name))
	}
	switch {
	case name.Name == m.decl.Name.Name:
		m.fail(name.Pos, diag.Name, "%s is the state type, and fsmgen needs a new name for what it generates",
			name.Name).
			Detail("for example: //fsm:machine %sMachine", name.Name).OfferText(len(name.Name), name.Name+"Machine")
	case pos.IsValid():
		at := m.position(pos)
		m.fail(name.Pos, diag.Name, "cannot generate %s: the name is taken at %s:%d",
			name.Name, filepath.Base(at.Filename), at.Line).See(at, "%s is declared here", name.Name)
	case hasOwnMeaning(name.Name):
		m.fail(name.Pos, diag.Name, "cannot generate %s: the name has a meaning of its own", name.Name)
	case slices.Contains(m.pkg.ImportNames(), name.Name):
		m.fail(name.Pos, diag.Name, "cannot generate %s: the package imports a package by that name", name.Name)
	default:
		m.generated[name.Name] = name.Pos
		return true
	}
	return false
}

// reserved holds the names that directives can use. A state, an event or a type cannot have one of them,
// because the generated code could then not refer to it.
var reserved = []string{"fsm", "elapsed", "dt"}

// predeclared holds the names that generated code needs from Go itself.
var predeclared = []string{
	"append", "bool", "byte", "error", "false", "int", "int64", "len", "make", "nil", "panic", "string", "true",
	"uint8", "uint16", "uint32", "uint64", "float64", "float32", "int8", "int16", "int32", "uint", "uintptr",
	"comparable",
}

// checkNames reports the user's names that would hide something that generated code or directives need.
func (m *machineBinder) checkNames() {
	for _, name := range predeclared {
		if m.declaration(name).IsValid() {
			m.fail(m.declaration(name), diag.Name,
				"this hides Go's own %s, which generated code needs: rename it", name)
		}
	}
	members := map[string]bool{}
	for _, e := range []*enum{m.states, m.events} {
		if e == nil || e.home != m.pkgBinder {
			continue
		}
		for _, c := range e.members {
			members[c.Name()] = true
		}
		for _, name := range reserved {
			if members[name] || e.typ.Obj().Name() == name {
				m.fail(m.declaration(name), diag.Name, "in directives, %s has a meaning of its own: rename this", name)
			}
		}
	}
	check := func(v *types.Var, ofEvent bool) {
		name := v.Name()
		pos := v.Pos()
		switch {
		case members[name]:
			m.fail(pos, diag.Name, "the parameter %s hides the constant %s: rename it", name, name)
		case m.needsName(name, ofEvent):
			m.fail(pos, diag.Name, "the parameter %s hides the %s that directives see: rename it", name, name)
		default:
			return
		}
		m.unreadable = true
	}
	for _, v := range m.context {
		check(v, false)
	}
	for _, h := range m.hooks {
		for _, v := range h.params {
			check(v, true)
			m.checkParam(h.Name, v)
		}
	}
	methods := map[string]string{}
	for _, e := range m.Events {
		for i, v := range m.eventParams[e] {
			check(v, true)
			m.checkParam(e.Name, v)
			m.checkQueueable(v)
			if method := "Fire" + words.Upper(e.Name); i == 0 && methods[method] != "" {
				m.fail(v.Pos(), diag.Name, "the events %s and %s would both get the method %s: rename one",
					methods[method], e.Name, method)
			} else {
				methods[method] = e.Name
			}
		}
	}
}

// checkParam checks a parameter of the event or the hook that is called owner.
func (m *machineBinder) checkParam(owner string, v *types.Var) {
	if v.Name() != "_" && slices.ContainsFunc(m.context, func(c *types.Var) bool { return c.Name() == v.Name() }) {
		m.fail(v.Pos(), diag.Name, "%s is both a parameter of %s and a context parameter of %s: rename one",
			v.Name(), owner, m.Name)
		m.unreadable = true
	}
	if name := m.unnameable(v.Type()); name != nil {
		m.fail(v.Pos(), diag.Type, "package %s cannot name %s, in the type of %s", m.pkg.Name, name.Name(), v.Name())
	}
}

// checkQueueable reports an event parameter that could not wait in the machine's queue.
func (m *machineBinder) checkQueueable(v *types.Var) {
	if m.holdsMachine(v.Type()) {
		problem := m.fail(v.Pos(), diag.Type,
			"%s holds a %s by value, but the machine must hold its parameters in its queue", v.Name(), m.Name).
			Detail("pass a pointer: %s *%s", v.Name(), m.relative(v.Type()))
		m.offerPointer(problem, v.Name(), v.Pos())
	}
}

// holdsMachine reports whether a value of the type has the machine inside it.
func (m *machineBinder) holdsMachine(typ types.Type) bool {
	return gotypes.Holds(typ, func(typ types.Type) bool { return types.Identical(typ, m.typ) }, m.holders)
}

// hasOwnMeaning reports whether a name means something to Go or to directives.
func hasOwnMeaning(name string) bool {
	isBlank := strings.Trim(name, "_") == ""
	isSpecial := name == "init" || name == "main"
	return isBlank || isSpecial || slices.Contains(reserved, name) || types.Universe.Lookup(name) != nil
}
