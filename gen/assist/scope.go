package assist

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/fsmgen/fsmgen/gen/internal/bind"
	"github.com/fsmgen/fsmgen/gen/internal/load"
)

// A surroundings is what can stand in the place of some name in Go code.
type surroundings struct {
	members []bind.Ref    // After a dot, these are fields and methods. Otherwise they are the directive's local names.
	pkg     *load.Package // the package whose own names can stand there, or nil
	types   *types.Package
	isPlain bool // No dot comes before the name.
}

// surroundingsAt returns the surroundings of the identifier that starts at pos.
func (v *view) surroundingsAt(pos token.Pos) surroundings {
	id, decl := v.Index.IdentAt(pos)
	if id == nil {
		return surroundings{}
	}
	for n := range ast.Preorder(decl) {
		if selector, ok := n.(*ast.SelectorExpr); ok && selector.Sel == id {
			return v.afterDot(selector.X)
		}
	}
	return surroundings{members: v.localsAt(id), pkg: v.Package, types: v.Index.Types(), isPlain: true}
}

// localsAt returns the names that are visible at id, other than those of its file and its package.
func (v *view) localsAt(id *ast.Ident) []bind.Ref {
	var locals []bind.Ref
	top := v.Index.Types().Scope()
	scope := top.Innermost(id.Pos())
	for scope != nil && scope != top && scope.Parent() != top {
		for _, name := range scope.Names() {
			_, visible := scope.LookupParent(name, id.Pos())
			if visible == scope.Lookup(name) {
				locals = append(locals, v.Index.Ref(visible))
			}
		}
		scope = scope.Parent()
	}
	return locals
}

// afterDot returns what can be selected from a package or a value.
func (v *view) afterDot(operand ast.Expr) surroundings {
	id, _ := operand.(*ast.Ident)
	if name, ok := v.Index.Info().Uses[id].(*types.PkgName); ok {
		return surroundings{pkg: v.Package.Import(name.Imported().Path()), types: name.Imported()}
	}
	if typ := v.Index.Info().TypeOf(operand); typ != nil {
		return surroundings{members: v.Index.MembersOf(typ)}
	}
	return surroundings{}
}
