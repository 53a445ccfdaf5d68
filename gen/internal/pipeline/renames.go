package pipeline

import (
	"context"
	"go/token"
	"slices"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/emit"
	"github.com/fsmgen/fsmgen/gen/internal/rename"
)

// FollowRenames looks in the old output for names that an editor has renamed. If directives still have any,
// those are the package's problems, in place of all that may follow from them.
func (u *Unit) FollowRenames(ctx context.Context) {
	var old []string
	for _, path := range u.Package.Outputs {
		text, _ := u.config.Overlay.Read(path) // it was read a moment ago
		old = append(old, text)
	}
	isStored := func(f emit.File) bool { return slices.Contains(old, string(f.Content)) }
	if len(old) == 0 || len(u.Output) > 0 && !slices.ContainsFunc(u.Output, func(f emit.File) bool { return !isStored(f) }) {
		return
	}
	search := rename.Search{
		Program: u.Program, Package: u.Package, Machines: u.Outlines, Outputs: old,
		Resolves: func(pos token.Pos) bool { return u.resolved == nil || u.resolved[pos].Object != nil },
		Generate: func(edits []diag.Edit) []string { return u.outputAfter(ctx, edits) },
	}
	if renamed := search.Problems(); len(renamed) > 0 {
		u.Problems = append(slices.DeleteFunc(u.Problems, func(d *diag.Diagnostic) bool { return d.Code != diag.Syntax }), renamed...)
		u.Output = nil
	}
}

// outputAfter returns the texts that the package would generate after some edits, or none if it would have a problem.
func (u *Unit) outputAfter(ctx context.Context, edits []diag.Edit) (texts []string) {
	config := u.config
	config.Overlay = config.Overlay.With(edits, u.Program.Source)
	units, _ := Run(config, []string{u.Package.Dir}, func(edited *Unit) { // a failure gives no output
		edited.Validate(ctx)
		edited.Emit()
	})
	for _, edited := range units {
		for i := 0; i < len(edited.Output) && edited.Package.Path == u.Package.Path; i++ {
			texts = append(texts, string(edited.Output[i].Content))
		}
	}
	return texts
}
