package load

import (
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/parallel"
)

// A Folder is all the hand-written Go files in a package's folder, whichever builds they are in. We need them
// because generated code must fit every build that it is in, while one run type-checks only one build.
type Folder struct {
	Files   []*File // sorted by name, including those of other packages
	Outside []*File // the package's files that this build leaves out
	own     []*File // the package's files, in any build
}

// A Declaration is the place where a file declares a name.
type Declaration struct {
	File *File
	Pos  token.Pos
}

// Folder reads the package's folder, the first time that it is called.
func (pkg *Package) Folder() *Folder {
	if pkg.folder != nil {
		return pkg.folder
	}
	names := pkg.prog.config.Overlay.GoFilesIn(pkg.Dir)
	files := make([]*File, len(names))
	for _, f := range pkg.Files {
		if i, found := slices.BinarySearch(names, filepath.Base(f.Path)); found {
			files[i] = f
		}
	}
	outside := make([]bool, len(names))
	parallel.For(len(names), func(i int) {
		path := filepath.Join(pkg.Dir, names[i])
		if files[i] != nil || slices.Contains(pkg.Outputs, path) {
			return
		}
		if f, err := pkg.prog.readFile(path); err == nil && !f.isOutput() { // no build can use a file that cannot be read
			f.Package = pkg
			f.parse(true)
			files[i] = f
			outside[i] = true
		}
	})
	pkg.folder = new(Folder)
	for i, f := range files {
		if f == nil {
			continue
		}
		pkg.folder.Files = append(pkg.folder.Files, f)
		if outside[i] && f.AST.Name.Name != pkg.Name {
			continue
		}
		pkg.folder.own = append(pkg.folder.own, f)
		if outside[i] {
			pkg.folder.Outside = append(pkg.folder.Outside, f)
		}
	}
	return pkg.folder
}

// Declarations returns where the package declares a top-level name, or a Type.Method, in all its builds.
func (folder *Folder) Declarations(name string) (all []Declaration) {
	for _, f := range folder.own {
		found := f.outline.declared[name]
		typeName, method, isMethod := strings.Cut(name, ".")
		if isMethod {
			found = f.outline.methods[typeName]
		}
		for _, n := range found {
			if !isMethod || n.name.Name == method {
				all = append(all, Declaration{f, n.name.Pos()})
			}
		}
	}
	return all
}

// MethodsOf returns the names of a type's methods in all the package's builds.
func (folder *Folder) MethodsOf(typeName string) (names []string) {
	for _, f := range folder.own {
		for _, method := range f.outline.methods[typeName] {
			names = append(names, method.name.Name)
		}
	}
	return names
}
