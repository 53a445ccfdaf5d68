package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// A reacher keeps every declaration that directives mention, and all that those mention in turn.
// A method is kept, and a field leads into other packages, only once something selects it by name:
// a player that holds an image does not make fsmgen read the graphics engine.
type reacher struct {
	prog     *Program
	queue    []*declaration
	unlisted map[string]bool // the import paths to ask the go command about
	waiting  []func()        // the work that waits for its answer

	selected map[string]bool
	dormant  map[string][]*member // by name
	methods  map[string][]member  // those of kept types that nothing has selected yet, by name
}

// A member is the type of a struct field, or a method.
type member struct {
	file *File
	node ast.Node
}

func (prog *Program) reach() error {
	r := &reacher{
		prog:     prog,
		unlisted: map[string]bool{},
		dormant:  map[string][]*member{},
		methods:  map[string][]member{},
	}
	// Go itself and the generated code call these methods.
	r.selected = map[string]bool{"Error": true, "String": true}
	time := r.find(prog.Roots[0], "time") // the default clock needs it, whatever the package calls time
	if time == nil {
		return fmt.Errorf("%s has no standard library", prog.Context.GOROOT)
	}
	r.keep(time, "Duration")
	prog.Time = time
	for _, pkg := range prog.Roots {
		r.open(pkg)
	}
	for r.drain(); len(r.unlisted) > 0; r.drain() {
		paths := slices.Sorted(maps.Keys(r.unlisted))
		waiting := r.waiting
		r.unlisted = map[string]bool{}
		r.waiting = nil
		listed, err := prog.config.listImports(paths)
		if err != nil {
			return err
		}
		for _, path := range paths {
			prog.byPath[path] = &Package{Path: path, Err: errors.New("not found"), prog: prog}
		}
		for _, l := range listed {
			prog.add(l)
		}
		for _, resume := range waiting {
			resume()
		}
	}
	prog.Partial = len(r.dormant) > 0
	return nil
}

// find returns the package that an import path leads to, or nil if only the go command can tell.
func (r *reacher) find(from *Package, path string) *Package {
	if pkg := from.Import(path); pkg != nil || r.unlisted[path] {
		return pkg
	}
	return r.prog.findStandard(from.resolve(path))
}

// await calls resume once the go command has listed the paths.
func (r *reacher) await(from *Package, paths []string, resume func()) {
	for _, path := range paths {
		r.unlisted[from.resolve(path)] = true
	}
	r.waiting = append(r.waiting, resume)
}

func (r *reacher) drain() {
	for len(r.queue) > 0 {
		d := r.queue[len(r.queue)-1]
		r.queue = r.queue[:len(r.queue)-1]
		r.visit(d)
	}
}

func (r *reacher) visit(d *declaration) {
	if node, ok := d.node.(*ast.GenDecl); ok {
		spec, ok := node.Specs[0].(*ast.TypeSpec)
		if ok && spec.Assign.IsValid() && importsInternal(d.file) {
			// Those constants may be the only names by which other packages know the members of an enum.
			r.keepConstants(d.file.Package)
		}
		if _, s := plainStruct(node); s != nil {
			for _, field := range s.Fields.List {
				r.visitMember(&member{d.file, field.Type}, field.Names...)
			}
			return
		}
	}
	r.visitAll(d.file, d.node)
}

func importsInternal(f *File) bool {
	isInternal := func(i Import) bool { return strings.Contains(i.Path+"/", "/internal/") }
	return !f.Package.standard && slices.ContainsFunc(f.Imports, isInternal)
}

// isForeign reports whether a type refers to another package, and cannot hold one of this package's machines
// by value.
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
	isSelected := func(name *ast.Ident) bool { return r.selected[name.Name] }
	if r.prog.config.Extent > Selected || len(names) == 0 || !isForeign(m.node) ||
		slices.ContainsFunc(names, isSelected) {
		r.visitAll(m.file, m.node)
		return
	}
	m.file.unread[m.node] = true
	for _, name := range names {
		r.dormant[name.Name] = append(r.dormant[name.Name], m)
	}
}

func (r *reacher) visitAll(f *File, node ast.Node) {
	mentions(node, func(name parse.Name) { r.resolve(f, f.Imports, name) }, r.selects)
}

// selects notes that something may use the fields and methods of that name.
func (r *reacher) selects(name string) {
	r.selected[name] = true
	for _, m := range r.methods[name] {
		r.keepAll([]*declaration{m.file.declaration(m.node.(ast.Decl))})
	}
	delete(r.methods, name)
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
	if r.prog.config.Extent == Everything {
		r.keepAll(pkg.all())
	}
	types := pkg.Types()
	context := commonContext(types)
	for _, f := range pkg.Files {
		if len(f.Directives.Decls) == 0 {
			continue
		}
		imports := f.DirectiveImports(types)
		for _, decl := range f.Directives.Decls {
			r.keep(pkg, decl.Name.Name)
			for _, d := range decl.Directives {
				r.followDirective(f, imports, context, d)
			}
		}
	}
}

