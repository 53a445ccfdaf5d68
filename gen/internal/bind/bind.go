// Package bind gives directives their meaning: it resolves their names,
// type-checks the Go inside them, and builds the model of each machine.
package bind

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// A Binder binds the packages of one program, sharing their dependencies.
type Binder struct {
	prog       *load.Program
	packages   map[*load.Package]*pkgBinder
	byTypes    map[*types.Package]*pkgBinder
	generators map[*types.Func]generatedMethod
	broken     []types.Error // errors in ordinary Go, which matter only if a directive depends on it
	cgo        bool          // whether any package that was read imports "C"
}

// New returns a Binder for the program.
func New(prog *load.Program) *Binder {
	return &Binder{
		prog:       prog,
		packages:   map[*load.Package]*pkgBinder{},
		byTypes:    map[*types.Package]*pkgBinder{},
		generators: map[*types.Func]generatedMethod{},
	}
}

// A Result holds the sound machines of a package, and the problems of the others.
type Result struct {
	Machines []*machine.Machine
	Problems diag.List
	Index    *Index
	Unsure   bool // The result may be different if the package is loaded again with load.AllFields.

	Unchecked []token.Position // the directives that were not checked because of other problems
}

// Package binds a root package.
func (b *Binder) Package(pkg *load.Package) Result {
	p := b.declare(pkg)
	defer p.release()
	p.checkUnclaimed()
	for _, m := range p.machines {
		m.bind()
	}
	p.checkCode()
	p.checkImportsAreUsed()
	names := p.packageNames()
	result := Result{Index: &Index{p}}
	for _, m := range p.machines {
		m.Names.Package = names
		if m.finish() {
			result.Machines = append(result.Machines, m.Machine)
		}
	}
	result.Problems = p.withSyntaxErrors()
	if len(result.Problems) > 0 {
		result.Unchecked = p.unchecked()
	}
	result.Unsure = b.prog.Partial && p.usesUnread
	return result
}

// unchecked returns the places of the directives whose names or Go have not been looked at.
func (p *pkgBinder) unchecked() []token.Position {
	var places []token.Position
	for _, decl := range p.decls {
		for _, d := range decl.Directives {
			namesSomething := d.IsRule() || d.IsList() || d.Go != nil && !d.SpellsTypes() ||
				slices.Contains([]string{"in", "never", "home"}, d.Verb)
			if namesSomething && !p.checked[d] {
				places = append(places, p.position(d.Pos))
			}
		}
	}
	return places
}

// release frees the memory of a package that no other package has imported. If one imports it later, it is
// declared again.
func (p *pkgBinder) release() {
	if !p.shared {
		delete(p.packages, p.pkg)
		delete(p.byTypes, p.types)
		maps.DeleteFunc(p.generators, func(f *types.Func, _ generatedMethod) bool { return f.Pkg() == p.types })
	}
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
	checker  *checker
	shared   bool // whether another package may refer to its types
	problems diag.List
	checked  map[*parse.Directive]bool // the directives whose names and Go have been checked
	said     map[string]bool           // the messages that must not be repeated
	echoes   map[*diag.Diagnostic]bool // the problems that repeat such a message

	decls           map[string]annotated           // by name
	byType          map[types.Type][]typedConstant // see constantsOf
	inFolder        []annotated                    // see folderTypes
	machines        []*machineBinder
	generated       map[string]token.Pos // the names that directives choose for generated code
	earlierMachines map[string]string    // each earlier name from //fsm:was, with the present name
	params          map[*parse.Decl]*fragment
	scratch         []*scratchFile
	aliases         map[types.Type]string
	listed          map[token.Pos]types.Object // what the names outside Go code stand for
	suggestions     int                        // how many spelling suggestions have been searched for
	hints           []func()                   // These add advice to problems, once type-checking is done.
	lacking         map[types.Type]bool        // whether a type has a part whose type is unknown
	usesUnread      bool                       // whether a directive uses a whole value of such a type
}

// An annotated is a declaration that has directives, with the file that it is in.
type annotated struct {
	*parse.Decl
	file *load.File
}

