package load

import (
	"go/ast"
	"go/token"

	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// An outline finds one file's declarations by name. It is cached with the file, so an edit costs nothing for
// the files that it leaves alone. A declaration is a function, a method, one type or variable specification,
// or a whole constant group, for the sake of iota.
type outline struct {
	all      []ast.Decl
	declared map[string][]named
	methods  map[string][]named // by receiver type
	derived  map[string][]named // constant groups and aliases, by each name that they mention
}

// named is a declaration, with the name in it that was asked for.
type named struct {
	ast.Decl
	name *ast.Ident
}

func outlineOf(file *ast.File) *outline {
	o := &outline{declared: map[string][]named{}, methods: map[string][]named{}, derived: map[string][]named{}}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if receiver := receiverName(decl); receiver != "" {
				o.methods[receiver] = append(o.methods[receiver], named{decl, decl.Name})
				o.all = append(o.all, decl)
			} else if decl.Recv == nil && decl.Name.Name != "init" {
				o.declare(decl, decl.Name)
			}
		case *ast.GenDecl:
			o.addGroup(decl)
		}
	}
	return o
}

func (o *outline) addGroup(group *ast.GenDecl) {
	decl := group
	if group.Tok == token.CONST && len(group.Specs) > 0 {
		o.derive(decl)
	}
	for _, spec := range group.Specs {
		if group.Tok != token.CONST {
			decl = &ast.GenDecl{TokPos: spec.Pos(), Tok: group.Tok, Specs: []ast.Spec{spec}}
		}
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			o.declare(decl, spec.Names...)
		case *ast.TypeSpec:
			o.declare(decl, spec.Name)
			if spec.Assign.IsValid() {
				o.derive(decl)
			}
		}
	}
}

func (o *outline) declare(decl ast.Decl, names ...*ast.Ident) {
	if n := len(o.all); n == 0 || o.all[n-1] != decl {
		o.all = append(o.all, decl)
	}
	for _, name := range names {
		if name.Name != "_" {
			o.declared[name.Name] = append(o.declared[name.Name], named{decl, name})
		}
	}
}

func (o *outline) derive(decl ast.Decl) {
	mentions(decl, func(name parse.Name) {
		users := o.derived[name.Name]
		if name.Qualifier == "" && (len(users) == 0 || users[len(users)-1].Decl != decl) {
			o.derived[name.Name] = append(users, named{Decl: decl})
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
