package bind

import (
	"go/ast"
	"go/constant"
	"go/token"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

var connectives = map[token.Token]machine.Op{token.LAND: machine.And, token.LOR: machine.Or, token.EQL: machine.Equal, token.NEQ: machine.Equal}

// formula reduces a condition to its constants and fsm.In tests.
func (c pendingCode) formula(x ast.Expr) *machine.Formula {
	m := c.owner
	if value := m.info.Types[x].Value; value != nil && value.Kind() == constant.Bool {
		return &machine.Formula{Truth: machine.Known(constant.BoolVal(value))}
	}
	switch x := ast.Unparen(x).(type) {
	case *ast.UnaryExpr:
		if x.Op == token.NOT {
			return &machine.Formula{Op: machine.Not, X: c.formula(x.X)}
		}
	case *ast.BinaryExpr:
		if op, ok := connectives[x.Op]; ok {
			f := &machine.Formula{Op: op, X: c.formula(x.X), Y: c.formula(x.Y)}
			if op == machine.Equal && (f.X.Allows(true) && f.X.Allows(false) || f.Y.Allows(true) && f.Y.Allows(false)) {
				break
			}
			if x.Op == token.NEQ {
				return &machine.Formula{Op: machine.Not, X: f}
			}
			return f
		}
	case *ast.CallExpr:
		if fun, ok := x.Fun.(*ast.SelectorExpr); ok && c.given(fun.X) == "fsm" && fun.Sel.Name == "In" {
			if value := m.info.Types[x.Args[0]].Value; value != nil && m.states.byValue[value.ExactString()] != nil {
				return &machine.Formula{Op: machine.In, State: m.stateOf[m.states.byValue[value.ExactString()]]}
			}
		}
	}
	return &machine.Formula{Truth: machine.Maybe}
}
