package emit

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/templates"
)

// This file copies declarations of package support into a support file.

// A sharedDeclaration is one top-level declaration of package support, with its doc comment.
type sharedDeclaration struct {
	names  []string // that it declares; a method counts as part of its type
	pieces []piece
}

// A piece is plain source text, unless one of its other fields is set.
type piece struct {
	text       string
	isTopLevel bool   // The text is the name of a declaration, which gets a prefix.
	importPath string // The text is a name in this package.
}

// supportFiles holds the files of package support, in the order in which a support file has their declarations.
var supportFiles = []string{"queue", "buffer", "clock", "periods", "save", "saveparser", "savetimes", "names", "panics"}

// sharedDeclarations returns all declarations of package support.
var sharedDeclarations = sync.OnceValue(func() []sharedDeclaration {
	var sources []*sharedSource
	topLevel := map[string]bool{}
	for _, name := range supportFiles {
		source := parseShared("support/" + name + ".go")
		sources = append(sources, source)
		for _, decl := range source.Decls {
			for _, declared := range namesOf(decl) {
				topLevel[declared] = true
			}
		}
	}
	var all []sharedDeclaration
	for _, source := range sources {
		for _, decl := range source.Decls {
			if names := namesOf(decl); len(names) > 0 {
				all = append(all, sharedDeclaration{names, source.cut(decl, topLevel)})
			}
		}
	}
	return all
})

// A sharedSource is one parsed file of package support.
type sharedSource struct {
	*ast.File
	text    string
	imports map[string]string // paths, by name
}

func parseShared(name string) *sharedSource {
	text, err := templates.Support.ReadFile(name)
	if err != nil {
		panic(err)
	}
	tree, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		panic(err)
	}
	source := &sharedSource{File: tree, text: string(text), imports: map[string]string{}}
	for _, spec := range tree.Imports {
		importPath := strings.Trim(spec.Path.Value, `"`)
		source.imports[path.Base(importPath)] = importPath
	}
	return source
}

// namesOf returns the top-level names that a declaration belongs to.
func namesOf(decl ast.Decl) []string {
	if function, ok := decl.(*ast.FuncDecl); ok {
		if function.Recv == nil {
			return []string{function.Name.Name}
		}
		for n := range ast.Preorder(function.Recv.List[0].Type) {
			if typeName, ok := n.(*ast.Ident); ok {
				return []string{typeName.Name}
			}
		}
	}
	var names []string
	for _, spec := range decl.(*ast.GenDecl).Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			names = append(names, spec.Name.Name)
		case *ast.ValueSpec:
			names = append(names, spec.Names[0].Name)
		}
	}
	return names
}

// docName matches the first word of a doc comment, or a name in square brackets.
var docName = regexp.MustCompile(`^// (\w+)|\[(\w+)\]`)

// cut splits a declaration at each name that its copy must spell otherwise.
func (s *sharedSource) cut(decl ast.Decl, topLevel map[string]bool) []piece {
	var pieces []piece
	var done token.Pos
	replace := func(from, to token.Pos, with piece) {
		pieces = append(pieces, piece{text: s.text[done-s.FileStart : from-s.FileStart]}, with)
		done = to
	}
	ast.PreorderStack(decl, nil, func(n ast.Node, around []ast.Node) bool {
		switch n := n.(type) {
		case *ast.CommentGroup:
			if len(around) > 1 {
				return false
			}
			done = n.Pos() // This is the declaration's doc comment, which each one has.
			doc := s.text[n.Pos()-s.FileStart : n.End()-s.FileStart]
			for _, match := range docName.FindAllStringSubmatchIndex(doc, -1) {
				from := n.Pos() + token.Pos(match[0])
				to := n.Pos() + token.Pos(match[1])
				name := strings.Trim(doc[match[0]:match[1]], "/ []")
				if doc[match[0]] == '/' {
					from += token.Pos(len("// "))
				}
				if topLevel[name] {
					replace(from, to, piece{text: name, isTopLevel: true})
				}
			}
		case *ast.SelectorExpr:
			if qualifier, ok := n.X.(*ast.Ident); ok && s.imports[qualifier.Name] != "" {
				replace(n.Pos(), n.End(), piece{text: n.Sel.Name, importPath: s.imports[qualifier.Name]})
				return false
			}
		case *ast.Ident:
			if topLevel[n.Name] && !isMemberName(n, around[len(around)-1]) {
				replace(n.Pos(), n.End(), piece{text: n.Name, isTopLevel: true})
			}
		}
		return true
	})
	replace(decl.End(), decl.End(), piece{})
	return pieces
}

