package bind

import (
	"go/ast"
	"go/types"
	"path/filepath"
	"strings"
)

// checkValid reports an operand whose type is unknown because its declaration
// is broken. go/types says nothing about those, nor about anything made from them.
func (f *fragment) checkValid(root ast.Node) {
	p := f.scratch.binder
	if len(p.broken) == 0 {
		return // any unknown type comes from C, and is left to the compiler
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
	problem := f.fail(unknown.Pos(), "the type of %s is unknown, because of an error elsewhere", f.source(unknown))
	p.reportOnce(problem)
	if at := p.position(cause.Pos); at.Filename == "" {
		problem.Detail("%s", cause.Msg)
	} else {
		problem.Detail("%s:%d:%d: %s", filepath.Base(at.Filename), at.Line, at.Column, cause.Msg)
	}
}

func (p *pkgBinder) isUnknown(id *ast.Ident) bool {
	switch obj := p.info.Uses[id].(type) {
	case *types.PkgName, *types.Builtin, *types.Label:
		return false
	case nil:
		return true
	default:
		return isInvalid(obj.Type())
	}
}

func isInvalid(typ types.Type) bool {
	return typ == nil || typ.Underlying() == types.Typ[types.Invalid] || strings.Contains(typ.String(), "invalid type")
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
				cause, near = e, true
			}
		}
	}
	return cause, near
}
