package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen"
	"github.com/fsmgen/fsmgen/gen/diag"
)

const (
	kindQuickFix    = "quickfix"
	kindFixAll      = "source.fixAll.fsmgen"
	kindGenerate    = "source.generate.fsmgen"
	commandGenerate = "fsmgen.generate" // its argument is the URI of a file in the package
)

func (r *request) wants(kind string) bool {
	only := r.params.Context.Only
	return len(only) == 0 || slices.ContainsFunc(only, func(wanted string) bool { return strings.HasPrefix(kind+".", wanted+".") })
}

func (r *request) codeActions() (any, error) {
	dir, l := filepath.Dir(r.path), r.lines(r.path)
	if r.checks[dir] == nil {
		return nil, nil
	}
	select {
	case <-r.checks[dir].done:
	case <-r.Done():
		return nil, r.Err()
	}
	problems, start, end := r.checks[dir].problems, l.offset(r.Range.Start), l.offset(r.Range.End)
	start = strings.LastIndexByte(l.text[:start], '\n') + 1 // the cursor may be anywhere on the line
	rest, _, _ := strings.Cut(l.text[end:], "\n")
	end += len(rest)

	var actions []codeAction
	var renamed []diagnostic
	for _, problem := range problems {
		if problem.Pos.Filename != r.path || problem.Pos.Offset < start || problem.Pos.Offset > end || !r.wants(kindQuickFix) {
			continue
		}
		for _, mend := range problem.Mends {
			if mend.Certain && problem.Code == diag.Renamed { // names that have changed places can only be mended together
				renamed = append(renamed, r.diagnostic(problem))
			} else {
				actions = append(actions, codeAction{mend.Title, kindQuickFix, []diagnostic{r.diagnostic(problem)}, mend.Certain, r.editOf(mend.Edits), nil})
			}
		}
	}

	generate := &command{"generate with fsmgen", commandGenerate, []string{r.TextDocument.URI}}
	inDirective := strings.Contains(l.text[start:end], "//fsm:")
	offers := func(kind string) bool {
		return r.wants(kind) && (inDirective || len(r.params.Context.Only) > 0 && strings.Contains(l.text, "fsm"))
	}
	switch isCertain := func(d *diag.Diagnostic) bool { return len(d.Mends) > 0 && d.Mends[0].Certain }; {
	case renamed != nil:
		if edit := r.fixAll(dir); edit != nil {
			actions = append(actions, codeAction{"finish the rename in all directives, and generate", kindQuickFix, renamed, true, edit, generate})
		}
	case offers(kindFixAll) && slices.ContainsFunc(problems, isCertain):
		if edit := r.fixAll(dir); edit != nil {
			actions = append(actions, codeAction{Title: "mend all that fsmgen -fix would", Kind: kindFixAll, Edit: edit})
		}
	case offers(kindGenerate) && len(problems) == 0 && r.HasDirectives(dir):
		actions = append(actions, codeAction{Title: generate.Title, Kind: kindGenerate, Command: generate})
	}
	return actions, r.Err()
}

func (r *request) editOf(edits []diag.Edit) *workspaceEdit {
	changes := map[string][]textEdit{}
	for _, e := range edits {
		uri := r.uriOf(e.Pos.Filename)
		changes[uri] = append(changes[uri], textEdit{r.lines(e.Pos.Filename).span(e.Pos.Offset, e.End.Offset), e.Text})
	}
	return &workspaceEdit{changes}
}

// fixAll returns the edit that fsmgen -fix would make, or nil.
func (r *request) fixAll(dir string) *workspaceEdit {
	result, err := gen.Fix(r.Config(r, dir))
	if err != nil || len(result.Sources) == 0 {
		return nil
	}
	changes := map[string][]textEdit{}
	for _, s := range result.Sources {
		changes[r.uriOf(s.Path)] = []textEdit{replacement(s.Before, s.After)}
	}
	return &workspaceEdit{changes}
}

// replacement returns the edit of whole lines that turns one text into another.
func replacement(before, after string) textEdit {
	old, fresh, first := strings.SplitAfter(before, "\n"), strings.SplitAfter(strings.TrimPrefix(after, "\ufeff"), "\n"), 0
	old[0] = strings.TrimPrefix(old[0], "\ufeff")
	for first < min(len(old), len(fresh))-1 && old[first] == fresh[first] {
		first++
	}
	for min(len(old), len(fresh)) > first && old[len(old)-1] == fresh[len(fresh)-1] {
		old, fresh = old[:len(old)-1], fresh[:len(fresh)-1]
	}
	l := linesOf(before)
	return textEdit{l.span(l.offset(position{Line: first}), l.offset(position{Line: len(old)})), strings.Join(fresh[first:], "")}
}

// execute generates for the folder of a file, or for each that has an open file with directives.
func (r *request) execute() (any, error) {
	var c command
	if err := json.Unmarshal(r.raw, &c); err != nil || c.Command != commandGenerate {
		return nil, fmt.Errorf("the only command is %s, which takes the URI of a Go file", commandGenerate)
	}
	dirs := r.folders()
	if len(c.Arguments) > 0 && pathOf(c.Arguments[0]) != "" {
		dirs = map[string]bool{filepath.Dir(pathOf(c.Arguments[0])): true}
	}
	var written []string
	var failures error
	for dir := range dirs {
		if len(dirs) == 1 || r.HasDirectives(dir) {
			names, err := r.generate(dir)
			written, failures = append(written, names...), errors.Join(failures, err)
		}
	}
	told := message{severityInfo, "fsmgen: all is up to date"}
	if failures != nil { // as the request's error, some editors would not show the text
		told = message{severityError, "fsmgen: " + failures.Error()}
	} else if len(written) > 0 {
		told.Message = "fsmgen: updated " + strings.Join(written, ", ")
	}
	return nil, r.conn.Notify(r, "window/showMessage", told)
}

// generate writes a folder's files. One that has unsaved changes, as after a rename, is changed in the editor instead.
func (r *request) generate(dir string) (names []string, err error) {
	result, err := gen.Generate(r.Config(r, dir))
	if err != nil {
		return nil, err
	} else if len(result.Problems) > 0 {
		return nil, fmt.Errorf("nothing was generated: %s", result.Problems[0])
	}
	unsaved := workspaceEdit{map[string][]textEdit{}}
	result.Files = slices.DeleteFunc(result.Files, func(f gen.File) bool {
		buffer, open := r.Buffers[f.Path]
		stored, _ := os.ReadFile(f.Path) // if it is not there, the buffer is unsaved
		if open && buffer != string(stored) && buffer != string(f.Content) {
			unsaved.Changes[r.uriOf(f.Path)], names = []textEdit{replacement(buffer, string(f.Content))}, append(names, filepath.Base(f.Path))
		}
		return open && buffer != string(stored)
	})
	changed, err := result.Write()
	for _, path := range changed {
		names = append(names, filepath.Base(path))
	}
	if err == nil && len(unsaved.Changes) > 0 {
		err = r.conn.Call(r, "workspace/applyEdit", map[string]workspaceEdit{"edit": unsaved}, nil)
	}
	return names, err
}
