package main

import (
	"context"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/fsmgen/fsmgen/gen/assist"
	"github.com/fsmgen/fsmgen/gen/diag"
)

// checks finds and publishes the problems of each folder that has an open file. An edit starts them all
// again, since packages depend on each other.
type checks struct {
	mu        sync.Mutex
	cancel    context.CancelFunc
	byFolder  map[string]*check
	published map[string]map[string][]diagnostic // by folder, and then by file
	turn      chan struct{}                      // holds a value while a round runs
}

// A check is the problems of one folder at one moment.
type check struct {
	// This is closed once the problems are known, or once a later edit has made them useless.
	done     chan struct{}
	problems diag.List
}

// pause is how long after an edit the slower, complete check begins.
const pause = 400 * time.Millisecond

func newChecks() *checks {
	return &checks{cancel: func() {}, published: map[string]map[string][]diagnostic{}, turn: make(chan struct{}, 1)}
}

func (c *checks) latest() map[string]*check {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.byFolder
}

func (c *checks) stop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cancel()
}

// start ends the round that is under way and starts another, with the folder of the edited file first.
func (c *checks) start(conn *jsonrpc2.Conn, now moment, edited string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cancel()
	r := &round{checks: c, moment: now, conn: conn, edited: edited, own: map[string]*check{}}
	r.ctx, c.cancel = context.WithCancel(context.Background())
	for dir := range now.folders() {
		r.own[dir] = &check{done: make(chan struct{})}
	}
	for dir := range c.byFolder {
		if r.own[dir] == nil {
			now.Forget(dir)
		}
	}
	c.byFolder = r.own
	go r.run()
}

// A round checks all folders at one moment.
type round struct {
	*checks
	moment
	ctx    context.Context
	conn   *jsonrpc2.Conn
	edited string
	own    map[string]*check
}

func (r *round) run() {
	dirs := slices.Sorted(maps.Keys(r.own))
	if i := slices.Index(dirs, filepath.Dir(r.edited)); i > 0 {
		dirs[0], dirs[i] = dirs[i], dirs[0]
	}
	r.turn <- struct{}{}
	for dir := range r.published {
		if r.own[dir] == nil { // its last file was closed
			r.publish(dir, nil)
		}
	}
	dirs = slices.DeleteFunc(dirs, func(dir string) bool {
		defer close(r.own[dir].done)
		if r.ctx.Err() != nil || !r.HasDirectives(dir) {
			r.publish(dir, nil)
			return true
		}
		problems, err := r.Problems(r.ctx, dir)
		r.own[dir].problems = problems
		r.publish(dir, r.convert(dir, problems, err))
		return false
	})
	<-r.turn

	select {
	case <-r.ctx.Done():
		return
	case <-time.After(pause):
	}
	r.edited = ""
	for _, dir := range dirs {
		problems, err := r.AllProblems(r.ctx, dir)
		r.turn <- struct{}{}
		r.replace(dir, problems)
		r.publish(dir, r.convert(dir, problems, err))
		<-r.turn
	}
}

// replace stores the results of the complete check, so that code actions use those.
func (r *round) replace(dir string, problems diag.List) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ctx.Err() == nil {
		r.byFolder = maps.Clone(r.byFolder)
		r.byFolder[dir] = &check{r.own[dir].done, problems}
	}
}

// convert returns the diagnostics by file. A failure to read the package is shown at the first directive of
// each open file.
func (r *round) convert(dir string, problems diag.List, failure error) map[string][]diagnostic {
	l := r.locator()
	byFile := map[string][]diagnostic{}
	for path, text := range r.Buffers {
		at := strings.Index(text, "//fsm:")
		if filepath.Dir(path) != dir || at < 0 {
			continue
		}
		byFile[path] = nil
		if failure != nil {
			byFile[path] = []diagnostic{
				{
					Range:    l.lines(path).span(at, at+len("//fsm:")),
					Severity: severityError,
					Source:   "fsmgen",
					Message:  failure.Error(),
				},
			}
		}
	}
	for _, problem := range problems {
		byFile[problem.Pos.Filename] = append(byFile[problem.Pos.Filename], l.diagnostic(problem))
	}
	return byFile
}

func (l locator) diagnostic(problem *diag.Diagnostic) diagnostic {
	d := diagnostic{
		Range: l.lines(problem.Pos.Filename).span(problem.Pos.Offset, problem.End.Offset), Severity: severityError,
		Code:    string(problem.Code),
		Source:  "fsmgen",
		Message: strings.Join(append([]string{problem.Message}, problem.Details...), "\n"),
	}
	for _, place := range problem.Related {
		d.Related = append(d.Related, related{
			l.locate(assist.Span{Path: place.Pos.Filename, Start: place.Pos.Offset, End: place.Pos.Offset}),
			place.Message,
		})
	}
	return d
}

// publish sends the diagnostics that have changed. After an edit of a file with directives, it sends them
// even if they have not. The diagnostics of one file can come from several folders.
func (r *round) publish(dir string, byFile map[string][]diagnostic) {
	if r.ctx.Err() != nil {
		return
	}
	before := r.published[dir]
	paths := map[string]bool{}
	r.published[dir] = byFile
	if byFile == nil {
		delete(r.published, dir)
	}
	for _, files := range []map[string][]diagnostic{before, byFile} {
		for path := range files {
			_, was := before[path]
			paths[path] = path == r.edited || !was || !reflect.DeepEqual(before[path], byFile[path])
		}
	}
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		if !paths[path] {
			continue
		}
		p := publication{URI: r.uriOf(path), Diagnostics: []diagnostic{}}
		if d, open := r.documents[path]; open {
			p.Version = &d.version
		}
		for _, folder := range slices.Sorted(maps.Keys(r.published)) {
			others := p.Diagnostics
			for _, d := range r.published[folder][path] {
				isSame := func(other diagnostic) bool { return other.Range == d.Range && other.Message == d.Message }
				if !slices.ContainsFunc(others, isSame) {
					p.Diagnostics = append(p.Diagnostics, d)
				}
			}
		}
		_ = r.conn.Notify(r.ctx, "textDocument/publishDiagnostics", p) // it fails only once the editor has gone
	}
}
