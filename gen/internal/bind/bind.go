// Package bind gives directives their meaning: it resolves their names,
// type-checks the Go inside them, and builds the model of each machine.
package bind

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// A Binder binds the packages of one program, sharing their dependencies.
type Binder struct {
	prog     *load.Program
	packages map[*load.Package]*pkgBinder
	broken   []types.Error // in reached declarations; they matter only where a directive depends on them
	cgo      bool          // some reached package imports "C"
}

// New returns a Binder for the program.
func New(prog *load.Program) *Binder {
	return &Binder{prog: prog, packages: map[*load.Package]*pkgBinder{}}
}

// A Machine is a model whose names and structure are sound.
type Machine struct {
	*machine.Machine
	Methods map[string]token.Position // that the user declares on the generated type
}

// Package returns the sound machines of a root package, and the problems of the others.
func (b *Binder) Package(pkg *load.Package) ([]Machine, diag.List) {
	p := b.declare(pkg)
	p.checkUnclaimed()
	for _, m := range p.machines {
		m.bind()
	}
	p.checkCode()
	declared, imported := setOf(pkg.Declared(), p.types.Scope().Names()), setOf(pkg.ImportNames())
	var sound []Machine
	for _, m := range p.machines {
		m.Names.Declared, m.Names.Imported = declared, imported
		if m.finish() {
			sound = append(sound, Machine{m.Machine, m.methods})
		}
	}
	return sound, p.withSyntaxErrors()
}

func setOf(lists ...[]string) map[string]bool {
	set := map[string]bool{}
	for _, name := range slices.Concat(lists...) {
		set[name] = true
	}
	return set
}

// A pkgBinder binds one package.
type pkgBinder struct {
	*Binder
	pkg      *load.Package
	types    *types.Package
	info     *types.Info
	checker  *types.Checker
	problems diag.List
	said     map[string]bool           // messages that are not to be repeated
	echoes   map[*diag.Diagnostic]bool // the problems that repeat them

	decls       map[string]annotated // by name
	machines    []*machineBinder
	generated   map[string]token.Pos // the names that directives choose for generated code
	enums       map[*types.Named]*enum
	params      map[*parse.Decl]*fragment
	scratch     []*scratchFile
	aliases     map[types.Type]string
	suggestions int      // searched for so far
	hints       []func() // to add to problems once the checker is done
}

// annotated is a declaration with directives, and the file that it is in.
type annotated struct {
	*parse.Decl
	file *load.File
}

// declare type-checks the package's declarations, with a stand-in for each machine's
// generated API. That is all that a dependency needs.
func (b *Binder) declare(pkg *load.Package) *pkgBinder {
	if p := b.packages[pkg]; p != nil {
		return p
	}
	p := &pkgBinder{
		Binder: b, pkg: pkg, types: types.NewPackage(pkg.Path, pkg.Name), info: &types.Info{},
		decls: map[string]annotated{}, enums: map[*types.Named]*enum{}, params: map[*parse.Decl]*fragment{}, aliases: map[types.Type]string{},
		generated: map[string]token.Pos{}, said: map[string]bool{}, echoes: map[*diag.Diagnostic]bool{},
	}
	b.packages[pkg] = p
	var files []*ast.File
	for _, f := range pkg.Files {
		if f.HasPackageClause() {
			files = append(files, f.Reached())
		}
		b.cgo = b.cgo || f.UsesCgo()
		p.problems = append(p.problems, f.Directives.Problems...)
		p.collect(f)
	}
	if len(p.decls) > 0 {
		p.info = &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{}}
	}
	config := &types.Config{GoVersion: pkg.GoVersion(), Importer: p, Error: p.typeError, FakeImportC: true, IgnoreFuncBodies: true}
	p.checker = types.NewChecker(config, b.prog.Fset, p.types, p.info)
	p.check(files)
	config.IgnoreFuncBodies = false // the only bodies still to come are directives
	for _, m := range p.machines {
		m.declare()
	}
	p.shareEnumMethods()
	return p
}

// collect notes the file's annotated declarations, and queues the types that their directives spell.
func (p *pkgBinder) collect(f *load.File) {
	var params *scratchFile
	for _, decl := range f.Directives.Decls {
		if decl.Name.Name == "_" {
			if d := slices.IndexFunc(decl.Directives, func(d *parse.Directive) bool { return d.Verb != "skip" }); d >= 0 {
				p.report(decl.Directives[d].Pos, diag.Syntax, "_ is no state and no event, so it takes no directives")
			}
			continue
		}
		p.decls[decl.Name.Name] = annotated{decl, f}
		if decl.IsType {
			p.addMachine(annotated{decl, f})
		} else if d := decl.First("params"); d != nil {
			if params == nil {
				params = p.newScratch(f, p.pkg.Types())
			}
			p.params[decl] = params.parameters(d.Go, nil)
		}
	}
}

// Import implements types.Importer.
func (p *pkgBinder) Import(path string) (*types.Package, error) {
	pkg := p.prog.Import(path)
	switch {
	case path == "unsafe":
		return types.Unsafe, nil
	case pkg == nil:
		return nil, errors.New("not found")
	case pkg.Err != nil:
		return nil, pkg.Err
	}
	imported := p.declare(pkg).types
	if !imported.Complete() {
		return nil, fmt.Errorf("import cycle through %s", path)
	}
	return imported, nil
}

func (p *pkgBinder) position(pos token.Pos) token.Position {
	return p.prog.Fset.PositionFor(pos, false)
}

func (p *pkgBinder) report(pos token.Pos, code diag.Code, format string, args ...any) *diag.Diagnostic {
	return p.problems.Add(p.position(pos), code, format, args...)
}

// withSyntaxErrors returns the package's problems. Broken Go is the compiler's business,
// unless it may have hidden a declaration or a directive: then it is the one thing to report.
func (p *pkgBinder) withSyntaxErrors() diag.List {
	var causes diag.List
	harmful := len(p.problems) > 0
	for _, f := range p.pkg.Files {
		if f.SyntaxErr != nil {
			causes.Add(f.SyntaxErr.Pos, diag.Syntax, "this file is not valid Go: %s", f.SyntaxErr.Msg)
			harmful = harmful || !f.HasPackageClause() && (f.MayHaveDirectives || len(p.machines) < len(p.pkg.Outputs))
		}
	}
	if harmful && len(causes) > 0 {
		return causes
	}
	return slices.DeleteFunc(p.problems, func(d *diag.Diagnostic) bool { return p.echoes[d] })
}
