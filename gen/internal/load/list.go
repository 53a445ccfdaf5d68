// Package load finds the packages that have machines, and cuts them and their
// dependencies down to the declarations that directives reach. It compiles
// nothing, so it needs neither a build cache nor C headers.
package load

import (
	"cmp"
	"errors"
	"fmt"
	"go/build"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/fsmgen/fsmgen/gen/internal/builds"
	"github.com/fsmgen/fsmgen/gen/internal/parallel"
)

// A Config says which build to read, and how much of it.
type Config struct {
	Dir      string // where patterns are resolved; absolute
	Tags     string
	Target   string // GOOS/GOARCH, or "" for the go command's own
	Extent   Extent
	Overlay  Overlay
	Optional bool   // a pattern need not have a machine
	Sketch   bool   // the Go that directives name need not exist yet, so their machines can be played but not printed
	Cache    *Cache // may be nil

	once bool // no other Load will use the cache
}

// An Extent is how much of the packages is kept.
type Extent uint8

const (
	Selected   Extent = iota // what directives reach, with only those foreign-typed fields that something selects
	AllFields                // what directives reach, with all fields
	Everything               // every declaration of every dependency, for tests to compare with
)

// A Program is the packages of one run.
type Program struct {
	Fset    *token.FileSet
	Context build.Context
	Roots   []*Package // those matched by the patterns that have directives or old output
	Time    *Package   // of the standard library
	Sketch  bool       // see Config
	Partial bool       // some field was kept without its type

	config  Config
	matched []*Package
	byPath  map[string]*Package
	files   sync.Map // those that were parsed, by path
}

// Load reads the packages that match the patterns.
func Load(config Config, patterns []string) (*Program, error) {
	if config.Cache == nil {
		config.Cache = new(Cache)
		config.once = true
	}
	config.Cache.refresh(config)
	prog := &Program{Fset: token.NewFileSet(), Sketch: config.Sketch, config: config, byPath: map[string]*Package{}}
	if err := config.check(patterns); err != nil {
		return nil, err
	}
	var asking sync.WaitGroup
	var contextErr error
	asking.Go(func() { prog.Context, contextErr = config.context() })
	listed, err := config.list(false, patterns)
	asking.Wait()
	if err != nil || contextErr != nil {
		return nil, cmp.Or(err, contextErr)
	}
	if types.SizesFor(prog.Context.Compiler, prog.Context.GOARCH) == nil {
		return nil, fmt.Errorf("%s is no architecture that Go knows", prog.Context.GOARCH)
	}
	prog.Context.OpenFile = config.Overlay.open
	for _, l := range listed {
		pkg := prog.add(l)
		if l.Dir == "" {
			return nil, cmp.Or(pkg.Err, fmt.Errorf("cannot find %s", l.ID))
		}
		prog.matched = append(prog.matched, pkg)
	}
	if err := prog.findRoots(); err != nil {
		return nil, err
	}
	if config.Optional && len(prog.Roots) == 0 {
		return prog, nil
	}
	for _, pattern := range patterns {
		matches := prog.matcher(pattern, len(patterns))
		if !config.Optional && !slices.ContainsFunc(prog.Roots, matches) {
			return nil, prog.noMachine(pattern, matches)
		}
	}
	return prog, prog.reach()
}

// File returns the parsed file at a path, or nil.
func (prog *Program) File(path string) *File {
	f, _ := prog.files.Load(path)
	file, _ := f.(*File)
	return file
}

// Source returns the text of a parsed file, or "".
func (prog *Program) Source(path string) string {
	if f := prog.File(path); f != nil {
		return f.Source
	}
	return ""
}

func (c Config) check(patterns []string) error {
	system, arch, _ := strings.Cut(c.Target, "/")
	if c.Target != "" && !builds.IsTarget(system, arch) {
		return fmt.Errorf("%s is no target: write GOOS/GOARCH, such as js/wasm", c.Target)
	}
	if c.existingDir() != c.Dir && len(c.Overlay.GoFilesIn(c.Dir)) == 0 {
		return fmt.Errorf("there is no folder %s", c.Dir)
	}
	for _, pattern := range patterns {
		info, err := os.Stat(c.absolute(pattern))
		if strings.HasSuffix(pattern, ".go") && err == nil && !info.IsDir() {
			return fmt.Errorf("%s is a file: name its package instead", pattern)
		}
	}
	return nil
}

