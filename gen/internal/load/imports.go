package load

import (
	"cmp"
	"go/build/constraint"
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
}

// LocalName returns the name by which the importing file knows pkg.
func (i Import) LocalName(pkg *Package) string { return cmp.Or(i.Name, pkg.Name, guessName(i.Path)) }

var majorVersion = regexp.MustCompile(`[/.]v\d+$`)

// guessName returns the name that a package at importPath has by convention.
func guessName(importPath string) string {
	return strings.TrimPrefix(path.Base(majorVersion.ReplaceAllString(importPath, "")), "go-")
}

func (f *File) imports() []Import {
	var imports []Import
	for _, spec := range f.AST.Imports {
		i := Import{}
		i.Path, _ = strconv.Unquote(spec.Path.Value) // a bad path names no package
		if spec.Name != nil {
			i.Name = spec.Name.Name
		}
		if i.Name != "_" && i.Path != "C" {
			imports = append(imports, i)
		}
	}
	return imports
}

// UsesCgo reports whether the file imports "C".
func (f *File) UsesCgo() bool {
	for _, spec := range f.AST.Imports {
		if spec.Path.Value == `"C"` {
			return true
		}
	}
	return false
}

// Constraint returns the build expression that decides whether a file with directives is compiled, or "".
func (f *File) Constraint() string {
	var all constraint.Expr
	if f.UsesCgo() {
		all = &constraint.TagExpr{Tag: "cgo"}
	}
	for _, group := range f.AST.Comments {
		for _, comment := range group.List {
			if comment.Pos() > f.AST.Package || !constraint.IsGoBuild(comment.Text) {
				continue
			}
			if x, err := constraint.Parse(comment.Text); err == nil && all != nil {
				all = &constraint.AndExpr{X: x, Y: all}
			} else if err == nil {
				all = x
			}
		}
	}
	if all == nil {
		return ""
	}
	return all.String()
}

// DirectiveImports returns the imports in scope for the file's directives, strongest
// first: those that //fsm:import adds on the given types, the file's own, and time.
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
	return slices.Concat(imports, f.imports(), []Import{{Path: "time"}})
}

// Types returns the package's types that have directives, in declaration order.
func (pkg *Package) Types() []*parse.Decl {
	var types []*parse.Decl
	for _, f := range pkg.Files {
		for _, decl := range f.Directives.Decls {
			if decl.IsType {
				types = append(types, decl)
			}
		}
	}
	return types
}

// ImportNames returns the names that the package's files give to their imports.
func (pkg *Package) ImportNames() []string {
	var names []string
	for _, f := range pkg.Files {
		for _, i := range f.imports() {
			names = append(names, cmp.Or(i.Name, guessName(i.Path)))
		}
	}
	return names
}

// mayBeCalled reports whether the qualifier can stand for this import of f. Only listing a package
// tells its name for sure, so a guess decides unless the file never uses the guessed name.
func (f *File) mayBeCalled(i Import, qualifier string) bool {
	if i.Name != "" {
		return i.Name == qualifier
	}
	guess := guessName(i.Path)
	return guess == qualifier || i.Path != "time" && !(token.IsIdentifier(guess) && strings.Contains(f.source, guess+"."))
}
