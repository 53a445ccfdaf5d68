package load

import (
	"go/ast"
	"go/token"
	"maps"
	"slices"
)

// A declaration is one top-level declaration. A run either keeps it whole or drops it.
type declaration struct {
	file *File
	node ast.Decl
	kept bool
	late bool // see File.Reached
}

// is reports whether the declaration has the keyword: const, var or type.
func (d *declaration) is(keyword token.Token) bool {
	group, ok := d.node.(*ast.GenDecl)
	return ok && group.Tok == keyword
}

func (f *File) declaration(node ast.Decl) *declaration {
	if f.declarations[node] == nil {
		f.declarations[node] = &declaration{file: f, node: node}
	}
	return f.declarations[node]
}

// find returns the declarations that one table of each file's outline has for a name.
func (pkg *Package) find(table func(*outline) map[string][]named, name string) (found []*declaration) {
	for _, f := range pkg.parsedFiles() {
		for _, n := range table(f.outline)[name] {
			found = append(found, f.declaration(n.Decl))
		}
	}
	return found
}

func declared(o *outline) map[string][]named { return o.declared }
func derived(o *outline) map[string][]named  { return o.derived }

func (pkg *Package) parsedFiles() []*File {
	if !pkg.parsed {
		return nil
	}
	return pkg.Files
}

func (pkg *Package) all() (all []*declaration) {
	for _, f := range pkg.parsedFiles() {
		for _, node := range f.outline.all {
			all = append(all, f.declaration(node))
		}
	}
	return all
}

// Declared lists the names that the package declares by hand, reached or not.
func (pkg *Package) Declared() (names []string) {
	for _, f := range pkg.parsedFiles() {
		names = slices.AppendSeq(names, maps.Keys(f.outline.declared))
	}
	slices.Sort(names)
	return names
}

// Declares reports whether the package declares name by hand.
func (pkg *Package) Declares(name string) bool {
	return slices.ContainsFunc(pkg.parsedFiles(), func(f *File) bool { return f.outline.declared[name] != nil })
}

// MethodsOf returns the names of the methods that the package declares by hand on a type, reached or not.
func (pkg *Package) MethodsOf(typeName string) (names []*ast.Ident) {
	for _, f := range pkg.parsedFiles() {
		for _, method := range f.outline.methods[typeName] {
			names = append(names, method.name)
		}
	}
	return names
}
