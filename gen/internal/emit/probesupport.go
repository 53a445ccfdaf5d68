package emit

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// This file prints what an instrumented machine has in its support file. That is never written to the user's folders.

func (g *generator) probeSupport() block {
	if g.Probe == nil {
		return nil
	}
	watcher := g.inProbe("Machine").Values(binary(jen.Id("ID"), ":", jen.Id(fmt.Sprint(g.Probe.ID))))
	declarations := append(block{jen.Var().Add(set(g.helper("Probe"), watcher))}, g.probeIndexes()...)
	if g.covered() {
		leaf := g.variable("leaf")
		entered := g.helper("Probe").Dot("Cover").Call(g.inProbe("Entered"), g.helper("StateIndex").Call(leaf))
		return append(declarations, g.method(nil, g.member("cover")).Block(forEach(leaf, g.activeLeaves(), entered)))
	}
	if g.EventType != nil {
		declarations = append(declarations, g.tracedFire())
	}
	if g.Carries {
		declarations = append(declarations, g.paramsFunction())
	}
	if g.Timed {
		declarations = append(declarations, g.tracedUpdate())
	}
	for _, hook := range g.Hooks {
		declarations = append(declarations, g.tracedHook(hook))
	}
	return append(declarations, g.tracedStartIn(), g.tracedStop(), g.tracedForce(), g.look())
}

// probeIndexes returns the functions from constants to their numbers in the plan.
func (g *generator) probeIndexes() block {
	var functions block
	for _, e := range g.enums() {
		var choices []choice
		for i, m := range e.members {
			if e.role == "State" {
				i = g.States[i].Index
			}
			choices = append(choices, choice{constants: []machine.Go{m.code}, body: block{jen.Return(jen.Lit(i))}})
		}
		body := append(switchOn(g.variable(e.variable), choices...), jen.Return(jen.Lit(-1)))
		functions = append(functions,
			g.enumFunction(e, e.role+"Index", "returns the number of %s, or -1.").Int().Block(body...))
	}
	return functions
}

// traceCall returns the statements of a method between those that tell the probe where the call begins and ends.
func (g *generator) traceCall(statements ...jen.Code) block {
	returned := g.variable("returned")
	busy := jen.False()
	if g.Settles {
		busy = g.field("busy")
	}
	opening := block{
		define(returned, jen.False()),
		g.tell("Call", append(block{busy}, g.args()...)...),
		jen.Defer().Add(g.tell("Leave", address(returned))),
	}
	return slices.Concat(opening, statements, block{set(returned, jen.True())})
}

// tellQueued returns the statement that tells of a request which will have to wait, if the machine has a queue.
func (g *generator) tellQueued(valid jen.Code, cause string, number jen.Code, params block) jen.Code {
	if !g.Queues {
		return jen.Null()
	}
	context := jen.Index().Interface().Values(g.args()...)
	return ifThen(and(g.field("busy"), valid),
		g.tell("Queue", append(block{g.inProbe(cause), number, context}, params...)...))
}

// unlessBusy returns the statements under some tests, and under the one that no step is running.
func (g *generator) unlessBusy(tests block, statements ...jen.Code) block {
	if g.Settles {
		tests = append(tests, not(g.field("busy")))
	}
	if len(tests) == 0 {
		return statements
	}
	return block{ifThen(and(tests...), statements...)}
}

func (g *generator) tracedFire() jen.Code {
	e := g.variable("e")
	args := g.variable("args")
	taken := g.variable("taken")
	number := g.helper("EventIndex").Call(e)
	inner := g.offerCall(e, args)
	if g.Settles || g.Carries {
		inner = g.call("plainFire", g.eventArgs(e, args)...)
	}
	body := g.traceCall(g.tellQueued(binary(number, ">=", jen.Lit(0)), "Event", number, g.toldParams()),
		define(taken, inner))
	return g.method(nil, g.member("fire"), g.eventParams()...).Bool().Block(append(body, jen.Return(taken))...)
}

// paramsFunction returns the function that lists an event's parameters, each after its name.
func (g *generator) paramsFunction() jen.Code {
	e := g.variable("e")
	args := g.variable("args")
	list := func() *jen.Statement { return jen.Index().Interface() }
	var choices []choice
	for _, event := range g.Events {
		var items block
		for _, p := range event.Params {
			if p.Name != "_" {
				items = append(items, jen.Lit(p.Name), dot(args, g.argFields[argument{p.Name, p.Variant}]))
			}
		}
		if len(items) > 0 {
			choices = append(choices,
				choice{constants: []machine.Go{event.Go}, body: block{jen.Return(list().Values(items...))}})
		}
	}
	body := append(onlyIf(binary(args, "!=", jen.Nil()), switchOn(e, choices...)), jen.Return(jen.Nil()))
	name := g.own.name("Params")
	return function(docOf(name, "lists an event's parameters."), name, g.eventParams()[len(g.Context):]...).
		Add(list()).Block(body...)
}

