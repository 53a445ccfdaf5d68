package emit

import "github.com/dave/jennifer/jen"

// This file prints how a machine writes a save. docs/saving.md defines the format.

// clockKind returns what a save calls the machine's clock, or "" if it has none.
func (d *design) clockKind() string {
	switch {
	case !d.Timed:
		return ""
	case d.Clock.Duration:
		return "duration"
	case d.FloatClock:
		return "float"
	}
	return "integer"
}

// marshalling returns the four methods by which encoders save and load a machine.
func (g *generator) marshalling() block {
	bytes := func() *jen.Statement { return jen.Index().Byte() }
	marshal := func(name, text string) *jen.Statement { return g.valueMethod(name, text).Params(bytes(), jen.Error()) }
	data := g.variable("data")
	unmarshal := func(name, text string) *jen.Statement {
		return g.method(docOf(name, "%s", text), name, typed(data, bytes())).Error()
	}
	asText := jen.Return(fsm().Dot("MarshalText").Call())
	if g.Save {
		return block{
			marshal("MarshalText", "returns one line that holds all that decides what the machine will do.").
				Block(g.marshalText()...),
			unmarshal("UnmarshalText",
				"restores what MarshalText saved. It runs no hooks, and changes nothing if it fails.").
				Block(g.unmarshalText()...),
			withBody(marshal("MarshalBinary", "returns the same bytes as MarshalText."), asText),
			withBody(unmarshal("UnmarshalBinary", "reads the same bytes as UnmarshalText."),
				jen.Return(fsm().Dot("UnmarshalText").Call(data))),
		}
	}

	refusal := g.generic("Unsaved").Call(jen.Lit(g.Name), jen.Lit(g.StateType.Name))
	methods := block{
		withBody(marshal("MarshalText", "fails, so that no encoder drops the machine in silence."),
			jen.Return(jen.Nil(), refusal)),
		withBody(marshal("MarshalBinary", "fails as MarshalText does."), asText),
	}
	for _, kind := range []string{"Text", "Binary"} {
		if g.API["Unmarshal"+kind] {
			head := unmarshal("Unmarshal"+kind,
				"fails too. Some encoders call Marshal"+kind+" only if this method exists.")
			methods = append(methods, withBody(head, jen.Return(refusal)))
		}
	}
	return methods
}

// write returns the statement that adds a string to the save.
func (g *generator) write(text jen.Code) jen.Code {
	return g.extend(jen.Append(g.variable("text"), jen.Add(text).Op("...")))
}

// extend returns the statement that makes the save what a call returns.
func (g *generator) extend(call jen.Code) jen.Code { return set(g.variable("text"), call) }

func (g *generator) writeByte(c rune) jen.Code {
	return g.extend(jen.Append(g.variable("text"), jen.LitRune(c)))
}

func (g *generator) marshalText() block {
	text := g.variable("text")
	sealed := jen.Return(g.generic("Seal").Call(text), jen.Nil())
	var body block
	if g.Queues {
		refusal := newError(jen.Lit(g.Name + " cannot be saved with events in its queue: save after the call returns"))
		body = append(body, ifThen(binary(g.field("queued"), ">", jen.Lit(0)), jen.Return(jen.Nil(), refusal)))
	}
	usualLength := 64 * (1 + len(g.Lanes))
	opening := "; active"
	if g.Timed {
		opening = "; clock " + g.clockKind() + opening
	}
	body = append(body,
		define(text, jen.Make(jen.Index().Byte(), jen.Lit(0), jen.Lit(usualLength))),
		g.write(jen.Lit("fsmgen 2 "+g.Name)),
		ifThen(g.unstarted(), g.write(jen.Lit("; unstarted")), sealed),
		g.write(jen.Lit(opening)))
	if g.RootTimer {
		body = append(body, g.writeByte(' '),
			g.extend(g.call("appendWord", text, jen.Lit(g.Name), g.timerValue(g.TimerOf(g.Root)))))
	}
	body = append(body,
		g.extend(g.appendStatesOf(fsm(), false)),
		g.write(jen.Lit("; previous ")),
		g.write(g.stateName(g.field("previous"))))
	if g.Remembers {
		body = append(body, g.writeHistory())
	}
	if g.Stacks {
		body = append(body, g.writeStack())
	}
	if g.Buffers {
		body = append(body, g.writeBuffer())
	}
	return append(body, sealed)
}

// appendStatesOf returns the call that writes the active states of a machine, or only those that its stack remembers.
func (g *generator) appendStatesOf(subject jen.Code, forStack bool) jen.Code {
	args := block{g.variable("text")}
	if g.StackInRegion() {
		args = append(args, jen.Lit(forStack))
	}
	return dot(subject, g.member("appendStates")).Call(args...)
}

func (g *generator) writeHistory() jen.Code {
	memory := g.variable("memory")
	leaf := g.variable("leaf")
	isFirst := binary(dot(memory, "Region"), "==", dot(memory, "Owner"))
	return forEach(memory, g.call("memories"),
		ifThen(isFirst, g.write(jen.Lit("; history ")), g.write(g.stateName(dot(memory, "Owner")))),
		define(leaf, pointee(dot(memory, "Leaf"))),
		ifThen(g.isLeaf(leaf), g.writeByte(' '), g.write(g.stateName(leaf))),
	)
}

