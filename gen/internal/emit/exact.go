package emit

import (
	"fmt"

	"github.com/dave/jennifer/jen"
)

// This file prints the Update of a machine with //fsm:exact. That is a loop around the usual step, which
// it runs at each moment at which a timed rule falls due, and once more at the end of the frame.

// exactUpdate returns Update, and the method by which it lets time pass.
func (g *generator) exactUpdate() block {
	if !g.Exact {
		return nil
	}
	dt := g.variable("dt")
	left := g.variable("left")
	wait := g.variable("wait")
	isDue := g.variable("isDue")
	moments := g.variable("moments")

	var opening block
	if g.Queues {
		opening = block{g.must(not(g.field("busy")), "Update", "DuringStep")}
	}
	opening = append(opening,
		ifThen(g.notReady(), g.makeReady()),
		define(left, g.step()).Comment("the part of the frame that has not passed yet"))
	reach := left
	if g.HasSlack() {
		reach = g.sum(left, g.frameSlack())
	}
	isInFrame := and(isDue, binary(wait, "<=", reach))
	loop := jen.For(define(moments, jen.Lit(0)), jen.Empty(), increment(moments)).Block(
		define(jen.List(wait, isDue), g.call("alarm").Dot("Due").Call()),
		define(g.variable("inFrame"), isInFrame),
		ifThen(not(g.variable("inFrame")), jen.Break()),
		ifThen(binary(moments, "==", g.generic("MaxPeriods")), g.call("pass", g.args(left)...), jen.Return()),
		binary(left, "-=", wait),
		g.call("pass", g.args(wait)...),
		g.call("update", g.args(g.inClockType(wait), jen.False())...),
	)
	closing := block{g.call("pass", g.args(left)...), g.call("update", g.args(dt, jen.True())...)}

	name := g.entry("Update")
	doc := docOf(name, "advances the machine by %s. It stops at each moment at which a timed rule falls due, "+
		"and then at the end of the frame.", g.local("dt"))
	update := g.method(doc, name, g.params(g.stepParam())...).Block(paragraphs(opening, block{loop}, closing)...)
	return block{update, g.pass()}
}

// pass returns the method that lets time pass without trying any rule.
func (g *generator) pass() jen.Code {
	dt := g.variable("dt")
	var body block
	if g.traced() {
		body = block{g.tell("Frame", jen.Float64().Call(dt))}
	}
	if g.FloatClock {
		body = append(body, g.addToFloatTimers(dt)...)
	} else {
		body = append(body, g.addStep()...)
	}
	if g.Expires {
		body = append(body, g.expire(dt)...)
	}
	text := fmt.Sprintf("lets the time %s pass, and tries no rule.", g.local("dt"))
	return g.fixedMethod("pass", text, g.params(typed(dt, g.timerType()))...).Block(body...)
}

// atFrameEnd returns the guard of what an exact machine does only once in each Update. Other machines have none.
func (g *generator) atFrameEnd() block {
	if !g.Exact {
		return nil
	}
	return block{g.variable("atEnd")}
}
