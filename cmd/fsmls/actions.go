package main

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/fsmgen/fsmgen/gen"
	"github.com/fsmgen/fsmgen/gen/diag"
)

const (
	kindQuickFix = "quickfix"
	kindRewrite  = "refactor.rewrite"
	kindFixAll   = "source.fixAll.fsmgen"
	kindGenerate = "source.generate.fsmgen"
)

func (r *request) wants(kind string) bool {
	only := r.params.Context.Only
	covers := func(wanted string) bool { return strings.HasPrefix(kind+".", wanted+".") }
	return len(only) == 0 || slices.ContainsFunc(only, covers)
}

// An offer collects the code actions for some lines of a file.
type offer struct {
	*request
	dir        string
	start, end int                // of the lines
	problems   diag.List          // of the whole folder
	fixed      func() *gen.Result // what fsmgen -fix would do in the folder
}

func (r *request) codeActions() (any, error) {
	o := &offer{request: r, dir: filepath.Dir(r.path)}
	latest := r.checks[o.dir]
	if latest == nil {
		return nil, nil
	}
	select {
	case <-latest.done:
	case <-r.Done():
		return nil, r.Err()
	}
	o.problems = latest.problems
	o.fixed = sync.OnceValue(func() *gen.Result { return orNothing(r.Fix(r, o.dir)) })

	l := r.lines(r.path) // The cursor may be anywhere on a line.
	o.start = strings.LastIndexByte(l.text[:l.offset(r.Range.Start)], '\n') + 1
	o.end = l.offset(r.Range.End)
	rest, _, _ := strings.Cut(l.text[o.end:], "\n")
	o.end += len(rest)

	actions := append(o.actions(), o.rewrites()...)
	if !r.editor.takesActions() {
		return asCommands(actions), r.Err()
	}
	return actions, r.Err()
}

// orNothing turns a failure into an empty result. The diagnostics show the failure already.
func orNothing(result *gen.Result, err error) *gen.Result {
	if err != nil {
		return new(gen.Result)
	}
	return result
}

func (o *offer) actions() []codeAction {
	actions, renamed := o.quickFixes()
	hasCertainMend := func(d *diag.Diagnostic) bool { return len(d.Mends) > 0 && d.Mends[0].Certain }
	switch {
	case renamed != nil:
		return append(actions, o.finishRename(renamed)...)
	case o.suits(kindFixAll) && slices.ContainsFunc(o.problems, hasCertainMend):
		if sources := o.fixed().Sources; len(sources) > 0 {
			return append(actions,
				codeAction{Title: "fix all that fsmgen -fix would", Kind: kindFixAll, Edit: o.editOfSources(sources)})
		}
	case o.suits(kindGenerate) && len(o.problems) == 0 && o.HasDirectives(o.dir):
		generate := generateCommand(o.TextDocument.URI)
		return append(actions, codeAction{Title: generate.Title, Kind: kindGenerate, Command: generate})
	}
	return actions
}

// rewrites returns the action that turns in directives into lists, if the last directive on the lines is one.
func (o *offer) rewrites() []codeAction {
	if !o.wants(kindRewrite) {
		return nil
	}
	line := o.lines(o.path).text[o.start:o.end]
	prefix := strings.LastIndex(line, "//fsm:")
	if prefix < 0 {
		return nil
	}
	mend, ok := o.AsLists(o.path, o.start+prefix+len("//fsm:"))
	if !ok {
		return nil
	}
	return []codeAction{{Title: mend.Title, Kind: kindRewrite, Edit: o.editOfMend(mend)}}
}

// suits reports whether to offer an action that applies to the whole source. It is offered on a directive,
// and wherever the editor asks for that kind of action.
func (o *offer) suits(kind string) bool {
	text := o.lines(o.path).text
	isAsked := len(o.params.Context.Only) > 0 && strings.Contains(text, "fsm")
	return o.wants(kind) && (isAsked || strings.Contains(text[o.start:o.end], "//fsm:"))
}

// quickFixes returns an action for each fix on the lines that has been checked.
// Renames can only be finished together, so for those it returns the diagnostics instead.
func (o *offer) quickFixes() (actions []codeAction, renamed []diagnostic) {
	for _, problem := range o.problems {
		onLines := problem.Pos.Filename == o.path && o.start <= problem.Pos.Offset && problem.Pos.Offset <= o.end
		if !onLines || !o.wants(kindQuickFix) {
			continue
		}
		for _, mend := range problem.Mends {
			if mend.Certain && problem.Code == diag.Renamed {
				renamed = append(renamed, o.diagnostic(problem))
			} else if o.isChecked(problem, mend) {
				actions = append(actions, codeAction{
					Title:       mend.Title,
					Kind:        kindQuickFix,
					Diagnostics: []diagnostic{o.diagnostic(problem)},
					IsPreferred: mend.Certain,
					Edit:        o.editOfMend(mend),
				})
			}
		}
	}
	return actions, renamed
}

// isChecked reports whether a fix may be offered. A certain fix must be one that fsmgen -fix would make. Any
// other must be sound.
func (o *offer) isChecked(problem *diag.Diagnostic, mend diag.Mend) bool {
	if mend.Certain {
		return slices.Contains(o.fixed().Changes, gen.Change{Pos: problem.Pos, Title: mend.Title})
	}
	return o.IsSound(o, o.dir, mend)
}

// finishRename returns the action that follows a rename in all packages, and then generates those that have changed.
func (o *offer) finishRename(renamed []diagnostic) []codeAction {
	result := orNothing(o.FixEverywhere(o, o.dir))
	if len(result.Sources) == 0 {
		return nil
	}
	uris := []string{o.TextDocument.URI}
	for _, f := range result.Files {
		if filepath.Ext(f.Path) == ".go" && !isStored(f.Path, string(f.Content)) {
			uris = append(uris, o.uriOf(f.Path))
		}
	}
	return []codeAction{{
		Title:       "finish the rename in all directives, and generate",
		Kind:        kindQuickFix,
		Diagnostics: renamed,
		IsPreferred: true,
		Edit:        o.editOfSources(result.Sources),
		Command:     generateCommand(uris...),
	}}
}

// asCommands wraps each action in a command, for an editor that takes nothing else.
func asCommands(actions []codeAction) []command[codeAction] {
	var commands []command[codeAction]
	for _, action := range actions {
		action.Diagnostics = nil
		commands = append(commands, command[codeAction]{action.Title, commandApply, []codeAction{action}})
	}
	return commands
}
