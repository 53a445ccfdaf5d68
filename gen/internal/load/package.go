package load

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/version"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/tools/go/packages"

	"github.com/fsmgen/fsmgen/gen/internal/header"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// A Package is a Go package, read only as far as it is needed.
type Package struct {
	Path, Name, Dir string
	Module          *packages.Module // nil for the standard library
	Err             error            // why it has no files
	Files           []*File          // by name, without fsmgen's own
	Outputs         []string         // the paths of fsmgen's own

	prog    *Program
	paths   []string
	readErr error
	listErr error // what the go command found wrong with it
	parsed  bool
	index
}

// A File is a Go file that fsmgen did not write.
type File struct {
	Path       string
	Package    *Package
	AST        *ast.File
	SyntaxErr  *scanner.Error // the first, if any
	Directives parse.File

	MayHaveDirectives bool // judged by the text alone, which is much quicker than parsing

	source      string
	kept        []*declaration
	usedImports map[string]bool
	unread      map[ast.Node]bool // the types of fields and methods that nothing selects
}

// GoVersion returns the language version of the package, or "" for the latest.
func (pkg *Package) GoVersion() string {
	if pkg.Module == nil {
		return ""
	}
	return version.Lang("go" + pkg.Module.GoVersion)
}

func (pkg *Package) read() {
	slices.Sort(pkg.paths)
	for _, path := range pkg.paths {
		switch file, err := readFile(path); {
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

func readFile(path string) (*File, error) {
	content, err := os.ReadFile(path)
	source := string(content)
	return &File{Path: path, MayHaveDirectives: parse.Likely(source), source: source, usedImports: map[string]bool{}, unread: map[ast.Node]bool{}}, err
}

// isOutput reports whether fsmgen wrote the file.
func (f *File) isOutput() bool { return header.Marks(f.source) }

// HasPackageClause reports whether the parser got as far as that. If not, it read nothing else.
func (f *File) HasPackageClause() bool { return f.AST.Name.Name != "" }

// HasDirectives reports whether the file has any directive, sound or not.
func (f *File) HasDirectives() bool {
	return len(f.Directives.Decls) > 0 || len(f.Directives.Problems) > 0
}

func (pkg *Package) parse() {
	if pkg.parsed {
		return
	}
	pkg.parsed = true
	pkg.read()
	inParallel(len(pkg.Files), func(i int) { pkg.Files[i].parse(pkg.prog.Fset) })
	for _, f := range pkg.Files {
		if f.HasPackageClause() && (pkg.Name == "" || len(pkg.Outputs) > 0) {
			pkg.Name = f.AST.Name.Name // old output may have misled the go command
		}
		pkg.indexFile(f)
	}
}

func (f *File) parse(fset *token.FileSet) {
	mode := parser.SkipObjectResolution | parser.AllErrors
	if f.MayHaveDirectives {
		mode |= parser.ParseComments
	}
	var err error
	f.AST, err = parser.ParseFile(fset, f.Path, f.source, mode)
	if list, ok := err.(scanner.ErrorList); ok && strings.TrimSpace(f.source) != "" {
		f.SyntaxErr = list[0]
	}
	if f.MayHaveDirectives {
		f.Directives = *parse.Directives(fset, f.AST)
	}
}

// Embeddings returns where a struct in a matched package embeds the type that pkg calls name.
func (pkg *Package) Embeddings(name string) []token.Pos {
	var found []token.Pos
	imported := strconv.Quote(pkg.Path)
	for _, user := range pkg.prog.matched {
		for _, f := range user.Files {
			if user != pkg && !strings.Contains(f.source, imported) || !strings.Contains(f.source, name) {
				continue
			}
			user.parse()
			ast.Inspect(f.AST, func(n ast.Node) bool {
				if s, ok := n.(*ast.StructType); ok {
					for _, field := range s.Fields.List {
						if field.Names == nil && f.refersTo(field.Type, pkg, name) {
							found = append(found, field.Pos())
						}
					}
				}
				return true
			})
		}
	}
	return found
}

// refersTo reports whether typ, or what it points to, is the type that pkg calls name.
func (f *File) refersTo(typ ast.Expr, pkg *Package, name string) bool {
	switch typ := typ.(type) {
	case *ast.StarExpr:
		return f.refersTo(typ.X, pkg, name)
	case *ast.Ident:
		return f.Package == pkg && typ.Name == name
	case *ast.SelectorExpr:
		x, _ := typ.X.(*ast.Ident)
		return x != nil && typ.Sel.Name == name && slices.ContainsFunc(f.imports(), func(i Import) bool {
			return i.Path == pkg.Path && i.LocalName(pkg) == x.Name
		})
	}
	return false
}

func inParallel(n int, do func(int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	workers.Wait()
}
