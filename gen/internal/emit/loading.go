package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// This file prints how a machine loads a save. What any release has written must load for ever.

// returnIfFailed returns the statement that makes a call, and returns its error if there is one.
func (g *generator) returnIfFailed(call jen.Code) jen.Code {
	err := g.variable("err")
	return jen.If(define(err, call), binary(err, "!=", jen.Nil())).Block(jen.Return(err))
}

func (g *generator) failed() *jen.Statement { return binary(g.variable("err"), "!=", jen.Nil()) }

func (g *generator) succeeded() *jen.Statement { return binary(g.variable("err"), "==", jen.Nil()) }

// parseInto returns the statement that looks up a saved name, and declares a variable and err.
func (g *generator) parseInto(variable, parser, name jen.Code) jen.Code {
	return define(jen.List(variable, g.variable("err")), jen.Add(parser).Call(name))
}

func (g *generator) unmarshalText() block {
	loaded := g.variable("loaded")
	var body block
	if g.Queues {
		refusal := newError(jen.Lit("cannot load " + g.Name + ": a step is running: load after the call returns"))
		body = append(body, ifThen(g.field("busy"), jen.Return(refusal)))
	}
	args := block{g.variable("data"), dot(loaded, g.member("load")), jen.Lit(g.clockKind()), jen.Lit(g.Name)}
	for _, earlier := range g.Root.Was {
		args = append(args, jen.Lit(earlier))
	}
	return append(body,
		jen.Var().Add(loaded).Id(g.Name),
		g.returnIfFailed(g.generic("Load").Call(args...)),
		set(pointee(fsm()), loaded),
		jen.Return(jen.Nil()))
}

// loading returns the methods that UnmarshalText calls.
func (g *generator) loading() block {
	if !g.Save {
		return nil
	}
	methods := block{g.load(), g.loadStates()}
	if g.Timed {
		methods = append(methods, g.loadWord())
	}
	if g.Timed && g.Nested {
		methods = append(methods, g.setTimer())
	}
	if g.Remembers {
		methods = append(methods, g.loadHistory())
	}
	if g.Stacks {
		methods = append(methods, g.loadStack())
	}
	if g.Buffers {
		methods = append(methods, g.loadBuffer())
	}
	return methods
}

func (g *generator) wordsParam() jen.Code {
	return typed(g.variable("words"), jen.Index().Add(g.generic("Word")))
}

func (g *generator) load() jen.Code {
	saved := g.variable("saved")
	s := g.variable("s")
	clause := g.variable("words")
	body := block{g.returnIfFailed(g.call("loadStates", dot(saved, "Active")))}
	if g.RootTimer {
		body = append(body, g.readWord(jen.Lit(g.Name), dot(saved, "Machine"))...)
		body = append(body,
			ifThen(g.failed(), jen.Return(g.variable("err"))),
			set(g.timerPlace(g.TimerOf(g.Root)), g.variable("timer")))
	}
	body = append(body, jen.If(g.parseInto(s, g.stateParser(), dot(saved, "Previous")), g.succeeded()).Block(
		set(g.field("previous"), g.firstLeafOf(s)),
	))
	if g.Remembers {
		body = append(body, forEach(clause, dot(saved, "History"), g.call("loadHistory", clause)))
	}
	if g.Stacks {
		body = append(body, forEach(clause, dot(saved, "Stack"), g.returnIfFailed(g.call("loadStack", clause))))
	}
	if g.Buffers {
		body = append(body, g.returnIfFailed(g.call("loadBuffer", dot(saved, "Buffer"))))
	}
	if g.HasJoins {
		body = append(body, g.call("owe"))
	}
	body = slices.Concat(body, g.afterRestoring(), block{jen.Return(jen.Nil())})
	const text = "fills a zero machine. It forgets the names that it does not know, " +
		"unless they are active or on the stack."
	return g.fixedMethod("load", text, typed(saved, g.generic("Save"))).Error().Block(body...)
}

func (g *generator) loadStates() jen.Code {
	firstLeaf := jen.Nil()
	restore := jen.Nil()
	if g.Nested {
		firstLeaf = g.helper("FirstLeaf")
	}
	if g.Timed {
		restore = g.field("loadWord")
	}
	args := block{g.variable("words"), g.stateParser(), firstLeaf, g.field("activate"), fsm().Dot("In"), restore}
	return g.fixedMethod("loadStates", "starts a zero machine in the saved states.", g.wordsParam()).Error().Block(
		g.call("place", g.initialLeaf()),
		jen.Return(g.generic("LoadStates").Call(args...)),
	)
}

// readWord returns the statements that restore what the rules of a state remember, and declare timer and err.
func (g *generator) readWord(name, word jen.Code) block {
	rules := g.variable("rules")
	read := g.generic("LoadWord").Call(word, whole(rules), jen.Lit(g.clockKind()))
	return block{define(rules, g.call("marks", name)), define(jen.List(g.variable("timer"), g.variable("err")), read)}
}

func (g *generator) loadWord() jen.Code {
	s := g.variable("s")
	word := g.variable("word")
	timer := g.variable("timer")
	store := set(g.timerPlace(0), timer)
	if g.Nested {
		store = g.call("setTimer", s, timer)
	}
	body := append(g.readWord(g.stateName(s), word), store, jen.Return(g.variable("err")))
	text := "restores the timer of " + g.local("s") + ", and what its rules remember."
	return g.fixedMethod("loadWord", text, g.stateParam(), typed(word, g.generic("Word"))).Error().Block(body...)
}

