package load

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/builds"
	"github.com/fsmgen/fsmgen/gen/internal/header"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// A File is a Go file that fsmgen did not write.
type File struct {
	Path       string
	Package    *Package
	Source     string
	AST        *ast.File
	SyntaxErrs scanner.ErrorList
	Directives parse.File
	Imports    []Import
	Cgo        bool // it imports "C"

	mayHaveDirectives bool // judged by the text alone, which is much quicker than parsing
	*syntax
	declarations map[ast.Decl]*declaration
	kept         []*declaration
	usedImports  map[string]bool
	unread       map[ast.Node]bool // the types of fields that nothing selects
	builds       *builds.Set
}

func (prog *Program) readFile(path string) (*File, error) {
	source, err := prog.config.Overlay.Read(path)
	return &File{
		Path:              path,
		mayHaveDirectives: parse.Likely(source),
		Source:            source,
		declarations:      map[ast.Decl]*declaration{},
		usedImports:       map[string]bool{},
		unread:            map[ast.Node]bool{},
	}, err
}

// isOutput reports whether fsmgen wrote the file.
func (f *File) isOutput() bool { return header.Marks(f.Path, f.Source) }

// HasPackageClause reports whether the parser could read the package clause. If it could not, it has read
// nothing else.
func (f *File) HasPackageClause() bool { return f.AST.Name.Name != "" }

// parse reads the file's Go, and its directives too if its package may have any.
func (f *File) parse(annotated bool) {
	s := f.Package.prog.syntaxOf(f, annotated)
	f.syntax = s
	f.Source = s.source
	f.AST = s.tree
	f.SyntaxErrs = s.errors
	f.Directives = s.directives
	f.Directives.Problems = s.directives.Problems.Clone()
	f.Directives.Suspects = s.directives.Suspects.Clone()
	f.readImports()
	f.Package.prog.files.Store(f.Path, f)
}

// Types returns the file's types that have directives.
func (f *File) Types() []*parse.Decl {
	return slices.DeleteFunc(slices.Clone(f.Directives.Decls), func(decl *parse.Decl) bool { return !decl.IsType })
}

// Builds returns the builds that compile the file.
func (f *File) Builds() builds.Set {
	if f.builds == nil {
		fset := token.NewFileSet()
		top, _ := parser.ParseFile(fset, f.Path, f.Source, parser.ImportsOnly|parser.ParseComments) // errors are in SyntaxErrs
		f.builds = new(builds.Of(fset, f.Path, top))
		f.builds.Since = f.Package.GoVersion()
	}
	return *f.builds
}

// topLevel matches where a top-level declaration starts in a formatted file, with the comments above it.
var topLevel = regexp.MustCompile(`(?m)^(?://.*\n)*(const|type|var|func)\b`)

// Lost returns the text of the declarations that syntax errors have kept the parser from reading.
// An error within a function loses nothing that fsmgen needs.
func (f *File) Lost() string {
	if len(f.SyntaxErrs) == 0 {
		return ""
	}
	if !f.HasPackageClause() {
		return f.Source
	}
	read := map[int]bool{}
	for _, decl := range f.AST.Decls {
		_, bad := decl.(*ast.BadDecl)
		read[int(decl.Pos()-f.AST.FileStart)] = !bad
	}
	var lost strings.Builder
	starts := topLevel.FindAllStringSubmatchIndex(f.Source, -1)
	for i, at := range starts {
		start := at[0]
		keyword := at[2]
		end := len(f.Source)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		broken := slices.ContainsFunc(f.SyntaxErrs, func(e *scanner.Error) bool {
			return start <= e.Pos.Offset && e.Pos.Offset <= end
		})
		text := f.Source[start:end]
		if !read[keyword] || broken && (f.Source[keyword:at[3]] != "func" || parse.Likely(text)) {
			lost.WriteString(text)
		}
	}
	return lost.String()
}

// TooNew explains that the file may be written in a later Go than this program knows, or returns "".
func (f *File) TooNew() string {
	needs := []string{f.AST.GoVersion, f.Package.GoVersion()}
	releases := f.Package.prog.Context.ReleaseTags
	if f.Package.Module == nil || len(f.SyntaxErrs) > 0 {
		needs = append(needs, releases[len(releases)-1])
	}
	if i := slices.IndexFunc(needs, isNewer); i >= 0 {
		return fmt.Sprintf("package %s may be written for %s, but fsmgen was built with %s: "+
			"install fsmgen again with the newer Go", f.Package.Path, needs[i], builtWith)
	}
	return ""
}