func (g *generator) tracedUpdate() jen.Code {
	dt := g.variable("dt")
	var statements block
	if !g.Exact { // An exact machine tells of each part of the frame as that passes.
		statements = g.unlessBusy(nil, g.makeReady(), g.tell("Frame", jen.Float64().Call(dt)))
	}
	statements = append(statements, g.call("plainUpdate", g.args(dt)...))
	return g.method(nil, "Update", g.params(g.stepParam())...).Block(g.traceCall(statements...)...)
}

// tracedHook returns the wrapper of a hook. It tells of no step, since a hook changes nothing by itself.
func (g *generator) tracedHook(hook *machine.Hook) jen.Code {
	var params, args block
	for i, p := range hook.Params {
		arg := g.variable(fmt.Sprint("arg", i+1))
		params = append(params, typed(arg, named(p.Type)))
		args = append(args, arg)
	}
	call := fsm().Dot(g.hookMethods[hook]).Call(g.args(args...)...)
	return g.method(nil, hook.Name, g.params(params...)...).Block(g.traceCall(call)...)
}

func (g *generator) tracedStartIn() jen.Code {
	s := g.variable("s")
	body := block{ifThen(and(g.started(), g.isState()), jen.Return())}
	body = append(body, g.traceCall(
		ifThen(g.isState(), g.tellStep("Start", g.helper("StateIndex").Call(s))...),
		g.call("plainStartIn", g.args(s)...),
	)...)
	return g.method(nil, g.startInName(), g.params(g.stateParam())...).Block(body...)
}

func (g *generator) tracedStop() jen.Code {
	statements := g.unlessBusy(block{g.started()}, g.tellStep("Stop", jen.Lit(0))...)
	statements = append(statements, g.call("plainStop", g.args()...))
	return g.method(nil, "Stop", g.params()...).Block(g.traceCall(statements...)...)
}

func (g *generator) tracedForce() jen.Code {
	s := g.variable("s")
	body := g.traceCall(
		g.tellQueued(g.isState(), "Force", g.helper("StateIndex").Call(s), nil),
		g.call("plainForce", g.args(s)...),
	)
	return g.method(nil, "Force", g.params(g.stateParam())...).Block(body...)
}

// look returns the method by which the probe takes a snapshot.
func (g *generator) look() jen.Code {
	into := g.variable("into")
	leaf := g.variable("leaf")
	i := g.variable("i")
	add := func(list string, values ...jen.Code) jen.Code {
		return set(dot(into, list), jen.Append(append(block{dot(into, list)}, values...)...))
	}
	body := block{
		ifThen(g.unstarted(), jen.Return()),
		forEach(leaf, g.activeLeaves(), add("Leaves", g.helper("StateIndex").Call(leaf))),
	}
	for timer := range g.timerFields {
		body = append(body, add("Timers", jen.Float64().Call(g.timerValue(timer))))
	}
	for _, slot := range g.Slots {
		convert := g.inProbe("Slot")
		if slot.IsTime() {
			convert = jen.Float64()
		}
		body = append(body, add("Slots", convert.Call(g.slot(slot))))
	}
	if g.Stacks {
		body = append(body, forIndex(i, g.framesInUse(),
			forEach(leaf, g.leavesOfFrame(i), add("Stack", g.helper("StateIndex").Call(leaf)))))
	}
	if g.Buffers {
		waiting := g.variable("waiting")
		body = append(body, forEach(waiting, g.field("buffer"),
			ifThen(binary(dot(waiting, "Status"), "==", g.generic("Empty")), jen.Continue()),
			add("Buffer", g.helper("EventIndex").Call(dot(waiting, "Event"))),
			ifThen(dot(waiting, "Forever"), add("Left", jen.Lit(-1))).Else().
				Block(add("Left", jen.Float64().Call(dot(waiting, "Left")))),
		))
	}
	return g.method(nil, "FsmdebugLook", typed(into, pointee(g.inProbe("Snapshot")))).Block(body...)
}