func (g *generator) setTimer() jen.Code {
	timer := g.variable("timer")
	var spans choiceSet[plan.Span]
	for _, s := range g.States {
		span := g.TimersOf(s)
		if !s.IsLeaf() {
			span.End = span.First + 1
		}
		spans.add(span, s, func() block {
			var statements block
			for _, i := range g.timersIn(span) {
				statements = append(statements, set(g.timerPlace(i), timer))
			}
			return statements
		})
	}
	text := "sets the time in " + g.local("s") +
		" while loading. The timers that a leaf leaves unused run with its own, so it sets those too."
	head := g.fixedMethod("setTimer", text, g.stateParam(), typed(timer, g.timerType()))
	return head.Block(switchOn(g.variable("s"), spans.choices...)...)
}

func (g *generator) loadHistory() jen.Code {
	clause := g.variable("words")
	word := g.variable("word")
	owner := g.variable("owner")
	s := g.variable("s")
	left := g.variable("asLeft")
	memory := g.variable("memory")
	remembered := dot(left, g.member("state"))
	if g.HasRegions {
		remembered = pointee(dot(left, g.member("lane")).Call(dot(memory, "Region")))
	}
	return g.fixedMethod("loadHistory",
		"restores what one state remembers. The words are that state, and then its leaves.", g.wordsParam()).Block(
		g.parseInto(owner, g.stateParser(), index(clause, jen.Lit(0)).Dot("Name")),
		ifThen(g.failed(), jen.Return()),
		jen.Var().Add(left).Id(g.Name).Comment("the machine as it was when the state was left"),
		dot(left, g.member("place")).Call(owner),
		forEach(word, jen.Add(clause).Index(jen.Lit(1), jen.Empty()),
			g.parseInto(s, g.stateParser(), dot(word, "Name")),
			ifThen(and(g.succeeded(), g.helper("Within").Call(s, owner)), dot(left, g.member("activate")).Call(s)),
		),
		forEach(memory, g.call("memories"),
			ifThen(binary(dot(memory, "Owner"), "==", owner), set(pointee(dot(memory, "Leaf")), remembered)),
		),
	)
}

func (g *generator) loadStack() jen.Code {
	clause := g.variable("words")
	room := g.variable("room")
	pushed := g.variable("pushed")
	s := g.variable("s")
	lane := g.laneFields[g.StackRegion.Lane.Index]
	depth := jen.Int().Call(g.field("depth"))
	body := block{
		define(room, g.helper("DeepestStack").Call(fsm().Dot(lane))),
		ifThen(binary(room, "==", jen.Lit(0)),
			jen.Return(jen.Nil()).Comment("The active states have no use for the stack.")),
		jen.Var().Add(pushed).Id(g.Name).Comment("the machine as it was before the push"),
		g.returnIfFailed(dot(pushed, g.member("loadStates")).Call(clause)),
	}
	if g.StackInRegion() {
		last := index(clause, binary(jen.Len(clause), "-", jen.Lit(1))).Dot("Name")
		outside := not(g.helper("Within").Call(s, jen.Id(g.StackRegion.Name)))
		body = append(body,
			define(jen.List(s, jen.Id("_")), g.stateParser().Call(last)),
			ifThen(outside, jen.Return(newError(g.stateName(s), jen.Lit(" cannot be on the stack")))))
	}
	tooDeep := or(binary(depth, "==", room), binary(depth, ">", g.helper("DeepestStack").Call(dot(pushed, lane))))
	body = append(body,
		ifThen(tooDeep, jen.Return(newError(jen.Lit("the stack is too deep for "), fsm().Dot("String").Call()))),
		dot(pushed, g.member("push")).Call(),
		set(index(g.field("stack"), g.field("depth")), dot(pushed, g.member("stack")).Index(jen.Lit(0))),
		increment(g.field("depth")),
		jen.Return(jen.Nil()))
	return g.fixedMethod("loadStack", "puts the states of one saved push on the stack.", g.wordsParam()).Error().
		Block(body...)
}

func (g *generator) loadBuffer() jen.Code {
	word := g.variable("word")
	e := g.variable("e")
	left := g.variable("left")
	buffer := whole(g.field("buffer"))
	body := block{
		g.parseInto(e, g.eventParser(), dot(word, "Name")),
		ifThen(or(g.failed(), not(g.helper("Buffers").Call(e))), jen.Continue()),
	}
	if g.Expires {
		parsed := g.generic("ParseTime").Types(g.timerType()).Call(dot(word, "Timer"), jen.Lit(g.clockKind()))
		body = append(body,
			define(jen.List(left, g.variable("err")), parsed),
			ifThen(g.failed(), jen.Return(g.variable("err"))),
			g.generic("Keep").Call(buffer, e, left, binary(dot(word, "Timer"), "==", jen.Lit(""))))
	} else {
		body = append(body, g.generic("Keep").Call(buffer, e, jen.Lit(0), jen.True()))
	}
	body = append(body, g.generic("EndOffer").Call(buffer, jen.False()))
	return g.fixedMethod("loadBuffer", "restores the saved events that some state still buffers.", g.wordsParam()).
		Error().Block(
		forEach(word, g.variable("words"), body...),
		jen.Return(jen.Nil()),
	)
}
