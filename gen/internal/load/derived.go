package load

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"
)

// A Derivation is a type that takes over another's fields, and not its encoding.
type Derivation struct {
	Pos      token.Pos
	Embedded bool // it is a struct that embeds the other; else it is defined from it
}

// A typeName is a package-level name of some type.
type typeName struct {
	pkg  *Package
	name string
}

// Derivations returns where the matched packages embed the type that pkg calls name, or define a type from it,
// under that name or any alias. Function bodies count, and are never type-checked, so it goes by the syntax tree.
func (pkg *Package) Derivations(name string) []Derivation {
	var found []Derivation
	names := []typeName{{pkg, name}}
	for i := 0; i < len(names); i++ {
		target := names[i]
		for _, f := range target.possibleUsers() {
			ast.PreorderStack(f.AST, nil, func(n ast.Node, around []ast.Node) bool {
				switch n := n.(type) {
				case *ast.StructType:
					for _, field := range n.Fields.List {
						if field.Names == nil && f.denotes(field.Type, around, target) {
							found = append(found, Derivation{field.Pos(), true})
						}
					}
				case *ast.TypeSpec:
					_, pointer := ast.Unparen(n.Type).(*ast.StarExpr)
					switch alias := (typeName{f.Package, n.Name.Name}); {
					case !f.denotes(n.Type, append(around, n), target):
					case !n.Assign.IsValid() && !pointer:
						found = append(found, Derivation{n.Name.Pos(), false})
					case n.Assign.IsValid() && len(around) == 2 && !slices.Contains(names, alias):
						names = append(names, alias)
					}
				}
				return true
			})
		}
	}
	return found
}

// possibleUsers returns the parsed files that can refer to the name. Any that does must spell it.
func (t typeName) possibleUsers() []*File {
	var files []*File
	for _, user := range t.pkg.prog.matched {
		imports := func(f *File) bool { return strings.Contains(f.source, strconv.Quote(t.pkg.Path)) }
		if user != t.pkg && !slices.ContainsFunc(user.Files, imports) {
			continue
		}
		candidates := user.Files
		if user == t.pkg {
			candidates = slices.Concat(candidates, user.Folder().Outside)
		}
		for _, f := range candidates {
			if strings.Contains(f.source, t.name) {
				user.parse()
				files = append(files, f)
			}
		}
	}
	return files
}

// denotes reports whether typ, within the nodes around it, is the target or a pointer to it.
func (f *File) denotes(typ ast.Expr, around []ast.Node, target typeName) bool {
	importedAs := func(name string) bool {
		return slices.ContainsFunc(f.Imports, func(i Import) bool { return i.Path == target.pkg.Path && f.Package.NameOf(i) == name })
	}
	switch typ := ast.Unparen(typ).(type) {
	case *ast.StarExpr:
		return f.denotes(typ.X, around, target)
	case *ast.IndexExpr: // of a generic alias
		return f.denotes(typ.X, around, target)
	case *ast.IndexListExpr:
		return f.denotes(typ.X, around, target)
	case *ast.SelectorExpr:
		x, _ := typ.X.(*ast.Ident)
		return x != nil && typ.Sel.Name == target.name && importedAs(x.Name)
	case *ast.Ident:
		if local, outer := localType(typ, around); local != nil {
			return local.Assign.IsValid() && f.denotes(local.Type, outer, target)
		}
		return typ.Name == target.name && (f.Package == target.pkg || importedAs("."))
	}
	return false
}

// localType returns the declaration within a function that id refers to, if any, and the nodes around that.
func localType(id *ast.Ident, around []ast.Node) (*ast.TypeSpec, []ast.Node) {
	for i, outer := range slices.Backward(around) {
		var statements []ast.Stmt
		switch outer := outer.(type) {
		case *ast.BlockStmt:
			statements = outer.List
		case *ast.CaseClause:
			statements = outer.Body
		}
		for _, statement := range statements {
			decl, ok := statement.(*ast.DeclStmt)
			if !ok {
				continue
			}
			for _, spec := range decl.Decl.(*ast.GenDecl).Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok && spec.Name.Name == id.Name && spec.End() < id.Pos() {
					return spec, around[:i+1]
				}
			}
		}
	}
	return nil, nil
}
