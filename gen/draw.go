package gen

import (
	"bytes"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/diagram"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/pipeline"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// Draw returns a diagram of each machine in the packages. If name is not "", it draws only the machines with
// that name. The format is "mermaid", "dot", "md" or "json". A machine with faults such as unreachable states
// is drawn too, with the faults marked.
func Draw(config Config, format, name string, patterns ...string) (diagrams [][]byte, problems diag.List, err error) {
	defer pipeline.BlameSelf(&err)
	i := slices.IndexFunc(diagram.Formats, func(f diagram.Format) bool { return f.Name == format })
	if i < 0 {
		return nil, nil, fmt.Errorf("unknown diagram format %q: use mermaid, dot, md or json", format)
	}
	units, err := analyze(config, patterns, (*unit).FollowRenames)
	if err != nil {
		return nil, nil, err
	}
	var names []string
	for _, u := range units {
		problems = append(problems, u.Problems...)
		for _, m := range u.Machines {
			names = append(names, m.Name)
			if name == "" || name == m.Name {
				diagrams = append(diagrams, draw(m, diagram.Formats[i], m.Pos, &problems))
			} else {
				problems = slices.DeleteFunc(problems, func(d *diag.Diagnostic) bool {
					return slices.Contains(m.Problems, d)
				})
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

// draw returns the machine's diagram, and reports at pos if it is too large to be shown.
func draw(m pipeline.Machine, format diagram.Format, pos token.Position, problems *diag.List) []byte {
	drawing := diagram.Drawing{
		Plan:        m.Plan,
		StackSize:   m.Stack.Size,
		Unreachable: m.Unreachable,
		DeadEnd:     m.DeadEnd,
		Missing:     m.Missing,
	}
	content := format.Draw(drawing)
	if size := format.MermaidSize(content); size > diagram.MaxMermaidSize {
		problems.Add(pos, diag.Limit,
			"the Mermaid diagram of %s has %d characters, and Mermaid renders at most %d",
			m.Name, size, diagram.MaxMermaidSize).
			Detail("use DOT, which has no limit: -diagram dot, or a file that ends in .dot")
	}
	return content
}

// A keptDiagram is an //fsm:diagram with its file and format worked out.
type keptDiagram struct {
	machine.Diagram
	machine pipeline.Machine
	file    string
	format  diagram.Format
}

// claimDiagrams works out where each //fsm:diagram goes, and reports those that cannot go there.
func claimDiagrams(units []*unit) {
	owners := map[string]string{}
	for _, u := range units {
		for _, m := range u.Machines {
			for _, d := range m.Diagrams {
				file, inside := u.resolve(d.Path)
				i := slices.IndexFunc(diagram.Formats, func(f diagram.Format) bool {
					return strings.EqualFold(f.Extension, filepath.Ext(file))
				})
				switch {
				case i < 0:
					u.Problems.Add(d.Pos, diag.Syntax,
						"the extension of %s names no diagram format: use .mmd, .dot, .md or .json", d.Path)
				case !inside:
					u.Problems.Add(d.Pos, diag.Structure,
						"%s is outside the module: give a path inside it, relative to "+
							"this file, with / between folders", d.Path)
				case owners[file] != "":
					u.Problems.Add(d.Pos, diag.Structure, "%s is a diagram of %s already", d.Path, owners[file])
				default:
					owners[file] = m.Name
					u.diagrams = append(u.diagrams, keptDiagram{d, m, file, diagram.Formats[i]})
				}
			}
		}
	}
}

// addDiagram adds a diagram, unless its file belongs to a machine outside this run.
func (u *unit) addDiagram(d keptDiagram, others keepers) {
	content := draw(d.machine, d.format, d.Pos, &u.Problems)
	if old, err := stored(d.file); err == nil && !bytes.Equal(old, content) {
		if rival, found := others.other(u.module(), d.file, d.Pos); found {
			path, _ := filepath.Rel(u.module(), rival.Filename) // both are absolute
			u.Problems.Add(d.Pos, diag.Structure,
				"%s is the diagram of another machine too, at %s:%d: give each a file of its own",
				d.Path, filepath.ToSlash(path), rival.Line)
		}
	}
	u.add(d.Pos, File{d.file, content})
}

// module returns the folder that diagrams must stay in.
func (u *unit) module() string {
	if u.Package.Module != nil && u.Package.Module.Dir != "" {
		return u.Package.Module.Dir
	}
	return u.Package.Dir
}

func (u *unit) keeps(file string) bool {
	return slices.ContainsFunc(u.diagrams, func(d keptDiagram) bool { return d.file == file })
}

// resolve returns the file that a diagram's path names, and whether that is in the module once links are followed.
func (u *unit) resolve(path string) (file string, inside bool) {
	file = filepath.Join(u.Package.Dir, filepath.FromSlash(path))
	root := u.module()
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
