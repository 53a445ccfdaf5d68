package rename

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/header"
	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// A global is a name at the top level of a package.
type global struct{ path, name string }

// A record is what a package's generated files say about names.
type record struct {
	pkg       *load.Package
	globals   map[global]string // the present name of each pinned constant, type and crowd, by the name that it had
	pinned    []global          // those present names, in order
	isPinned  map[global]bool
	generated map[string]bool           // the top-level names that the files declare and, after a dot, the fields and methods
	machines  map[string]*machineRecord // by the present name of the state type

	oldNames, newNames map[string]bool // of all that has been renamed
}

// An output is one generated file.
type output struct {
	*ast.File
	source  string
	lines   *token.File
	imports map[string]string // paths, by name
}

// read returns the record in the generated files. One that does not parse, as in a merge conflict, adds nothing.
func read(pkg *load.Package, sources []string) *record {
	r := &record{
		pkg:       pkg,
		globals:   map[global]string{},
		isPinned:  map[global]bool{},
		generated: map[string]bool{},
		machines:  map[string]*machineRecord{},
		oldNames:  map[string]bool{},
		newNames:  map[string]bool{},
	}
	var outputs []*output
	for _, source := range sources {
		o := parseOutput(pkg, source)
		if o != nil {
			outputs = append(outputs, o)
			r.readDeclarations(o)
		}
	}
	for _, o := range outputs {
		if stateType := o.stateType(); stateType != "" {
			r.machines[stateType] = r.readMachine(o)
		}
	}
	return r
}

func parseOutput(pkg *load.Package, source string) *output {
	fset := token.NewFileSet()
	tree, err := parser.ParseFile(fset, "", source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	o := &output{File: tree, source: source, lines: fset.File(tree.Pos()), imports: map[string]string{}}
	for _, spec := range tree.Imports {
		var i load.Import
		i.Path, _ = strconv.Unquote(spec.Path.Value) // The parser has checked it.
		if spec.Name != nil {
			i.Name = spec.Name.Name
		}
		o.imports[pkg.NameOf(i)] = i.Path
	}
	return o
}

func (r *record) readDeclarations(o *output) {
	ast.Inspect(o.File, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			switch {
			case n.Recv != nil:
				r.generated["."+n.Name.Name] = true
			case n.Name.Name == "_" && n.Type.Params.NumFields() == 1:
				r.readPins(o, n)
			default:
				r.generated[n.Name.Name] = true
			}
			return false
		case *ast.TypeSpec:
			r.generated[n.Name.Name] = true
		case *ast.ValueSpec:
			for _, name := range n.Names {
				r.generated[name.Name] = true
			}
		case *ast.Field:
			for _, name := range n.Names {
				r.generated["."+name.Name] = true
			}
		}
		return true
	})
}

// readPins reads the function in which each line is followed by the names that it had.
func (r *record) readPins(o *output, pins *ast.FuncDecl) {
	parameter := pins.Type.Params.List[0].Names[0].Name
	for _, group := range o.Comments {
		for _, note := range group.List {
			if note.Pos() < pins.Body.Pos() || note.Pos() > pins.End() {
				continue
			}
			before := strings.Fields(note.Text)[1:]
			now := header.NamesIn(o.codeBefore(note), parameter)
			if len(before) != len(now) {
				continue
			}
			for i := range now {
				r.addPin(o, before[i], now[i])
			}
		}
	}
}

func (r *record) addPin(o *output, before, now string) {
	g := global{r.pkg.Path, now}
	if qualifier, name, found := strings.Cut(now, "."); found {
		g = global{o.imports[qualifier], name}
	}
	oldName := before[strings.Index(before, ".")+1:]
	r.globals[global{g.path, oldName}] = g.name
	r.pinned = append(r.pinned, g)
	r.isPinned[g] = true
	r.noteRename(oldName, g.name)
}

func (r *record) noteRename(oldName, newName string) {
	if oldName != newName {
		r.oldNames[oldName] = true
		r.newNames[newName] = true
	}
}

// derived returns the present name of a generated method or function that is named for an event or a type,
// such as FireHit. It returns any other name as it is.
func (r *record) derived(name string) string {
	if !r.generated[name] && !r.generated["."+name] {
		return name
	}
	if typeName, found := strings.CutSuffix(name, "Values"); found {
		for old := range r.oldNames {
			home := r.onlyHomeOf(old)
			if home == "" || words.Upper(old) != words.Upper(typeName) {
				continue
			}
			if token.IsExported(name) {
				return words.Upper(r.globals[global{home, old}]) + "Values"
			}
			return words.Lower(r.globals[global{home, old}]) + "Values"
		}
	}
	for _, prefix := range []string{"Fire", "Can", "Parse", "parse"} {
		rest, found := strings.CutPrefix(name, prefix)
		if !found {
			continue
		}
		for old := range r.oldNames {
			if words.Upper(old) != rest {
				continue
			}
			if home := r.onlyHomeOf(old); home != "" {
				return prefix + words.Upper(r.globals[global{home, old}])
			}
		}
	}
	return name
}

// onlyHomeOf returns the package in which a pinned name was declared, or "" unless there is exactly one.
func (r *record) onlyHomeOf(oldName string) string {
	home := ""
	for g := range r.globals {
		if g.name != oldName {
			continue
		}
		if home != "" {
			return ""
		}
		home = g.path
	}
	return home
}

func (o *output) line(pos token.Pos) int { return o.lines.PositionFor(pos, false).Line }

// codeBefore returns the code that precedes a comment on its line.
func (o *output) codeBefore(comment *ast.Comment) string {
	text := o.source[:o.lines.Offset(comment.Pos())]
	return strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
}

// machineType returns the type that a machine's own file begins with, or nil for a support file.
func (o *output) machineType() *ast.GenDecl {
	for _, decl := range o.Decls {
		group, ok := decl.(*ast.GenDecl)
		if !ok {
			return nil
		}
		if group.Tok == token.TYPE {
			return group
		}
	}
	return nil
}

// stateType returns the state type of a machine's own file, or "" for a support file.
// It is that of the only two fields of the machine that share a line.
func (o *output) stateType() string {
	decl := o.machineType()
	if decl == nil {
		return ""
	}
	for n := range ast.Preorder(decl) {
		if field, ok := n.(*ast.Field); ok && len(field.Names) == 2 {
			return nameOf(field.Type)
		}
	}
	return ""
}

// nameOf returns the name of an identifier, and "" for any other node.
func nameOf(n ast.Node) string {
	if id, ok := n.(*ast.Ident); ok {
		return id.Name
	}
	return ""
}
