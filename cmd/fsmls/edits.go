package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen"
	"github.com/fsmgen/fsmgen/gen/diag"
)

// editOf returns edits, which are given by path, in the best form that the editor takes.
func (r *request) editOf(edits map[string][]textEdit) *workspaceEdit {
	edit := new(workspaceEdit)
	if !r.editor.Workspace.WorkspaceEdit.DocumentChanges {
		edit.Changes = map[string][]textEdit{}
		for path := range edits {
			edit.Changes[r.uriOf(path)] = edits[path]
		}
		return edit
	}
	for _, path := range slices.Sorted(maps.Keys(edits)) {
		target := versionedDocument{URI: r.uriOf(path)}
		if d, open := r.documents[path]; open {
			target.Version = &d.version
		}
		edit.DocumentChanges = append(edit.DocumentChanges, documentEdit{target, edits[path]})
	}
	return edit
}

func (r *request) editOfMend(mend diag.Mend) *workspaceEdit {
	edits := map[string][]textEdit{}
	for _, e := range mend.Edits {
		path := e.Pos.Filename
		edits[path] = append(edits[path], textEdit{r.lines(path).span(e.Pos.Offset, e.End.Offset), e.Text})
	}
	return r.editOf(edits)
}

func (r *request) editOfSources(sources []gen.Source) *workspaceEdit {
	edits := map[string][]textEdit{}
	for _, s := range sources {
		edits[s.Path] = []textEdit{replacement(s.Before, s.After)}
	}
	return r.editOf(edits)
}

// replacement returns the edit of whole lines that turns one text into another.
func replacement(before, after string) textEdit {
	l := linesOf(before)
	start := l.starts[0]
	end := len(before)
	old := strings.SplitAfter(before[start:], "\n")
	fresh := strings.SplitAfter(strings.TrimPrefix(after, "\ufeff"), "\n")
	for len(old) > 1 && len(fresh) > 1 && old[0] == fresh[0] {
		start += len(old[0])
		old = old[1:]
		fresh = fresh[1:]
	}
	for len(old) > 0 && len(fresh) > 0 && old[len(old)-1] == fresh[len(fresh)-1] {
		end -= len(old[len(old)-1])
		old = old[:len(old)-1]
		fresh = fresh[:len(fresh)-1]
	}
	return textEdit{l.span(start, end), strings.Join(fresh, "")}
}

// applyEdit asks the editor to make an edit, and fails unless it has.
func (r *request) applyEdit(edit *workspaceEdit) error {
	if !r.editor.Workspace.ApplyEdit {
		return errors.New("this editor takes no edits from a server")
	}
	var outcome editOutcome
	err := r.conn.Call(r, "workspace/applyEdit", map[string]*workspaceEdit{"edit": edit}, &outcome)
	if err != nil {
		return err
	}
	if !outcome.Applied {
		return fmt.Errorf("the editor refused the edit: %s", cmp.Or(outcome.FailureReason, "it gave no reason"))
	}
	return nil
}
