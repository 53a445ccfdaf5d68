// Package load finds the packages that have machines, and cuts them and their
// dependencies down to the declarations that directives reach. It compiles
// nothing, so it needs neither a build cache nor C headers.
package load

import (
	"errors"
	"fmt"
	"go/build"
	"go/token"
	"go/version"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A Program is the packages of one run.
type Program struct {
	Fset  *token.FileSet
	Roots []*Package // those matched by the patterns that have directives or old output

	dir     string
	tags    string
	stdlib  string // the folder of the standard library
	matched []*Package
	byPath  map[string]*Package
}

// Load reads the packages that match the patterns, as seen from dir with the given build tags.
func Load(dir, tags string, patterns []string) (*Program, error) {
	if i := slices.IndexFunc(patterns, func(p string) bool { return strings.HasSuffix(p, ".go") }); i >= 0 {
		return nil, fmt.Errorf("%s is a file: name its package instead", patterns[i])
	}
	prog := &Program{Fset: token.NewFileSet(), dir: dir, tags: tags, byPath: map[string]*Package{}}
	listed, err := prog.list(false, append(patterns[:len(patterns):len(patterns)], "time"))
	if err != nil {
		return nil, err
	}
	for _, l := range listed {
		switch pkg := prog.add(l); {
		case l.PkgPath == "time":
			prog.stdlib = filepath.Dir(l.Dir)
		case l.Dir == "":
			return nil, pkg.Err
		default:
			prog.matched = append(prog.matched, pkg)
		}
	}
	if err := prog.findRoots(); err != nil {
		return nil, err
	}
	for _, pattern := range patterns {
		if matches := prog.matcher(pattern, len(patterns)); !slices.ContainsFunc(prog.Roots, matches) {
			return nil, prog.noMachine(pattern, matches)
		}
	}
	return prog, prog.reach()
}

func (prog *Program) noMachine(pattern string, matches func(*Package) bool) error {
	for _, pkg := range prog.matched {
		if matches(pkg) && pkg.listErr != nil {
			return fmt.Errorf("no machine in %s: %w", pattern, pkg.listErr)
		}
	}
	return fmt.Errorf("no machine in %s: a machine is a type with //fsm:machine above it, in a file of this build", pattern)
}

func (prog *Program) list(tests bool, patterns []string) ([]*packages.Package, error) {
	config := &packages.Config{Dir: prog.dir, Tests: tests, Mode: packages.NeedName | packages.NeedFiles | packages.NeedModule}
	config.Env = append([]string{"GOGC=400"}, os.Environ()...) // go list is brief, and a tenth of it is collecting garbage
	if prog.tags != "" {
		config.BuildFlags = []string{"-tags=" + prog.tags}
	}
	listed, err := packages.Load(config, patterns...)
	if err != nil {
		// The go command's own words follow the exit status.
		_, words, _ := strings.Cut(err.Error(), "stderr: ")
		if words = strings.TrimSpace(words); words != "" {
			err = errors.New(words)
		}
		if strings.Contains(words, "requires go >=") || strings.Contains(words, "download go1") {
			err = fmt.Errorf("%w\n\tthe module needs a newer Go, and fsmgen was built with %s: install that Go, and then fsmgen again", err, runtime.Version())
		}
	}
	return listed, err
}

func (prog *Program) add(l *packages.Package) *Package {
	pkg := &Package{Path: l.PkgPath, Name: l.Name, Dir: l.Dir, Module: l.Module, paths: l.GoFiles, prog: prog}
	if len(l.Errors) > 0 {
		pkg.listErr = errors.New(strings.TrimPrefix(l.Errors[0].Error(), "-: "))
	}
	if len(l.GoFiles) == 0 {
		pkg.Err = pkg.listErr
	}
	prog.byPath[pkg.Path] = pkg
	return pkg
}

// findRoots reads the matched packages. Listing test files is slow, so it is done only where they matter.
func (prog *Program) findRoots() error {
	inTests := make([]bool, len(prog.matched))
	inParallel(len(prog.matched), func(i int) {
		pkg := prog.matched[i]
		pkg.read()
		if inTests[i] = testsMatter(pkg.Dir); !inTests[i] && pkg.mayBeRoot() {
			pkg.parse()
		}
	})
	var tested []string
	for i, pkg := range prog.matched {
		if inTests[i] {
			tested = append(tested, pkg.Dir)
		}
	}
	if err := prog.addTests(tested); err != nil {
		return err
	}
	for _, pkg := range prog.matched {
		if pkg.readErr != nil {
			return pkg.readErr
		}
		if !pkg.mayBeRoot() {
			continue
		}
		if v := pkg.GoVersion(); version.IsValid(runtime.Version()) && version.Compare(v, version.Lang(runtime.Version())) > 0 {
			return fmt.Errorf("module %s needs go%s, but fsmgen was built with %s: install fsmgen again with the newer Go",
				pkg.Module.Path, pkg.Module.GoVersion, runtime.Version())
		}
		pkg.parse()
		if len(pkg.Outputs) > 0 || slices.ContainsFunc(pkg.Files, (*File).HasDirectives) {
			prog.Roots = append(prog.Roots, pkg)
		}
	}
	return nil
}

func (pkg *Package) mayBeRoot() bool {
	return len(pkg.Outputs) > 0 || slices.ContainsFunc(pkg.Files, func(f *File) bool { return f.MayHaveDirectives })
}

func testsMatter(dir string) bool {
	entries, _ := os.ReadDir(dir) // the go command has just read it
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		if !strings.HasSuffix(entry.Name(), "_test.go") {
			return false
		}
		file, err := readFile(filepath.Join(dir, entry.Name()))
		return err == nil && (file.MayHaveDirectives || file.isOutput())
	})
}

