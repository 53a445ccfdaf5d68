package bind

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/vet"
)

// This file shows a directive's Go to package vet.

// vet reports Go that type-checks, but that a directive may not hold.
func (c pendingCode) vet() {
	m := c.owner
	code := vet.Code{Directive: c, Info: m.info, StateType: m.states.typ, Duration: m.duration(), Context: m.context}
	switch c.role {
	case condition:
		code.CheckCondition(c.expression())
	case period:
		code.CheckTime(c.expression(), c.rule.Kind)
	}
	code.CheckBody(c.body())
}

func (c pendingCode) TypeName(typ types.Type) string { return c.owner.relative(typ) }

func (c pendingCode) Given(x ast.Expr) (string, machine.Given) {
	v := c.variable(x)
	return v.name, v.role
}

func (c pendingCode) MachineMethod(x *ast.CallExpr) (name string, waits bool) {
	call := c.machineCall(x)
	return call.name, call.traits&queued != 0 && c.isSelf(call) && len(x.Args) == len(call.params)
}

func (c pendingCode) AskForPointer(problem *diag.Diagnostic, name string) {
	problem.Detail("declare %s as a pointer", name)
	i := slices.IndexFunc(c.scope, func(v variable) bool { return v.name == name })
	if c.scope[i].pos.IsValid() {
		c.owner.offerPointer(problem, name, c.scope[i].pos)
	}
}

// offerPointer offers a fix that turns the parameter at pos into a pointer. It does not if the parameter
// shares its type with the next one, as in a, b T.
func (p *pkgBinder) offerPointer(problem *diag.Diagnostic, name string, pos token.Pos) {
	at := p.position(pos)
	rest := p.prog.Source(at.Filename)[at.Offset+len(name):]
	if strings.HasPrefix(rest, " ") {
		problem.Offer("declare "+name+" as a pointer", diag.Replace(diag.Shift(at, len(name)+1), 0, "*"))
	}
}
