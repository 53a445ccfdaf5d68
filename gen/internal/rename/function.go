package rename

import (
	"go/ast"
	"go/token"
	"slices"
)

// A function is one method in the output. It knows which names are local where.
type function struct {
	*record
	*output
	decl *ast.FuncDecl

	nodes  []ast.Node          // those in its body that a directive can be laid over, in order; nil until they are needed
	scopes map[string][]region // where each local name can be seen
}

func (f *function) index() {
	if f.nodes != nil {
		return
	}
	f.scopes = map[string][]region{}
	ast.PreorderStack(f.decl, nil, func(n ast.Node, around []ast.Node) bool {
		if _, isComment := n.(*ast.CommentGroup); isComment {
			return false
		}
		if n.Pos() >= f.decl.Body.Pos() && !f.isPartOfName(n, around[len(around)-1]) {
			f.nodes = append(f.nodes, n)
		}
		for _, id := range declaredBy(n, around) {
			// A name is not yet visible in the statement that declares it.
			f.scopes[id.Name] = append(f.scopes[id.Name], region{id.Pos(), id.End()}, scopeOf(n, around))
		}
		return true
	})
}

// isPartOfName reports whether a node is an identifier that is no expression by itself.
func (f *function) isPartOfName(n, parent ast.Node) bool {
	switch parent := parent.(type) {
	case *ast.SelectorExpr:
		return n == parent.Sel || f.importOf(n) != ""
	case *ast.BranchStmt, *ast.LabeledStmt:
		return nameOf(n) != ""
	}
	return false
}

// declaredBy returns the local names that a node declares.
func declaredBy(n ast.Node, around []ast.Node) []*ast.Ident {
	var names []ast.Expr
	switch n := n.(type) {
	case *ast.ValueSpec:
		return n.Names
	case *ast.TypeSpec:
		return []*ast.Ident{n.Name}
	case *ast.LabeledStmt:
		return []*ast.Ident{n.Label}
	case *ast.Field:
		switch around[len(around)-2].(type) {
		case *ast.FuncType, *ast.FuncDecl:
			return n.Names
		}
	case *ast.AssignStmt:
		if n.Tok == token.DEFINE {
			names = n.Lhs
		}
	case *ast.RangeStmt:
		if n.Tok == token.DEFINE {
			names = []ast.Expr{n.Key, n.Value}
		}
	}
	var declared []*ast.Ident
	for _, name := range names {
		if id, ok := name.(*ast.Ident); ok {
			declared = append(declared, id)
		}
	}
	return declared
}

// scopeOf returns where the names that a node declares can be seen.
func scopeOf(declaration ast.Node, around []ast.Node) region {
	from := declaration.End()
	switch n := declaration.(type) {
	case *ast.RangeStmt:
		return region{n.Body.Pos(), n.End()}
	case *ast.LabeledStmt, *ast.TypeSpec:
		from = n.Pos()
	}
	for _, outer := range slices.Backward(around) {
		switch outer.(type) {
		case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause, *ast.FuncLit, *ast.FuncDecl,
			*ast.IfStmt, *ast.ForStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt:
			return region{from, outer.End()}
		}
	}
	return region{}
}

// isLocal reports whether an identifier in the function stands for one of its parameters, variables or labels.
func (f *function) isLocal(id *ast.Ident) bool {
	return slices.ContainsFunc(f.scopes[id.Name], func(r region) bool { return r.from <= id.Pos() && id.Pos() < r.to })
}

// importOf returns the path of the package that a node names, or "".
func (f *function) importOf(n ast.Node) string {
	id, ok := n.(*ast.Ident)
	if !ok || f.imports[id.Name] == "" || f.isLocal(id) {
		return ""
	}
	return f.imports[id.Name]
}

// arguments returns the name of the parameter that holds those of the event, or "".
func (f *function) arguments() string {
	params := f.decl.Type.Params.List
	if len(params) == 0 {
		return ""
	}
	last := params[len(params)-1]
	pointer, ok := last.Type.(*ast.StarExpr)
	if !ok || !f.generated[nameOf(pointer.X)] || f.isPinned[global{f.pkg.Path, nameOf(pointer.X)}] {
		return ""
	}
	return last.Names[0].Name
}

// nodesIn returns the nodes that lie wholly in a region, in order.
func (f *function) nodesIn(code region) []ast.Node {
	f.index()
	first, _ := slices.BinarySearchFunc(f.nodes, code.from, func(n ast.Node, pos token.Pos) int {
		return int(n.Pos() - pos)
	})
	var inside []ast.Node
	for _, n := range f.nodes[first:] {
		if n.Pos() >= code.to {
			break
		}
		if n.End() <= code.to {
			inside = append(inside, n)
		}
	}
	return inside
}
