package bind

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
	"github.com/fsmgen/fsmgen/gen/internal/words"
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

// An enumUse is a machine's use of an enum, as its states or its events.
type enumUse struct {
	owner *machineBinder
	enum  *enum
	model *machine.Enum
}

// shareEnumMethods decides which machine generates each enum's String and Parse function:
// one that is in as many builds as possible, and exported if possible.
func (p *pkgBinder) shareEnumMethods() {
	var uses []enumUse
	for _, m := range p.machines {
		if m.states != nil {
			uses = append(uses, enumUse{m, m.states, &m.StateType})
		}
		if m.events != nil {
			uses = append(uses, enumUse{m, m.events, m.EventType})
		}
	}
	rank := func(u enumUse) (rank int) {
		for _, drawback := range []bool{strings.HasSuffix(u.owner.File, "_test.go"), u.owner.Constraint != "" || !strings.HasSuffix(u.owner.File, "_fsm.go"), !token.IsExported(u.owner.Name)} {
			if rank *= 2; drawback {
				rank++
			}
		}
		return rank
	}
	slices.SortStableFunc(uses, func(a, b enumUse) int { return cmp.Compare(rank(a), rank(b)) })
	provided := map[*enum]machine.Stringer{}
	for _, u := range uses {
		stringer, done := provided[u.enum]
		if !done && u.enum.home == p {
			stringer = p.provide(u)
		}
		u.model.Stringer = stringer
		if stringer == machine.OwnStringer {
			stringer = machine.SharedStringer
		}
		provided[u.enum] = stringer
	}
}

// provide declares the String method and the Parse function that the enum lacks.
func (p *pkgBinder) provide(u enumUse) machine.Stringer {
	parseName := "parse" + words.Upper(u.model.Name)
	if token.IsExported(u.owner.Name) {
		parseName = words.Upper(parseName)
	}
	if !p.pkg.Declares(parseName) && p.types.Scope().Lookup(parseName) == nil {
		u.model.Parse = parseName
		p.types.Scope().Insert(p.function(nil, parseName, vars(stringType), u.enum.typ, errorType))
	}
	method, _, _ := types.LookupFieldOrMethod(u.enum.typ, true, p.types, "String")
	if method == nil {
		u.enum.typ.AddMethod(p.function(u.enum.typ, "String", nil, stringType))
		return machine.OwnStringer
	}
	if types.Identical(method.Type(), p.function(nil, "", nil, stringType).Type()) && types.NewMethodSet(u.enum.typ).Lookup(nil, "String") != nil {
		return machine.UsersStringer
	}
	return machine.NoStringer
}
