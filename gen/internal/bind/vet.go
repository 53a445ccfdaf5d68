package bind

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// vet reports Go that type-checks, but that a directive may not hold.
func (c pendingCode) vet() {
	switch c.role {
	case condition:
		c.vetCondition(c.expression())
	case period:
		c.vetUnit(c.expression())
		if value := c.owner.info.Types[c.expression()].Value; c.rule.Kind == machine.Every && value != nil && constant.Sign(value) <= 0 {
			c.fail(c.expression().Pos(), "the time of every must be positive").Detail("to run on each frame, use //fsm:update")
		}
	}
	ast.PreorderStack(c.body(), nil, func(n ast.Node, around []ast.Node) bool {
		inHook := !slices.ContainsFunc(around, func(n ast.Node) bool { _, ok := n.(*ast.FuncLit); return ok })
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
		for _, target := range assigned(n) {
			if name := c.given(c.variableOf(target)); name != "" {
				problem := c.fail(target.Pos(), "cannot assign to %s: %s is a copy, and the change would be lost", c.source(target), name)
				if c.given(target) == "" {
					c.askForPointer(problem, name)
				}
			}
		}
		return true
	})
}

func (c pendingCode) vetCondition(x ast.Expr) {
	typ := c.owner.info.TypeOf(x)
	if isInvalid(typ) {
		return
	}
	if basic, ok := typ.Underlying().(*types.Basic); ok && basic.Info()&types.IsBoolean != 0 {
		return
	}
	problem := c.fail(x.Pos(), "a condition is a bool, but %s is of type %s", c.source(x), c.owner.relative(typ))
	if _, isFunc := typ.Underlying().(*types.Signature); isFunc {
		c.offer(problem.Detail("to call it, write %s()", c.source(x)), x, c.source(x)+"()")
	} else if types.Identical(typ, c.owner.states.typ) {
		c.offer(problem.Detail("to test for a state, write fsm.In(%s)", c.source(x)), x, "fsm.In("+c.source(x)+")")
	}
}

func (c pendingCode) vetJump(jumps bool, n ast.Node, keyword string) {
	if jumps {
		c.fail(n.Pos(), "a directive cannot use %s, because it runs inside generated code", keyword).
			Detail("use if, or move the code into a function and call that")
	}
}

func (c pendingCode) vetDroppedError(x ast.Expr) {
	call, ok := ast.Unparen(x).(*ast.CallExpr)
	if !ok || c.cannotFail(call) {
		return
	}
	results, ok := c.owner.info.TypeOf(call).(*types.Tuple)
	if !ok {
		results = types.NewTuple(vars(c.owner.info.TypeOf(call))...)
	}
	for result := range results.Variables() {
		if result.Type() != nil && types.Identical(result.Type(), errorType) {
			blanks := "_"
			for range results.Len() - 1 {
				blanks += ", _"
			}
			problem := c.fail(call.Pos(), "the error that %s returns is dropped", c.source(call.Fun)).
				Detail("handle it, or discard it on purpose: %s = %s", blanks, c.source(call))
			c.offer(problem, call, blanks+" = "+c.source(call))
			return
		}
	}
}

// vetChangeToCopy reports a pointer method that is called, for its effect, on a parameter that is passed by value.
func (c pendingCode) vetChangeToCopy(x ast.Expr) {
	call, ok := ast.Unparen(x).(*ast.CallExpr)
	if !ok {
		return
	}
	method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	if !ok || !c.takesAddress(method) {
		return
	}
	if v := c.variable(c.variableOf(method.X)); v.role == machine.ContextParam || v.role == machine.EventParam {
		c.askForPointer(c.fail(call.Pos(), "%s has a pointer receiver, but %s is a copy, and what it changes would be lost", c.source(method), v.name), v.name)
	}
}

func (c pendingCode) askForPointer(problem *diag.Diagnostic, name string) {
	problem.Detail("declare %s as a pointer", name)
	if i := slices.IndexFunc(c.scope, func(v variable) bool { return v.name == name }); c.scope[i].pos.IsValid() {
		c.owner.offerPointer(problem, name, c.scope[i].pos)
	}
}

// offerPointer offers to make a pointer of the parameter that is declared at pos, if it has a type to itself.
func (p *pkgBinder) offerPointer(problem *diag.Diagnostic, name string, pos token.Pos) {
	at := p.position(pos)
	if rest := p.prog.Source(at.Filename)[at.Offset+len(name):]; strings.HasPrefix(rest, " ") {
		problem.Offer("declare "+name+" as a pointer", diag.Replace(diag.Shift(at, len(name)+1), 0, "*"))
	}
}

// vetContext reports a call that will wait in the machine's queue, and so will not get the context that it is given.
func (c pendingCode) vetContext(x *ast.CallExpr) {
	call := c.machineCall(x)
	if call.traits&queued == 0 || !c.isSelf(call) || len(x.Args) != len(call.params) {
		return
	}
	for i, own := range c.owner.context {
		if v := c.variable(x.Args[i]); own.Name() != "_" && (v.role != machine.ContextParam || v.name != own.Name()) {
			problem := c.fail(x.Args[i].Pos(), "this %s waits for the running step, and then runs with its %s and not with %s", call.name, own.Name(), c.source(x.Args[i])).
				Detail("pass %s; data for one event belongs in //fsm:params", own.Name())
			c.offer(problem, x.Args[i], own.Name())
		}
	}
}

// cannotFail reports whether a call prints to standard output, or writes to memory.
func (c pendingCode) cannotFail(call *ast.CallExpr) bool {
	callee, ok := typeutil.Callee(c.owner.info, call).(*types.Func)
	if !ok || callee.Pkg() == nil {
		return false
	}
	isMemory := func(typ types.Type) bool {
		named, ok := types.Unalias(deref(typ)).(*types.Named)
		return ok && named.Obj().Pkg() != nil && slices.Contains([]string{"strings.Builder", "bytes.Buffer"}, named.Obj().Pkg().Path()+"."+named.Obj().Name())
	}
	switch callee.FullName() {
	case "fmt.Print", "fmt.Printf", "fmt.Println":
		return true
	case "fmt.Fprint", "fmt.Fprintf", "fmt.Fprintln", "io.WriteString":
		return isMemory(c.owner.info.TypeOf(call.Args[0]))
	}
	receiver := callee.Signature().Recv()
	return receiver != nil && isMemory(receiver.Type()) && slices.Contains([]string{"Write", "WriteByte", "WriteRune", "WriteString"}, callee.Name())
}

// assigned returns what a statement assigns to.
func assigned(n ast.Node) []ast.Expr {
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

// variableOf returns the variable that x is a part of, unless a pointer, slice or map lies between.
func (c pendingCode) variableOf(x ast.Expr) ast.Expr {
	info := c.owner.info
	switch x := ast.Unparen(x).(type) {
	case *ast.SelectorExpr:
		if selection := info.Selections[x]; selection != nil && !selection.Indirect() {
			return c.variableOf(x.X)
		}
	case *ast.IndexExpr:
		if typ := info.TypeOf(x.X); typ != nil {
			if _, isArray := typ.Underlying().(*types.Array); isArray {
				return c.variableOf(x.X)
			}
		}
	}
	return x
}
