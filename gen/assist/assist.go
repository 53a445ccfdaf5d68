// Package assist answers an editor's questions about directives. The text need not be saved, or even valid.
// It runs the same stages as the command. Its positions are byte offsets, which cmd/fsmls converts for the
// protocol. It is not a stable API.
package assist

import (
	"context"
	"errors"
	"go/token"
	"path/filepath"
	"slices"
	"sync"

	"github.com/fsmgen/fsmgen/gen"
	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/bind"
	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
	"github.com/fsmgen/fsmgen/gen/internal/pipeline"
)

// A Workspace remembers what it has read for each folder. The zero value is ready, and safe for concurrent use.
type Workspace struct {
	Tags, Target string // as in [gen.Config]
	caches       sync.Map
}

// Forget lets go of what has been read for a folder.
func (w *Workspace) Forget(dir string) { w.caches.Delete(dir) }

func (w *Workspace) cache(dir string) *load.Cache {
	cache, _ := w.caches.LoadOrStore(dir, new(load.Cache))
	return cache.(*load.Cache)
}

// A Snapshot is a workspace with the editor's buffers at one moment.
type Snapshot struct {
	*Workspace
	Buffers map[string]string // by absolute path; not to be changed
}

// A Span is the bytes of a file from Start up to End.
type Span struct {
	Path       string
	Start, End int
}

// Text returns a file's buffer, or else what is on disk, or "".
func (s Snapshot) Text(path string) string {
	text, _ := load.Overlay(s.Buffers).Read(path)
	return text
}

// Config returns the configuration for running package gen on a folder, with the buffers.
func (s Snapshot) Config(ctx context.Context, dir string) gen.Config {
	return gen.Config{Dir: dir, Tags: s.Tags, Target: s.Target, Overlay: s.Buffers, Cache: s.cache(dir), Context: ctx}
}

// HasDirectives reports whether any file in the folder seems to have one.
func (s Snapshot) HasDirectives(dir string) bool {
	return slices.ContainsFunc(load.Overlay(s.Buffers).GoFilesIn(dir), func(name string) bool {
		return parse.Likely(s.Text(filepath.Join(dir, name)))
	})
}

// run binds the packages of a folder. It finds none if the folder's directives are all for other builds.
func (s Snapshot) run(dir string, cache *load.Cache, then func(*pipeline.Unit)) ([]*pipeline.Unit, error) {
	return pipeline.Run(load.Config{
		Dir:      dir,
		Tags:     s.Tags,
		Target:   s.Target,
		Overlay:  s.Buffers,
		Cache:    cache,
		Optional: true,
	}, nil, then)
}

// Problems returns a folder's problems quickly. It misses the few that are found only by generating.
func (s Snapshot) Problems(ctx context.Context, dir string) (problems diag.List, err error) {
	units, err := s.run(dir, s.cache(dir), func(u *pipeline.Unit) {
		u.Validate(ctx)
		if ctx.Err() == nil {
			u.FollowRenames()
		}
	})
	for _, u := range units {
		u.Problems.Place(u.Program.Source)
		problems = append(problems, u.Problems...)
	}
	return ownProblems(problems), errors.Join(err, ctx.Err())
}

// AllProblems returns every problem that the command would report for a folder. It also reads ahead, for the next edit.
func (s Snapshot) AllProblems(ctx context.Context, dir string) (diag.List, error) {
	s.cache(dir).Retry()
	units, err := s.run(dir, s.cache(dir), func(*pipeline.Unit) {})
	if len(units) == 0 {
		return nil, err
	}
	units[0].Program.Prefetch()
	result, err := gen.Generate(s.Config(ctx, dir))
	if err != nil {
		return nil, err
	}
	return ownProblems(result.Problems), nil
}

// ownProblems drops Go's own syntax errors, which gopls reports.
func ownProblems(problems diag.List) diag.List {
	problems.Sort()
	return slices.DeleteFunc(problems, load.IsAboutGo)
}

// A view is a bound package, as seen from one of its files.
type view struct {
	*pipeline.Unit
	file *load.File
	refs map[token.Pos]bind.Ref
}

// view returns the view from a file. It returns nil unless the file is in a package of this build that has
// directives.
func (s Snapshot) view(path string) *view {
	units, _ := s.run(filepath.Dir(path), s.cache(filepath.Dir(path)), func(*pipeline.Unit) {}) // Problems reports a failure
	for _, u := range units {
		i := slices.IndexFunc(u.Package.Files, func(f *load.File) bool { return f.Path == path })
		if i >= 0 && u.Index != nil {
			return &view{u, u.Package.Files[i], u.Index.Refs()}
		}
	}
	return nil
}

func (v *view) pos(offset int) token.Pos { return v.file.AST.FileStart + token.Pos(offset) }

func spanOf(prog *load.Program, pos token.Pos, length int) Span {
	at := prog.Fset.PositionFor(pos, false)
	return Span{at.Filename, at.Offset, at.Offset + length}
}

// directiveAt returns the directive of the file that has pos in it, with its declaration.
func (v *view) directiveAt(pos token.Pos) (*parse.Directive, *parse.Decl) {
	for _, decl := range v.file.Directives.Decls {
		for _, d := range decl.Directives {
			if d.Pos <= pos && pos <= d.End {
				return d, decl
			}
		}
	}
	return nil, nil
}

// member returns the state or event that is declared at pos, and its first machine.
func (v *view) member(pos token.Pos) (*bind.Outline, *bind.Member) {
	for i, m := range v.Outlines {
		j := slices.IndexFunc(m.Constants, func(c bind.Member) bool { return c.Pos() == pos })
		if j >= 0 {
			return &v.Outlines[i], &m.Constants[j]
		}
	}
	return nil, nil
}

// machineOf returns the machine that a declaration belongs to, or nil.
func (v *view) machineOf(decl *parse.Decl) *bind.Outline {
	i := slices.IndexFunc(v.Outlines, func(m bind.Outline) bool { return m.Decl == decl })
	if i >= 0 {
		return &v.Outlines[i]
	}
	m, _ := v.member(decl.Name.Pos())
	return m
}