func (r *reacher) followDirective(f *File, imports []Import, context map[string]bool, d *parse.Directive) {
	switch {
	case d.Verb == "import" && r.find(f.Package, d.Path) == nil:
		r.await(f.Package, []string{d.Path}, func() {})
	case (d.Verb == "machine" || d.Verb == "crowd") && !token.IsExported(d.Names[0].Name):
		for _, other := range f.Package.Files { // a generated name must not be that of an import
			r.resolve(other, other.Imports, parse.Name{Qualifier: d.Names[0].Name})
		}
	}
	for _, name := range d.Mentions {
		r.selects(name.Name)
		isListed := slices.ContainsFunc(d.Names, func(n parse.Name) bool { return n.String() == name.String() })
		if d.SpellsTypes() || isListed || !context[name.Qualifier] {
			r.resolve(f, imports, name)
		}
	}
}

// commonContext returns the names that are context parameters of every machine. In a directive, such a name
// cannot be a package.
func commonContext(machines []*parse.Decl) map[string]bool {
	common := map[string]bool{"fsm": true}
	counts := map[string]int{}
	for _, decl := range machines {
		if context := decl.First("context"); context != nil {
			for _, n := range context.Names {
				counts[n.Name]++
				if counts[n.Name] == len(machines) {
					common[n.Name] = true
				}
			}
		}
	}
	return common
}

// resolve keeps the declaration that a name refers to, in a file with the given imports. An earlier import
// hides a later one.
func (r *reacher) resolve(f *File, imports []Import, name parse.Name) {
	from := f.Package
	qualifier := name.Qualifier
	if qualifier == "" {
		r.keep(from, name.Name)
		if from.Declares(name.Name) || !token.IsExported(name.Name) {
			return
		}
		qualifier = "."
	}
	if from.Declares(qualifier) || qualifier == parse.Operand {
		return
	}
	// Only listing a package tells its name. Those whose paths suggest the qualifier are asked about first.
	var likely, possible []string
	for _, i := range imports {
		implied := i.Path == "time" && !i.Pos.IsValid()
		switch {
		case from.NameOf(i) != qualifier:
			hasUnknownName := i.Name == "" && from.Import(i.Path) == nil
			if hasUnknownName && qualifier != "." && !from.standard && !r.prog.isStandard(i.Path) {
				possible = append(possible, i.Path)
			}
		case r.find(from, i.Path) == nil:
			likely = append(likely, i.Path)
		case len(likely) == 0 && (!implied || len(possible) == 0):
			f.usedImports[i.Path] = true
			r.keep(from.Import(i.Path), name.Name)
			if qualifier != "." {
				return
			}
		}
	}
	if len(likely) == 0 {
		likely = possible
	}
	if len(likely) > 0 {
		r.await(from, likely, func() { r.resolve(f, imports, name) })
	}
}

// keep keeps the declaration of a name. It also keeps its selected methods, and the constants and aliases
// that are built on it.
func (r *reacher) keep(pkg *Package, name string) {
	r.open(pkg)
	if pkg.reached[name] {
		return
	}
	pkg.reached[name] = true
	r.keepAll(pkg.find(declared, name))
	for _, f := range pkg.Files {
		for _, method := range f.outline.methods[name] {
			if r.selected[method.name.Name] {
				r.keepAll([]*declaration{f.declaration(method.Decl)})
			} else {
				r.methods[method.name.Name] = append(r.methods[method.name.Name], member{f, method.Decl})
			}
		}
	}
	if pkg.Declares(name) {
		r.keepAll(pkg.find(derived, name))
	}
}

func (r *reacher) keepConstants(pkg *Package) {
	r.keepAll(slices.DeleteFunc(pkg.all(), func(d *declaration) bool { return d.kept || !d.is(token.CONST) }))
}

func (r *reacher) keepAll(declarations []*declaration) {
	for _, d := range declarations {
		if !d.kept {
			d.kept = true
			d.file.kept = append(d.file.kept, d)
			r.queue = append(r.queue, d)
		}
	}
}

// IsReached reports whether any directive leads into the package.
func (pkg *Package) IsReached() bool { return pkg.reached != nil }

// Prefetch fills the cache with the packages that the roots' files import, which the next edit may reach.
func (prog *Program) Prefetch() {
	var paths []string
	for _, pkg := range prog.Roots {
		for _, f := range pkg.Files {
			for _, i := range f.Imports {
				if pkg.Import(i.Path) == nil && !prog.isStandard(i.Path) && !slices.Contains(paths, i.Path) {
					paths = append(paths, i.Path)
				}
			}
		}
	}
	listed, _ := prog.config.listImports(paths) // an edit that reaches one will report why it failed
	for _, l := range listed {
		prog.add(l).parse()
	}
}
