// Package emit prints plans as Go. It decides how each operation is spelt, and never what happens or in what order.
//
// A machine's own file holds all that depends on its rules. The rest goes to a support file, which the machines
// of one set of builds share. Code that follows the states and rules is built with jennifer. Declarations whose
// shape is the same for every machine come whole from package templates.
package emit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/builds"
	"github.com/fsmgen/fsmgen/gen/internal/header"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// A Machine is a plan that the validator has sized.
type Machine struct {
	*plan.Plan
	Stack plan.Stack
	Probe *Probe // nil for the code that ships
}

// A File is generated Go.
type File struct {
	Name    string
	For     *machine.Machine // the first that needs it
	Content []byte
}

// Package returns the files for all the machines of one package.
func Package(machines []Machine) ([]File, error) {
	var files []*file
	helpers := map[string]bool{}
	for _, set := range groupByBuilds(machines) {
		files = append(files, newGroup(set, helpers).files()...)
	}
	rendered := make([]File, len(files))
	for i, f := range files {
		content, err := f.render()
		if err != nil {
			return nil, err
		}
		rendered[i] = File{f.name, f.owner, content}
	}
	return rendered, nil
}

// groupByBuilds puts together the machines whose files have the same constraints. Those with none come first.
func groupByBuilds(machines []Machine) [][]Machine {
	key := func(m Machine) string { return m.Builds.Suffix() + m.Builds.Constraint() }
	machines = slices.Clone(machines)
	slices.SortStableFunc(machines, func(a, b Machine) int { return cmp.Compare(key(a), key(b)) })
	var groups [][]Machine
	for i, m := range machines {
		if i == 0 || key(m) != key(machines[i-1]) {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], m)
	}
	return groups
}

// A group is the machines that share a support file.
type group struct {
	layouts []*layout
	shared  *helperNames
}

func newGroup(machines []Machine, taken map[string]bool) *group {
	prefix := "fsm"
	if first := machines[0]; !first.Builds.IsAll() { // another build may add other groups to this one
		prefix = first.Names.Prefix + "Fsm"
	}
	gr := &group{shared: newHelperNames(prefix, sharedHelpers, taken, machines)}
	for _, m := range machines {
		l := newLayout(m, newHelperNames(m.Names.Prefix, ownHelpers, taken, machines), gr.shared)
		if i := slices.IndexFunc(gr.layouts, func(other *layout) bool {
			return other.Carries && l.Carries && slices.Equal(other.Events[0].Go, l.Events[0].Go)
		}); i >= 0 {
			l.argsName = gr.layouts[i].argsName
		} else if l.Carries {
			l.argsName, l.declaresArgs = gr.shared.choose(words.Upper(l.EventType.Name)+"Args"), true
		}
		gr.layouts = append(gr.layouts, l)
	}
	return gr
}

func (gr *group) files() []*file {
	first := gr.layouts[0].Machine.Machine
	support := newFile(supportName(first, "", first.Builds), first, first.Builds, gr.layouts, false)
	files := []*file{support}
	pinned := &pins{covered: map[string]bool{}}
	for _, l := range gr.layouts {
		g := newGenerator(l, support)
		support.sources = append(support.sources, l.Source)
		g.writeSupport()
		pinned.add(g)

		own := newFile(l.File, l.Machine.Machine, l.Builds, []*layout{l}, true)
		own.sources = []string{l.Source}
		for _, d := range l.Diagrams {
			own.notes = append(own.notes, header.DiagramLine(d.Path))
		}
		newGenerator(l, own).writeRules()
		files = append(files, own)

		for _, e := range l.enums() {
			into := support
			if e.provides() && e.Builds.Constraint() != l.Builds.Constraint() { // a machine of other builds provides them in some of these
				into = newFile(supportName(l.Machine.Machine, strings.ToLower(e.Name)+"_", e.Builds), l.Machine.Machine, e.Builds, []*layout{l}, false)
				into.sources, files = []string{l.Source}, append(files, into)
			}
			into.add(newGenerator(l, into).enumNames(e)...)
		}
	}
	support.add(pinned.declaration(support))
	support.fill("shared", gr.view(support))
	return files
}

// supportName returns the name of a supporting file. Unless it is in every build, it is named for a machine.
func supportName(m *machine.Machine, topic string, set builds.Set) string {
	name := machine.SupportFile + "_fsm" + set.Suffix() + ".go"
	if set.IsAll() {
		return name
	}
	return strings.TrimSuffix(m.File, "_fsm"+set.Suffix()+".go") + "_" + topic + name
}

// A generator prints one machine into one file.
type generator struct {
	*layout
	*locals
	file *file

	// What the rules have called for so far.
	timers  onDemand[*machine.State]
	recalls onDemand[recall]
	pops    onDemand[machine.Scope]
}

func newGenerator(l *layout, f *file) *generator {
	return &generator{layout: l, locals: f.localsOf(l), file: f}
}

// writeRules writes the machine's own file, in reading order.
func (g *generator) writeRules() {
	g.file.add(g.machineType())
	g.file.add(slices.Concat(g.offer(), g.update(), g.periods(), g.join(), g.hooks(), g.can(), g.crowds(), g.alarm())...)
	g.file.add(slices.Concat(g.moves(), g.stack(), g.savedRules())...)
	g.file.add(slices.Concat(g.recalls.declarations, g.pops.declarations, g.filter(), oneLiners(g.timers.declarations))...)
}

// writeSupport writes what does not depend on the rules.
func (g *generator) writeSupport() {
	g.file.fill("machine", g.view())
	g.file.add(slices.Concat(g.force(), g.dispatchers(g.enter), g.dispatchers(g.exit), g.structure(), g.ownNames())...)
	if g.Probe != nil {
		g.file.fill("probe", g.view())
		g.file.add(g.probeIndexes()...)
	}
}
