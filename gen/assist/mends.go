package assist

import (
	"context"
	"slices"

	"github.com/fsmgen/fsmgen/gen"
	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/load"
)

// Fix returns what fsmgen -fix would do in a folder.
func (s Snapshot) Fix(ctx context.Context, dir string) (*gen.Result, error) {
	return gen.Fix(s.Config(ctx, dir))
}

// FixEverywhere returns what fsmgen -fix would do in the folder's module, or in all modules of its workspace.
func (s Snapshot) FixEverywhere(ctx context.Context, dir string) (*gen.Result, error) {
	config := s.Config(ctx, dir)
	config.Cache = nil // The folder's own cache would have to watch every other folder from then on.
	return gen.Fix(config, "work")
}

// IsSound makes a fix in memory, and reports whether the text that it wrote has no errors of syntax, names or
// types.
func (s Snapshot) IsSound(ctx context.Context, dir string, mend diag.Mend) bool {
	edited := Snapshot{Workspace: s.Workspace, Buffers: load.Overlay(s.Buffers).With(mend.Edits, s.Text)}
	problems, err := edited.Problems(ctx, dir)
	if err != nil {
		return false
	}
	e := mend.Edits[0]
	return !slices.ContainsFunc(problems, func(problem *diag.Diagnostic) bool {
		offset := problem.Pos.Offset - e.Pos.Offset
		inText := problem.Pos.Filename == e.Pos.Filename && offset >= 0 && offset < len(e.Text)
		return inText && problem.Code.IsAboutText()
	})
}
