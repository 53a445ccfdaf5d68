// Package instrument builds a game with machines that report each step, for cmd/fsmdebug. It is not a stable API.
//
// A [Build] holds the instrumented files, and its [Log] reads what the running game writes.
package instrument

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fsmgen/fsmgen/gen/debug/internal/model"

	"github.com/fsmgen/fsmgen/gen/debug/internal/probe"
	"github.com/fsmgen/fsmgen/gen/internal/emit"
	"github.com/fsmgen/fsmgen/gen/internal/pipeline"
)

// probeFolder is the folder in each of the user's modules where the overlay puts package probe. Patterns such
// as ./... skip it.
const probeFolder = "_fsmdebug"

// A Build holds instrumented machines in a temporary folder. A command compiles them in place of the
// generated files.
type Build struct {
	Source   model.Source // with the folder and the tags that the command has
	Machines []*model.Machine
	Env      []string // to add to the command's environment
	Warnings []string
	Faulty   bool // some package has problems, and is left as it is
	Log      *Log

	folder  string
	overlay map[string]string
	written int // how many files
}

// A Mode says what an instrumented build reports.
type Mode struct {
	Cover bool          // Report only which states are entered and which rules are taken.
	Tick  time.Duration // Otherwise report each step, and report the clocks this often.
}

// Instrument prepares the machines that a command will build. The caller must close the result.
func Instrument(source model.Source, command []string, mode Mode) (b *Build, err error) {
	call, err := readCall(source.Dir, command)
	if err != nil {
		return nil, err
	}
	flags, err := goCommand(call.dir, "env", "GOFLAGS")
	if strings.Contains(flags, "-overlay") {
		err = errOverlay
	}
	if err != nil {
		return nil, err
	}
	named, linked, err := call.packages()
	if err != nil {
		return nil, err
	}
	source.Dir = call.dir
	source.Tags = call.tags
	var units []*pipeline.Unit
	b = &Build{Source: source, overlay: map[string]string{}}
	if len(linked) > 0 {
		units, b.Machines, err = source.Load(false, linked)
	}
	if err == nil {
		err = source.CheckNames(units)
	}
	if err == model.ErrNoMachine && !mode.Cover { // The command can run without any machine.
		b.Warnings = append(b.Warnings, "fsmdebug: "+err.Error())
	} else if err != nil {
		return nil, err
	}
	b.Machines = slices.DeleteFunc(b.Machines, func(m *model.Machine) bool { return m.Builds.Test && !call.tests })
	isNamed := func(m *model.Machine) bool { return slices.Contains(named, strings.TrimSuffix(m.PackagePath, "_test")) }
	if mode.Cover && source.Only == nil && slices.ContainsFunc(b.Machines, isNamed) {
		// Cover only the named packages, as go test -cover does.
		b.Machines = slices.DeleteFunc(b.Machines, func(m *model.Machine) bool { return !isNamed(m) })
	}

	b.folder, err = os.MkdirTemp("", "fsmdebug")
	if err != nil {
		return nil, err
	}
	for _, u := range units {
		err = errors.Join(err, b.add(u, mode))
	}
	overlay, _ := json.Marshal(map[string]map[string]string{"Replace": b.overlay})
	overlayPath := filepath.Join(b.folder, "overlay.json")
	err = errors.Join(err, os.WriteFile(overlayPath, overlay, 0o666))
	if err == nil {
		b.Log, err = NewLog(filepath.Join(b.folder, "log"))
	}
	if err != nil {
		b.Close()
		return nil, err
	}
	b.Env = []string{
		// A cached test would not run, and so would report nothing. And go vet fails on a folder that exists
		// only in the overlay.
		fmt.Sprintf(`GOFLAGS=%s "-overlay=%s" -count=1 -vet=off`, strings.TrimSpace(flags), overlayPath),
		probe.FolderVar + "=" + b.Log.Folder, probe.TickVar + "=" + mode.Tick.String(),
	}
	return b, nil
}

// Close removes the temporary folder.
func (b *Build) Close() {
	if b.Log != nil {
		b.Log.Close()
	}
	os.RemoveAll(b.folder) // what cannot be removed is left to the system
}

// add puts one package's instrumented files into the overlay.
func (b *Build) add(u *pipeline.Unit, mode Mode) error {
	u.Emit()
	if len(u.Problems) > 0 {
		for _, problem := range u.Problems {
			b.Warnings = append(b.Warnings, model.Describe(problem))
		}
		b.Faulty = true
		b.Warnings = append(b.Warnings,
			"fsmdebug: the machines of "+u.Package.Path+" cannot be followed until that is fixed")
		b.Machines = slices.DeleteFunc(b.Machines, func(m *model.Machine) bool {
			return m.PackagePath == u.Package.Path
		})
	}
	if !slices.ContainsFunc(b.Machines, func(m *model.Machine) bool { return m.PackagePath == u.Package.Path }) {
		return nil
	}
	if slices.ContainsFunc(u.Output, func(f emit.File) bool {
		stored, _ := os.ReadFile(filepath.Join(u.Package.Dir, f.Name)) // a missing file differs too
		return strings.ReplaceAll(string(stored), "\r\n", "\n") != string(f.Content)
	}) {
		b.Warnings = append(b.Warnings, "fsmdebug: the generated files of "+u.Package.Path+
			" are out of date, so this run follows the directives and not them")
	}

	module := u.Package.Module
	files, err := u.Print(func(validated pipeline.Machine) *emit.Probe {
		i := slices.IndexFunc(b.Machines, func(m *model.Machine) bool { return m.Plan == validated.Plan })
		if i >= 0 {
			return &emit.Probe{Package: path.Join(module.Path, probeFolder), ID: b.Machines[i].ID, Cover: mode.Cover}
		}
		return nil
	})
	for _, old := range u.Package.Outputs {
		b.overlay[old] = "" // An empty path hides the file.
	}
	for _, f := range files {
		err = errors.Join(err, b.replace(filepath.Join(u.Package.Dir, f.Name), string(f.Content)))
	}
	entries, _ := probe.Source.ReadDir(".") // they are embedded
	for _, entry := range entries {
		text, _ := probe.Source.ReadFile(entry.Name())
		copied := "//go:build go1.21\n\n" + strings.Replace("\n"+string(text), "\npackage probe",
			"\npackage "+probeFolder, 1)
		err = errors.Join(err, b.replace(filepath.Join(module.Dir, probeFolder, entry.Name()), copied))
	}
	return errors.Join(err, u.Err)
}

func (b *Build) replace(file, text string) error {
	if b.overlay[file] != "" {
		return nil
	}
	b.written++
	b.overlay[file] = filepath.Join(b.folder, strconv.Itoa(b.written)+"_"+filepath.Base(file))
	return os.WriteFile(b.overlay[file], []byte(text), 0o666)
}
