package load

import (
	"go/ast"
	"go/token"
	"path/filepath"
	"slices"
)

// A Folder is all the hand-written Go files beside a package's, whatever their builds.
// Generated code must fit each build that it is in, and one run type-checks only one.
type Folder struct {
	Files    []*File // by name; those of other packages too
	Outside  []*File // those of the package that this build leaves out
	declared map[string][]Declaration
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
	names := goFilesIn(pkg.Dir)
	files := make([]*File, len(names))
	for _, f := range pkg.Files {
		if i, found := slices.BinarySearch(names, filepath.Base(f.Path)); found {
			files[i] = f
		}
	}
	outside := make([]bool, len(names))
	inParallel(len(names), func(i int) {
		path := filepath.Join(pkg.Dir, names[i])
		if files[i] != nil || slices.Contains(pkg.Outputs, path) {
			return
		}
		if f, err := readFile(path); err == nil && !f.isOutput() { // no build can use a file that cannot be read
			f.Package = pkg
			f.parse(true)
			files[i], outside[i] = f, true
		}
	})
	pkg.folder = &Folder{declared: map[string][]Declaration{}}
	for i, f := range files {
		if f == nil {
			continue
		}
		pkg.folder.Files = append(pkg.folder.Files, f)
		if outside[i] && f.AST.Name.Name != pkg.Name {
			continue
		}
		if pkg.folder.index(f); outside[i] {
			pkg.folder.Outside = append(pkg.folder.Outside, f)
		}
	}
	return pkg.folder
}

func (folder *Folder) index(f *File) {
	add := func(prefix string, names ...*ast.Ident) {
		for _, name := range names {
			folder.declared[prefix+name.Name] = append(folder.declared[prefix+name.Name], Declaration{f, name.Pos()})
		}
	}
	for _, decl := range f.AST.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if receiver := receiverName(decl); receiver != "" {
				add(receiver+".", decl.Name)
			} else {
				add("", decl.Name)
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.ValueSpec:
					add("", spec.Names...)
				case *ast.TypeSpec:
					add("", spec.Name)
				}
			}
		}
	}
}

// Declarations returns the package's top-level names in all its builds. A method's is Type.Method.
func (folder *Folder) Declarations() map[string][]Declaration { return folder.declared }
