package bind

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/fsmgen/fsmgen/gen/internal/gotypes"

	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// A fragment is one declaration in a scratch file. It wraps some snippets of Go from directives.
type fragment struct {
	scratch   *scratchFile
	owner     *machineBinder // nil for an event's parameters
	offset    int
	pieces    []piece
	decl      ast.Decl
	scope     []variable // the names that its code is given
	failed    bool
	essential bool // The simulator needs it too, so its errors are always reported.
}

// A piece is a snippet, at an offset in its scratch file.
type piece struct {
	*parse.Snippet
	offset int
}

// spelled returns the type expression of a fragment made by parameters or typeName.
func (f *fragment) spelled() ast.Expr {
	return f.decl.(*ast.GenDecl).Specs[0].(*ast.ValueSpec).Type.(*ast.StarExpr).X.(*ast.ArrayType).Elt
}

// origin returns the place in a directive that a place in the fragment stands for.
func (f *fragment) origin(pos token.Pos) token.Pos {
	offset := f.scratch.file.Offset(pos)
	at := f.pieces[0]
	for _, piece := range f.pieces {
		if piece.offset <= offset {
			at = piece
		}
	}
	return at.Pos + token.Pos(max(0, min(offset-at.offset, len(at.Text))))
}

// Source returns the text of a node as the directive has it.
func (f *fragment) Source(n ast.Node) string {
	start := f.scratch.file.Offset(n.Pos())
	end := f.scratch.file.Offset(n.End())
	for _, piece := range f.pieces {
		if piece.offset <= start && end <= piece.offset+len(piece.Text) {
			return piece.Text[start-piece.offset : end-piece.offset]
		}
	}
	return f.pieces[0].Text
}

// typ returns the type that a fragment spells, or nil if that was reported as wrong.
func (f *fragment) typ() types.Type {
	if f.failed {
		return nil
	}
	f.checkValid(f.spelled())
	f.checkVisible(f.spelled())
	typ := f.scratch.binder.info.TypeOf(f.spelled())
	if gotypes.IsInvalid(typ) && !f.failed {
		f.Fail(f.spelled().Pos(), "this type depends on C, which generated code cannot name")
	}
	if f.failed {
		return nil
	}
	return typ
}

// variables returns the parameters that a fragment lists, with their positions in the directive. In a sketch,
// a parameter whose type is unknown can hold anything.
func (f *fragment) variables(d *parse.Directive) (vars []*types.Var, ok bool) {
	signature, ok := f.typ().(*types.Signature)
	p := f.scratch.binder
	if !ok {
		for _, name := range d.Names {
			vars = append(vars, types.NewParam(name.Pos, p.types, name.Name, types.NewInterfaceType(nil, nil)))
		}
		return vars, p.prog.Sketch
	}
	for v := range signature.Params().Variables() {
		vars = append(vars, types.NewParam(f.origin(v.Pos()), v.Pkg(), v.Name(), v.Type()))
	}
	return vars, true
}
