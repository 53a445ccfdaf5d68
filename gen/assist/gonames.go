package assist

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/bind"
	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// goNames returns the names that can stand at pos in Go code, from the innermost scope out.
// Only what directives reach has been type-checked, so most types are shown as their declarations spell them.
func (v *view) goNames(pos token.Pos, d *parse.Directive, m *bind.Outline) (choices []Choice) {
	seen := map[string]bool{"_": true}
	add := func(c Choice) {
		isUsersName := token.IsIdentifier(c.Text) && !strings.HasPrefix(c.Text, "_fsmgen")
		fits := !d.SpellsTypes() || c.Kind == Type || c.Kind == Package
		if isUsersName && fits && !seen[c.Text] {
			choices = append(choices, c)
			seen[c.Text] = true
		}
	}
	addScope := func(scope *types.Scope) {
		for _, name := range scope.Names() {
			obj := scope.Lookup(name)
			if obj.Exported() || obj.Pkg() == nil || obj.Pkg() == v.Index.Types() {
				add(v.choiceOf(bind.Ref{Object: obj}))
			}
		}
	}

	around := v.surroundingsAt(pos)
	for _, ref := range around.members {
		add(v.choiceOf(ref))
	}
	if around.pkg != nil {
		for _, f := range around.pkg.Files {
			if !f.Builds().Test || v.file.Builds().Test {
				declaredIn(f, func(c Choice) {
					if around.isPlain || token.IsExported(c.Text) {
						add(c)
					}
				})
			}
		}
		addScope(around.types.Scope()) // This adds the names that fsmgen generates.
	}
	if around.isPlain {
		var machines []*parse.Decl
		if m != nil {
			machines = append(machines, m.Decl)
		}
		for _, i := range v.file.DirectiveImports(machines) {
			add(Choice{Text: v.Package.NameOf(i), Kind: Package, Detail: i.Path})
		}
		addScope(types.Universe)
	}
	return choices
}

func (v *view) choiceOf(ref bind.Ref) Choice {
	c := Choice{Text: ref.Name(), Kind: kindOf(ref), Help: givenHelp[ref.Given]}
	c.describe = func() string {
		typ := v.writtenType(ref.Declared)
		if typ != nil && (c.Kind == Field || c.Kind == Method) {
			return types.ExprString(typ)
		} else if c.Kind == Type || ref.Type() == types.Typ[types.Invalid] {
			return ""
		}
		return types.TypeString(ref.Type(), v.qualifier)
	}
	return c
}

// writtenType returns the type of the field or method that is declared at pos, or nil.
func (v *view) writtenType(pos token.Pos) ast.Expr {
	file := v.Program.File(v.Program.Fset.PositionFor(pos, false).Filename)
	if file == nil {
		return nil
	}
	i, _ := slices.BinarySearchFunc(file.AST.Decls, pos, func(decl ast.Decl, pos token.Pos) int {
		return int(decl.End() - pos)
	})
	if i == len(file.AST.Decls) {
		return nil
	}
	for n := range ast.Preorder(file.AST.Decls[i]) {
		switch n := n.(type) {
		case *ast.FuncDecl:
			return n.Type
		case *ast.Field:
			if slices.ContainsFunc(n.Names, func(name *ast.Ident) bool { return name.Pos() == pos }) {
				return n.Type
			}
		}
	}
	return nil
}

// declaredIn calls add for each name that a file declares at its top level.
func declaredIn(f *load.File, add func(Choice)) {
	for _, decl := range f.AST.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && fn.Name.Name != "init" {
			add(Choice{Text: fn.Name.Name, Kind: Function, describe: func() string {
				return types.ExprString(fn.Type)
			}})
		}
		group, _ := decl.(*ast.GenDecl)
		for i := 0; group != nil && i < len(group.Specs); i++ {
			switch spec := group.Specs[i].(type) {
			case *ast.TypeSpec:
				add(Choice{Text: spec.Name.Name, Kind: Type})
			case *ast.ValueSpec:
				c := Choice{Kind: map[token.Token]Kind{token.CONST: Constant, token.VAR: Variable}[group.Tok]}
				if spec.Type != nil {
					c.Detail = types.ExprString(spec.Type)
				}
				for _, name := range spec.Names {
					c.Text = name.Name
					add(c)
				}
			}
		}
	}
}
