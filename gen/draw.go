package gen

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/diagram"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// Draw returns a diagram of each machine in the packages, or only of those called name if that is not "".
// The format is "mermaid", "dot", "md" or "json". A machine whose only faults
// are in its graph is drawn too, with those marked.
func Draw(config Config, format, name string, patterns ...string) (diagrams [][]byte, problems diag.List, err error) {
	i := slices.IndexFunc(diagram.Formats, func(f diagram.Format) bool { return f.Name == format })
	if i < 0 {
		return nil, nil, fmt.Errorf("unknown diagram format %q: use mermaid, dot, md or json", format)
	}
	units, err := analyze(config, patterns, func(*unit) {})
	if err != nil {
		return nil, nil, err
	}
	var names []string
	for _, u := range units {
		problems = append(problems, u.problems...)
		for _, m := range u.machines {
			if names = append(names, m.Name); name == "" || name == m.Name {
				diagrams = append(diagrams, diagram.Formats[i].Draw(m.drawing()))
			} else {
				problems = slices.DeleteFunc(problems, func(d *diag.Diagnostic) bool { return slices.Contains(m.Problems, d) })
			}
		}
	}
	switch {
	case len(diagrams) > 0 || len(problems) > 0:
	case len(names) == 0:
		return nil, nil, fmt.Errorf("there is no machine to draw")
	default:
		return nil, nil, fmt.Errorf("there is no machine %s, only %s", name, words.List(names, "and"))
	}
	problems.Sort()
	return diagrams, problems, nil
}

func (m validated) drawing() diagram.Drawing {
	return diagram.Drawing{Machine: m.Machine.Machine, Unreachable: m.Unreachable, DeadEnd: m.DeadEnd, Missing: m.Missing}
}

// A keptDiagram is an //fsm:diagram with its file and format worked out.
type keptDiagram struct {
	machine.Diagram
	machine validated
	file    string
	format  diagram.Format
}

// claimDiagrams works out where each //fsm:diagram goes, and reports those that cannot go there.
func claimDiagrams(units []*unit) {
	owners := map[string]string{}
	for _, u := range units {
		for _, m := range u.machines {
			for _, d := range m.Diagrams {
				file, inside := u.resolve(d.Path)
				i := slices.IndexFunc(diagram.Formats, func(f diagram.Format) bool { return strings.EqualFold(f.Extension, filepath.Ext(file)) })
				switch {
				case i < 0:
					u.problems.Add(d.Pos, diag.Syntax, "the extension of %s names no diagram format: use .mmd, .dot, .md or .json", d.Path)
				case !inside:
					u.problems.Add(d.Pos, diag.Structure, "%s is outside the module: give a path inside it, relative to this file, with / between folders", d.Path)
				case owners[file] != "":
					u.problems.Add(d.Pos, diag.Structure, "%s is a diagram of %s already", d.Path, owners[file])
				default:
					owners[file], u.diagrams = m.Name, append(u.diagrams, keptDiagram{d, m, file, diagram.Formats[i]})
				}
			}
		}
	}
}

func (u *unit) keeps(file string) bool {
	return slices.ContainsFunc(u.diagrams, func(d keptDiagram) bool { return d.file == file })
}

// resolve returns the file that a diagram's path names, and whether that is in the module once links are followed.
func (u *unit) resolve(path string) (file string, inside bool) {
	file, root := filepath.Join(u.pkg.Dir, filepath.FromSlash(path)), u.pkg.Dir
	if u.pkg.Module != nil && u.pkg.Module.Dir != "" {
		root = u.pkg.Module.Dir
	}
	if strings.HasPrefix(path, "/") || strings.ContainsAny(path, `\:`) {
		return file, false
	}
	existing := filepath.Dir(file)
	for _, err := os.Lstat(existing); err != nil && existing != filepath.Dir(existing); _, err = os.Lstat(existing) {
		existing = filepath.Dir(existing)
	}
	root, _ = filepath.EvalSymlinks(root) // on failure both are "", and nothing is inside
	existing, _ = filepath.EvalSymlinks(existing)
	relative, err := filepath.Rel(root, existing)
	return file, err == nil && existing != "" && filepath.IsLocal(relative)
}
