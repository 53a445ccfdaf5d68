package bind

import (
	"go/ast"
	"go/types"
	"path/filepath"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/gotypes"
)

// checkValid reports an operand whose type is unknown, because its declaration is broken. go/types itself
// stays silent about such an operand, and about every expression that contains it.
func (f *fragment) checkValid(root ast.Node) {
	p := f.scratch.binder
	if len(p.broken) == 0 {
		return // An unknown type comes from C here, so it is left to the compiler.
	}
	var unknown ast.Expr
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			if p.isUnknown(n.Sel) {
				unknown = n
			}
		case *ast.Ident:
			if p.info.Uses[n] != nil && p.isUnknown(n) && (unknown == nil || n.End() < unknown.End()) {
				unknown = n
			}
		}
		_, selected := n.(*ast.SelectorExpr)
		return unknown == nil || selected
	})
	if unknown == nil || f.failed {
		return
	}
	cause, near := p.causeOf(unknown)
	if p.cgo && !near {
		return
	}
	problem := f.Fail(unknown.Pos(), "the type of %s is unknown, because of an error elsewhere", f.Source(unknown))
	p.reportOnce(problem)
	if at := p.position(cause.Pos); at.Filename == "" {
		problem.Detail("%s", cause.Msg)
	} else {
		problem.Detail("%s:%d:%d: %s", filepath.Base(at.Filename), at.Line, at.Column, cause.Msg).
			See(at, "%s", cause.Msg)
	}
	problem.Details = append(problem.Details, p.tooNew()...)
}

func (p *pkgBinder) isUnknown(id *ast.Ident) bool {
	switch obj := p.info.Uses[id].(type) {
	case *types.PkgName, *types.Builtin, *types.Label:
		return false
	case nil:
		return true
	default:
		return gotypes.IsInvalid(obj.Type())
	}
}

// causeOf picks the error that most likely makes x unknown, and reports whether it is in the file that declares x.
func (p *pkgBinder) causeOf(x ast.Expr) (cause types.Error, near bool) {
	id, ok := x.(*ast.Ident)
	if !ok {
		id = x.(*ast.SelectorExpr).Sel
	}
	cause = p.broken[len(p.broken)-1]
	if obj := p.info.Uses[id]; obj != nil {
		for _, e := range p.broken {
			if p.prog.Fset.File(e.Pos) == p.prog.Fset.File(obj.Pos()) && (!near || cause.Pos < obj.Pos()) {
				cause = e
				near = true
			}
		}
	}
	return cause, near
}

// tooNew returns a line that tells the user to rebuild fsmgen with a newer Go. It does so if fsmgen has
// failed to read a file that a newer Go might accept.
func (b *Binder) tooNew() []string {
	var reasons []string
	for pkg := range b.packages {
		for _, f := range pkg.Files {
			reason := f.TooNew()
			if reason != "" && (len(f.SyntaxErrs) > 0 || slices.ContainsFunc(b.broken, func(e types.Error) bool {
				return f.AST.FileStart <= e.Pos && e.Pos <= f.AST.FileEnd
			})) {
				reasons = append(reasons, reason)
			}
		}
	}
	if len(reasons) == 0 {
		return nil
	}
	return []string{slices.Min(reasons)}
}

// noteUnread records whether the code uses a whole struct, such as in a comparison or a conversion, although
// the type of one of its fields was not read. Such a use can be checked only with all the fields.
func (c pendingCode) noteUnread() {
	p := c.owner.pkgBinder
	ast.PreorderStack(c.body(), nil, func(n ast.Node, around []ast.Node) bool {
		x, ok := n.(ast.Expr)
		if !ok || p.info.Types[x].Type == nil {
			return true
		}
		typ := p.info.Types[x].Type
		switch parent := around[len(around)-1].(type) {
		case *ast.SelectorExpr:
			return true
		case *ast.CallExpr:
			if p.info.Types[parent.Fun].IsType() {
				typ = gotypes.Deref(typ)
			}
		}
		p.usesUnread = p.usesUnread || gotypes.Holds(typ, gotypes.IsInvalid, p.lacking)
		return true
	})
}
