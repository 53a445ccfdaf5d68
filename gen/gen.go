// Package gen is fsmgen as a library, for build tools and tests.
//
// [Generate] validates the machines in some packages and returns their files,
// without touching the disk. [Result.Write] then stores them, or [Result.Stale]
// compares them with what is stored:
//
//	result, err := gen.Generate(gen.Config{}, "./...")
//	if err != nil {
//		return err // a wrong call, or a failure of the go command
//	}
//	for _, problem := range result.Problems {
//		fmt.Println(problem)
//	}
//	_, err = result.Write()
//
// [Draw] returns diagrams instead.
package gen

import (
	"path/filepath"
	"slices"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/emit"
	"github.com/fsmgen/fsmgen/gen/internal/load"
)

// A Config says how to find packages. The zero value works as the go command does in the current folder.
type Config struct {
	Dir    string // where patterns are resolved
	Tags   string // build tags, separated by commas
	Target string // the build's GOOS/GOARCH, such as js/wasm, if it is not the go command's own

	extent load.Extent
}

// A File is a generated Go file or diagram.
type File struct {
	Path    string // absolute
	Content []byte
}

// A Result is what should be on disk. A package with any problem adds nothing to it but its problems.
type Result struct {
	Files    []File
	Orphans  []string  // generated files that no longer belong to a machine
	Problems diag.List // sorted, with absolute paths

	folders []string // of the packages
}

// Generate validates the machines in the packages that match the patterns, "." if there are none,
// and generates their files. It is an error if a pattern has no machine and no generated file.
func Generate(config Config, patterns ...string) (result *Result, err error) {
	defer blameSelf(&err)
	units, err := analyze(config, patterns, (*unit).emit)
	if err != nil {
		return nil, err
	}
	claimDiagrams(units)
	result, others := new(Result), keepers{}
	for _, u := range units {
		for _, d := range u.diagrams {
			u.addDiagram(d, others)
		}
		if u.err != nil {
			return nil, u.err
		}
		var orphans []string
		if len(u.problems) == 0 {
			if orphans = u.orphans(others); len(orphans) > 0 {
				u.problems = u.pkg.Unread() // what seems to be gone may only be hidden
			}
		}
		if result.Problems = append(result.Problems, u.problems...); len(u.problems) == 0 {
			result.Files, result.Orphans = append(result.Files, u.files...), append(result.Orphans, orphans...)
		}
		result.folders = append(result.folders, u.pkg.Dir)
	}
	result.Problems.Sort()
	return result, nil
}

func (u *unit) emit() {
	if len(u.problems) > 0 {
		return
	}
	var machines []emit.Machine
	for _, m := range u.machines {
		machines = append(machines, emit.Machine{Plan: m.Plan, Stack: m.Stack})
	}
	files, err := emit.Package(machines)
	if err != nil {
		u.err = err
	}
	for _, f := range files {
		u.add(f.For.Pos, File{filepath.Join(u.pkg.Dir, f.Name), f.Content})
	}
	u.machines = slices.DeleteFunc(u.machines, func(m validated) bool { return len(m.Diagrams) == 0 }) // nothing more needs the others
}
