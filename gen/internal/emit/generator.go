package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// This file holds the ways to refer to a machine's parts, and the tests of what it is doing.

// field returns a field of the machine that has a fixed name.
func (g *generator) field(name string) *jen.Statement { return fsm().Dot(g.member(name)) }

// call returns a call of a method of the machine that has a fixed name.
func (g *generator) call(name string, args ...jen.Code) *jen.Statement {
	return g.field(name).Call(args...)
}

// variable returns a local variable or a parameter.
func (g *generator) variable(wish string) *jen.Statement { return jen.Id(g.local(wish)) }

// helper returns a top-level declaration of this machine, such as heroFrame.
func (g *generator) helper(suffix string) *jen.Statement { return jen.Id(g.own.name(suffix)) }

// generic returns the copy of a declaration of package support, such as fsmAdd.
func (g *generator) generic(name string) *jen.Statement { return jen.Id(g.shared.name(name)) }

func (g *generator) stateType() *jen.Statement { return named(g.StateType.Go) }

func (g *generator) eventType() *jen.Statement { return named(g.EventType.Go) }

func (g *generator) clockType() *jen.Statement { return named(g.Clock.Go) }

// stateParam, eventParam and stepParam declare the parameters s, e and dt.
func (g *generator) stateParam() *jen.Statement { return typed(g.variable("s"), g.stateType()) }
func (g *generator) eventParam() *jen.Statement { return typed(g.variable("e"), g.eventType()) }
func (g *generator) stepParam() *jen.Statement  { return typed(g.variable("dt"), g.clockType()) }

func (g *generator) laneField(lane *machine.Lane) *jen.Statement {
	return fsm().Dot(g.laneFields[lane.Index])
}

// activeLeaves returns an array of the fields that hold the active leaves.
func (g *generator) activeLeaves() *jen.Statement {
	var fields block
	for _, lane := range g.Lanes {
		fields = append(fields, g.laneField(lane))
	}
	return jen.Index(jen.Op("...")).Add(g.stateType()).Values(fields...)
}

// initialLeaf returns the first leaf that the machine starts in.
func (g *generator) initialLeaf() *jen.Statement { return jen.Id(g.Root.FirstLeaf().Name) }

// firstLeafOf returns the first leaf that entering a state makes active.
func (g *generator) firstLeafOf(s jen.Code) *jen.Statement {
	if !g.Nested {
		return jen.Add(s)
	}
	return g.helper("FirstLeaf").Call(s)
}

// isLeaf returns the condition that a lane's field holds a leaf, and is not parked.
func (g *generator) isLeaf(s jen.Code) *jen.Statement { return binary(g.firstLeafOf(s), "==", s) }

// params returns the context parameters, followed by others.
func (g *generator) params(more ...jen.Code) block {
	var all block
	for i, p := range g.Context {
		all = append(all, typed(jen.Id(g.context[i]), named(p.Type)))
	}
	return append(all, more...)
}

// args returns the context as arguments, followed by others.
func (g *generator) args(more ...jen.Code) block { return append(identifiers(g.context), more...) }

// method starts the declaration of a method of the machine. The doc comment may be nil.
func (g *generator) method(doc *jen.Statement, name string, params ...jen.Code) *jen.Statement {
	head := jen.Null()
	if doc != nil {
		head = doc.Line()
	}
	return head.Func().Params(fsm().Op("*").Id(g.Name)).Id(name).Params(params...)
}

// fixedMethod starts the declaration of a method that has a fixed name. Its doc comment is that name and then the text.
func (g *generator) fixedMethod(name, text string, params ...jen.Code) *jen.Statement {
	return g.method(docOf(g.member(name), "%s", text), g.member(name), params...)
}

// coldMethod is fixedMethod for one that is seldom called, and would only make its callers larger if it were inlined.
func (g *generator) coldMethod(name, text string, params ...jen.Code) *jen.Statement {
	return g.method(neverInlined(docOf(g.member(name), "%s", text)), g.member(name), params...)
}

func neverInlined(doc *jen.Statement) *jen.Statement {
	return doc.Line().Comment("//").Line().Comment("//go:noinline")
}

// valueMethod starts the declaration of a method without parameters whose receiver is no pointer.
func (g *generator) valueMethod(name, text string) *jen.Statement {
	return docOf(name, "%s", text).Line().Func().Params(fsm().Id(g.Name)).Id(name).Params()
}

// must returns the statement that panics unless a test holds. The message is the machine's name, a text and a
// shared constant.
func (g *generator) must(test jen.Code, text, ending string) *jen.Statement {
	return g.generic("Must").Call(test, binary(jen.Lit(g.Name+": "+text), "+", g.generic(ending)))
}

// unstarted returns the condition that the machine is its zero value.
func (g *generator) unstarted() *jen.Statement {
	if g.FilterMarksStart {
		return binary(g.field("ignored"), "==", jen.Lit(0))
	}
	return not(g.field("started"))
}

// started returns the opposite condition.
func (g *generator) started() *jen.Statement {
	if g.FilterMarksStart {
		return binary(g.field("ignored"), "!=", jen.Lit(0))
	}
	return g.field("started")
}

// notReady returns the condition that the machine must start, or take a done rule, before a call's own step.
func (g *generator) notReady() *jen.Statement {
	if g.HasJoins {
		return or(g.unstarted(), g.field("joining"))
	}
	return g.unstarted()
}

// notIdle returns the condition that a step cannot begin at once.
func (g *generator) notIdle() *jen.Statement {
	if g.Settles {
		return or(g.field("busy"), g.notReady())
	}
	return g.notReady()
}

// makeReady returns the call that deals with notReady.
func (g *generator) makeReady() *jen.Statement {
	if g.HasJoins {
		return g.call("ready", g.args()...)
	}
	return fsm().Dot("Start").Call(g.args()...)
}

func (g *generator) hasBuffered() *jen.Statement {
	return binary(index(g.field("buffer"), jen.Lit(0)).Dot("Status"), "!=", g.generic("Empty"))
}

func (g *generator) hasStacked() *jen.Statement { return binary(g.field("depth"), ">", jen.Lit(0)) }

// pending returns the conditions of which one holds if a call has more steps to run.
func (g *generator) pending() block {
	var tests block
	if g.HasJoins {
		tests = append(tests, g.field("joining"))
	}
	if g.Buffers {
		tests = append(tests, g.field("reoffer"))
	}
	if g.Queues {
		tests = append(tests, binary(g.field("queued"), ">", jen.Lit(0)))
	}
	return tests
}

// beginStep returns the statements that mark a step as running until the function ends.
func (g *generator) beginStep() block {
	if !g.Settles {
		return nil
	}
	return block{set(g.field("busy"), jen.True()), jen.Defer().Add(g.call("finish"))}
}

// settle returns the call that runs the steps which follow from one.
func (g *generator) settle() block {
	if !g.Settles {
		return nil
	}
	return block{g.call("settle", g.args()...)}
}

// settleIfPending is settle for a hot path, where testing first is quicker than the call.
func (g *generator) settleIfPending() block { return onlyIf(or(g.pending()...), g.settle()) }
