package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// A Probe asks for an instrumented machine, which tells package probe what it does. Its fields and its
// behaviour stay as they are. This file has the calls that stand among the rules. Without a Probe, each of
// them gives nothing.
type Probe struct {
	Package string // the import path of probe
	ID      uint32
	Cover   bool // The machine tells only which states and rules it has come to.
}

// traced reports whether the machine tells each step.
func (d *design) traced() bool { return d.Probe != nil && !d.Probe.Cover }

// covered reports whether the machine tells only what it has come to.
func (d *design) covered() bool { return d.Probe != nil && d.Probe.Cover }

// entry returns the name under which to declare a method by which a call comes in. If it is traced, a wrapper
// has the usual name.
func (d *design) entry(name string) string {
	switch {
	case d.traced():
		return d.member("plain" + words.Upper(name))
	case name == "StartIn":
		return d.startInName()
	case name == "fire":
		return d.member(name)
	}
	return name
}

// inProbe returns a name in package probe.
func (g *generator) inProbe(name string) *jen.Statement { return jen.Qual(g.Probe.Package, name) }

func (g *generator) tell(method string, args ...jen.Code) *jen.Statement {
	return g.helper("Probe").Dot(method).Call(append(block{fsm()}, args...)...)
}

// tellStep returns what goes at the top of a step's function.
func (g *generator) tellStep(cause string, args ...jen.Code) block {
	if !g.traced() {
		return nil
	}
	return block{g.tell("Begin", append(block{g.inProbe(cause)}, args...)...)}
}

// toldParams returns the last argument of a call that tells of an event: its parameters, if any event has some.
func (g *generator) toldParams() block {
	if !g.Carries {
		return nil
	}
	return block{g.helper("Params").Call(g.variable("e"), g.variable("args")).Op("...")}
}

func (g *generator) tellOffer() block {
	return g.tellStep("Event", append(block{g.helper("EventIndex").Call(g.variable("e"))}, g.toldParams()...)...)
}

func (g *generator) tellTaken(r *plan.Rule) block {
	id := jen.Lit(r.ID)
	switch {
	case g.Probe == nil:
		return nil
	case g.covered():
		return block{g.helper("Probe").Dot("Cover").Call(g.inProbe("Covered"), id)}
	case r.Kind == machine.Buffer:
		return block{g.tell("Keep", id)}
	case r.Pick != nil:
		return block{g.tell("Take", id, g.helper("StateIndex").Call(g.variable("target")))}
	}
	return block{g.tell("Take", id, jen.Lit(0))}
}

func (g *generator) tellEntered() block {
	if !g.covered() {
		return nil
	}
	return block{g.call("cover")}
}
