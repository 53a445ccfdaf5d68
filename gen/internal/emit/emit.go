// Package emit prints plans as Go. It decides how each operation is spelt, and never what happens or in what order.
//
// A machine's own file holds all that depends on its rules. The rest goes to a support file, which the machines
// of one set of builds share. Whatever varies with the machine is built with jennifer. The code that is the same
// for every machine is copied from package support.
package emit

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/header"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parallel"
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
	helpers := map[string]bool{} // the top-level names that have been chosen
	for _, set := range groupByBuilds(machines) {
		files = append(files, newGroup(set, helpers).files()...)
	}

	// Formatting takes most of the time, and each file can be formatted by itself.
	rendered := make([]File, len(files))
	errs := make([]error, len(files))
	parallel.For(len(files), func(i int) {
		rendered[i] = File{Name: files[i].name, For: files[i].owner}
		rendered[i].Content, errs[i] = files[i].render()
	})
	if err := errors.Join(errs...); err != nil {
		return nil, err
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
		last := len(groups) - 1
		groups[last] = append(groups[last], m)
	}
	return groups
}

// A group is the machines that share a support file.
type group struct {
	designs []*design
	shared  *helperNames
}

func newGroup(machines []Machine, taken map[string]bool) *group {
	prefix := "fsm"
	if first := machines[0]; !first.Builds.IsAll() { // Another build may add other groups to this one.
		prefix = first.Names.Prefix + "Fsm"
	}
	isUsers := usersNames(machines)
	gr := &group{shared: newHelperNames(prefix, taken, isUsers)}
	argsNames := map[machine.Part]string{} // by the first event, since machines with one event type share the type
	for _, m := range machines {
		d := newDesign(m, newHelperNames(m.Names.Prefix, taken, isUsers), gr.shared)
		if d.Carries {
			event := d.Events[0].Go[0]
			d.declaresArgs = argsNames[event] == ""
			if d.declaresArgs {
				argsNames[event] = gr.shared.choose(words.Upper(d.EventType.Name) + "Args")
			}
			d.argsName = argsNames[event]
		}
		gr.designs = append(gr.designs, d)
	}
	return gr
}

func (gr *group) files() []*file {
	first := gr.designs[0].Machine
	support := newFile(header.SupportFile(first.Name, "", first.Builds), first.Builds, gr.designs, false)
	support.add(gr.account())
	files := []*file{support}
	pinned := &pins{covered: map[string]bool{}}
	for _, d := range gr.designs {
		g := newGenerator(d, support)
		g.writeSupport()
		pinned.add(g)

		own := newFile(d.File, d.Builds, []*design{d}, true)
		newGenerator(d, own).writeRules()
		files = append(files, own)

		for _, e := range d.enums() {
			into := support
			if e.provides() && e.Builds.Constraint() != d.Builds.Constraint() {
				// In some of this machine's builds, another machine provides the enum's names.
				into = newFile(header.SupportFile(d.Machine.Name, strings.ToLower(e.Name)+"_", e.Builds),
					e.Builds, []*design{d}, false)
				files = append(files, into)
			}
			into.add(newGenerator(d, into).enumNames(e)...)
		}
	}
	support.add(pinned.declaration(support))
	support.add(gr.sharedCode()...)
	return files
}

// A generator prints one machine into one file.
type generator struct {
	*design
	*locals
	file *file

	// These hold the methods that the rules have called for so far.
	timers  onDemand[*machine.State]
	recalls onDemand[recall]
	pops    onDemand[machine.Scope]
}

func newGenerator(d *design, f *file) *generator {
	return &generator{design: d, locals: f.localsOf(d), file: f}
}

// writeRules writes the machine's own file, in reading order.
func (g *generator) writeRules() {
	g.file.add(g.machineType())
	g.file.add(slices.Concat(g.offer(), g.periods(), g.update(), g.join(), g.userHooks(), g.hooks())...)

	g.file.add(heading("Bookkeeping",
		"The rules and hooks end here. The rest of this file repeats or follows them, so it changes when they do."))
	g.file.add(slices.Concat(g.can(), g.glance(), g.joinTests(), g.crowdLoops(), g.alarm())...)
	g.file.add(slices.Concat(g.moves(), g.stack(), g.savedRules())...)
	g.file.add(slices.Concat(g.recalls.declarations, g.pops.declarations, g.filter(), g.timerDeclarations())...)
}

// writeSupport writes what does not depend on the rules.
func (g *generator) writeSupport() {
	g.file.add(heading("The methods of "+g.Name, ""))
	g.file.add(slices.Concat(g.fireMethods(), g.sleepingUpdate(), g.exactUpdate(), g.controls(), g.queries(),
		g.crowds(),
		g.marshalling())...)

	g.file.add(heading("How "+g.Name+" works inside", ""))
	g.file.add(slices.Concat(g.steps(), g.force(), g.dispatchers(g.enter), g.dispatchers(g.exit), g.timekeeping())...)
	g.file.add(slices.Concat(g.structure(), g.stackSupport(), g.saving(), g.loading(), g.ownNames(),
		g.probeSupport())...)
}
