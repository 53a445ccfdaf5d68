package bind

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// An enum is a state type or an event type with its constants, as one machine sees them.
type enum struct {
	typ   *types.Named
	spelt types.Type // typ, or the alias by which the directive names it
	kind  machine.Kind
	home  *pkgBinder // the package that defines typ

	// The members usually come from home. If the machine's package cannot import home, they come from the
	// last package in the chain of aliases that it can import.
	source *pkgBinder
	named  *types.TypeName // the type's name in source

	members []*types.Const // in declaration order
	byValue map[string]*types.Const
	fileOf  map[*types.Const]*load.File
	unsound bool
}

// kindOf classifies a type whose underlying type is a number or a string.
func kindOf(typ types.Type) (machine.Kind, bool) {
	basic, ok := typ.Underlying().(*types.Basic)
	switch {
	case !ok:
	case basic.Info()&types.IsUnsigned != 0:
		return machine.Unsigned, true
	case basic.Info()&types.IsInteger != 0:
		return machine.Signed, true
	case basic.Info()&types.IsFloat != 0:
		return machine.Float, true
	case basic.Info()&types.IsString != 0:
		return machine.String, true
	}
	return 0, false
}

// enumOf returns the enum of typ, or nil if typ is not a defined integer or string type.
func (m *machineBinder) enumOf(typ types.Type) *enum {
	named, ok := types.Unalias(typ).(*types.Named)
	kind, basic := kindOf(typ)
	if !ok || !basic || kind == machine.Float || named.TypeParams().Len() > 0 {
		return nil
	}
	e := &enum{
		typ: named, spelt: typ, kind: kind, home: m.byTypes[named.Obj().Pkg()], named: named.Obj(),
		byValue: map[string]*types.Const{}, fileOf: map[*types.Const]*load.File{},
	}
	for alias, ok := typ.(*types.Alias); ok && !m.mayImport(named.Obj().Pkg()); alias, ok = alias.Rhs().(*types.Alias) {
		if m.mayImport(alias.Obj().Pkg()) {
			e.named = alias.Obj()
		}
	}
	e.source = m.byTypes[e.named.Pkg()]
	m.findMembers(e)
	m.checkMemberBuilds(e)
	return e
}

func (p *pkgBinder) mayImport(pkg *types.Package) bool {
	return pkg == nil || pkg == p.types || p.pkg.MayImport(pkg.Path())
}

func (m *machineBinder) findMembers(e *enum) {
	var synonyms []*types.Const
	for _, spec := range e.source.constantsOf(e.typ) {
		c := spec.Const
		if e.source != m.pkgBinder && !c.Exported() {
			continue
		}
		e.fileOf[c] = spec.file
		var directives []*parse.Directive
		if decl, _ := e.declOf(c); decl != nil {
			directives = decl.Directives
		}
		misplaced := func(format string, is func(*parse.Directive) bool) {
			if i := slices.IndexFunc(directives, is); i >= 0 {
				m.report(directives[i].Pos, diag.Syntax, format, c.Name())
				e.unsound = true
			}
		}
		switch {
		case m.isHidden(c):
			misplaced("%s is in a test file, so it is no state of a machine outside the tests",
				func(d *parse.Directive) bool {
					return !d.Fits(parse.OnEvent)
				})
		case e.skips(c):
			misplaced("%s has //fsm:skip, so it takes no other directive",
				func(d *parse.Directive) bool { return d.Verb != "skip" })
		case e.source.namesConstant(spec.value, e.typ):
			synonyms = append(synonyms, c)
		default:
			m.addMember(e, c)
		}
	}
	for _, c := range synonyms {
		member := e.byValue[c.Val().ExactString()]
		decl := e.source.decls[c.Name()].Decl
		switch {
		case member == nil && e.source != m.pkgBinder: // This is the only exported name for its value.
			m.addMember(e, c)
		case member != nil && decl != nil && len(decl.Directives) > 0:
			m.report(decl.Directives[0].Pos, diag.Syntax,
				"%s is another name for %s: put its directives there", c.Name(), member.Name())
			e.unsound = true
		}
	}
}

