package load

import (
	"cmp"
	"go/ast"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// An Import is an import declaration, or an //fsm:import.
type Import struct {
	Name string // "" if the declaration gives none
	Path string
	Pos  token.Pos // of an import declaration
}

// NameOf returns the name by which a file of the package knows an import. If no directive has reached the
// imported package, the name is a guess.
func (pkg *Package) NameOf(i Import) string {
	imported := pkg.Import(i.Path)
	if i.Name == "" && imported != nil && imported.Name != "" {
		return imported.Name
	}
	return cmp.Or(i.Name, guessName(i.Path))
}

var majorVersion = regexp.MustCompile(`[/.]v\d+$`)

// guessName returns the name that a package at importPath has by convention.
func guessName(importPath string) string {
	return strings.TrimPrefix(path.Base(majorVersion.ReplaceAllString(importPath, "")), "go-")
}

func (f *File) readImports() {
	for _, spec := range f.AST.Imports {
		i := Import{Pos: spec.Pos()}
		i.Path, _ = strconv.Unquote(spec.Path.Value) // a bad path names no package
		if spec.Name != nil {
			i.Name = spec.Name.Name
		}
		if i.Path == "C" {
			f.Cgo = true
		} else if i.Name != "_" && i.Path != "" {
			f.Imports = append(f.Imports, i)
		}
	}
}

// DirectiveImports returns the imports that the file's directives can use. An earlier one hides a later one.
// First come those that //fsm:import adds on the given types, then the file's own, and last package time.
func (f *File) DirectiveImports(types []*parse.Decl) []Import {
	var imports []Import
	for _, decl := range types {
		for _, d := range decl.All("import") {
			i := Import{Path: d.Path}
			if len(d.Names) > 0 {
				i.Name = d.Names[0].Name
			}
			imports = append(imports, i)
		}
	}
	return slices.Concat(imports, f.Imports, []Import{{Path: "time"}})
}

// Uses reports whether the file's ordinary Go, as opposed to its directives, may use one of its imports. The
// imported package must have been reached.
func (f *File) Uses(i Import) bool {
	name := f.Package.NameOf(i)
	imported := f.Package.Import(i.Path)
	for n := range ast.Preorder(f.AST) {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			if x, ok := n.X.(*ast.Ident); ok && x.Name == name {
				return true
			}
		case *ast.Ident:
			if name == "." && n.IsExported() && (imported.Declares(n.Name) || imported.HasDirectives()) {
				return true
			}
		}
	}
	return len(f.SyntaxErrs) > 0
}

// ImportNames returns the names that the package's files, in any build, give to their imports.
func (pkg *Package) ImportNames() []string {
	var names []string
	for _, f := range slices.Concat(pkg.Files, pkg.Folder().Outside) {
		for _, i := range f.Imports {
			names = append(names, pkg.NameOf(i))
		}
	}
	return names
}

// DirectivesUse reports whether one of the file's directives takes a name from the import.
func (f *File) DirectivesUse(i Import) bool {
	name := f.Package.NameOf(i)
	imported := f.Package.Import(i.Path)
	for _, decl := range f.Directives.Decls {
		for _, d := range decl.Directives {
			if f.usedImports[i.Path] && slices.ContainsFunc(d.Mentions, func(n parse.Name) bool {
				return (n.Qualifier == name || n.Qualifier == "" && name == ".") && imported.Declares(n.Name)
			}) {
				return true
			}
		}
	}
	return false
}
