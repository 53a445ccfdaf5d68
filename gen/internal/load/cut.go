package load

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"strconv"

	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// Reached returns the package's files, cut down to the declarations and imports that directives reach. The
// late files hold the variables that no type or constant depends on. Their values may use generated code, so
// they must be checked after that has been declared.
func (pkg *Package) Reached() (early, late []*ast.File) {
	if pkg.HasDirectives() {
		pkg.findLateVariables()
	}
	for _, f := range pkg.Files {
		if !f.HasPackageClause() {
			continue
		}
		slices.SortFunc(f.kept, func(a, b *declaration) int { return cmp.Compare(a.node.Pos(), b.node.Pos()) })
		early = append(early, f.cut(false))
		if slices.ContainsFunc(f.kept, func(d *declaration) bool { return d.late }) {
			late = append(late, f.cut(true))
		}
	}
	return early, late
}

func (pkg *Package) findLateVariables() {
	for _, f := range pkg.Files {
		for _, d := range f.kept {
			d.late = d.is(token.VAR)
		}
	}
	var need func(parse.Name)
	need = func(name parse.Name) {
		for _, d := range pkg.find(declared, name.Name) {
			if d.late {
				d.late = false
				mentions(d.node, need, func(string) {})
			}
		}
	}
	for _, f := range pkg.Files {
		for _, d := range f.kept {
			if !d.is(token.VAR) {
				mentions(d.node, need, func(string) {})
			}
		}
		for _, decl := range f.Directives.Decls {
			for _, d := range decl.Directives {
				for _, name := range d.Mentions {
					if d.SpellsTypes() {
						need(name)
					}
				}
			}
		}
	}
}

func (f *File) cut(late bool) *ast.File {
	imports := &ast.GenDecl{Tok: token.IMPORT, Rparen: f.AST.Name.End()}
	for _, spec := range f.AST.Imports {
		if path, _ := strconv.Unquote(spec.Path.Value); f.usedImports[path] || path == "C" {
			imports.Specs = append(imports.Specs, spec)
		}
	}
	cut := *f.AST
	cut.Name = &ast.Ident{NamePos: f.AST.Name.Pos(), Name: f.Package.Name}
	cut.Decls = []ast.Decl{imports}
	for _, d := range f.kept {
		if d.late == late {
			cut.Decls = append(cut.Decls, f.withoutUnread(d.node))
		}
	}
	return &cut
}

// withoutUnread returns a copy of the declaration in which a placeholder replaces the type of each field that
// was not read.
func (f *File) withoutUnread(decl ast.Decl) ast.Decl {
	group, ok := decl.(*ast.GenDecl)
	if !ok {
		return decl
	}
	spec, s := plainStruct(group)
	if s == nil {
		return decl
	}
	fields := slices.Clone(s.Fields.List)
	for i, field := range fields {
		if f.unread[field.Type] {
			fields[i] = &ast.Field{
				Names: field.Names,
				Type:  &ast.BadExpr{From: field.Type.Pos(), To: field.Type.End()},
				Tag:   field.Tag,
			}
		}
	}
	s = &ast.StructType{Struct: s.Struct, Fields: &ast.FieldList{List: fields}}
	return &ast.GenDecl{
		TokPos: group.TokPos,
		Tok:    token.TYPE,
		Specs:  []ast.Spec{&ast.TypeSpec{Name: spec.Name, Type: s}},
	}
}

// plainStruct returns the struct that a declaration defines, unless it is generic or an alias.
func plainStruct(decl *ast.GenDecl) (*ast.TypeSpec, *ast.StructType) {
	spec, ok := decl.Specs[0].(*ast.TypeSpec)
	if !ok || spec.TypeParams != nil || spec.Assign.IsValid() {
		return nil, nil
	}
	s, _ := spec.Type.(*ast.StructType)
	return spec, s
}
