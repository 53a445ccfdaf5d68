package bind

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// An enum is a state type or an event type with its constants.
type enum struct {
	home    *pkgBinder
	typ     *types.Named
	kind    machine.Kind
	members []*types.Const // in declaration order
	byValue map[string]*types.Const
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
func (p *pkgBinder) enumOf(typ types.Type) *enum {
	named, ok := types.Unalias(typ).(*types.Named)
	kind, basic := kindOf(typ)
	if !ok || !basic || kind == machine.Float || named.TypeParams().Len() > 0 {
		return nil
	}
	if p.enums[named] == nil {
		home := p.Binder.declare(p.prog.Import(named.Obj().Pkg().Path()))
		p.enums[named] = &enum{home: home, typ: named, kind: kind, byValue: map[string]*types.Const{}}
		p.findMembers(p.enums[named])
	}
	return p.enums[named]
}

func (p *pkgBinder) findMembers(e *enum) {
	type synonym struct {
		c    *types.Const
		decl *parse.Decl
	}
	var synonyms []synonym
	for name, value := range e.home.constants {
		c, ok := e.home.types.Scope().Lookup(name.Name).(*types.Const)
		decl := e.home.decls[name.Name].Decl
		switch {
		case !ok || c.Pos() != name.Pos() || !types.Identical(c.Type(), e.typ):
		case e.home != p && !c.Exported():
		case decl.First("skip") != nil:
			if i := slices.IndexFunc(decl.Directives, func(d *parse.Directive) bool { return d.Verb != "skip" }); i >= 0 {
				p.report(decl.Directives[i].Pos, diag.Syntax, "%s has //fsm:skip, so it takes no other directive", c.Name())
				e.unsound = true
			}
		case e.home.namesConstant(value, e.typ):
			synonyms = append(synonyms, synonym{c, decl})
		default:
			p.addMember(e, c)
		}
	}
	for _, s := range synonyms {
		switch member := e.byValue[s.c.Val().ExactString()]; {
		case member == nil && e.home != p: // the only exported name of its value
			p.addMember(e, s.c)
		case member != nil && s.decl != nil && len(s.decl.Directives) > 0:
			p.report(s.decl.Directives[0].Pos, diag.Syntax, "%s is another name for %s: put its directives there", s.c.Name(), member.Name())
			e.unsound = true
		}
	}
}

func (p *pkgBinder) addMember(e *enum, c *types.Const) {
	value := c.Val().ExactString()
	switch twin := e.byValue[value]; {
	case c.Val().Kind() == constant.Unknown:
		p.report(c.Pos(), diag.Type, "the value of %s is unknown: its declaration has an error, or depends on C", c.Name())
		e.unsound = true
	case twin == nil:
		e.byValue[value] = c
		e.members = append(e.members, c)
	case e.home.pkg.Module != nil && e.home.pkg.Module.Main: // in a library, which the user cannot mend, it is another name
		p.report(c.Pos(), diag.Structure, "%s has the same value as %s (%s), so the machine cannot tell them apart", c.Name(), twin.Name(), value).
			Detail("give it a value of its own, or write %s = %s to make it another name", c.Name(), twin.Name())
		e.unsound = true
	}
}

// constants yields the package's constants in declaration order, each with the value that its line spells, if any.
func (p *pkgBinder) constants(yield func(*ast.Ident, ast.Expr) bool) {
	for _, f := range p.pkg.Files {
		for _, decl := range f.AST.Decls {
			group, ok := decl.(*ast.GenDecl)
			if !ok || group.Tok != token.CONST {
				continue
			}
			for _, spec := range group.Specs {
				spec := spec.(*ast.ValueSpec)
				for i, name := range spec.Names {
					var value ast.Expr
					if i < len(spec.Values) {
						value = spec.Values[i]
					}
					if !yield(name, value) {
						return
					}
				}
			}
		}
	}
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

// model describes the enum as the package p spells it.
func (e *enum) model(m *machineBinder) machine.Enum {
	return machine.Enum{Name: e.typ.Obj().Name(), Go: m.typeString(e.typ), Kind: e.kind}
}
