package assist

import (
	"cmp"
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/pipeline"
)

// Definition returns where a name in a directive is declared, or the file of a diagram.
func (s Snapshot) Definition(path string, offset int) (Span, bool) {
	text := s.Text(path)
	if _, inDirective := commentAt(text, offset); !inDirective {
		return Span{}, false
	}
	v := s.view(path)
	if v == nil {
		return Span{}, false
	}
	if d, _ := v.directiveAt(v.pos(offset)); d != nil && d.Verb == "diagram" {
		return Span{Path: filepath.Join(v.Package.Dir, filepath.FromSlash(d.Path))}, true
	}
	ref := v.refs[v.pos(wordAt(path, text, offset).Start)]
	if !ref.Declared.IsValid() {
		return Span{}, false
	}
	return spanOf(v.Program, ref.Declared, len(ref.Name())), true
}

// declaresConstant reports whether a word is the name in the declaration of a package's constant.
func declaresConstant(text string, word Span) bool {
	file, _ := parser.ParseFile(token.NewFileSet(), "", text[:lineEnd(text, word.End)],
		parser.SkipObjectResolution|parser.AllErrors)
	return slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
		group, ok := decl.(*ast.GenDecl)
		return ok && group.Tok == token.CONST && slices.ContainsFunc(group.Specs, func(spec ast.Spec) bool {
			return slices.ContainsFunc(spec.(*ast.ValueSpec).Names, func(name *ast.Ident) bool {
				return int(name.Pos()-file.FileStart) == word.Start
			})
		})
	})
}

// References returns where the module's directives name what is at the offset: a constant in its declaration,
// or a name in a directive.
func (s Snapshot) References(ctx context.Context, path string, offset int) (declared Span, uses []Span) {
	text := s.Text(path)
	declared, found := s.Definition(path, offset)
	if word := wordAt(path, text, offset); !found && declaresConstant(text, word) {
		declared = word
	}
	if declared.Start == declared.End {
		return declared, nil
	}
	name := s.Text(declared.Path)[declared.Start:declared.End]
	dirs := []string{filepath.Dir(path)}
	if token.IsExported(name) {
		for file, text := range load.Overlay(s.Buffers).Annotated(moduleOf(dirs[0])) {
			if strings.Contains(text, name) && !slices.Contains(dirs, filepath.Dir(file)) {
				dirs = append(dirs, filepath.Dir(file))
			}
		}
	}
	for _, dir := range dirs {
		if ctx.Err() != nil || !s.HasDirectives(dir) {
			continue
		}
		var cache *load.Cache // none for a folder that is not being edited
		if _, edited := s.caches.Load(dir); edited {
			cache = s.cache(dir)
		}
		units, _ := s.run(dir, cache, func(*pipeline.Unit) {}) // a package that cannot be read has no uses
		for _, u := range units {
			for pos, ref := range u.Index.Refs() {
				use := spanOf(u.Program, pos, len(name))
				if use != declared && spanOf(u.Program, ref.Declared, len(name)) == declared {
					uses = append(uses, use)
				}
			}
		}
	}
	slices.SortFunc(uses, func(a, b Span) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Start-b.Start) })
	return declared, uses
}

// moduleOf returns the nearest folder at or above dir that has a go.mod, or else dir.
func moduleOf(dir string) string {
	for above := range load.Outward(dir) {
		if _, err := os.Stat(filepath.Join(above, "go.mod")); err == nil {
			return above
		}
	}
	return dir
}
