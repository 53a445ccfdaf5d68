package load

import (
	"go/token"
	"go/version"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/parallel"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// A Package is a Go package, read only as far as it is needed.
type Package struct {
	Path, Name, Dir string
	Module          *packages.Module // nil for the standard library
	Err             error            // the reason, if it has no files
	Files           []*File          // sorted by name, without those that fsmgen wrote
	Outputs         []string         // the paths of the files that fsmgen wrote

	prog *Program
	// The import path that a pattern uses for it. For an external test package, that is the path of the
	// package under test.
	listedAs string
	standard bool
	paths    []string
	readErr  error
	listErr  error // what the go command found wrong with it
	parsed   bool
	reached  map[string]bool
	folder   *Folder
}

// GoVersion returns the language version of the package, or "" for the latest.
func (pkg *Package) GoVersion() string {
	switch {
	case pkg.Module == nil:
		return ""
	case pkg.Module.GoVersion == "":
		return "go1.16" // as the go command assumes
	}
	return version.Lang("go" + pkg.Module.GoVersion)
}

// IsEditable reports whether the package is the user's, and not a library's.
func (pkg *Package) IsEditable() bool { return pkg.Module != nil && pkg.Module.Main }

// Import returns the package that an import path leads to from this one, or nil if no directive reaches it.
func (pkg *Package) Import(path string) *Package { return pkg.prog.byPath[pkg.resolve(path)] }

// resolve returns the full path of an import. It differs for the standard library's own copies of other
// modules.
func (pkg *Package) resolve(path string) string {
	if first, _, _ := strings.Cut(path, "/"); pkg.standard && strings.Contains(first, ".") {
		return "vendor/" + path
	}
	return path
}

// MayImport reports whether Go's rule about internal folders lets the package import the path.
func (pkg *Package) MayImport(path string) bool {
	i := strings.LastIndex("/"+path+"/", "/internal/")
	return i < 0 || i > 0 && strings.HasPrefix(pkg.listedAs+"/", path[:i])
}

// HasDirectives reports whether any file has a directive, sound or not.
func (pkg *Package) HasDirectives() bool {
	return slices.ContainsFunc(pkg.Files, func(f *File) bool {
		return len(f.Directives.Decls) > 0 || len(f.Directives.Problems) > 0
	})
}

// Types returns the package's types that have directives, in declaration order.
func (pkg *Package) Types() []*parse.Decl {
	var types []*parse.Decl
	for _, f := range pkg.Files {
		types = append(types, f.Types()...)
	}
	return types
}

func (pkg *Package) read() {
	for _, path := range pkg.paths {
		file, err := pkg.prog.readFile(path)
		switch {
		case err != nil:
			pkg.readErr = err
		case file.isOutput():
			pkg.Outputs = append(pkg.Outputs, path)
		default:
			file.Package = pkg
			pkg.Files = append(pkg.Files, file)
		}
	}
	pkg.paths = nil
}

func (pkg *Package) parse() {
	if pkg.parsed {
		return
	}
	pkg.parsed = true
	pkg.read()
	annotated := pkg.mayBeRoot()
	parallel.For(len(pkg.Files), func(i int) { pkg.Files[i].parse(annotated) })
	for _, f := range pkg.Files {
		if f.HasPackageClause() && (pkg.Name == "" || len(pkg.Outputs) > 0) {
			pkg.Name = f.AST.Name.Name // old output may have misled the go command
		}
	}
}

const notGo = "this file is not valid Go: "

// IsAboutGo reports whether a problem is a syntax error of Go's own.
func IsAboutGo(problem *diag.Diagnostic) bool { return strings.HasPrefix(problem.Message, notGo) }

// SyntaxErrors returns the first syntax error of each file that has any.
func (pkg *Package) SyntaxErrors() diag.List {
	var problems diag.List
	for _, f := range pkg.Files {
		if len(f.SyntaxErrs) > 0 {
			problem := problems.Add(f.SyntaxErrs[0].Pos, diag.Syntax, notGo+"%s", f.SyntaxErrs[0].Msg)
			if reason := f.TooNew(); reason != "" {
				problem.Detail("%s", reason)
			}
		}
	}
	return problems
}

// Unread returns the problems that have kept part of the package from being read. While there are any, no old
// output is removed.
func (pkg *Package) Unread() diag.List {
	problems := pkg.SyntaxErrors()
	for _, f := range pkg.Folder().Files {
		// The go command leaves out a file whose constraint is malformed, without saying that it is for another build.
		_, err := pkg.prog.Context.MatchFile(pkg.Dir, filepath.Base(f.Path))
		if err != nil && len(f.Directives.Decls) > 0 {
			problems.Add(token.Position{Filename: f.Path, Line: 1, Column: 1}, diag.Syntax,
				"the go command cannot read this file: %v", err)
		} else if len(f.SyntaxErrs) > 0 && f.mayHaveDirectives && !slices.Contains(pkg.Files, f) {
			problems.Add(f.SyntaxErrs[0].Pos, diag.Syntax, notGo+"%s", f.SyntaxErrs[0].Msg)
		}
	}
	return problems
}