// isMemberName reports whether an identifier is the name of a field or a method.
func isMemberName(id *ast.Ident, parent ast.Node) bool {
	switch parent := parent.(type) {
	case *ast.SelectorExpr:
		return id == parent.Sel
	case *ast.KeyValueExpr:
		return id == parent.Key
	case *ast.Field:
		return id != parent.Type
	case *ast.FuncDecl:
		return id == parent.Name && parent.Recv != nil
	}
	return false
}

// neededByRules returns the shared declarations that a machine's own file may use. They follow from
// its layout and not from its rules, so that editing a rule leaves the support file as it is.
func (d *design) neededByRules() []string {
	var names []string
	if d.Buffers {
		names = append(names, "Keep", "Empty")
	}
	if d.Expires {
		names = append(names, "Expire")
	}
	switch {
	case d.FloatClock:
		names = append(names, "Alarm", "AddFloat", "FloatSlack")
	case d.Timed && d.Clock.Duration:
		names = append(names, "Alarm", "Add", "Slack")
	case d.Timed:
		names = append(names, "Alarm", "Add")
	}
	if d.Exact && d.FloatClock {
		names = append(names, "Margin")
	}
	if d.Repeats {
		names = append(names, "MaxPeriods", "Ended", "Postpone", "PeriodOf")
	}
	if d.Save && d.Remembers {
		names = append(names, "Memory")
	}
	return names
}

// sharedCode returns copies of the declarations that the group's code has named, and of all that those need.
func (gr *group) sharedCode() block {
	needed := map[string]bool{}
	var need func(name string)
	need = func(name string) {
		if needed[name] {
			return
		}
		needed[name] = true
		for _, decl := range sharedDeclarations() {
			if !slices.Contains(decl.names, name) {
				continue
			}
			for _, p := range decl.pieces {
				if p.isTopLevel {
					need(p.text)
				}
			}
		}
	}
	for name := range gr.shared.chosen {
		need(name)
	}
	for _, d := range gr.designs {
		for _, name := range d.neededByRules() {
			need(name)
		}
	}

	copies := block{heading("Shared helpers", "The rest of this file is the same in every package that needs it.")}
	for _, decl := range sharedDeclarations() {
		if needed[decl.names[0]] {
			copies = append(copies, gr.copyOf(decl))
		}
	}
	return copies
}

func (gr *group) copyOf(decl sharedDeclaration) jen.Code {
	code := jen.Null()
	var text strings.Builder // jennifer puts a space between two pieces of code, so plain text goes in one.
	for _, p := range decl.pieces {
		switch {
		case p.isTopLevel:
			text.WriteString(gr.shared.name(p.text))
		case p.importPath != "":
			code.Id(text.String()).Qual(p.importPath, p.text)
			text.Reset()
		default:
			text.WriteString(p.text)
		}
	}
	return code.Id(text.String())
}

// account returns the comment with which a support file opens.
func (gr *group) account() jen.Code {
	has := func(is func(*design) bool) bool { return slices.ContainsFunc(gr.designs, is) }
	paragraphs := []string{
		"This file holds the parts of the package's machines that do not depend on their rules. " +
			"The rules are in each machine's own file.",
		"A step is one event, one Update, or one Start, Stop or Force. A transition in it runs the exit hooks " +
			"and the rule's action, then changes the state fields, and then runs the enter hooks.",
	}
	if has(func(d *design) bool { return d.Settles }) {
		paragraphs = append(paragraphs,
			"Steps never nest. A machine is busy during a step, and what a hook fires at it then "+
				"waits in its queue. Afterwards settle runs the steps that follow: done "+
				"rules, buffered events and the queue. "+
				"A deferred call of finish ends the busy state, even after a panic.")
	}
	if has(func(d *design) bool { return d.Timed }) {
		clock := "Each active state has a timer, which Update advances."
		if has((*design).HasOffsets) {
			clock += " Where there are several, Update adds only to the field since, and " +
				"each timer is that plus an offset."
		}
		if has(func(d *design) bool { return d.Sleeps }) {
			clock += " After a step the machine works out when a rule is next due. Until " +
				"that time, which is the field wake, " +
				"Update returns at once."
		}
		paragraphs = append(paragraphs, clock)
	}
	return comment("%s", strings.Join(paragraphs, "\n"))
}
