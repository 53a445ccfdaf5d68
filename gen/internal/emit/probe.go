package emit

import (
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// A Probe asks for an instrumented machine, which tells package probe what it does. Its fields and its behaviour stay as they are.
// Here are the calls that stand among the rules; templates/probe.go.tmpl has the rest. Without a Probe, each of these gives nothing.
type Probe struct {
	Package string // the import path of probe
	ID      uint32
	Cover   bool // it tells only which states and rules it has come to
}

// Traced reports whether the machine tells each step, and Covered whether it tells only what it has come to.
func (l *layout) Traced() bool  { return l.Probe != nil && !l.Probe.Cover }
func (l *layout) Covered() bool { return l.Probe != nil && l.Probe.Cover }

// Entry returns the name to declare a method by which a call comes in. If it is traced, a wrapper has the usual name.
func (l *layout) Entry(name string) string {
	switch {
	case l.Traced():
		return l.member("plain" + words.Upper(name))
	case name == "StartIn" && !l.API[name]:
		return l.member("start")
	case name == "fire":
		return l.member(name)
	}
	return name
}

// ProbePackage returns the name by which the file knows package probe.
func (g *generator) ProbePackage() string { return g.file.importName(g.Probe.Package) }

func (g *generator) tell(method string, args ...jen.Code) *jen.Statement {
	return g.helper("Probe").Dot(method).Call(append(block{fsm()}, args...)...)
}

// tellStep returns what goes at the top of a step's function.
func (g *generator) tellStep(cause string, args ...jen.Code) block {
	if !g.Traced() {
		return nil
	}
	return block{g.tell("Begin", append(block{jen.Id(g.ProbePackage()).Dot(cause)}, args...)...)}
}

func (g *generator) tellOffer() block {
	args := block{g.helper("EventIndex").Call(g.variable("e"))}
	if g.Carries {
		args = append(args, g.helper("Params").Call(g.variable("e"), g.variable("args")).Op("..."))
	}
	return g.tellStep("Event", args...)
}

func (g *generator) tellTaken(r *plan.Rule) block {
	switch {
	case g.Probe == nil:
		return nil
	case g.Covered():
		return block{g.helper("Probe").Dot("Cover").Call(jen.Id(g.ProbePackage()).Dot("Covered"), jen.Lit(r.ID))}
	case r.Kind == machine.Buffer:
		return block{g.tell("Keep", jen.Lit(r.ID))}
	case r.Pick != nil:
		return block{g.tell("Take", jen.Lit(r.ID), g.helper("StateIndex").Call(g.variable("target")))}
	}
	return block{g.tell("Take", jen.Lit(r.ID), jen.Lit(0))}
}

func (g *generator) tellEntered() block {
	if !g.Covered() {
		return nil
	}
	return block{g.call("cover")}
}

// probeIndexes returns the functions from constants to their numbers in the plan, or to -1.
func (g *generator) probeIndexes() (b block) {
	for _, e := range g.enums() {
		var choices []choice
		for i, m := range e.members {
			if e.role == "State" {
				i = g.States[i].Index
			}
			choices = append(choices, choice{constants: []string{g.spell(m.code)}, body: block{jen.Return(jen.Lit(i))}})
		}
		b = append(b, function(nil, g.own.name(e.role+"Index"), g.variable(e.variable).Add(g.named(e.Go))).Int().
			Block(append(switchOn(g.variable(e.variable), choices...), jen.Return(jen.Lit(-1)))...))
	}
	return b
}

// SlotValues lists the slots as numbers.
func (v *machineView) SlotValues() string {
	var values []string
	for _, slot := range v.Slots {
		convert := v.ProbePackage() + ".Slot"
		if slot.IsTime() {
			convert = "float64"
		}
		values = append(values, convert+"(fsm."+v.slotFields[slot]+")")
	}
	return strings.Join(values, ", ")
}

// NamesAndValues lists an event's parameters, each after its name.
func (v *machineView) NamesAndValues(event int) string {
	var list []string
	for _, p := range v.Events[event].Params {
		if p.Name != "_" {
			list = append(list, strconv.Quote(p.Name), v.local("args")+"."+v.argFields[argument{p.Name, p.Variant}])
		}
	}
	return strings.Join(list, ", ")
}
