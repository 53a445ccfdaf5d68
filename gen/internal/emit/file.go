package emit

import (
	"bytes"
	"cmp"
	"fmt"
	"go/version"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/builds"
	"github.com/fsmgen/fsmgen/gen/internal/header"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// A file collects whole declarations. jennifer imports the packages that they name, under the names chosen here.
type file struct {
	name    string
	owner   *machine.Machine // the first of its machines
	builds  builds.Set
	designs []*design
	code    *jen.File

	hasUsersCode bool
	locals       map[*design]*locals
	imports      map[string]string // local names, by path
	isImport     map[string]bool   // the same names
}

// standardImports holds the packages that generated code may need by itself.
var standardImports = []string{"errors", "hash/crc32", "math", "strconv", "strings", "time"}

func newFile(name string, set builds.Set, designs []*design, hasUsersCode bool) *file {
	f := &file{
		name:         name,
		owner:        designs[0].Machine,
		builds:       set,
		designs:      designs,
		code:         jen.NewFile(designs[0].Package),
		hasUsersCode: hasUsersCode,
		locals:       map[*design]*locals{},
		imports:      map[string]string{},
		isImport:     map[string]bool{},
	}
	f.nameImports()
	return f
}

// nameImports chooses a name for each package that the file may come to import.
// Beside the user's code their packages get the first choice, so that directives read as written.
func (f *file) nameImports() {
	used := map[string]bool{}
	users := map[string]machine.Import{}
	ours := slices.Clone(standardImports)
	for _, d := range f.designs {
		maps.Copy(users, d.Names.Imports)
		maps.Copy(used, d.Names.Used)
		addParamNames(used, d.Machine)
		if f.hasUsersCode {
			maps.Copy(used, d.Names.InCode)
		}
		if d.Probe != nil {
			ours = append(ours, d.Probe.Package)
		}
	}
	avoid := func(name string) bool {
		return used[name] || isReserved(name) || jen.IsReservedWord(name) || f.owner.Names.Package.Declares(name)
	}
	paths := slices.Concat(ours, slices.Sorted(maps.Keys(users)))
	if f.hasUsersCode {
		paths = slices.Concat(slices.Sorted(maps.Keys(users)), ours)
	}
	for _, importPath := range paths {
		if f.imports[importPath] != "" {
			continue
		}
		declared := cmp.Or(users[importPath].Name, path.Base(importPath))
		wish := declared
		if f.hasUsersCode {
			wish = cmp.Or(users[importPath].Alias, declared)
		}
		name := claim(f.isImport, []string{wish, wish + "pkg"}, avoid)
		f.imports[importPath] = name
		if name == declared {
			f.code.ImportName(importPath, name)
		} else {
			f.code.ImportAlias(importPath, name)
		}
	}
}

// spell returns Go that has no given names in it, such as a type or an event, as the file will have it.
func (f *file) spell(text machine.Go) string {
	var spelt strings.Builder
	for _, part := range text {
		if part.Package != "" {
			spelt.WriteString(f.imports[part.Package] + ".")
		}
		spelt.WriteString(part.Text)
	}
	return spelt.String()
}

// add appends declarations, each with a blank line above it.
func (f *file) add(declarations ...jen.Code) {
	for _, d := range declarations {
		f.code.Line()
		f.code.Add(d)
	}
}

func (f *file) render() ([]byte, error) {
	text := bytes.NewBufferString(f.header())
	if err := f.code.Render(text); err != nil {
		cause, _, _ := strings.Cut(err.Error(), " while formatting") // The whole source follows.
		return nil, fmt.Errorf("internal error: the Go for %s is not valid: %s", f.name, cause)
	}
	return text.Bytes(), nil
}

// header returns all that comes before the package clause.
func (f *file) header() string {
	var sources []string
	for _, d := range f.designs {
		sources = append(sources, d.Source)
	}
	slices.Sort(sources)
	lines := []string{"// " + header.Text, header.SourceLine(slices.Compact(sources))}
	if f.hasUsersCode {
		for _, diagram := range f.owner.Diagrams {
			lines = append(lines, header.DiagramLine(diagram.Path))
		}
	}
	set := f.builds
	if version.IsValid(set.Since) && version.Compare(set.Since, "go1.18") < 0 {
		set = set.With("go1.21") // That lets this one file use generics.
	}
	if set.Tags != nil {
		lines = append(lines, "", "//go:build "+set.Constraint())
	}
	return strings.Join(lines, "\n") + "\n\n"
}
