// Package vet reports Go that type-checks, but that is a mistake in a directive: a change that would be
// lost, a dropped error, a time without a unit, or a jump out of generated code.
package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/gotypes"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// A Directive knows what the names in some Go stand for, and where that Go stands in the user's file.
type Directive interface {
	// Source returns a node as the user wrote it.
	Source(n ast.Node) string
	// TypeName returns a type as the user would write it.
	TypeName(typ types.Type) string
	// Given returns the name and role of the parameter that x is. If it is none, they are zero.
	Given(x ast.Expr) (string, machine.Given)
	// MachineMethod returns the name of the generated method that x calls, or "",
	// and whether the call will wait in the queue of the running machine.
	MachineMethod(x *ast.CallExpr) (name string, waits bool)

	// Fail reports a problem.
	Fail(pos token.Pos, format string, args ...any) *diag.Diagnostic
	// Offer adds to a problem a fix that replaces a node.
	Offer(problem *diag.Diagnostic, n ast.Node, text string)
	// AskForPointer adds to a problem the advice to declare a parameter as a pointer.
	AskForPointer(problem *diag.Diagnostic, name string)
}

// Code is the type-checked Go of one directive.
type Code struct {
	Directive
	Info      *types.Info
	StateType types.Type
	Duration  types.Type   // time.Duration
	Context   []*types.Var // the machine's context parameters
}

// CheckBody checks the block that holds the directive's Go.
func (c Code) CheckBody(body *ast.BlockStmt) {
	ast.PreorderStack(body, nil, func(n ast.Node, around []ast.Node) bool {
		inHook := !slices.ContainsFunc(around, func(n ast.Node) bool {
			_, ok := n.(*ast.FuncLit)
			return ok
		})
		switch n := n.(type) {
		case *ast.ReturnStmt:
			c.vetJump(inHook, n, "return")
		case *ast.DeferStmt:
			c.vetJump(inHook, n, "defer")
		case *ast.BranchStmt:
			c.vetJump(inHook && n.Tok == token.GOTO, n, "goto")
		case *ast.ExprStmt:
			c.vetDroppedError(n.X)
			c.vetChangeToCopy(n.X)
		case *ast.CallExpr:
			c.vetContext(n)
		case *ast.BinaryExpr:
			c.vetOperands(n)
		}
		for _, target := range gotypes.Assigned(n) {
			c.vetAssignment(target)
		}
		return true
	})
}

// vetAssignment reports an assignment that would change only a copy.
func (c Code) vetAssignment(target ast.Expr) {
	name, _ := c.Given(gotypes.VariableOf(c.Info, target))
	if name == "" {
		return
	}
	problem := c.Fail(target.Pos(), "cannot assign to %s: %s is a copy, and the change would be lost",
		c.Source(target), name)
	if whole, _ := c.Given(target); whole == "" {
		c.AskForPointer(problem, name)
	}
}

// CheckCondition checks the condition of a rule.
func (c Code) CheckCondition(x ast.Expr) {
	typ := c.Info.TypeOf(x)
	if gotypes.IsInvalid(typ) {
		return
	}
	basic, ok := typ.Underlying().(*types.Basic)
	if ok && basic.Info()&types.IsBoolean != 0 {
		return
	}
	text := c.Source(x)
	problem := c.Fail(x.Pos(), "a condition is a bool, but %s is of type %s", text, c.TypeName(typ))
	if _, isFunc := typ.Underlying().(*types.Signature); isFunc {
		problem.Detail("to call it, write %s()", text)
		c.Offer(problem, x, text+"()")
	} else if types.Identical(typ, c.StateType) {
		problem.Detail("to test for a state, write fsm.In(%s)", text)
		c.Offer(problem, x, "fsm.In("+text+")")
	}
}

func (c Code) vetJump(jumps bool, n ast.Node, keyword string) {
	if jumps {
		c.Fail(n.Pos(), "a directive cannot use %s, because it runs inside generated code", keyword).
			Detail("use if, or move the code into a function and call that")
	}
}

func (c Code) vetDroppedError(x ast.Expr) {
	call, ok := ast.Unparen(x).(*ast.CallExpr)
	if !ok || c.cannotFail(call) {
		return
	}
	results, ok := c.Info.TypeOf(call).(*types.Tuple)
	if !ok {
		results = types.NewTuple(types.NewParam(token.NoPos, nil, "", c.Info.TypeOf(call)))
	}
	for result := range results.Variables() {
		if result.Type() != nil && types.Identical(result.Type(), types.Universe.Lookup("error").Type()) {
			blanks := "_"
			for range results.Len() - 1 {
				blanks += ", _"
			}
			problem := c.Fail(call.Pos(), "the error that %s returns is dropped", c.Source(call.Fun)).
				Detail("handle it, or discard it on purpose: %s = %s", blanks, c.Source(call))
			c.Offer(problem, call, blanks+" = "+c.Source(call))
			return
		}
	}
}

// vetChangeToCopy reports a pointer method that is called, for its effect, on a parameter that is passed by value.
func (c Code) vetChangeToCopy(x ast.Expr) {
	call, ok := ast.Unparen(x).(*ast.CallExpr)
	if !ok {
		return
	}
	method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	if !ok || !gotypes.TakesAddress(c.Info, method) {
		return
	}
	name, role := c.Given(gotypes.VariableOf(c.Info, method.X))
	if role == machine.ContextParam || role == machine.EventParam || role == machine.HookParam {
		const format = "%s has a pointer receiver, but %s is a copy, and what it changes would be lost"
		c.AskForPointer(c.Fail(call.Pos(), format, c.Source(method), name), name)
	}
}

// vetContext reports a call that will wait in the machine's queue, and so will not get the context that it is given.
func (c Code) vetContext(x *ast.CallExpr) {
	method, waits := c.MachineMethod(x)
	if !waits {
		return
	}
	for i, own := range c.Context {
		name, role := c.Given(x.Args[i])
		if own.Name() == "_" || role == machine.ContextParam && name == own.Name() {
			continue
		}
		const format = "this %s waits for the running step, and then runs with its %s and not with %s"
		problem := c.Fail(x.Args[i].Pos(), format, method, own.Name(), c.Source(x.Args[i]))
		problem.Detail("pass %s; data for one event belongs in //fsm:params", own.Name())
		c.Offer(problem, x.Args[i], own.Name())
	}
}

// cannotFail reports whether a call prints to standard output, or writes to memory.
func (c Code) cannotFail(call *ast.CallExpr) bool {
	callee, ok := typeutil.Callee(c.Info, call).(*types.Func)
	if !ok || callee.Pkg() == nil {
		return false
	}
	isMemory := func(typ types.Type) bool {
		named, ok := types.Unalias(gotypes.Deref(typ)).(*types.Named)
		if !ok || named.Obj().Pkg() == nil {
			return false
		}
		name := named.Obj().Pkg().Path() + "." + named.Obj().Name()
		return name == "strings.Builder" || name == "bytes.Buffer"
	}
	switch callee.FullName() {
	case "fmt.Print", "fmt.Printf", "fmt.Println":
		return true
	case "fmt.Fprint", "fmt.Fprintf", "fmt.Fprintln", "io.WriteString":
		return isMemory(c.Info.TypeOf(call.Args[0]))
	}
	receiver := callee.Signature().Recv()
	isWrite := slices.Contains([]string{"Write", "WriteByte", "WriteRune", "WriteString"}, callee.Name())
	return isWrite && receiver != nil && isMemory(receiver.Type())
}
