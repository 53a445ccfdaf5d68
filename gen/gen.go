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
	"fmt"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/bind"
	"github.com/fsmgen/fsmgen/gen/internal/check"
	"github.com/fsmgen/fsmgen/gen/internal/emit"
	"github.com/fsmgen/fsmgen/gen/internal/load"
)

// A Config says how to find packages. The zero value works as the go command does in the current folder.
type Config struct {
	Dir  string // where patterns are resolved
	Tags string // build tags, separated by commas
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
}

// Generate validates the machines in the packages that match the patterns, "." if there are none,
// and generates their files. It is an error if a pattern has no machine and no generated file.
func Generate(config Config, patterns ...string) (*Result, error) {
	units, err := analyze(config, patterns, (*unit).emit)
	if err != nil {
		return nil, err
	}
	claimDiagrams(units)
	result := new(Result)
	for _, u := range units {
		for _, d := range u.diagrams {
			u.add(d.Pos, File{d.file, d.format.Draw(d.machine.drawing())})
		}
		if u.err != nil {
			return nil, u.err
		}
		if result.Problems = append(result.Problems, u.problems...); len(u.problems) == 0 {
			result.Files = append(result.Files, u.files...)
			result.Orphans = append(result.Orphans, u.orphans(units)...)
		}
	}
	result.Problems.Sort()
	return result, nil
}

// A unit is one package on its way through the stages.
type unit struct {
	pkg      *load.Package
	machines []validated
	problems diag.List
	diagrams []keptDiagram
	files    []File
	err      error
}

type validated struct {
	bind.Machine
	check.Report
}

// analyze binds and validates each package, and passes it to then. Packages share
// their dependencies, so they are bound one by one, while the rest runs alongside.
func analyze(config Config, patterns []string, then func(*unit)) ([]*unit, error) {
	dir, err := filepath.Abs(config.Dir)
	if err != nil {
		return nil, err
	}
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	prog, err := load.Load(dir, config.Tags, patterns)
	if err != nil {
		return nil, err
	}
	binder := bind.New(prog)
	var units []*unit
	var working sync.WaitGroup
	running := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, pkg := range prog.Roots {
		machines, problems := binder.Package(pkg)
		u := &unit{pkg: pkg, problems: problems}
		units = append(units, u)
		working.Go(func() {
			running <- struct{}{}
			defer func() { <-running }()
			for _, m := range machines {
				report := check.Machine(m.Machine)
				u.machines, u.problems = append(u.machines, validated{m, report}), append(u.problems, report.Problems...)
			}
			then(u)
		})
	}
	working.Wait()
	return units, nil
}

func (u *unit) emit() {
	for _, m := range u.machines {
		if len(m.Problems) > 0 {
			continue
		}
		source, err := emit.File(m.Machine.Machine)
		if err != nil {
			u.err = fmt.Errorf("a bug in fsmgen made invalid Go for %s: %w", m.Name, err)
			return
		}
		u.checkMethods(m, source)
		u.add(m.Pos, File{filepath.Join(u.pkg.Dir, m.File), source})
	}
}