// declOf returns the directives on a constant, and the package that has them. If the constant only stands for
// one in an internal package, it returns the directives on that one.
func (e *enum) declOf(c *types.Const) (*parse.Decl, *pkgBinder) {
	if decl := e.source.decls[c.Name()].Decl; decl != nil || e.source == e.home {
		return decl, e.source
	}
	for _, original := range e.home.constantsOf(e.typ) {
		decl := e.home.decls[original.Name()].Decl
		if decl != nil && original.Val().ExactString() == c.Val().ExactString() {
			return decl, e.home
		}
	}
	return nil, e.source
}

func (e *enum) skips(c *types.Const) bool {
	decl, _ := e.declOf(c)
	return decl.First("skip") != nil
}

// member returns the member of the enum that obj refers to, either directly or as another name.
func (e *enum) member(obj types.Object) *types.Const {
	c, ok := obj.(*types.Const)
	if ok && e != nil && types.Identical(c.Type(), e.typ) && !e.skips(c) {
		return e.byValue[c.Val().ExactString()]
	}
	return nil
}

func (p *pkgBinder) addMember(e *enum, c *types.Const) {
	value := c.Val().ExactString()
	twin := e.byValue[value]
	switch {
	case c.Val().Kind() == constant.Unknown:
		p.report(c.Pos(), diag.Type,
			"the value of %s is unknown: its declaration has an error, or depends on C", c.Name())
		e.unsound = true
	case twin == nil:
		e.byValue[value] = c
		e.members = append(e.members, c)
	case e.source == e.home && e.home.pkg.IsEditable():
		// The user cannot edit a library, so there a second constant with the value counts as another name.
		p.report(c.Pos(), diag.Structure,
			"%s has the same value as %s (%s), so the machine cannot tell them apart", c.Name(), twin.Name(), value).
			Detail("give it a value of its own, or write %s = %s to make it another name", c.Name(), twin.Name()).
			See(p.position(twin.Pos()), "%s is declared here", twin.Name())
		e.unsound = true
	}
}

// A constantSpec is one name in a constant declaration.
type constantSpec struct {
	file          *load.File
	name          *ast.Ident
	value         ast.Expr // nil unless the constant's own line has a value
	typ, repeated ast.Expr // the type and the value on its own line, or on the line that it repeats
}

// constants yields the package's constants in declaration order.
func (p *pkgBinder) constants(yield func(constantSpec) bool) {
	for _, f := range p.pkg.Files {
		for c := range constantsIn(f) {
			if !yield(c) {
				return
			}
		}
	}
}

// A typedConstant is a constant that has been type-checked.
type typedConstant struct {
	constantSpec
	*types.Const
}

// constantsOf returns the package's constants of one type, in declaration order.
func (p *pkgBinder) constantsOf(typ *types.Named) []typedConstant {
	if p.byType == nil {
		p.byType = map[types.Type][]typedConstant{}
		for spec := range p.constants {
			c, ok := p.types.Scope().Lookup(spec.name.Name).(*types.Const)
			if ok && c.Pos() == spec.name.Pos() {
				of := types.Unalias(c.Type())
				p.byType[of] = append(p.byType[of], typedConstant{spec, c})
			}
		}
	}
	return p.byType[typ]
}

func constantsIn(f *load.File) func(func(constantSpec) bool) {
	return func(yield func(constantSpec) bool) {
		for _, decl := range f.AST.Decls {
			group, ok := decl.(*ast.GenDecl)
			if !ok || group.Tok != token.CONST {
				continue
			}
			last := new(ast.ValueSpec)
			for _, spec := range group.Specs {
				spec := spec.(*ast.ValueSpec)
				if len(spec.Values) > 0 {
					last = spec
				}
				for i, name := range spec.Names {
					if !yield(constantSpec{f, name, at(spec.Values, i), last.Type, at(last.Values, i)}) {
						return
					}
				}
			}
		}
	}
}

func at(values []ast.Expr, i int) ast.Expr {
	if i < len(values) {
		return values[i]
	}
	return nil
}

// namesConstant reports whether value is just the name of another constant of the type.
func (p *pkgBinder) namesConstant(value ast.Expr, typ types.Type) bool {
	name, ok := ast.Unparen(value).(*ast.Ident)
	if !ok {
		return false
	}
	c, ok := p.types.Scope().Lookup(name.Name).(*types.Const)
	return ok && types.Identical(c.Type(), typ)
}

// model describes the enum as the machine's package spells it.
func (e *enum) model(m *machineBinder) machine.Enum {
	return machine.Enum{Name: e.named.Name(), Go: m.typeString(e.spelt), Kind: e.kind, Bits: bitsOf(e.typ)}
}
