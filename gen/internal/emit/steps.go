package emit

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/plan"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// This file prints how a call runs to completion: its first step, the steps that follow, and what a panic must clear.

func (g *generator) steps() block {
	var methods block
	if g.EventType != nil && (g.Settles || g.Carries) {
		methods = append(methods, g.fireStep())
	}
	if g.EventType != nil && !g.Settles {
		methods = append(methods, g.startFor())
	}
	if g.Queues {
		methods = append(methods, g.queue()...)
	}
	if g.Buffers {
		methods = append(methods, g.handle())
	}
	if g.HasJoins {
		methods = append(methods, g.ready(), g.owe())
	}
	if g.Settles {
		methods = append(methods, g.settleMethod(), g.finish(), g.abandon())
	}
	if g.Settles && len(g.Crowds) > 0 {
		head := g.coldMethod("conclude", "ends the step of one element of a crowd, if that has more to do.",
			g.params()...)
		methods = append(methods, head.Block(g.call("settle", g.args()...), g.call("finish")))
	}
	return methods
}

// eventParams returns the parameters of a method that takes an event.
func (g *generator) eventParams(more ...jen.Code) block {
	params := g.params(g.eventParam())
	if g.Carries {
		params = append(params, typed(g.variable("args"), pointee(jen.Id(g.argsName))))
	}
	return append(params, more...)
}

// eventArgs returns the arguments for such a method. It leaves out args unless some event has parameters.
func (g *generator) eventArgs(event, args jen.Code) block {
	if g.Carries {
		return g.args(event, args)
	}
	return g.args(event)
}

func (g *generator) offerCall(event, args jen.Code) *jen.Statement {
	return g.call("offer", g.eventArgs(event, args)...)
}

// handleCall is offerCall by way of the buffer, if there is one. The status says where the event comes from.
func (g *generator) handleCall(event, args jen.Code, status string) *jen.Statement {
	if !g.Buffers {
		return g.offerCall(event, args)
	}
	return g.call("handle", append(g.eventArgs(event, args), g.generic(status))...)
}

func (g *generator) fireStep() jen.Code {
	e := g.variable("e")
	args := g.variable("args")
	taken := g.variable("taken")
	var body block
	for _, event := range g.Events {
		if len(event.Params) > 0 {
			message := fmt.Sprintf("%s: the event %s has parameters: call Fire%s instead of Fire",
				g.Name, event.Name, words.Upper(event.Name))
			hasThem := or(binary(args, "!=", jen.Nil()), binary(e, "!=", named(event.Go)))
			body = append(body, g.generic("Must").Call(hasThem, jen.Lit(message)))
		}
	}
	if g.Settles {
		body = append(body, g.awaitTurn())
		body = append(body, g.beginStep()...)
		body = append(body, define(taken, g.handleCall(e, args, "Offered")))
		body = append(body, g.settleIfPending()...)
		body = append(body, jen.Return(taken))
	} else {
		body = append(body, jen.Return(g.offerCall(e, args)))
	}
	name := g.entry("fire")
	doc := docOf(name,
		"runs the step of an event and all that follow from it, and reports whether a rule took the event.")
	return g.method(doc, name, g.eventParams()...).Bool().Block(body...)
}

// awaitTurn returns the statement that deals with an event for a machine that is not idle.
func (g *generator) awaitTurn() jen.Code {
	refuse := jen.Return(jen.False())
	noEvent := braced(jen.If(g.isNoEvent()), "The value is no event.", block{refuse})
	if !g.Queues {
		return ifThen(g.notReady(), noEvent, g.makeReady())
	}
	fields := block{binary(jen.Id("Event"), ":", g.variable("e"))}
	if g.Carries {
		fields = append(fields, binary(jen.Id("Args"), ":", g.generic("OrZero").Call(g.variable("args"))))
	}
	wait := ifThen(g.field("busy"), g.call("enqueue", g.helper("Queued").Values(fields...)), refuse)
	return ifThen(g.notIdle(), noEvent, wait, g.makeReady())
}

func (g *generator) startFor() jen.Code {
	text := fmt.Sprintf("starts the machine for its first event. It reports false, and "+
		"does not start, if %s is no event.", g.local("e"))
	return g.fixedMethod("startFor", text, g.params(g.eventParam())...).Bool().Block(
		ifThen(g.isNoEvent(), jen.Return(jen.False())),
		g.makeReady(),
		jen.Return(jen.True()),
	)
}

