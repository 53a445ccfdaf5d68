package bind

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/gotypes"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// A machineCall is a call of a generated method. Its zero value stands for a call of anything else.
type machineCall struct {
	generatedMethod
	receiver ast.Expr
}

func (c pendingCode) machineCall(call *ast.CallExpr) machineCall {
	selector, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	callee, _ := typeutil.Callee(c.owner.info, call).(*types.Func)
	generated, ok := c.owner.generators[callee]
	if ok && selector != nil && c.owner.info.Selections[selector].Kind() == types.MethodVal {
		return machineCall{generated, selector.X}
	}
	return machineCall{}
}

// isSelf reports whether a call is certainly on the running machine. That is so if its receiver is fsm, or is
// the only machine of this type that the context holds.
func (c pendingCode) isSelf(call machineCall) bool {
	m := c.owner
	if call.machine != m || c.given(call.receiver) == "fsm" {
		return call.machine == m
	}
	field, ok := ast.Unparen(call.receiver).(*ast.SelectorExpr)
	if !ok || !types.Identical(m.info.TypeOf(field), m.typ) {
		return false
	}
	isHolder := func(v *types.Var) bool { return v.Name() == c.given(field.X) }
	if !slices.ContainsFunc(m.context, isHolder) {
		return false
	}
	held := 0
	for _, v := range m.context {
		if s, ok := gotypes.Deref(v.Type()).Underlying().(*types.Struct); ok {
			for field := range s.Fields() {
				if m.holdsMachine(field.Type()) {
					held++
				}
			}
		}
	}
	return held == 1
}

// noteMoves records a call that fires an event at the directive's own machine, or that forces any machine to
// a constant state.
func (c pendingCode) noteMoves(x *ast.CallExpr, around []ast.Node) {
	m := c.owner
	call := c.machineCall(x)
	if call.machine == m && strings.HasPrefix(call.name, "Fire") {
		c.code.Fires = true
	}
	if call.name != "Force" || len(x.Args) != len(call.params) || call.machine.pkgBinder != m.pkgBinder {
		return
	}
	target := call.machine.constantState(m.info, x.Args[len(x.Args)-1])
	switch {
	case target == nil:
	case c.isSelf(call):
		c.code.Forces = append(c.code.Forces, &machine.Force{Target: target, When: c.conditionAt(x, around)})
	case call.machine.Builds.Within(m.Builds):
		// Without this test, the other machine's output would differ from build to build.
		target.Forced = true
	}
}

// conditionAt returns the condition that must hold for the code to reach a node.
func (c pendingCode) conditionAt(n ast.Node, around []ast.Node) *machine.Formula {
	when := &machine.Formula{Truth: machine.True}
	for _, outer := range slices.Backward(around) {
		var test *machine.Formula
		switch outer := outer.(type) {
		case *ast.BlockStmt, *ast.ExprStmt:
		case *ast.IfStmt:
			if n == outer.Body {
				test = c.formula(outer.Cond)
			} else if n == outer.Else {
				test = &machine.Formula{Op: machine.Not, X: c.formula(outer.Cond)}
			}
		default:
			test = eitherWay
		}
		n = outer
		if test != nil {
			when = &machine.Formula{Op: machine.And, X: test, Y: when}
		}
	}
	return when
}
