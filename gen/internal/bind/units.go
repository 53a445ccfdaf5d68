package bind

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// vetOperands reports a plain number that is compared with a time of a machine's, or added to one.
func (c pendingCode) vetOperands(x *ast.BinaryExpr) {
	switch {
	case x.Op.Precedence() != token.LSS.Precedence() && !isSum(x):
	case c.isTime(x.X):
		c.vetUnit(x.Y)
	case c.isTime(x.Y):
		c.vetUnit(x.X)
	}
}

// isSum reports whether the result has the unit of both operands.
func isSum(x *ast.BinaryExpr) bool {
	return x.Op == token.ADD || x.Op == token.SUB || x.Op == token.REM
}

// isTime reports whether x is a timer or a time step, or a sum with one.
func (c pendingCode) isTime(x ast.Expr) bool {
	switch x := ast.Unparen(x).(type) {
	case *ast.BinaryExpr:
		return isSum(x) && (c.isTime(x.X) || c.isTime(x.Y))
	case *ast.CallExpr:
		return slices.Contains([]string{"Elapsed", "ElapsedIn"}, c.machineCall(x).name)
	}
	return c.variable(x).role == machine.Elapsed || c.variable(x).role == machine.Step
}

// vetUnit reports a plain number where a time.Duration belongs: Go would take it for nanoseconds.
func (c pendingCode) vetUnit(x ast.Expr) {
	m := c.owner
	value := m.info.Types[x].Value
	if value == nil || !types.Identical(m.info.TypeOf(x), m.duration()) || constant.Sign(value) == 0 {
		return
	}
	for n := range ast.Preorder(x) {
		if id, ok := n.(*ast.Ident); ok && m.info.Uses[id] != nil && types.Identical(m.info.Uses[id].Type(), m.duration()) {
			return
		}
	}
	if constant.Compare(value, token.GEQ, constant.MakeInt64(1e6)) {
		return // a millisecond or more: nanoseconds are meant
	}
	problem := c.fail(x.Pos(), "%s has no unit, so it would mean %s nanoseconds", c.source(x), value).
		Detail("write %sms or %ss; to count frames, add //fsm:clock int32", value, value)
	c.offer(problem, x, value.String()+"ms")
	c.offer(problem, x, value.String()+"s")
}