// queue returns the type of what waits in the queue, and the method that adds one.
func (g *generator) queue() block {
	element := g.stateType()
	what := "the state of a Force"
	if g.EventType != nil {
		args := jen.Struct()
		if g.Carries {
			args = jen.Id(g.argsName)
		}
		element = g.generic("Request").Types(g.stateType(), g.eventType(), args)
		what = "a Fire or a Force"
	}
	name := g.own.name("Queued")
	request := g.variable("request")
	return block{
		docOf(name, "is %s that waits in the queue of a %s.", what, g.Name).Line().Type().Id(name).Op("=").Add(element),
		g.fixedMethod("enqueue", "makes a request wait until the running step has ended.",
			typed(request, jen.Id(name))).Block(
			g.generic("Enqueue").Call(append(g.queueParts(), request, jen.Lit(g.Name))...),
		),
	}
}

// queueParts returns the arguments by which a shared helper gets at the queue.
func (g *generator) queueParts() block {
	return block{whole(g.field("queue")), address(g.field("queued")), address(g.field("spill"))}
}

func (g *generator) handle() jen.Code {
	e := g.variable("e")
	status := g.variable("status")
	taken := g.variable("taken")
	buffer := whole(g.field("buffer"))
	ending := block{g.generic("EndOffer").Call(buffer, taken)}
	if g.Sleeps {
		ending = append(ending, g.call("doze"))
	}
	text := fmt.Sprintf("offers %s, and then keeps it in the buffer if a buffer rule has "+
		"asked for that and no rule has taken it.", g.local("e"))
	return g.fixedMethod("handle", text, g.eventParams(typed(status, g.generic("Status")))...).Bool().Block(
		set(g.field("offering"), jen.True()),
		ifThen(g.hasBuffered(), g.generic("Lift").Call(buffer, e, status)),
		define(taken, g.offerCall(e, g.variable("args"))),
		set(g.field("offering"), jen.False()),
		ifThen(g.hasBuffered(), ending...),
		jen.Return(taken),
	)
}

func (g *generator) ready() jen.Code {
	const text = "starts the machine, or takes a done rule that is still owed after loading or a panic."
	return g.fixedMethod("ready", text, g.params()...).Block(
		fsm().Dot("Start").Call(g.args()...),
		ifThen(g.field("joining"), append(g.beginStep(), g.settle()...)...),
	)
}

func (g *generator) owe() jen.Code {
	owed := g.call("canJoin")
	if g.Stacks {
		owed = g.call("owes")
	}
	body := block{set(g.field("joining"), and(g.started(), owed))}
	if g.Filters {
		hearAll := set(g.field("ignored"), jen.Lit(0)).Comment("Any Fire must come to the done rule.")
		body = append(body, ifThen(g.field("joining"), hearAll))
	}
	return g.fixedMethod("owe", "notes a done rule that is still to be taken, so that the next call takes it first.").
		Block(body...)
}

// settleMethod returns the loop that runs a call's further steps, in the plan's order.
func (g *generator) settleMethod() jen.Code {
	steps := g.variable("steps")
	next := g.variable("next")
	var waiting block
	var runs []block
	for _, sequel := range plan.SettlingOrder {
		if g.Has(sequel) {
			test, run := g.sequel(sequel)
			waiting = append(waiting, test)
			runs = append(runs, run)
		}
	}
	run := runs[0]
	if len(runs) > 1 {
		var cases block
		for i := range runs[1:] {
			cases = append(cases, jen.Case(waiting[i]).Block(runs[i]...))
		}
		run = block{jen.Switch().Block(append(cases, jen.Default().Block(runs[len(runs)-1]...))...)}
	}
	turn := append(block{g.must(binary(steps, "<", g.generic("MaxSteps")), "", "Endless")}, run...)

	head := g.fixedMethod("settle", "runs the steps that follow from one, until none is left.", g.params()...)
	first := define(steps, jen.Lit(1))
	if !g.Buffers {
		return head.Block(jen.For(first, or(waiting...), increment(steps)).Block(turn...))
	}
	inRange := binary(next, "<", jen.Len(g.field("buffer")))
	inUse := binary(index(g.field("buffer"), next).Dot("Status"), "!=", g.generic("Empty"))
	opening := block{
		ifThen(g.field("reoffer"), set(g.field("reoffer"), jen.False()), set(next, jen.Lit(0))),
		define(g.variable("buffered"), and(inRange, inUse)),
		ifThen(not(jen.Parens(or(waiting...))), jen.Return()),
	}
	return head.Block(
		define(next, jen.Len(g.field("buffer"))).Comment("the place of the buffered event to offer next"),
		jen.For(first, jen.Empty(), increment(steps)).Block(append(opening, turn...)...),
	)
}