func (c Config) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.Dir, path)
}

func (prog *Program) noMachine(pattern string, matches func(*Package) bool) error {
	for _, pkg := range prog.matched {
		if matches(pkg) && pkg.listErr != nil {
			return fmt.Errorf("no machine in %s: %w", pattern, pkg.listErr)
		}
	}
	return fmt.Errorf("no machine in %s: a machine is a type with //fsm:machine above it, in a file of this build", pattern)
}

func (prog *Program) add(l *packages.Package) *Package {
	pkg := &Package{
		Path:     l.PkgPath,
		Name:     l.Name,
		Dir:      l.Dir,
		Module:   l.Module,
		listedAs: cmp.Or(l.ForTest, l.PkgPath),
		paths:    slices.Sorted(slices.Values(l.GoFiles)),
		prog:     prog,
	}
	if len(l.Errors) > 0 {
		pkg.listErr = errors.New(strings.TrimPrefix(l.Errors[0].Error(), "-: "))
	}
	if len(l.GoFiles) == 0 {
		pkg.Err = pkg.listErr
	}
	if pkg.listedAs == pkg.Path { // nothing imports an external test package, and a real one may have its path
		prog.byPath[pkg.Path] = pkg
	}
	return pkg
}

// findRoots reads the matched packages. Listing test files is slow, so it is done only where they matter.
func (prog *Program) findRoots() error {
	inTests := make([]bool, len(prog.matched))
	parallel.For(len(prog.matched), func(i int) {
		pkg := prog.matched[i]
		pkg.read()
		inTests[i] = prog.testsMatter(pkg.Dir)
		if !inTests[i] && pkg.mayBeRoot() {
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
		if isNewer(pkg.GoVersion()) {
			return fmt.Errorf("module %s needs go%s, but fsmgen was built with %s: install "+
				"fsmgen again with the newer Go",
				pkg.Module.Path, pkg.Module.GoVersion, builtWith)
		}
		pkg.parse()
		if len(pkg.Outputs) > 0 || pkg.HasDirectives() {
			prog.Roots = append(prog.Roots, pkg)
		}
	}
	return nil
}

func (pkg *Package) mayBeRoot() bool {
	return len(pkg.Outputs) > 0 || slices.ContainsFunc(pkg.Files, func(f *File) bool { return f.mayHaveDirectives })
}

func (prog *Program) testsMatter(dir string) bool {
	return slices.ContainsFunc(prog.config.Overlay.GoFilesIn(dir), func(name string) bool {
		if !strings.HasSuffix(name, "_test.go") {
			return false
		}
		file, err := prog.readFile(filepath.Join(dir, name))
		return err == nil && (file.mayHaveDirectives || file.isOutput())
	})
}

// addTests replaces the packages in dirs by the variants that include their tests.
func (prog *Program) addTests(dirs []string) error {
	if len(dirs) == 0 {
		return nil
	}
	listed, err := prog.config.list(true, dirs)
	for _, l := range listed {
		if l.ForTest == "" {
			continue
		}
		prog.matched = slices.DeleteFunc(prog.matched, func(pkg *Package) bool {
			return pkg.Dir == l.Dir && pkg.Path == l.PkgPath
		})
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
	if byDir {
		pattern = prog.config.absolute(pattern)
	}
	wildcards := strings.NewReplacer(`/\.\.\.`, `(/.*)?`, `\.\.\.`, `.*`)
	match := regexp.MustCompile("^" +
		wildcards.Replace(regexp.QuoteMeta(strings.ToValidUTF8(filepath.ToSlash(filepath.Clean(pattern)), "..."))) +
		"$")
	return func(pkg *Package) bool {
		if byDir {
			return match.MatchString(filepath.ToSlash(pkg.Dir))
		}
		return match.MatchString(pkg.listedAs)
	}
}