func (g *generator) writeStack() jen.Code {
	depth := g.variable("depth")
	resumed := g.variable("resumed")
	return jen.For(define(depth, jen.Uint8().Call(jen.Lit(1))), binary(depth, "<=", g.field("depth")),
		increment(depth)).Block(
		define(resumed, fsm()).Comment("A copy that resumes this frame shows what is in it."),
		set(dot(resumed, g.member("depth")), depth),
		dot(resumed, g.member("resume")).Call(),
		g.write(jen.Lit("; stack")),
		g.extend(g.appendStatesOf(resumed, true)),
	)
}

func (g *generator) writeBuffer() jen.Code {
	waiting := g.variable("waiting")
	body := block{
		ifThen(binary(dot(waiting, "Status"), "!=", g.generic("Resting")), jen.Continue()),
		g.write(jen.Lit("; buffer ")),
		g.write(g.eventName(dot(waiting, "Event"))),
	}
	if g.Expires {
		left := g.generic("AppendTime").Call(g.variable("text"), dot(waiting, "Left"), jen.Lit(g.clockKind()))
		body = append(body, ifThen(not(dot(waiting, "Forever")), g.writeByte('='), g.extend(left)))
	}
	return forEach(waiting, g.field("buffer"), body...)
}

// saving returns the methods that MarshalText calls.
func (g *generator) saving() block {
	if !g.Save {
		return nil
	}
	methods := block{g.appendStates()}
	if g.Nested {
		methods = append(methods, g.appendPath())
	}
	if g.Timed && (g.RootTimer || !g.Nested) {
		name := g.variable("name")
		timer := g.variable("timer")
		params := block{g.textParam(), typed(name, jen.String()), typed(timer, g.timerType())}
		head := g.fixedMethod("appendWord", "writes one name with its timer, and what its rules remember.", params...)
		methods = append(methods, head.Index().Byte().Block(g.returnWord(name, timer)...))
	}
	return methods
}

func (g *generator) textParam() jen.Code { return typed(g.variable("text"), jen.Index().Byte()) }

// forStack returns the parameter that limits a save's states to the stack's region, and the argument for it.
// There is neither if the stack remembers all states.
func (g *generator) forStack() (param, arg block) {
	if !g.StackInRegion() {
		return nil, nil
	}
	return block{typed(g.variable("forStack"), jen.Bool())}, block{g.variable("forStack")}
}

func (g *generator) returnWord(name, timer jen.Code) block {
	rules := g.variable("rules")
	return block{
		define(rules, g.call("marks", name)),
		jen.Return(g.generic("AppendWord").Call(g.variable("text"), name, timer, whole(rules), jen.Lit(g.clockKind()))),
	}
}

func (g *generator) appendStates() jen.Code {
	text := g.variable("text")
	leaf := g.variable("leaf")
	param, arg := g.forStack()
	doc := "writes the active states."
	if g.StackInRegion() {
		doc = "writes the active states, or only those that the stack remembers."
	}
	head := g.fixedMethod("appendStates", doc, append(block{g.textParam()}, param...)...).Index().Byte()
	state := g.field("state")
	switch {
	case g.HasRegions || g.StackInRegion():
		isWanted := g.isLeaf(leaf)
		if g.StackInRegion() {
			isWanted = and(isWanted,
				jen.Parens(or(not(arg[0]), g.helper("Within").Call(leaf, jen.Id(g.StackRegion.Name)))))
		}
		path := g.extend(g.call("appendPath", append(block{text, leaf}, arg...)...))
		return head.Block(forEach(leaf, g.activeLeaves(), ifThen(isWanted, g.writeByte(' '), path)), jen.Return(text))
	case g.Nested:
		return head.Block(g.writeByte(' '), jen.Return(g.call("appendPath", text, state)))
	case g.Timed:
		return head.Block(g.writeByte(' '), jen.Return(g.call("appendWord", text, g.stateName(state), g.timerValue(0))))
	}
	return head.Block(g.writeByte(' '), jen.Return(jen.Append(text, g.stateName(state).Op("..."))))
}

func (g *generator) appendPath() jen.Code {
	text := g.variable("text")
	s := g.variable("s")
	parent := g.variable("parent")
	ok := g.variable("ok")
	name := g.variable("name")
	param, arg := g.forStack()
	doc := "writes " + g.local("s") + ", after the states around it"
	unwritten := block{ok}
	if g.HasRegions {
		doc += " that no earlier region has written"
		unwritten = append(unwritten, binary(g.call("lane", parent), "==", g.call("lane", s)))
	}
	if g.StackInRegion() {
		unwritten = append(unwritten, jen.Parens(or(not(arg[0]), binary(s, "!=", jen.Id(g.StackRegion.Name)))))
	}
	body := block{
		define(jen.List(parent, ok), g.helper("Parent").Call(s)),
		ifThen(and(unwritten...), g.extend(g.call("appendPath", append(block{text, parent}, arg...)...)),
			g.writeByte('/')),
	}
	if g.Timed {
		body = append(body, define(name, g.stateName(s)))
		body = append(body, g.returnWord(name, g.call("timerOf", s))...)
	} else {
		body = append(body, jen.Return(jen.Append(text, g.stateName(s).Op("..."))))
	}
	return g.fixedMethod("appendPath", doc+".", append(block{g.textParam(), g.stateParam()}, param...)...).Index().
		Byte().Block(body...)
}
