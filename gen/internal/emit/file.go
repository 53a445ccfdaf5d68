package emit

import (
	"bytes"
	"fmt"
	"go/format"
	"go/scanner"
	"go/token"
	"go/version"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/builds"
	"github.com/fsmgen/fsmgen/gen/internal/header"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// A file collects whole declarations, and chooses the names of their imports.
type file struct {
	name    string
	owner   *machine.Machine
	builds  builds.Set
	sources []string
	notes   []string // comments for the header
	body    bytes.Buffer
	err     error

	hasUsersCode bool
	layouts      []*layout
	locals       map[*layout]*locals
	imports      map[string]string // local names, by path
	taken        map[string]bool   // by imports, and by the locals of any machine
}

func newFile(name string, owner *machine.Machine, set builds.Set, layouts []*layout, hasUsersCode bool) *file {
	f := &file{
		name: name, owner: owner, builds: set, layouts: layouts, hasUsersCode: hasUsersCode,
		locals: map[*layout]*locals{}, imports: map[string]string{}, taken: map[string]bool{},
	}
	if hasUsersCode { // they get the first choice, so that directives read as written
		for _, path := range slices.Sorted(maps.Keys(owner.Names.Imports)) {
			f.importName(path)
		}
	}
	return f
}

// declaredName returns the name that an imported package gives itself, and the one that the user gives it.
func (f *file) declaredName(importPath string) machine.Import {
	for _, l := range f.layouts {
		if known, ok := l.Names.Imports[importPath]; ok {
			return known
		}
	}
	return machine.Import{Name: path.Base(importPath), Alias: path.Base(importPath)} // of the standard library
}

// importName returns the name by which the file knows a package.
func (f *file) importName(path string) string {
	if f.imports[path] == "" {
		wish := f.declaredName(path).Name
		if f.hasUsersCode {
			wish = f.declaredName(path).Alias
		}
		f.imports[path] = claim(f.taken, []string{wish, wish + "pkg"}, func(name string) bool {
			return f.owner.Names.Package.Declares(name) || isReserved(name) || slices.ContainsFunc(f.layouts, func(l *layout) bool {
				return l.Names.Used[name] || l.paramNames[name] || f.hasUsersCode && l.Names.InCode[name]
			})
		})
	}
	return f.imports[path]
}

// add appends declarations.
func (f *file) add(declarations ...jen.Code) {
	part := jen.NewFile("p")
	part.NoFormat = true // the whole file is formatted once
	for _, d := range declarations {
		part.Line().Add(d)
	}
	var text bytes.Buffer
	if err := part.Render(&text); err != nil {
		f.err = err
	}
	f.body.Write(append(bytes.TrimPrefix(text.Bytes(), []byte("package p")), '\n'))
}

func (f *file) render() ([]byte, error) {
	var text bytes.Buffer
	slices.Sort(f.sources)
	fmt.Fprintf(&text, "// %s\n%s\n", header.Text, header.SourceLine(slices.Compact(f.sources)))
	for _, note := range f.notes {
		fmt.Fprintln(&text, note)
	}
	set := f.builds
	if version.IsValid(set.Since) && version.Compare(set.Since, "go1.18") < 0 {
		set = set.With("go1.21") // which lets this file use generics
	}
	if set.Tags != nil {
		fmt.Fprintf(&text, "\n//go:build %s\n", set.Constraint())
	}
	fmt.Fprintf(&text, "\npackage %s\n\n%s", f.owner.Package, f.importDeclaration())
	head, err := format.Source(text.Bytes())
	var body []byte
	if err == nil {
		body, err = tidy(f.body.String())
	}
	if err == nil {
		err = f.err
	}
	if err != nil {
		return nil, fmt.Errorf("internal error: the Go for %s is not valid: %w", f.name, err)
	}
	return append(head, body...), nil
}

// importDeclaration imports the packages that the body names. No other name in it can be spelt like one of theirs.
func (f *file) importDeclaration() string {
	qualifiers := map[string]bool{}
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, f.body.Len()), f.body.Bytes(), nil, 0)
	for last, name := token.ILLEGAL, ""; last != token.EOF; {
		_, kind, text := s.Scan()
		if kind == token.PERIOD {
			qualifiers[name] = true
		}
		if name = ""; kind == token.IDENT && last != token.PERIOD {
			name = text
		}
		last = kind
	}
	var specs []string
	for _, path := range slices.Sorted(maps.Keys(f.imports)) {
		switch name := f.imports[path]; {
		case !qualifiers[name]:
		case name == f.declaredName(path).Name:
			specs = append(specs, strconv.Quote(path))
		default:
			specs = append(specs, name+" "+strconv.Quote(path))
		}
	}
	switch len(specs) {
	case 0:
		return ""
	case 1:
		return "import " + specs[0]
	}
	return "import (\n" + strings.Join(specs, "\n") + "\n)"
}
