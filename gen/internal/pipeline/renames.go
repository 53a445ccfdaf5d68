package pipeline

import (
	"slices"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/emit"
	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
	"github.com/fsmgen/fsmgen/gen/internal/rename"
)

// FollowRenames looks in the old output for names that an editor has renamed. If directives still use the old
// names, it reports those in place of the package's other problems, which may only follow from them.
func (u *Unit) FollowRenames() {
	var old []string
	for _, path := range u.Package.Outputs {
		text, _ := u.config.Overlay.Read(path) // It was read a moment ago.
		old = append(old, text)
	}
	differs := func(f emit.File) bool { return !slices.Contains(old, string(f.Content)) }
	isUpToDate := len(u.Output) > 0 && !slices.ContainsFunc(u.Output, differs)
	if len(old) == 0 || isUpToDate {
		return
	}

	config := u.config
	if config.Cache == nil {
		config.Cache = new(load.Cache)
	}
	search := rename.Search{
		Now:     &rename.Version{Program: u.Program, Package: u.Package, Machines: u.Outlines},
		Outputs: old,
		Try:     func(edits []diag.Edit) *rename.Version { return u.after(config, edits) },
	}
	renamed := search.Problems()
	if len(renamed) == 0 {
		return
	}
	syntax := slices.DeleteFunc(u.Problems, func(d *diag.Diagnostic) bool { return d.Code != diag.Syntax })
	u.Problems = append(syntax, renamed...)
	u.Output = nil
}

// after returns the package as it would be after some edits, or nil if it cannot be read.
// It does not run the validator, which has nothing to say about names.
func (u *Unit) after(config load.Config, edits []diag.Edit) *rename.Version {
	read := func(path string) string {
		text, _ := u.config.Overlay.Read(path) // The edits were made for this text.
		return text
	}
	config.Overlay = config.Overlay.With(edits, read)
	units, err := Run(config, []string{u.Package.Dir}, func(*Unit) {})
	i := slices.IndexFunc(units, func(edited *Unit) bool { return edited.Package.Path == u.Package.Path })
	if err != nil || i < 0 || units[i].Index == nil {
		return nil
	}
	edited := units[i]
	edited.Problems.Sort()
	v := &rename.Version{
		Program:  edited.Program,
		Package:  edited.Package,
		Machines: edited.Outlines,
		Refs:     edited.Index.Refs(),
		Problems: slices.Clone(edited.Problems),
	}
	if len(v.Problems) > 0 {
		return v
	}
	for _, m := range edited.bound {
		lowered := plan.New(m)
		v.Plans = append(v.Plans, lowered)
		edited.Machines = append(edited.Machines, Machine{Plan: lowered})
	}
	files, err := edited.Print(nil)
	if err != nil {
		return nil
	}
	for _, f := range files {
		v.Outputs = append(v.Outputs, string(f.Content))
	}
	return v
}