// declare type-checks the package's declarations, with a stand-in for each machine's
// generated API. That is all that a dependency needs.
func (b *Binder) declare(pkg *load.Package) *pkgBinder {
	if p := b.packages[pkg]; p != nil {
		p.shared = true
		return p
	}
	p := &pkgBinder{
		Binder: b, pkg: pkg, types: types.NewPackage(pkg.Path, pkg.Name), info: &types.Info{},
		decls:           map[string]annotated{},
		lacking:         map[types.Type]bool{},
		params:          map[*parse.Decl]*fragment{},
		aliases:         map[types.Type]string{},
		listed:          map[token.Pos]types.Object{},
		generated:       map[string]token.Pos{},
		earlierMachines: map[string]string{},
		said:            map[string]bool{},
		checked:         map[*parse.Directive]bool{},
		echoes:          map[*diag.Diagnostic]bool{},
	}
	b.packages[pkg] = p
	b.byTypes[p.types] = p
	for _, f := range pkg.Files {
		b.cgo = b.cgo || f.Cgo
		p.problems = append(p.problems, f.Directives.Problems...)
		if pkg.HasDirectives() {
			p.problems = append(p.problems, f.Directives.Suspects...)
		}
		p.collect(f)
	}
	if len(p.decls) > 0 {
		p.info = &types.Info{
			Types:      map[ast.Expr]types.TypeAndValue{},
			Defs:       map[*ast.Ident]types.Object{},
			Uses:       map[*ast.Ident]types.Object{},
			Selections: map[*ast.SelectorExpr]*types.Selection{},
		}
	}
	p.checker = p.newChecker()
	early, late := pkg.Reached()
	p.check(early)
	for _, m := range p.machines {
		m.declare()
	}
	if len(late) > 0 {
		p.check(late)
	}
	return p
}

// collect records the file's declarations that have directives. It also queues the types that those
// directives name, to be type-checked.
func (p *pkgBinder) collect(f *load.File) {
	var params *scratchFile
	for _, decl := range f.Directives.Decls {
		if decl.Name.Name == "_" {
			d := slices.IndexFunc(decl.Directives, func(d *parse.Directive) bool { return d.Verb != "skip" })
			if d >= 0 {
				p.report(decl.Directives[d].Pos, diag.Syntax, "_ is no state and no event, so it takes no directives")
			}
			continue
		}
		p.decls[decl.Name.Name] = annotated{decl, f}
		if decl.IsType {
			p.addMachine(annotated{decl, f})
		} else if d := decl.First("params"); d != nil {
			if params == nil {
				params = p.newScratch(f, f, p.pkg.Types())
			}
			p.params[decl] = params.parameters(d.Go, nil)
		}
	}
}

// Import implements types.Importer.
func (p *pkgBinder) Import(path string) (*types.Package, error) {
	pkg := p.pkg.Import(path)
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

// withSyntaxErrors returns the package's problems. Syntax errors in ordinary Go are usually left to the
// compiler. But if one may have hidden a declaration or a directive, only the syntax errors are returned,
// since the other problems may just follow from them.
func (p *pkgBinder) withSyntaxErrors() diag.List {
	causes := p.pkg.SyntaxErrors()
	if len(causes) > 0 && (len(p.problems) > 0 || slices.ContainsFunc(p.pkg.Files, p.mayHaveLost)) {
		return causes
	}
	return slices.DeleteFunc(p.problems, func(d *diag.Diagnostic) bool { return p.echoes[d] })
}

// mayHaveLost reports whether the part of a file that could not be parsed has a directive, or mentions a
// state type or an event type.
func (p *pkgBinder) mayHaveLost(f *load.File) bool {
	lost := f.Lost()
	words := setOf(strings.FieldsFunc(lost, func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}))
	return parse.Likely(lost) || slices.ContainsFunc(p.machines, func(m *machineBinder) bool {
		return words[m.StateType.Name] || m.EventType != nil && words[m.EventType.Name]
	})
}

// checkImportsAreUsed reports an import that only directives use, which the compiler would reject.
func (p *pkgBinder) checkImportsAreUsed() {
	for _, f := range p.pkg.Files {
		for _, i := range f.Imports {
			if f.DirectivesUse(i) && !f.Uses(i) {
				spec := strings.TrimSpace(i.Name + " " + strconv.Quote(i.Path))
				problem := p.report(i.Pos, diag.Name,
					"only directives use the import %q, and Go rejects an import that its file does not use", i.Path).
					Detail("remove it, and put this above the state type:").Detail("//fsm:import %s", spec)
				// The fix only adds the directive, since editors remove an unused import by themselves.
				for _, decl := range f.Types() {
					problem.OfferAbove(decl.Name.Name, p.position(decl.Name.Pos()), "import "+spec)
				}
			}
		}
	}
}
