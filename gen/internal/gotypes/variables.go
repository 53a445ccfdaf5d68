package gotypes

import (
	"go/ast"
	"go/types"
	"slices"
)

// Assigned returns what a statement assigns to.
func Assigned(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.RangeStmt:
		return slices.DeleteFunc([]ast.Expr{n.Key, n.Value}, func(x ast.Expr) bool { return x == nil })
	}
	return nil
}

// VariableOf returns the variable that x is a field or an element of. It stops at a pointer, a slice or a
// map, since what lies behind those is not part of the variable.
func VariableOf(info *types.Info, x ast.Expr) ast.Expr {
	switch x := ast.Unparen(x).(type) {
	case *ast.SelectorExpr:
		if selection := info.Selections[x]; selection != nil && !selection.Indirect() {
			return VariableOf(info, x.X)
		}
	case *ast.IndexExpr:
		if typ := info.TypeOf(x.X); typ != nil {
			if _, isArray := typ.Underlying().(*types.Array); isArray {
				return VariableOf(info, x.X)
			}
		}
	}
	return x
}

// TakesAddress reports whether x selects a pointer method from an operand that is not a pointer.
func TakesAddress(info *types.Info, x *ast.SelectorExpr) bool {
	s := info.Selections[x]
	if s == nil || s.Kind() != types.MethodVal || Deref(s.Recv()) != s.Recv() {
		return false
	}
	return types.NewMethodSet(s.Recv()).Lookup(s.Obj().Pkg(), s.Obj().Name()) == nil
}
