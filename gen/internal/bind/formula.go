package bind

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

var connectives = map[token.Token]machine.Op{
	token.LAND: machine.And,
	token.LOR:  machine.Or,
	token.EQL:  machine.Equal,
	token.NEQ:  machine.Equal,
}

var eitherWay = &machine.Formula{Truth: machine.Maybe}

// formula reduces a condition to what the validator understands: the literals true and false, and calls of
// fsm.In and fsm.Done. Anything else can go either way. That includes a named constant, which we treat as a
// setting.
func (c pendingCode) formula(x ast.Expr) *machine.Formula {
	m := c.owner
	switch x := ast.Unparen(x).(type) {
	case *ast.Ident:
		literal, ok := m.info.Uses[x].(*types.Const)
		if ok && literal.Pkg() == nil && literal.Val().Kind() == constant.Bool {
			return &machine.Formula{Truth: machine.Known(constant.BoolVal(literal.Val()))}
		}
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
		call := c.machineCall(x)
		switch {
		case call.receiver == nil || c.given(call.receiver) != "fsm":
		case call.name == "Done":
			return &machine.Formula{Op: machine.Done, State: m.Root}
		case call.name == "In" && len(x.Args) == 1 && m.constantState(m.info, x.Args[0]) != nil:
			return &machine.Formula{Op: machine.In, State: m.constantState(m.info, x.Args[0])}
		}
	}
	return eitherWay
}

// constantState returns the state that x stands for, if it is a constant.
func (m *machineBinder) constantState(info *types.Info, x ast.Expr) *machine.State {
	if value := info.Types[x].Value; value != nil {
		return m.stateOf[m.states.byValue[value.ExactString()]]
	}
	return nil
}

var mirrored = map[token.Token]token.Token{
	token.LSS: token.GTR,
	token.LEQ: token.GEQ,
	token.GTR: token.LSS,
	token.GEQ: token.LEQ,
	token.EQL: token.EQL,
	token.NEQ: token.NEQ,
}

// earliest returns a time that elapsed must have reached for the condition to have the value want. It returns
// 0 if the condition shows no such time.
func (c pendingCode) earliest(x ast.Expr, want bool) constant.Value {
	switch x := ast.Unparen(x).(type) {
	case *ast.UnaryExpr:
		if x.Op == token.NOT {
			return c.earliest(x.X, !want)
		}
	case *ast.BinaryExpr:
		if x.Op == token.LAND || x.Op == token.LOR {
			if (x.Op == token.LAND) == want {
				return machine.Later(c.earliest(x.X, want), c.earliest(x.Y, want))
			}
			return machine.Earlier(c.earliest(x.X, want), c.earliest(x.Y, want))
		}
		timer := x.X
		op := x.Op
		limit := x.Y
		if c.variable(limit).role == machine.Elapsed {
			timer, op, limit = limit, mirrored[op], timer
		}
		above := op == token.GTR || op == token.GEQ || op == token.EQL
		below := op == token.LSS || op == token.LEQ || op == token.NEQ
		value := c.owner.info.Types[limit].Value
		if c.variable(timer).role == machine.Elapsed && value != nil && (want && above || !want && below) {
			return machine.Later(value, machine.AtOnce)
		}
	}
	return machine.AtOnce
}