// sequel returns the condition that a step of some kind is waiting, and the statements that run it.
func (g *generator) sequel(kind plan.Sequel) (waiting *jen.Statement, run block) {
	switch kind {
	case plan.DoneRule:
		return g.field("joining"), block{g.call("join", g.args()...)}
	case plan.BufferedEvent:
		return g.variable("buffered"), g.offerBuffered()
	}
	return binary(g.field("queued"), ">", jen.Lit(0)), g.runQueued()
}

func (g *generator) offerBuffered() block {
	e := g.variable("e")
	next := g.variable("next")
	place := index(g.field("buffer"), next)
	stays := and(binary(dot(place, "Status"), "!=", g.generic("Empty")), binary(dot(place, "Event"), "==", e))
	statements := block{define(e, dot(place, "Event"))}
	if g.traced() {
		statements = append(statements, g.tell("Reoffer"))
	}
	return append(statements, g.handleCall(e, jen.Nil(), "Reoffered"), ifThen(stays, increment(next)))
}

func (g *generator) runQueued() block {
	var statements block
	if g.Buffers {
		statements = block{set(g.variable("next"), jen.Len(g.field("buffer")))}
	}
	first := g.generic("Dequeue").Call(g.queueParts()...)
	if g.EventType == nil {
		return append(statements, g.call("force", g.args(first)...))
	}
	request := g.variable("request")
	force := g.call("force", g.args(dot(request, "Target"))...)
	fire := g.handleCall(dot(request, "Event"), address(dot(request, "Args")), "Offered")
	return append(statements, define(request, first), ifThen(dot(request, "Forced"), force).Else().Block(fire))
}

func (g *generator) finish() jen.Code {
	unfinished := append(block{not(g.field("busy"))}, g.pending()...)
	if g.Buffers {
		unfinished = append(unfinished, g.field("offering"))
	}
	const text = "marks the end of a call. It is deferred, so it also runs when a panic has left steps undone."
	return g.fixedMethod("finish", text).Block(
		ifThen(or(unfinished...), g.call("abandon")),
		set(g.field("busy"), jen.False()),
	)
}

func (g *generator) abandon() jen.Code {
	var body block
	if g.Queues {
		body = block{
			set(g.field("queue"), jen.Index(jen.Len(g.field("queue"))).Add(g.helper("Queued")).Values()),
			set(g.field("queued"), jen.Lit(0)),
			set(g.field("spill"), jen.Nil()),
		}
	}
	if g.HasJoins {
		body = append(body, g.call("owe"))
	}
	if g.Buffers {
		body = append(body,
			set(g.field("reoffer"), jen.False()),
			set(g.field("offering"), jen.False()),
			g.generic("EndOffer").Call(whole(g.field("buffer")), jen.True()))
	}
	if g.Sleeps && (g.Buffers || g.HasJoins) {
		body = append(body, g.call("schedule"))
	}
	if g.Queues {
		reset := block{
			set(pointee(fsm()), jen.Id(g.Name).Values()).Comment("The rest of the step has mixed two machines."),
		}
		if !g.Nested && !g.Stacks {
			reset = onlyIf(g.unstarted(), reset)
		}
		fail := jen.Panic(binary(jen.Lit(g.Name+": "), "+", g.generic("Overwritten")))
		body = append(body, braced(jen.If(not(g.field("busy"))),
			"Only an assignment to the whole machine clears this.", append(reset, fail)))
	}
	return g.coldMethod("abandon", "drops the steps that a call has left undone, so that the machine works again.").
		Block(body...)
}
