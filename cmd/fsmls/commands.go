package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen"
	"github.com/fsmgen/fsmgen/gen/diag"
)

const (
	commandGenerate = "fsmgen.generate" // Its arguments are the URIs of files in the packages to generate.
	commandApply    = "fsmgen.apply"    // Its argument is a code action, for an editor that cannot take one itself.
)

func generateCommand(uris ...string) *command[string] {
	return &command[string]{"generate with fsmgen", commandGenerate, uris}
}

// execute runs a command. It reports the outcome as a message, since some editors would not show a request's error.
func (r *request) execute() (any, error) {
	var generate command[string]
	var apply command[codeAction]
	var told message
	switch {
	case json.Unmarshal(r.raw, &generate) == nil && generate.Command == commandGenerate:
		told = r.generateAll(generate.Arguments)
	case json.Unmarshal(r.raw, &apply) == nil && apply.Command == commandApply && len(apply.Arguments) == 1:
		told = r.apply(apply.Arguments[0])
	default:
		return nil,
			fmt.Errorf("the commands are %s, which takes the URIs of Go files, and %s", commandGenerate, commandApply)
	}
	if told.Message == "" {
		return nil, nil
	}
	return nil, r.conn.Notify(r, "window/showMessage", told)
}

func failure(err error) message { return message{severityError, "fsmgen: " + err.Error()} }

// apply does what an editor would do with a code action: it makes the edit, and then runs the command.
func (r *request) apply(action codeAction) message {
	if action.Edit != nil {
		if err := r.applyEdit(action.Edit); err != nil {
			return failure(err)
		}
		r.assume(action.Edit)
	}
	if action.Command == nil {
		return message{}
	}
	return r.generateAll(action.Command.Arguments)
}

// assume makes the request see its files as they are after an edit that the editor has made.
func (r *request) assume(edit *workspaceEdit) {
	changes := maps.Clone(edit.Changes)
	if changes == nil {
		changes = map[string][]textEdit{}
	}
	for _, change := range edit.DocumentChanges {
		changes[change.TextDocument.URI] = change.Edits
	}
	after := r.moment
	after.Buffers = maps.Clone(r.Buffers)
	for uri, textEdits := range changes {
		l := r.lines(pathOf(uri))
		edits := make([]diag.Edit, len(textEdits))
		for i, e := range textEdits {
			edits[i].Pos.Offset = l.offset(e.Range.Start)
			edits[i].End.Offset = l.offset(e.Range.End)
			edits[i].Text = e.NewText
		}
		after.Buffers[pathOf(uri)] = diag.Apply(l.text, edits)
	}
	r.locator = after.locator()
}

// A generation is what has become of the generated files of some folders.
type generation struct {
	written []string // the names of those that have changed on disk
	unsaved []string // the names of those that are right in the editor, and not yet on disk
}

// generateAll generates for the folders of some files or, given none, for each that has an open file with directives.
func (r *request) generateAll(uris []string) message {
	var dirs []string
	for _, uri := range uris {
		if path := pathOf(uri); path != "" {
			dirs = append(dirs, filepath.Dir(path))
		}
	}
	if len(dirs) == 0 {
		dirs = slices.DeleteFunc(slices.Collect(maps.Keys(r.folders())), func(dir string) bool {
			return !r.HasDirectives(dir)
		})
	}
	if len(dirs) == 0 {
		return failure(errors.New("no open file is in a package with a machine"))
	}
	slices.Sort(dirs)

	var g generation
	var failures error
	for _, dir := range slices.Compact(dirs) {
		failures = errors.Join(failures, r.generate(dir, &g))
	}
	var news []string
	if len(g.written) > 0 {
		news = append(news, "updated "+strings.Join(g.written, ", "))
	}
	if len(g.unsaved) > 0 {
		news = append(news, "save "+strings.Join(g.unsaved, ", ")+" to finish: only the editor has the new code")
	}
	switch {
	case failures != nil:
		return failure(errors.New(strings.Join(append([]string{failures.Error()}, news...), "; ")))
	case len(news) == 0:
		return message{severityInfo, "fsmgen: all is up to date"}
	}
	return message{severityInfo, "fsmgen: " + strings.Join(news, "; ")}
}

// generate writes a folder's files. One that has unsaved changes, as after a rename, is changed in the editor instead,
// because saving it later would undo what was written.
func (r *request) generate(dir string, g *generation) error {
	result, err := gen.Generate(r.Config(r, dir))
	if err != nil {
		return err
	}
	if len(result.Problems) > 0 {
		return fmt.Errorf("nothing was generated: %s", result.Problems[0])
	}
	edits := map[string][]textEdit{}
	var onDisk []gen.File
	var unsaved []string
	for _, f := range result.Files {
		buffer := r.Buffers[f.Path]
		content := string(f.Content)
		if !r.documents[f.Path].unsaved || isStored(f.Path, buffer) {
			onDisk = append(onDisk, f)
			continue
		}
		unsaved = append(unsaved, filepath.Base(f.Path))
		if !sameText(buffer, content) {
			edits[f.Path] = []textEdit{replacement(buffer, content)}
		}
	}
	if len(edits) > 0 {
		if err := r.applyEdit(r.editOf(edits)); err != nil {
			return fmt.Errorf("nothing was generated: save or revert %s first, because %w",
				strings.Join(unsaved, " and "), err)
		}
	}
	g.unsaved = append(g.unsaved, unsaved...)

	result.Files = onDisk
	changed, err := result.Write()
	for _, path := range changed {
		g.written = append(g.written, filepath.Base(path))
	}
	return err
}
