// Package rename finds the names in directives that an editor has renamed. An editor renames what the old
// output has in code, and leaves the remarks beside it alone. So the two together say what became what.
package rename

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/header"
	"github.com/fsmgen/fsmgen/gen/internal/load"
)

// A global is a name at the top level of a package.
type global struct{ path, name string }

// A record is what a package's old output says.
type record struct {
	pkg       *load.Package
	globals   map[global]string      // the present name of each constant, type and crowd, by the one that it had
	present   map[global]bool        // those present names
	generated map[string]bool        // the output's top-level names, and after a dot its fields and methods
	code      map[string]*codeRecord // by the present name of the state type
}

// An output is one generated file.
type output struct {
	*ast.File
	source  string
	lines   *token.File
	imports map[string]string // paths, by name
}

// read returns the record in the generated files. One that does not parse, as in a merge conflict, has none.
func read(pkg *load.Package, sources []string) *record {
	r := &record{pkg: pkg, globals: map[global]string{}, present: map[global]bool{}, generated: map[string]bool{}, code: map[string]*codeRecord{}}
	var outputs []output
	for _, source := range sources {
		fset := token.NewFileSet()
		tree, err := parser.ParseFile(fset, "", source, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		o := output{tree, source, fset.File(tree.Pos()), map[string]string{}}
		for _, spec := range tree.Imports {
			i := load.Import{}
			if i.Path, _ = strconv.Unquote(spec.Path.Value); spec.Name != nil {
				i.Name = spec.Name.Name
			}
			o.imports[pkg.NameOf(i)] = path.Clean(i.Path)
		}
		outputs = append(outputs, o)
		r.readDeclarations(o)
	}
	for _, o := range outputs {
		if stateType := o.stateType(); stateType != "" {
			r.code[stateType] = r.readCode(o)
		}
	}
	return r
}

func (r *record) readDeclarations(o output) {
	ast.Inspect(o.File, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			if n.Recv != nil {
				r.generated["."+n.Name.Name] = true
			} else if r.generated[n.Name.Name] = true; n.Name.Name == "_" && n.Type.Params.NumFields() == 1 {
				r.readPins(o, n)
			}
			return false
		case *ast.TypeSpec:
			r.generated[n.Name.Name] = true
		case *ast.Field:
			for _, name := range n.Names {
				r.generated["."+name.Name] = true
			}
		}
		return true
	})
}

// readPins reads the function in which each line is followed by the names that it had.
func (r *record) readPins(o output, pins *ast.FuncDecl) {
	for _, group := range o.Comments {
		for _, remark := range group.List {
			if remark.Pos() < pins.Body.Pos() || remark.Pos() > pins.End() {
				continue
			}
			was, now := strings.Fields(remark.Text)[1:], header.NamesIn(o.before(remark), pins.Type.Params.List[0].Names[0].Name)
			for i := 0; i < len(was) && len(was) == len(now); i++ {
				g := global{r.pkg.Path, now[i]}
				if qualifier, name, found := strings.Cut(now[i], "."); found {
					g = global{o.imports[qualifier], name}
				}
				r.present[g], r.globals[global{g.path, was[i][strings.Index(was[i], ".")+1:]}] = true, g.name
			}
		}
	}
}

// before returns the code that precedes a comment on its line.
func (o output) before(comment *ast.Comment) string {
	text := o.source[:o.lines.Offset(comment.Pos())]
	return strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
}

// stateType returns the state type of a machine's own file, or "" for a support file. It is that of the only two fields that share a line.
func (o output) stateType() string {
	for _, decl := range o.Decls {
		if decl, ok := decl.(*ast.GenDecl); !ok || decl.Tok != token.TYPE {
			if ok {
				continue
			}
			break
		}
		for n := range ast.Preorder(decl) {
			if field, ok := n.(*ast.Field); ok && len(field.Names) == 2 {
				name, _ := field.Type.(*ast.Ident)
				return name.String()
			}
		}
	}
	return ""
}

// traces returns, for each file that has any of the names, those names in the order in which its code has them.
func traces(sources []string, names map[string]bool) []string {
	var all []string
	for _, source := range sources {
		var trace strings.Builder
		for _, dotted := range header.NamesIn(source, "") {
			for name := range strings.SplitSeq(dotted, ".") {
				if names[name] {
					trace.WriteString(name + " ")
				}
			}
		}
		if trace.Len() > 0 {
			all = append(all, trace.String())
		}
	}
	slices.Sort(all)
	return all
}
