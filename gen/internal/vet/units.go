package vet

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// CheckTime checks the time of a rule.
func (c Code) CheckTime(x ast.Expr, kind machine.RuleKind) {
	c.vetUnit(x)
	value := c.Info.Types[x].Value
	if kind == machine.Every && value != nil && constant.Sign(value) <= 0 {
		c.Fail(x.Pos(), "the time of every must be positive").Detail("to run on each frame, use //fsm:update")
	}
}

// vetOperands reports a plain number that is compared with a time of a machine's, or added to one.
func (c Code) vetOperands(x *ast.BinaryExpr) {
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
func (c Code) isTime(x ast.Expr) bool {
	switch x := ast.Unparen(x).(type) {
	case *ast.BinaryExpr:
		return isSum(x) && (c.isTime(x.X) || c.isTime(x.Y))
	case *ast.CallExpr:
		method, _ := c.MachineMethod(x)
		return method == "Elapsed" || method == "ElapsedIn"
	}
	_, role := c.Given(x)
	return role == machine.Elapsed || role == machine.Step
}

// vetUnit reports a plain number where a time.Duration belongs: Go would take it for nanoseconds.
func (c Code) vetUnit(x ast.Expr) {
	value := c.Info.Types[x].Value
	if value == nil || !types.Identical(c.Info.TypeOf(x), c.Duration) || constant.Sign(value) == 0 {
		return
	}
	for n := range ast.Preorder(x) {
		id, ok := n.(*ast.Ident)
		if ok && c.Info.Uses[id] != nil && types.Identical(c.Info.Uses[id].Type(), c.Duration) {
			return
		}
	}
	if constant.Compare(value, token.GEQ, constant.MakeInt64(1e6)) {
		return // a millisecond or more: nanoseconds are meant
	}
	problem := c.Fail(x.Pos(), "%s has no unit, so it would mean %s nanoseconds", c.Source(x), value).
		Detail("write %sms or %ss; to count frames, add //fsm:clock int32", value, value)
	c.Offer(problem, x, value.String()+"ms")
	c.Offer(problem, x, value.String()+"s")
}
