// Package gen is fsmgen as a library, for build tools and tests. It is a stable API, and so is package diag.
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
// [Fix] fixes directives first, and [Draw] returns diagrams instead.
package gen

import (
	"context"
	"go/token"
	"path/filepath"
	"slices"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/pipeline"
)

// A Config says how to find packages. The zero value works as the go command does in the current folder.
type Config struct {
	Dir    string // where patterns are resolved
	Tags   string // build tags, separated by commas
	Target string // the build's GOOS/GOARCH, such as js/wasm, if it is not the go command's own

	Overlay map[string]string // texts that stand in for the user's files, by absolute path
	Cache   *Cache            // may be nil
	Context context.Context   // ends a long proof early; may be nil

	extent load.Extent
}

// A Cache speeds up further calls with the same Dir, Tags and Target. The zero value is ready.
type Cache = load.Cache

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

	Sources []Source // the sources that Fix has changed
	Changes []Change // the changes that it has made to them

	folders   []string          // of the packages
	texts     map[string]string // of the files that fixes would change
	unchecked []token.Position  // of the directives that other problems have kept from being checked
}

// Generate validates the machines in the packages that match the patterns, "." if there are none,
// and generates their files. It is an error if a pattern has no machine and no generated file.
func Generate(config Config, patterns ...string) (result *Result, err error) {
	defer pipeline.BlameSelf(&err)
	units, err := analyze(config, patterns, (*unit).emit)
	if err != nil {
		return nil, err
	}
	claimDiagrams(units)
	result = &Result{texts: map[string]string{}}
	others := keepers{}
	for _, u := range units {
		for _, d := range u.diagrams {
			u.addDiagram(d, others)
		}
		if u.Err != nil {
			return nil, u.Err
		}
		var orphans []string
		if len(u.Problems) == 0 {
			orphans = u.orphans(others)
			if len(orphans) > 0 {
				u.Problems = u.Package.Unread() // A machine that seems to be gone may only be hidden by an error.
			}
		}
		u.Problems.Place(func(path string) string {
			result.texts[path] = u.Program.Source(path)
			return result.texts[path]
		})
		result.Problems = append(result.Problems, u.Problems...)
		if len(u.Problems) == 0 {
			result.Files = append(result.Files, u.files...)
			result.Orphans = append(result.Orphans, orphans...)
		}
		result.unchecked = append(result.unchecked, u.Unchecked...)
		result.folders = append(result.folders, u.Package.Dir)
	}
	result.Problems.Sort()
	return result, nil
}

func (u *unit) emit() {
	u.Emit()
	u.FollowRenames()
	for _, f := range u.Output {
		u.add(f.For.Pos, File{filepath.Join(u.Package.Dir, f.Name), f.Content})
	}
	// Only the machines that have diagrams are still needed.
	u.Machines = slices.DeleteFunc(u.Machines, func(m pipeline.Machine) bool { return len(m.Diagrams) == 0 })
}