// addTests replaces the packages in dirs by the variants that include their tests.
func (prog *Program) addTests(dirs []string) error {
	if len(dirs) == 0 {
		return nil
	}
	listed, err := prog.list(true, dirs)
	for _, l := range listed {
		if l.ID == l.PkgPath || !strings.HasSuffix(l.ID, ".test]") {
			continue
		}
		old := prog.byPath[l.PkgPath]
		prog.matched = slices.DeleteFunc(prog.matched, func(pkg *Package) bool { return pkg == old })
		pkg := prog.add(l)
		pkg.read()
		prog.matched = append(prog.matched, pkg)
	}
	return err
}

// matcher tells which of the listed packages one of several patterns accounts for.
func (prog *Program) matcher(pattern string, among int) func(*Package) bool {
	if among == 1 || slices.Contains([]string{"all", "work", "tool"}, pattern) {
		return func(*Package) bool { return true }
	}
	byDir := build.IsLocalImport(filepath.ToSlash(pattern)) || filepath.IsAbs(pattern)
	if byDir && !filepath.IsAbs(pattern) {
		pattern = filepath.Join(prog.dir, pattern)
	}
	wildcards := strings.NewReplacer(`/\.\.\.`, `(/.*)?`, `\.\.\.`, `.*`)
	match := regexp.MustCompile("^" + wildcards.Replace(regexp.QuoteMeta(strings.ToValidUTF8(filepath.ToSlash(filepath.Clean(pattern)), "..."))) + "$")
	return func(pkg *Package) bool {
		if byDir {
			return match.MatchString(filepath.ToSlash(pkg.Dir))
		}
		return match.MatchString(strings.TrimSuffix(pkg.Path, "_test"))
	}
}

// Import returns the package that an import path leads to, or nil if no directive reaches it.
func (prog *Program) Import(path string) *Package { return prog.byPath[path] }

// findStandard adds a package of the standard library without running the go command.
// It returns nil if there is none at that path.
func (prog *Program) findStandard(path string, from *Package) *Package {
	dir := filepath.Join(prog.stdlib, path)
	if first, _, _ := strings.Cut(path, "/"); strings.Contains(first, ".") {
		if from.Module != nil {
			return nil
		}
		dir = filepath.Join(prog.stdlib, "vendor", path)
	}
	entries, _ := os.ReadDir(dir) // a missing folder has none
	var files []string
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			if match, _ := build.Default.MatchFile(dir, name); match {
				files = append(files, filepath.Join(dir, name))
			}
		}
	}
	if len(files) == 0 {
		return nil
	}
	return prog.add(&packages.Package{PkgPath: path, Name: guessName(path), Dir: dir, GoFiles: files})
}
