package gen

import (
	"bytes"
	"errors"
	"go/token"
	"io/fs"
	"strings"

	"github.com/fsmgen/fsmgen/gen/diag"
)

// Stale reports what Write would change. It changes nothing.
func (r *Result) Stale() (diag.List, error) {
	var stale diag.List
	top := func(path string) token.Position { return token.Position{Filename: path, Line: 1, Column: 1} }
	for _, f := range r.Files {
		old, err := stored(f.Path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			stale.Add(top(f.Path), diag.Stale, "this generated file is missing: run go generate")
		case err != nil:
			return nil, err
		case !bytes.Equal(old, f.Content):
			showDifference(stale.Add(top(f.Path), diag.Stale,
				"this generated file is out of date: run go generate"), string(old), string(f.Content))
		}
	}
	for _, orphan := range r.Orphans {
		stale.Add(top(orphan), diag.Stale, "this generated file belongs to no machine: run fsmgen to remove it")
	}
	stale.Sort()
	return stale, nil
}

// showDifference moves the problem to the first line that differs, and adds the start of the difference.
func showDifference(problem *diag.Diagnostic, stored, wanted string) {
	old := strings.Split(stored, "\n")
	fresh := strings.Split(wanted, "\n")
	for len(old) > 0 && len(fresh) > 0 && old[0] == fresh[0] {
		old = old[1:]
		fresh = fresh[1:]
		problem.Pos.Line++
	}
	const most = 4
	removed := min(most, len(old))
	added := min(most, len(fresh))
	for i, line := range old[:removed] { // stop where the two agree again
		for j := range added {
			if line == fresh[j] && i+j < removed+added {
				removed = i
				added = j
				break
			}
		}
	}
	for _, line := range old[:removed] {
		problem.Detail("-%s", line)
	}
	for _, line := range fresh[:added] {
		problem.Detail("+%s", line)
	}
}
