package load

import (
	"go/ast"
	"go/token"
	"maps"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// A reference is a name that a file may take from one of its imports.
type reference struct {
	file   *File
	source Import
	name   parse.Name
}

// A reacher keeps every declaration that directives mention, and all that those mention in turn.
// A field or method leads into other packages only once something selects it by name:
// a player that holds an image does not make fsmgen read the graphics engine.
type reacher struct {
	prog    *Program
	queue   []*declaration
	waiting map[string][]reference // by the path of a package not yet listed

	selected map[string]bool
	dormant  map[string][]*member // by name
}

// A member is the type of a struct field, or the signature of a method.
type member struct {
	file *File
	node ast.Node
}

func (prog *Program) reach() error {
	r := &reacher{prog: prog, waiting: map[string][]reference{}, selected: map[string]bool{}, dormant: map[string][]*member{}}
	for _, pkg := range prog.Roots {
		r.open(pkg)
	}
	for r.drain(); len(r.waiting) > 0; r.drain() {
		waiting := r.waiting
		r.waiting = map[string][]reference{}
		paths := slices.Sorted(maps.Keys(waiting))
		listed, err := prog.list(false, paths)
		if err != nil {
			return err
		}
		for _, l := range listed {
			prog.add(l)
		}
		for _, path := range paths {
			if pkg := prog.byPath[path]; pkg != nil {
				for _, ref := range waiting[path] {
					r.follow(ref)
				}
			}
		}
	}
	return nil
}

func (r *reacher) drain() {
	for len(r.queue) > 0 {
		d := r.queue[len(r.queue)-1]
		r.queue = r.queue[:len(r.queue)-1]
		r.visit(d)
	}
}

func (r *reacher) visit(d *declaration) {
	switch node := d.node.(type) {
	case *ast.FuncDecl:
		if node.Recv != nil {
			r.visitMember(&member{d.file, node.Type}, node.Name)
			return
		}
	case *ast.GenDecl:
		if spec, ok := node.Specs[0].(*ast.TypeSpec); ok && spec.TypeParams == nil && !spec.Assign.IsValid() {
			if s, ok := spec.Type.(*ast.StructType); ok {
				for _, field := range s.Fields.List {
					r.visitMember(&member{d.file, field.Type}, field.Names...)
				}
				return
			}
		}
	}
	r.visitAll(d.file, d.node)
}

// isForeign reports whether a type names another package's, and cannot hold one of this package's machines by value.
func isForeign(typ ast.Node) (foreign bool) {
	for n := range ast.Preorder(typ) {
		switch n.(type) {
		case *ast.SelectorExpr:
			foreign = true
		case *ast.IndexExpr, *ast.IndexListExpr, *ast.StructType, *ast.ArrayType:
			if array, ok := n.(*ast.ArrayType); !ok || array.Len != nil {
				return false
			}
		}
	}
	return foreign
}

func (r *reacher) visitMember(m *member, names ...*ast.Ident) {
	if len(names) == 0 || !isForeign(m.node) || slices.ContainsFunc(names, func(name *ast.Ident) bool { return r.selected[name.Name] }) {
		r.visitAll(m.file, m.node)
		return
	}
	m.file.unread[m.node] = true
	for _, name := range names {
		r.dormant[name.Name] = append(r.dormant[name.Name], m)
	}
}

func (r *reacher) visitAll(f *File, node ast.Node) {
	imports := f.imports()
	mentions(node, func(name parse.Name) { r.resolve(f, imports, name) }, r.selects)
}

// selects notes that something may use the fields and methods of that name.
func (r *reacher) selects(name string) {
	r.selected[name] = true
	members := r.dormant[name]
	delete(r.dormant, name)
	for _, m := range members {
		delete(m.file.unread, m.node)
		r.visitAll(m.file, m.node)
	}
}

// open parses a package and follows its directives. Those of a dependency
// count too, since they decide what its machines offer.
func (r *reacher) open(pkg *Package) {
	if pkg.reached != nil {
		return
	}
	pkg.reached = map[string]bool{}
	pkg.parse()
	types := pkg.Types()
	for _, f := range pkg.Files {
		if len(f.Directives.Decls) == 0 {
			continue
		}
		imports := f.DirectiveImports(types)
		r.resolve(f, []Import{{Path: "time"}}, parse.Name{Qualifier: "time", Name: "Duration"})
		for _, decl := range f.Directives.Decls {
			r.keep(pkg, decl.Name.Name)
			for _, d := range decl.Directives {
				if d.Verb == "import" {
					r.follow(reference{file: f, source: Import{Path: d.Path}})
				}
				for _, name := range d.Mentions {
					r.resolve(f, imports, name)
					r.selects(name.Name)
				}
			}
		}
	}
}

func (r *reacher) resolve(f *File, imports []Import, name parse.Name) {
	if name.Qualifier == "" {
		r.keep(f.Package, name.Name)
		if f.Package.Declares(name.Name) {
			return
		}
		name.Qualifier = "."
	}
	if !token.IsExported(name.Name) && name.Qualifier == "." || f.Package.Declares(name.Qualifier) {
		return
	}
	for _, i := range imports {
		if i.Name == name.Qualifier || name.Qualifier != "." && f.mayBeCalled(i, name.Qualifier) {
			r.follow(reference{f, i, name})
		}
	}
}

func (r *reacher) follow(ref reference) {
	path := ref.source.Path
	pkg := r.prog.byPath[path]
	if pkg == nil && r.waiting[path] == nil {
		pkg = r.prog.findStandard(path, ref.file.Package)
	}
	if pkg == nil {
		r.waiting[path] = append(r.waiting[path], ref)
		return
	}
	if ref.source.LocalName(pkg) == ref.name.Qualifier {
		ref.file.usedImports[path] = true
		r.open(pkg)
		r.keep(pkg, ref.name.Name)
	}
}

// keep keeps what declares the name, its methods, and the constants and aliases built on it.
func (r *reacher) keep(pkg *Package, name string) {
	if pkg.reached[name] {
		return
	}
	pkg.reached[name] = true
	related := slices.Concat(pkg.declared[name], pkg.methods[name])
	if pkg.Declares(name) {
		related = append(related, pkg.derived[name]...)
	}
	for _, d := range related {
		if !d.kept {
			d.kept = true
			d.file.kept = append(d.file.kept, d)
			r.queue = append(r.queue, d)
		}
	}
}

// IsReached reports whether any directive leads into the package.
func (pkg *Package) IsReached() bool { return pkg.reached != nil }
