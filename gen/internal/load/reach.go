package load

import (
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
type reacher struct {
	prog    *Program
	queue   []*declaration
	waiting map[string][]reference // by the path of a package not yet listed
}

func (prog *Program) reach() error {
	r := &reacher{prog: prog, waiting: map[string][]reference{}}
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
		imports := d.file.imports()
		mentions(d.node, func(name parse.Name) { r.resolve(d.file, imports, name) })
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
