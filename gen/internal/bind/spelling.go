package bind

import (
	"go/types"
	"regexp"

	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

var identifier = regexp.MustCompile(`[\pL_][\pL\p{Nd}_]*`)

// typeString spells a type for the generated file.
func (m *machineBinder) typeString(typ types.Type) string {
	spelt := types.TypeString(typ, m.qualifier)
	for _, name := range identifier.FindAllString(machine.Qualified.ReplaceAllString(spelt, ""), -1) {
		m.Names.Used[name] = true
	}
	return spelt
}

// qualifier notes that generated code refers to pkg, and returns what stands for its name.
func (m *machineBinder) qualifier(pkg *types.Package) string {
	if pkg == m.types {
		return ""
	}
	m.noteImport(pkg, m.localName(m.decl.file, pkg))
	return machine.Package(pkg.Path())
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
