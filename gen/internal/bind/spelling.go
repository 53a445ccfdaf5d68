package bind

import (
	"go/types"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/gotypes"

	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// typeString spells a type for the generated file.
func (m *machineBinder) typeString(typ types.Type) machine.Go {
	for name := range gotypes.NamesIn(typ) {
		if name.Pkg() == m.types || name.Pkg() == nil {
			m.Names.Used[name.Name()] = true
		}
	}
	// We have go/types write a NUL in place of each package name. That cannot occur anywhere else in the
	// text.
	var packages []*types.Package
	pieces := strings.Split(types.TypeString(typ, func(pkg *types.Package) string {
		if pkg == m.types {
			return ""
		}
		packages = append(packages, pkg)
		return "\x00"
	}), "\x00.")
	spelt := machine.Go{{Text: pieces[0]}}
	for i, pkg := range packages {
		spelt = append(spelt, m.qualified(pkg, pieces[i+1])...)
	}
	return spelt
}

// unnameable returns a name in the type's spelling that the machine's package cannot use, or nil if there is
// none.
func (m *machineBinder) unnameable(typ types.Type) types.Object {
	for name := range gotypes.NamesIn(typ) {
		_, isType := name.(*types.TypeName)
		if name.Pkg() != nil && name.Pkg() != m.types && (!name.Exported() || isType && !m.mayImport(name.Pkg())) {
			return name
		}
	}
	return nil
}

// nameable returns the same type without the aliases that the machine's package cannot use.
func (m *machineBinder) nameable(typ types.Type) types.Type {
	if m.unnameable(typ) == nil {
		return typ
	}
	switch typ := typ.(type) {
	case *types.Alias:
		return m.nameable(typ.Rhs())
	case *types.Pointer:
		return types.NewPointer(m.nameable(typ.Elem()))
	case *types.Slice:
		return types.NewSlice(m.nameable(typ.Elem()))
	case *types.Named:
		if m.events != nil && typ == m.events.typ {
			return m.events.spelt
		}
		// Look for an exported alias in the package of the events.
		for _, name := range m.events.source.types.Scope().Names() {
			alias, ok := m.events.source.types.Scope().Lookup(name).(*types.TypeName)
			if ok && alias.Exported() && alias.IsAlias() && types.Identical(alias.Type(), typ) {
				return alias.Type()
			}
		}
	}
	return typ
}

// qualified returns Go that starts with a name from pkg. It also records that the generated code imports that
// package.
func (m *machineBinder) qualified(pkg *types.Package, text string) machine.Go {
	if pkg == m.types {
		return machine.Go{{Text: text}}
	}
	m.noteImport(pkg, m.localName(m.decl.file, pkg))
	return machine.Go{{Package: pkg.Path(), Text: text}}
}

func (m *machineBinder) noteImport(pkg *types.Package, alias string) {
	if _, known := m.Names.Imports[pkg.Path()]; !known {
		if alias == "." {
			alias = pkg.Name()
		}
		m.Names.Imports[pkg.Path()] = machine.Import{Name: pkg.Name(), Alias: alias}
	}
}

// localName returns the name by which directives in f know pkg.
func (m *machineBinder) localName(f *load.File, pkg *types.Package) string {
	for _, i := range f.DirectiveImports([]*parse.Decl{m.decl.Decl}) {
		if i.Path == pkg.Path() && i.Name != "" {
			return i.Name
		}
	}
	return pkg.Name()
}

// spelling returns how a directive in f names a constant of another package.
func (m *machineBinder) spelling(f *load.File, c *types.Const) string {
	if name := m.localName(f, c.Pkg()); name != "." {
		return name + "." + c.Name()
	}
	return c.Name()
}

// relative spells a type for a message.
func (m *machineBinder) relative(typ types.Type) string {
	return types.TypeString(typ, func(pkg *types.Package) string {
		if pkg == m.types {
			return ""
		}
		return pkg.Name()
	})
}
