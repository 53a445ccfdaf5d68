package load

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"
)

// A Derivation is a type that gets the fields of another type, but would not be saved correctly with them.
type Derivation struct {
	Pos      token.Pos
	Embedded bool // True if it is a struct that embeds the other type, and false if it is defined from it.
}

// A typeName is a package-level name of some type.
type typeName struct {
	pkg  *Package
	name string
}

// Derivations returns the places where the matched packages embed a type, or define a type from it. It finds
// the type under its own name in pkg, and under any alias. It works on syntax trees, because it must also
// look in function bodies, which are never type-checked.
func (pkg *Package) Derivations(name string) []Derivation {
	var found []Derivation
	names := []typeName{{pkg, name}}
	for i := 0; i < len(names); i++ {
		target := names[i]
		for _, f := range target.possibleUsers() {
			for _, b := range f.borrowers() {
				if !f.denotes(b.typ, b.around, target) {
					continue
				}
				_, pointer := ast.Unparen(b.typ).(*ast.StarExpr)
				switch {
				case b.spec == nil:
					found = append(found, Derivation{b.typ.Pos(), true})
				case !b.spec.Assign.IsValid() && !pointer:
					found = append(found, Derivation{b.spec.Name.Pos(), false})
				case b.spec.Assign.IsValid() && len(b.around) == 3 &&
					!slices.Contains(names, typeName{f.Package, b.spec.Name.Name}):
					names = append(names, typeName{f.Package, b.spec.Name.Name})
				}
			}
		}
	}
	return found
}

// A borrower is an embedded field, or a type that is declared from another.
type borrower struct {
	typ    ast.Expr
	spec   *ast.TypeSpec // nil for a field
	around []ast.Node
}

func borrowersIn(file *ast.File) (all []borrower) {
	ast.PreorderStack(file, nil, func(n ast.Node, around []ast.Node) bool {
		switch n := n.(type) {
		case *ast.StructType:
			for _, field := range n.Fields.List {
				if field.Names == nil {
					all = append(all, borrower{field.Type, nil, slices.Clone(around)})
				}
			}
		case *ast.TypeSpec:
			if _, isStruct := n.Type.(*ast.StructType); !isStruct {
				all = append(all, borrower{n.Type, n, append(slices.Clone(around), n)})
			}
		}
		return true
	})
	return all
}

// possibleUsers returns the parsed files that might refer to the name. Those are the files whose text
// contains it.
func (t typeName) possibleUsers() []*File {
	var files []*File
	for _, user := range t.pkg.prog.matched {
		imports := func(f *File) bool { return strings.Contains(f.Source, strconv.Quote(t.pkg.Path)) }
		if user != t.pkg && !slices.ContainsFunc(user.Files, imports) {
			continue
		}
		candidates := user.Files
		if user == t.pkg {
			candidates = slices.Concat(candidates, user.Folder().Outside)
		}
		for _, f := range candidates {
			if strings.Contains(f.Source, t.name) {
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
		return slices.ContainsFunc(f.Imports, func(i Import) bool {
			return i.Path == target.pkg.Path && f.Package.NameOf(i) == name
		})
	}
	switch typ := ast.Unparen(typ).(type) {
	case *ast.StarExpr:
		return f.denotes(typ.X, around, target)
	case *ast.IndexExpr: // This is an instance of a generic alias.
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

// localType returns the declaration that id refers to, if that is inside a function. It also returns the
// nodes around that declaration.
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
				spec, ok := spec.(*ast.TypeSpec)
				if ok && spec.Name.Name == id.Name && spec.End() < id.Pos() {
					return spec, around[:i+1]
				}
			}
		}
	}
	return nil, nil
}
