package load

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/tools/go/packages"

	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// A Cache lets a Load reuse the work of an earlier one with the same folder, tags and target. It keeps the go
// command's answers, and the last two parsed versions of each file. The zero value is ready, and several
// Loads may use it at once.
type Cache struct {
	mu       sync.Mutex
	context  *build.Context
	listings map[listKey][]*packages.Package
	stamps   map[string]string     // the state of each folder and module file that the listings depend on
	parsed   map[string][2]*syntax // the latest first
	lastPos  atomic.Int64          // No two files have overlapping positions, so each can be added to any FileSet.
}

type listKey struct {
	patterns string
	tests    bool
}

// A syntax holds all that depends only on a file's text. It is never changed.
type syntax struct {
	source     string
	annotated  bool
	positions  *token.File
	tree       *ast.File
	errors     scanner.ErrorList
	directives parse.File
	outline    *outline
	borrowers  func() []borrower
}

// Parse parses Go, and adds it to the program's positions.
func (prog *Program) Parse(path, source string, mode parser.Mode) (*ast.File, error) {
	fset := token.NewFileSet()
	size := len(source) + 2
	// This pads the set, so that the file gets the positions reserved for it.
	fset.AddFile("", 1+int(prog.config.Cache.lastPos.Add(int64(size)))-size, 0)
	tree, err := parser.ParseFile(fset, path, source, mode|parser.SkipObjectResolution|parser.AllErrors)
	prog.Fset.AddExistingFiles(fset.File(tree.FileStart))
	return tree, err
}

func (prog *Program) syntaxOf(f *File, annotated bool) *syntax {
	c := prog.config.Cache
	c.mu.Lock()
	known := c.parsed[f.Path]
	c.mu.Unlock()
	for _, s := range known {
		if s != nil && s.annotated == annotated && s.source == f.Source {
			prog.Fset.AddExistingFiles(s.positions)
			return s
		}
	}

	s := &syntax{source: f.Source, annotated: annotated}
	var mode parser.Mode
	if annotated {
		mode = parser.ParseComments
	}
	var err error
	s.tree, err = prog.Parse(f.Path, f.Source, mode)
	if strings.TrimSpace(f.Source) != "" {
		s.errors, _ = err.(scanner.ErrorList)
	}
	s.outline = outlineOf(s.tree)
	s.borrowers = sync.OnceValue(func() []borrower { return borrowersIn(s.tree) })
	s.positions = prog.Fset.File(s.tree.FileStart)
	if annotated {
		s.directives = *parse.Directives(prog.Fset, s.tree)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.parsed[f.Path] = [2]*syntax{s, c.parsed[f.Path][0]}
	return s
}

// refresh forgets the go command's answers if they may be out of date.
func (c *Cache) refresh(config Config) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.parsed == nil {
		c.parsed = map[string][2]*syntax{}
	}
	for path, stamp := range c.stamps {
		if config.stamp(path) != stamp {
			c.listings = nil
			break
		}
	}
	if c.listings == nil {
		c.context = nil
		c.listings = map[listKey][]*packages.Package{}
		c.stamps = map[string]string{}
	}
}

// Retry makes the next Load ask again for packages that could not be found.
func (c *Cache) Retry() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for key, listed := range c.listings {
		if len(listed) == 0 || len(listed[0].GoFiles) == 0 {
			delete(c.listings, key)
		}
	}
}

// stamp returns the part of a go.mod, a go.work or a folder that the go command reads when it lists a
// package. If a stamp changes, the listing may be out of date.
func (c Config) stamp(path string) string {
	if text, err := c.Overlay.Read(path); err == nil {
		return text
	}
	var stamp strings.Builder
	for _, name := range c.Overlay.GoFilesIn(path) {
		text, _ := c.Overlay.Read(path + "/" + name) // A file that cannot be read is in no build.
		header, clause, _ := strings.Cut("\n"+text, "\npackage ")
		clause, _, _ = strings.Cut(clause, "\n")
		stamp.WriteString(name + "\x00" + clause)
		for line := range strings.Lines(header) {
			if strings.Contains(line, "build ") {
				stamp.WriteString(line)
			}
		}
		if strings.Contains(text, `import "C"`) {
			stamp.WriteString("C")
		}
	}
	return stamp.String()
}

func (c *Cache) listing(key listKey) ([]*packages.Package, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	listed, known := c.listings[key]
	return listed, known
}

func (c *Cache) remember(config Config, key listKey, listed []*packages.Package) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.listings[key] = listed
	if config.once {
		return
	}
	watch := func(path string) {
		if _, known := c.stamps[path]; !known {
			c.stamps[path] = config.stamp(path)
		}
	}
	// One of these files can also come into being, and then changes which modules the go command sees.
	for dir := range Outward(config.Dir) {
		for _, name := range []string{"go.mod", "go.sum", "go.work", "go.work.sum", "vendor/modules.txt"} {
			watch(filepath.Join(dir, name))
		}
	}
	if workFile := os.Getenv("GOWORK"); filepath.IsAbs(workFile) {
		watch(workFile)
	}
	for _, l := range listed {
		m := l.Module
		if m != nil && (m.Main || m.Replace != nil && m.Replace.Version == "") { // The module cache never changes.
			watch(l.Dir)
			watch(m.GoMod)
		}
	}
}

// list returns the packages that match the patterns.
func (c Config) list(tests bool, patterns []string) ([]*packages.Package, error) {
	key := listKey{strings.Join(patterns, "\x00"), tests}
	listed, known := c.Cache.listing(key)
	if known {
		return listed, nil
	}
	listed, err := c.runList(tests, patterns)
	if err == nil {
		c.Cache.remember(c, key, listed)
	}
	return listed, err
}

// listImports returns the packages at some import paths. Each is remembered by itself.
func (c Config) listImports(paths []string) ([]*packages.Package, error) {
	var all []*packages.Package
	unknown := slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		listed, known := c.Cache.listing(listKey{patterns: path})
		all = append(all, listed...)
		return known
	})
	if len(unknown) == 0 {
		return all, nil
	}
	fresh, err := c.runList(false, unknown)
	if err != nil {
		return nil, err
	}
	for _, path := range unknown {
		listed := slices.DeleteFunc(slices.Clone(fresh), func(l *packages.Package) bool { return l.PkgPath != path })
		c.Cache.remember(c, listKey{patterns: path}, listed)
		all = append(all, listed...)
	}
	return all, nil
}

// context returns what the go command builds for.
func (c Config) context() (build.Context, error) {
	c.Cache.mu.Lock()
	known := c.Cache.context
	c.Cache.mu.Unlock()
	if known != nil {
		return *known, nil
	}
	context, err := c.askContext()
	if err == nil {
		c.Cache.mu.Lock()
		defer c.Cache.mu.Unlock()
		c.Cache.context = new(context)
	}
	return context, err
}
