package load

import (
	"go/ast"
	"go/token"
	"maps"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// A declaration is the unit that is kept or dropped: a function, a method, one
// type or variable specification, or a whole constant group, for the sake of iota.
type declaration struct {
	file *File
	node ast.Decl
	kept bool
	late bool // see File.Reached
}

// An index finds a package's declarations by name.
type index struct {
	declared map[string][]*declaration
	methods  map[string][]*declaration // by receiver type
	derived  map[string][]*declaration // constant groups and aliases, by each name that they mention
	all      []*declaration
	reached  map[string]bool
}

func (x *index) indexFile(f *File) {
	if x.declared == nil {
		x.declared, x.methods, x.derived = map[string][]*declaration{}, map[string][]*declaration{}, map[string][]*declaration{}
	}
	for _, node := range f.AST.Decls {
		switch node := node.(type) {
		case *ast.FuncDecl:
			d := &declaration{file: f, node: node}
			if receiver := receiverName(node); receiver != "" {
				x.methods[receiver], x.all = append(x.methods[receiver], d), append(x.all, d)
			} else if node.Recv == nil && node.Name.Name != "init" {
				x.declare(d, node.Name)
			}
		case *ast.GenDecl:
			x.indexGroup(f, node)
		}
	}
}

func (x *index) indexGroup(f *File, group *ast.GenDecl) {
	d := &declaration{file: f, node: group}
	if group.Tok == token.CONST && len(group.Specs) > 0 {
		x.derive(d)
	}
	for _, spec := range group.Specs {
		if group.Tok != token.CONST {
			d = &declaration{file: f, node: &ast.GenDecl{TokPos: spec.Pos(), Tok: group.Tok, Specs: []ast.Spec{spec}}}
		}
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			x.declare(d, spec.Names...)
		case *ast.TypeSpec:
			x.declare(d, spec.Name)
			if spec.Assign.IsValid() {
				x.derive(d)
			}
		}
	}
}

func (x *index) declare(d *declaration, names ...*ast.Ident) {
	if n := len(x.all); n == 0 || x.all[n-1] != d {
		x.all = append(x.all, d)
	}
	for _, name := range names {
		if name.Name != "_" {
			x.declared[name.Name] = append(x.declared[name.Name], d)
		}
	}
}

func (x *index) derive(d *declaration) {
	mentions(d.node, func(name parse.Name) {
		if users := x.derived[name.Name]; name.Qualifier == "" && (len(users) == 0 || users[len(users)-1] != d) {
			x.derived[name.Name] = append(users, d)
		}
	}, func(string) {})
}

func receiverName(fn *ast.FuncDecl) string {
	if fn.Recv == nil || len(fn.Recv.List) == 0 {
		return ""
	}
	for n := range ast.Preorder(fn.Recv.List[0].Type) {
		if id, ok := n.(*ast.Ident); ok {
			return id.Name
		}
	}
	return ""
}

// mentions calls visit for each name that node refers to outside function bodies,
// and selects for each field or method that it selects or that its interfaces list.
func mentions(node ast.Node, visit func(parse.Name), selects func(string)) {
	ast.Inspect(node, func(n ast.Node) bool {
		var inner ast.Node
		switch n := n.(type) {
		case *ast.BlockStmt:
			return false
		case *ast.Ident:
			visit(parse.Name{Name: n.Name})
		case *ast.InterfaceType:
			for _, method := range n.Methods.List {
				for _, name := range method.Names {
					selects(name.Name)
				}
			}
		case *ast.FuncDecl:
			inner = n.Type
		case *ast.Field:
			inner = n.Type
		case *ast.SelectorExpr:
			if x, ok := n.X.(*ast.Ident); ok {
				visit(parse.Name{Qualifier: x.Name, Name: n.Sel.Name})
			}
			selects(n.Sel.Name)
			inner = n.X
		}
		if inner != nil {
			mentions(inner, visit, selects)
		}
		return inner == nil
	})
}

// Declared lists the names that the package declares by hand, reached or not.
func (x *index) Declared() []string { return slices.Sorted(maps.Keys(x.declared)) }

// Declares reports whether the package declares name by hand.
func (x *index) Declares(name string) bool { return len(x.declared[name]) > 0 }

// is reports whether the declaration has the keyword: const, var or type.
func (d *declaration) is(keyword token.Token) bool {
	group, ok := d.node.(*ast.GenDecl)
	return ok && group.Tok == keyword
}
