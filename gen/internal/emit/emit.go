// Package emit prints a validated machine as Go. It asks package machine what
// each rule does, and decides only how that is spelt.
package emit

import (
	"bytes"
	"slices"
	"text/template"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/header"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// A generator prints one machine. Its exported fields and methods are what the templates see.
type generator struct {
	*machine.Machine
	*namer
	*storage
	features
	signatures
	filter
	Code struct { // statements for the templates to place
		Initialize, EnterInitial, ExitAll, Frame     inset
		InitializeBlank, FinishLoading, RestoreFrame inset
	}

	exit, enter, leave, open *walk

	moves     onDemand[machine.Scope]
	pops      onDemand[machine.Scope]
	recalls   onDemand[recall]
	escapes   map[*machine.State]string // the outcome that says that a parallel state was left
	templates *template.Template
	insets    []block
	formats   map[string]string
}

// File returns the generated file of a machine.
func File(m *machine.Machine) ([]byte, error) {
	g := &generator{Machine: m, namer: newNamer(m), formats: map[string]string{}}
	g.templates = template.Must(goTemplates().Clone()).Funcs(template.FuncMap{"expand": g.expand})
	g.findFeatures()
	g.chooseSignatures()
	g.allocate()
	g.planFilter()
	g.defineWalks()
	declarations := g.declarations()

	f := jen.NewFile(m.Package)
	f.HeaderComment(header.Text)
	for _, d := range m.Diagrams {
		f.HeaderComment(header.DiagramLine(d.Path))
	}
	if m.Builds.Tags != nil {
		f.HeaderComment("//go:build " + m.Builds.Constraint())
	}
	for path, name := range g.imports {
		if name == m.Names.Imports[path].Name || standard[name] == path {
			f.ImportName(path, name)
		} else {
			f.ImportAlias(path, name)
		}
	}
	for _, d := range declarations {
		f.Add(d)
	}
	var out bytes.Buffer
	err := f.Render(&out)
	return out.Bytes(), err
}

// declarations returns the file's contents in reading order: the rules first, the plumbing last.
func (g *generator) declarations() block {
	g.Code.EnterInitial = g.inset(g.enter.toward(g.Root, g.Root, false, "false"))
	g.Code.Initialize = g.inset(g.initialize(false))
	g.Code.ExitAll = g.inset(g.exit.inside(g.Root, "false"))
	fire, fireStep := g.fire()
	update, can, force, crowds, saving := g.update(), g.can(), g.force(), g.crowds(), g.saving()

	// What the above have asked for on the way.
	moves := slices.Concat(g.pops.declarations, g.recalls.declarations, g.moves.declarations)
	return slices.Concat(
		block{g.machineType()}, fire, update, g.enter.declarations(), g.exit.declarations(), g.observer(), crowds,
		g.queries(), can, block{g.fixed("control")}, force,
		moves, g.leave.declarations(), g.open.declarations(), g.stack(), g.saturate(),
		fireStep, g.plumbing(), g.structure(), saving, g.enums(),
	)
}

func (g *generator) plumbing() block {
	var b block
	if len(g.Carriers) > 0 {
		b = append(b, g.argsType())
	}
	for _, part := range []struct {
		template string
		needed   bool
	}{{"outcomes", g.Outcomes}, {"settle", g.Settles}, {"buffer", g.Buffers}, {"clock", g.Clock != nil && !g.FloatClock}} {
		if part.needed {
			b = append(b, g.fixed(part.template))
		}
	}
	return b
}

// onDemand holds methods that are generated when first called for, one for each key.
type onDemand[Key comparable] struct {
	names        map[Key]string
	declarations block
}

// name returns the name of the key's method, calling define for it the first time.
func (d *onDemand[Key]) name(key Key, define func() (string, jen.Code)) string {
	if d.names[key] == "" {
		if d.names == nil {
			d.names = map[Key]string{}
		}
		name, declaration := define()
		d.names[key], d.declarations = name, append(d.declarations, declaration)
	}
	return d.names[key]
}
