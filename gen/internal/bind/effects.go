package bind

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/gotypes"

	"golang.org/x/tools/go/types/typeutil"
)

// reenters reports whether n may run code that fires at the machine, or may move or overwrite the machine.
func (c pendingCode) reenters(n ast.Node) bool {
	m := c.owner
	switch n := n.(type) {
	case *ast.CallExpr:
		switch callee := typeutil.Callee(m.info, n).(type) {
		case *types.Builtin:
			return slices.Contains([]string{"append", "copy", "clear"}, callee.Name()) &&
				m.mayHoldMachine(m.info.TypeOf(n.Args[0]))
		case *types.Func:
			if recv := callee.Signature().Recv(); recv != nil {
				generated := m.generators[callee]
				isOwnQuery := generated.machine == m && generated.traits&query != 0
				return !isOwnQuery && !types.Identical(recv.Type(), m.duration())
			}
			return callee.Pkg().Path() != "math"
		}
		return !m.info.Types[n.Fun].IsType()
	case *ast.RangeStmt:
		if typ := m.info.TypeOf(n.X); typ != nil {
			if _, overFunc := typ.Underlying().(*types.Signature); overFunc {
				return true
			}
		}
	}
	return slices.ContainsFunc(gotypes.Assigned(n), func(x ast.Expr) bool { return m.mayHoldMachine(m.info.TypeOf(x)) })
}

// acts reports whether n, which is part of an expression, has a side effect other than calling the user's
// code.
func (c pendingCode) acts(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	case *ast.CallExpr:
		builtin, ok := typeutil.Callee(c.owner.info, n).(*types.Builtin)
		return ok && slices.Contains([]string{"append", "copy", "recover"}, builtin.Name())
	}
	return false
}

// mayHoldMachine reports whether a value of the type has the machine inside it, or in a slice.
func (m *machineBinder) mayHoldMachine(typ types.Type) bool {
	var is func(types.Type) bool
	is = func(typ types.Type) bool {
		slice, ok := typ.Underlying().(*types.Slice)
		return types.Identical(typ, m.typ) || ok && gotypes.Holds(slice.Elem(), is, m.containers)
	}
	return gotypes.Holds(typ, is, m.containers)
}

// mayNeverEnd reports whether go vet might consider the code after the statement unreachable.
func mayNeverEnd(stmt ast.Stmt) bool {
	switch stmt := stmt.(type) {
	case *ast.ExprStmt:
		call, ok := stmt.X.(*ast.CallExpr)
		return ok && types.ExprString(call.Fun) == "panic"
	case *ast.ForStmt:
		return stmt.Cond == nil
	case *ast.BlockStmt:
		return slices.ContainsFunc(stmt.List, mayNeverEnd)
	case *ast.IfStmt:
		return stmt.Else != nil && mayNeverEnd(stmt.Body) && mayNeverEnd(stmt.Else)
	case *ast.SwitchStmt:
		return allNeverEnd(stmt.Body)
	case *ast.TypeSwitchStmt:
		return allNeverEnd(stmt.Body)
	case *ast.SelectStmt:
		return allNeverEnd(stmt.Body)
	case *ast.CaseClause:
		return slices.ContainsFunc(stmt.Body, mayNeverEnd)
	case *ast.CommClause:
		return slices.ContainsFunc(stmt.Body, mayNeverEnd)
	}
	return false
}

func allNeverEnd(clauses *ast.BlockStmt) bool {
	return !slices.ContainsFunc(clauses.List, func(clause ast.Stmt) bool { return !mayNeverEnd(clause) })
}
