package bind

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/builds"
	"github.com/fsmgen/fsmgen/gen/internal/header"
	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// A run type-checks only one build, but its output is compiled in others too. The checks in this file make
// sure that the output is right in all of them.

// folderTypes returns the state types in the package's folder, whatever their builds and packages.
func (p *pkgBinder) folderTypes() []annotated {
	if p.inFolder != nil {
		return p.inFolder
	}
	for _, f := range p.pkg.Folder().Files {
		for _, decl := range f.Types() {
			if decl.First("machine") != nil && f.Builds().Overlaps(builds.Set{}) {
				p.inFolder = append(p.inFolder, annotated{decl, f})
			}
		}
	}
	return p.inFolder
}

func (a annotated) machineName() string { return a.First("machine").Names[0].Name }

// checkFileName reports another machine that would be written to the same file, by this run or by any other.
func (m *machineBinder) checkFileName(name parse.Name) {
	if header.IsReserved(m.Name) {
		m.fail(name.Pos, diag.Name,
			"%s would be written to %s, but fsmgen keeps such names for its supporting files: rename it",
			m.Name, m.File)
	}
	for _, other := range m.folderTypes() {
		if other.Decl == m.decl.Decl || header.MachineFile(other.machineName(), other.file.Builds()) != m.File {
			continue
		}
		if !slices.Contains(m.pkg.Files, other.file) {
			m.fail(name.Pos, diag.Name, "%s and the %s of %s would both be written to %s",
				m.Name, other.machineName(), filepath.Base(other.file.Path), m.File).
				Detail("rename one, or give their source files the suffixes of different " +
					"systems, such as _js.go and _linux.go")
		} else if slices.ContainsFunc(m.machines, func(earlier *machineBinder) bool { return earlier.decl == other }) {
			m.fail(name.Pos, diag.Name, "%s and %s would both be written to %s: rename one",
				other.machineName(), m.Name, m.File)
		}
	}
}

// declarations returns where the package declares a name, or a Type.Method, in any of the machine's builds.
func (m *machineBinder) declarations(name string) []load.Declaration {
	return slices.DeleteFunc(m.pkg.Folder().Declarations(name), func(d load.Declaration) bool {
		return !d.File.Builds().Overlaps(m.Builds)
	})
}

// declaration returns the first place where the package declares a name, or token.NoPos.
func (m *machineBinder) declaration(name string) token.Pos {
	if all := m.declarations(name); len(all) > 0 {
		return all[0].Pos
	}
	return token.NoPos
}

// generatedElsewhere returns the place of a directive that makes fsmgen generate the name. It looks at the
// files that are not in this build, but that share some other build with the machine.
func (m *machineBinder) generatedElsewhere(name string) token.Pos {
	for _, f := range m.pkg.Folder().Outside {
		for _, decl := range f.Types() {
			for _, d := range slices.Concat(decl.All("machine"), decl.All("crowd")) {
				if d.Names[0].Name == name && f.Builds().Overlaps(m.Builds) {
					return d.Names[0].Pos
				}
			}
		}
	}
	return token.NoPos
}

// isHidden reports whether an object is declared in a test file, while the machine is also built without
// tests.
func (m *machineBinder) isHidden(obj types.Object) bool {
	file := m.position(obj.Pos()).Filename
	return strings.HasSuffix(file, "_test.go") && (!m.Builds.Test || filepath.Dir(file) != m.pkg.Dir)
}

// checkVisible reports a directive that uses a name from a test file, if the machine is outside the tests.
func (f *fragment) checkVisible(root ast.Node) {
	for n := range ast.Preorder(root) {
		id, _ := n.(*ast.Ident)
		obj := f.scratch.binder.info.Uses[id]
		if obj != nil && f.owner != nil && f.owner.isHidden(obj) {
			f.Fail(id.Pos(), "%s is declared in a test file, but %s is built without the tests too",
				id.Name, f.owner.Name)
		}
	}
}

// checkMemberBuilds reports the members of an enum that only some of the machine's builds have.
func (m *machineBinder) checkMemberBuilds(e *enum) {
	needed := m.Builds
	// In a build that lacks the imported type itself, the machine cannot be built anyway.
	if e.source != m.pkgBinder {
		declared := e.source.pkg.Folder().Declarations(e.named.Name())
		if len(declared) == 1 {
			needed = needed.And(declared[0].File.Builds())
		}
	}
	report := func(name string, pos token.Pos, f *load.File) {
		m.fail(pos, diag.Structure,
			"%s is only in some builds of %s, and one generated file cannot fit them all", name, m.Name).
			Detail("move it out of %s, give %s the same build constraint, or leave it out with //fsm:skip",
				filepath.Base(f.Path), filepath.Base(m.decl.file.Path))
	}
	fits := map[*load.File]bool{}
	for _, c := range e.members {
		f := e.fileOf[c]
		if _, known := fits[f]; !known {
			fits[f] = needed.Within(f.Builds())
		}
		if !fits[f] {
			report(c.Name(), c.Pos(), f)
		}
	}
	if !e.source.pkg.IsEditable() {
		return
	}
	for _, f := range e.source.pkg.Folder().Outside {
		if f.Builds().Test && !m.Builds.Test || !f.Builds().Overlaps(needed) {
			continue
		}
		for name := range evidentConstants(f, e.named.Name()) {
			skipped := slices.ContainsFunc(f.Directives.Decls, func(d *parse.Decl) bool {
				return d.Name == name && d.First("skip") != nil
			})
			isVisible := name.IsExported() || e.source == m.pkgBinder
			if !skipped && name.Name != "_" && isVisible && !e.source.pkg.Declares(name.Name) {
				report(name.Name, name.Pos(), f)
			}
		}
	}
}

// evidentConstants yields the constants in a file that plainly have a given type, judged without
// type-checking. It leaves out those that are only another name for a constant.
func evidentConstants(f *load.File, typeName string) func(func(*ast.Ident) bool) {
	isType := func(x ast.Expr) bool {
		id, ok := x.(*ast.Ident)
		return ok && id.Name == typeName
	}
	return func(yield func(*ast.Ident) bool) {
		for c := range constantsIn(f) {
			conversion, _ := c.repeated.(*ast.CallExpr)
			name, _ := c.value.(*ast.Ident)
			hasType := isType(c.typ) || conversion != nil && isType(conversion.Fun)
			isAlias := name != nil && name.Name != "iota"
			if hasType && !isAlias && !yield(c.name) {
				return
			}
		}
	}
}

// packageNames returns the names that generated code must avoid, because some build of the package uses them.
func (p *pkgBinder) packageNames() *machine.PackageNames {
	folder := p.pkg.Folder()
	declared := setOf(p.types.Scope().Names())
	for _, decl := range p.folderTypes() {
		for _, d := range slices.Concat(decl.All("machine"), decl.All("crowd")) {
			declared[d.Names[0].Name] = true
		}
	}
	return &machine.PackageNames{
		Declares: func(name string) bool { return declared[name] || folder.Declarations(name) != nil },
		Imported: setOf(p.pkg.ImportNames()),
	}
}

// helperPrefix returns the prefix for the names of the machine's helpers. Two machines called Door and door
// must get different prefixes, even if they are in different builds.
func (m *machineBinder) helperPrefix() string {
	for _, other := range m.folderTypes() {
		if name := other.machineName(); name != m.Name && words.Lower(name) == m.Name {
			return m.Name + "_"
		}
	}
	return words.Lower(m.Name)
}
