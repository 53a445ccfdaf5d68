package emit

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// This file prints the exported methods that begin a step.

// fireMethods returns Fire, and the forms of Fire and Can for events with parameters.
func (g *generator) fireMethods() block {
	if g.EventType == nil {
		return nil
	}
	methods := block{g.fire()}
	if !g.Carries {
		return methods
	}
	e := g.variable("e")
	var tests, cans block
	for _, event := range g.Events {
		if len(event.Params) > 0 {
			methods = append(methods, g.withParams("Fire", "fire", event))
			cans = append(cans, g.withParams("Can", "can", event))
			tests = append(tests, binary(e, "!=", named(event.Go)))
		}
	}
	tests = append(tests, g.call("can", g.args(e, jen.Nil())...))
	doc := docOf("Can", "reports whether a rule would take %s now. It runs conditions only.", g.local("e"))
	can := g.method(doc, "Can", g.params(g.eventParam())...).Bool().Block(jen.Return(and(tests...)))
	return slices.Concat(methods, block{can}, cans)
}

func (g *generator) fire() jen.Code {
	e := g.variable("e")
	text := fmt.Sprintf("gives %s to the machine, and reports whether a rule took it.", g.local("e"))
	if g.Queues {
		text += fmt.Sprintf(" During a step, %s waits in the queue.", g.local("e"))
	}
	step := g.offerCall(e, jen.Nil())
	if g.Settles || g.Carries || g.traced() {
		step = g.call("fire", g.eventArgs(e, jen.Nil())...)
	}
	body := block{jen.Return(step)}
	if g.Filters && !g.traced() {
		// The mask keeps the shift in range. A value that is no event has no effect either way.
		bit := joined("&",
			binary(g.field("ignored"), ">>", jen.Parens(binary(e, "&", jen.Lit(g.FilterSize-1)))), jen.Lit(1))
		passes := binary(bit, "==", jen.Lit(0))
		if g.Settles {
			passes = jen.Parens(or(passes, g.field("busy")))
		}
		body = block{
			comment("The event's bit in %s is set if it has no effect now. This is one expression, so that Fire is "+
				"small enough to be inlined, and such an event costs no call.", g.member("ignored")),
			jen.Return(and(passes, step)),
		}
	}
	return g.method(docOf("Fire", "%s", text), "Fire", g.params(g.eventParam())...).Bool().Block(body...)
}

// withParams returns the method for one event with parameters, such as FireHit.
func (g *generator) withParams(verb, inner string, e *machine.Event) jen.Code {
	var params, fields block
	for _, p := range e.Params {
		params = append(params, typed(jen.Id(p.Name), named(p.Type)))
		if p.Name != "_" {
			fields = append(fields, binary(jen.Id(g.argFields[argument{p.Name, p.Variant}]), ":", jen.Id(p.Name)))
		}
	}
	name := verb + words.Upper(e.Name)
	doc := docOf(name, "is %s for %s, with its parameters.", verb, e.Source)
	if g.Queues {
		doc = neverInlined(doc)
	}
	args := address(jen.Id(g.argsName).Values(fields...))
	return g.method(doc, name, g.params(params...)...).Bool().
		Block(jen.Return(g.call(inner, g.args(named(e.Go), args)...)))
}

// sleepingUpdate returns the Update of a machine that can wait without looking at its rules.
func (g *generator) sleepingUpdate() block {
	if !g.Sleeps {
		return nil
	}
	dt := g.variable("dt")
	awake := binary(g.timeToCompare(g.running()), ">=", g.field("wake"))
	if g.Settles {
		awake = or(awake, g.field("busy"))
	}
	rest := "update"
	if g.Watches && !g.traced() {
		rest = "glance"
	}
	trick := "The unsigned comparison also holds after an overflow, and so does or-ing in " + g.local("dt") + "."
	if g.Clock.Kind == machine.Signed {
		trick = g.local("dt") +
			">>9 is a cheap bound on how early a rule can be due, and the unsigned comparison also holds " +
			"for a time that is negative or has overflowed."
	}
	name := g.entry("Update")
	return block{g.method(docOf(name, "advances the machine by %s.", g.local("dt")), name, g.params(g.stepParam())...).
		Block(
			binary(g.running(), "+=", dt),
			comment("No rule is due before %s. %s The test is this dense so that Update is inlined, "+
				"and a machine that only waits costs no call.", g.member("wake"), trick),
			ifThen(awake, g.call(rest, g.args(dt)...)),
		)}
}

// controls returns Start, StartIn, Stop and Force.
func (g *generator) controls() block {
	start := g.method(docOf("Start", "enters the initial states. The first step does so by itself."), "Start",
		g.params()...)
	return block{
		withBody(start, fsm().Dot(g.startInName()).Call(g.args(g.initialLeaf())...)),
		g.startIn(),
		g.stop(),
		g.publicForce(),
	}
}

func (g *generator) startIn() jen.Code {
	s := g.variable("s")
	body := block{
		g.must(g.isState(), "StartIn", "NoState"),
		ifThen(g.started(), jen.Return()),
	}
	if g.Places() {
		body = append(body, g.call("place", s))
	} else {
		if !g.FilterMarksStart {
			body = append(body, set(g.field("started"), jen.True()))
		}
		body = append(body,
			set(g.field("state"), g.firstLeafOf(s)),
			g.move(machine.Scope{Around: g.Root}, g.field("state")))
	}
	body = append(body, g.tellEntered()...)
	hooks := g.within(g.enter, g.Root, jen.False())
	if len(hooks) > 0 || g.HasJoins {
		body = slices.Concat(body, g.beginStep(), hooks, g.settle())
	}
	name := g.entry("StartIn")
	doc := docOf(name, "is Start in the state %s, with the enter hooks on the way to it.", g.local("s"))
	return g.method(doc, name, g.params(g.stateParam())...).Block(body...)
}

func (g *generator) stop() jen.Code {
	var body, kept block
	hooks := g.within(g.exit, g.Root, jen.False())
	if g.Queues {
		body = block{g.must(not(g.field("busy")), "Stop", "DuringStep")}
	}
	if g.Queues && len(hooks) > 0 {
		hooks = append(g.beginStep(), hooks...)
		kept = block{binary(jen.Id(g.member("busy")), ":", g.field("busy"))}
	}
	body = append(body, onlyIf(g.started(), hooks)...)
	body = append(body, set(pointee(fsm()), jen.Id(g.Name).Values(kept...)))
	name := g.entry("Stop")
	doc := docOf(name, "leaves the active states, and returns the machine to its zero value.")
	return g.method(doc, name, g.params()...).Block(body...)
}

func (g *generator) publicForce() jen.Code {
	s := g.variable("s")
	body := block{g.must(g.isState(), "Force", "NoState")}
	if g.Queues {
		request := s
		if g.EventType != nil {
			request = g.helper("Queued").Values(binary(jen.Id("Target"), ":", s),
				binary(jen.Id("Forced"), ":", jen.True()))
		}
		body = append(body, ifThen(g.field("busy"), g.call("enqueue", request), jen.Return()))
	}
	body = append(body, ifThen(g.notReady(), g.makeReady()))
	body = slices.Concat(body, g.beginStep(), block{g.call("force", g.args(s)...)}, g.settle())
	name := g.entry("Force")
	doc := docOf(name, "makes a transition to %s without a rule.", g.local("s"))
	return g.method(doc, name, g.params(g.stateParam())...).Block(body...)
}
