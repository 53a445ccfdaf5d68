package bind

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// A scratchFile is Go source that exists only in memory. It lets go/types check the Go in directives, with
// the imports of the file that they stand in.
type scratchFile struct {
	binder    *pkgBinder
	version   string
	text      strings.Builder
	fragments []*fragment // one for each declaration after the imports
	file      *token.File // nil until it has been parsed
}

// newScratch starts a scratch file with the imports of f. It gets the Go version of the file whose build
// constraints the output will have.
func (p *pkgBinder) newScratch(f, versioned *load.File, machines []*parse.Decl) *scratchFile {
	s := &scratchFile{binder: p, version: versioned.AST.GoVersion}
	p.scratch = append(p.scratch, s)
	fmt.Fprintf(&s.text, "package %s\nimport (\n", p.pkg.Name)
	seen := map[load.Import]bool{}
	for _, i := range f.DirectiveImports(machines) {
		pkg := p.pkg.Import(i.Path)
		if pkg == nil || !pkg.IsReached() {
			continue
		}
		key := load.Import{Name: p.pkg.NameOf(i)}
		if key.Name == "." {
			key.Path = i.Path
		}
		if !seen[key] && !p.pkg.Declares(key.Name) && (key.Name == "." || token.IsIdentifier(key.Name)) {
			fmt.Fprintf(&s.text, "%s %q\n", key.Name, i.Path)
		}
		seen[key] = true
	}
	s.text.WriteString(")\n")
	return s
}

// add writes a declaration that consists of an opening, the snippets on lines of their own, and a closing.
func (s *scratchFile) add(owner *machineBinder, before, after string, snippets ...*parse.Snippet) *fragment {
	f := &fragment{scratch: s, owner: owner, offset: s.text.Len()}
	s.fragments = append(s.fragments, f)
	s.text.WriteString(before)
	for i, snippet := range snippets {
		if i > 0 {
			s.text.WriteByte('\n')
		}
		f.pieces = append(f.pieces, piece{snippet, s.text.Len()})
		s.text.WriteString(snippet.Masked())
	}
	s.text.WriteString(after + "\n")
	return f
}

func (s *scratchFile) parameters(list *parse.Snippet, owner *machineBinder) *fragment {
	return s.add(owner, "var _ *[]func(", ")", list)
}

func (s *scratchFile) typeName(name *parse.Snippet, owner *machineBinder) *fragment {
	return s.add(owner, "var _ *[](", ")", name)
}

func (s *scratchFile) parse() *ast.File {
	file, err := s.binder.prog.Parse("", s.text.String(), 0)
	s.file = s.binder.prog.Fset.File(file.FileStart)
	file.GoVersion = s.version
	if err != nil {
		// Each snippet parses by itself. So some snippet must be the wrong kind of thing for its place, such
		// as a value where a type belongs.
		return s.withoutBadFragments()
	}
	for i, f := range s.fragments {
		if !f.failed {
			f.decl = file.Decls[i+1]
			f.unmaskDurations()
		}
	}
	return file
}

// withoutBadFragments reports the fragments that do not parse, and parses the file with those blanked out.
func (s *scratchFile) withoutBadFragments() *ast.File {
	text := s.text.String()
	s.text.Reset()
	s.text.WriteString(text[:s.fragments[0].offset])
	for i, f := range s.fragments {
		end := len(text)
		if i+1 < len(s.fragments) {
			end = s.fragments[i+1].offset
		}
		source := text[f.offset:end]
		_, err := parser.ParseFile(token.NewFileSet(), "", "package p\n"+source, parser.SkipObjectResolution)
		if err != nil {
			f.Fail(s.file.Pos(f.offset), "%s is not valid here", f.pieces[0].Text)
			source = fmt.Sprintf("%-*s\n", len(source)-1, "var _ int")
		}
		s.text.WriteString(source)
	}
	return s.parse()
}

// unmaskDurations replaces the stand-in for each duration literal with a constant. The constant's name is the
// literal itself, such as 400ms, so that error messages quote it as written.
func (f *fragment) unmaskDurations() {
	p := f.scratch.binder
	spellings := map[token.Pos]string{}
	for _, piece := range f.pieces {
		for _, d := range piece.Durations {
			name := piece.Text[d.Start:d.End]
			spellings[f.scratch.file.Pos(piece.offset+d.Start)] = name
			p.types.Scope().Insert(types.NewConst(token.NoPos, p.types, name, p.duration(),
				constant.MakeInt64(int64(d.Value))))
		}
	}
	if len(spellings) == 0 {
		return
	}
	astutil.Apply(f.decl, func(c *astutil.Cursor) bool {
		lit, ok := c.Node().(*ast.BasicLit)
		if ok && spellings[lit.Pos()] != "" && c.Name() != "Tag" {
			c.Replace(&ast.Ident{NamePos: lit.Pos(), Name: spellings[lit.Pos()]})
		}
		return true
	}, nil)
}

func (p *pkgBinder) duration() types.Type {
	return p.declare(p.prog.Time).types.Scope().Lookup("Duration").Type()
}

// spell returns a name for typ that scratch files can use, whatever they import.
func (p *pkgBinder) spell(typ types.Type) string {
	if p.aliases[typ] == "" {
		p.aliases[typ] = fmt.Sprintf("_fsmgenType%d", len(p.aliases))
		p.types.Scope().Insert(types.NewTypeName(token.NoPos, p.types, p.aliases[typ], typ))
	}
	return p.aliases[typ]
}

// fragmentAt returns the fragment around pos, and whether pos is in a scratch file at all.
func (p *pkgBinder) fragmentAt(pos token.Pos) (*fragment, bool) {
	file := p.prog.Fset.File(pos)
	for _, s := range p.scratch {
		if s.file == file && file != nil {
			i, _ := slices.BinarySearchFunc(s.fragments, file.Offset(pos)+1,
				func(f *fragment, offset int) int { return f.offset - offset })
			if i == 0 || len(s.fragments[i-1].pieces) == 0 {
				return nil, true
			}
			return s.fragments[i-1], true
		}
	}
	return nil, false
}
