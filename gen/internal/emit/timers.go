package emit

import (
	"fmt"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// This file prints a machine's timers, and the methods that advance them.

// running returns the time that an Update of an integer clock adds to.
func (g *generator) running() *jen.Statement {
	if g.OneTimer {
		return g.field("elapsed")
	}
	return g.field("since")
}

// timerStruct returns the name of the machine's field that has a field for each timer.
func (d *design) timerStruct() string {
	if d.FloatClock {
		return "timers"
	}
	return "offsets"
}

// timerPlace returns the field of a timer. With offsets it holds the timer's value only while the running time is 0.
func (g *generator) timerPlace(timer int) *jen.Statement {
	if g.OneTimer {
		return g.field("elapsed")
	}
	return g.field(g.timerStruct()).Dot(g.timerFields[timer].name)
}

func (g *generator) timerValue(timer int) *jen.Statement {
	if g.HasOffsets() {
		return binary(g.field("since"), "+", g.timerPlace(timer))
	}
	return g.timerPlace(timer)
}

// timer returns the time since s was entered, in a form that reads well in a rule.
func (g *generator) timer(s *machine.State) *jen.Statement {
	if g.OneTimer {
		return g.field("elapsed")
	}
	method := g.timers.name(s, func() (string, jen.Code) {
		name := g.newMember("timeIn", s.Name)
		return name, g.method(nil, name).Add(g.timerType()).Values(jen.Return(g.timerValue(g.TimerOf(s))))
	})
	return fsm().Dot(method).Call()
}

func (g *generator) timerType() *jen.Statement {
	if g.FloatClock {
		return jen.Float64()
	}
	return g.clockType()
}

// unsignedTime returns the unsigned type that is as wide as an integer clock.
func (g *generator) unsignedTime() *jen.Statement { return unsigned(g.Clock.Bits) }

func unsigned(bits int) *jen.Statement {
	if bits == 0 {
		return jen.Uint()
	}
	return jen.Id("uint" + strconv.Itoa(bits))
}

func (g *generator) inClockType(timer *jen.Statement) *jen.Statement {
	if g.FloatClock && !g.Clock.Float64 {
		return g.clockType().Call(timer)
	}
	return timer
}

// step returns dt in the timers' type. For a float, the conversion also keeps the caller's product from
// fusing with a sum.
func (g *generator) step() *jen.Statement {
	if g.FloatClock {
		return jen.Float64().Call(g.variable("dt"))
	}
	return g.variable("dt")
}

// timeToCompare returns a running time as an unsigned number, which is large if the time is negative or has overflowed.
// It adds dt>>9, which is more than the slack and cheaper. That also wakes a machine whose time has run back to zero.
func (g *generator) timeToCompare(running jen.Code) *jen.Statement {
	dt := g.variable("dt")
	if g.Clock.Kind == machine.Signed {
		return g.unsignedTime().Call(binary(running, "+", binary(dt, ">>", jen.Lit(9))))
	}
	return g.unsignedTime().Call(binary(running, "|", dt))
}

// waking returns the statements after which the next Update looks at the rules.
func (g *generator) waking() block {
	var statements block
	if g.Sleeps {
		statements = block{set(g.field("wake"), jen.Lit(0)), set(g.field("polling"), jen.False())}
	}
	if g.Watches {
		statements = append(statements, set(g.field("quiet"), jen.Lit(0)))
	}
	return statements
}

// timerDeclarations returns the type that has the timers, and the methods by which the rules read them.
func (g *generator) timerDeclarations() block {
	if !g.Timed || g.OneTimer {
		return nil
	}
	var fields block
	for _, timer := range g.timerFields {
		fields = append(fields, typed(jen.Id(timer.name), g.timerType()).Comment("// "+forStates(timer.states)))
	}
	name := g.own.name("Timers")
	text := "has a field for each timer. States that are never active together share one."
	if g.HasOffsets() {
		text += fmt.Sprintf(" The time in a state is the machine's %s plus its field here.", g.member("since"))
	}
	declarations := block{docOf(name, "%s", text).Line().Type().Id(name).Struct(fields...)}
	if readers := g.timers.declarations; len(readers) > 0 {
		declarations = append(declarations, comment("These return the time since a state was entered."))
		declarations = append(declarations, oneLiners(readers)...)
	}
	return declarations
}

// timekeeping returns the methods that advance the timers and work out when to wake.
func (g *generator) timekeeping() block {
	var methods block
	switch {
	case !g.Timed:
		return nil
	case g.FloatClock && g.Exact:
	case g.FloatClock:
		methods = block{g.advanceFloats(), g.prepare(nil, block{g.call("advance", g.variable("dt"))})}
	case g.OneTimer:
		sum := set(g.running(), g.generic("Add").Call(g.running(), g.variable("dt")))
		methods = block{g.prepare(g.takeBackStep(), append(block{sum}, g.waking()...))}
	default:
		shift := append(block{g.call("shift", g.variable("dt"))}, g.waking()...)
		methods = block{g.limit(), g.unprepared(), g.prepare(g.takeBackStep(), shift), g.shift(), g.fold()}
	}
	if g.Sleeps {
		methods = append(methods, g.doze(), g.schedule())
	}
	if g.Nested {
		methods = append(methods, g.timerOf())
	}
	return methods
}

func (g *generator) takeBackStep() block {
	return block{binary(g.running(), "-=", g.variable("dt")).Comment("The caller has added it already.")}
}

func (g *generator) prepare(before, add block) jen.Code {
	body := before
	if g.Queues {
		body = append(body, g.must(not(g.field("busy")), "Update", "DuringStep"))
	}
	body = append(body, g.makeReady())
	text := fmt.Sprintf("is the slow way to add %s to the timers. It is for a machine that is not idle", g.local("dt"))
	if !g.FloatClock {
		text += ", and for timers that are negative or may overflow"
	}
	return g.fixedMethod("prepare", text+".", g.params(g.stepParam())...).Block(append(body, add...)...)
}

func (g *generator) advanceFloats() jen.Code {
	head := g.fixedMethod("advance", "adds "+g.local("dt")+" to each timer.", g.stepParam())
	return head.Block(g.addToFloatTimers(g.step())...)
}

func (g *generator) addToFloatTimers(time jen.Code) block {
	var statements block
	for timer := range g.Timers {
		statements = append(statements, set(g.timerPlace(timer), g.generic("AddFloat").Call(g.timerPlace(timer), time)))
	}
	return statements
}

func (g *generator) limit() jen.Code {
	bits := jen.Qual("strconv", "IntSize")
	if g.Clock.Bits > 0 {
		bits = jen.Lit(g.Clock.Bits)
	}
	name := g.own.name("Limit")
	doc := docOf(name,
		"is a quarter of the clock's range. No sum of two smaller times overflows, so those take the quick path.")
	return doc.Line().Const().Id(name).Op("=").Lit(1).Op("<<").Parens(binary(bits, "-", jen.Lit(2)))
}

func (g *generator) unprepared() jen.Code {
	bits := g.variable("bits")
	body := block{define(bits, g.timerPlace(0)).Comment("It has a high bit set if any offset has.")}
	for timer := 1; timer < g.Timers; timer++ {
		body = append(body, binary(bits, "|=", g.timerPlace(timer)))
	}
	body = append(body, jen.Return(or(g.unstarted(), binary(g.unsignedTime().Call(bits), ">=", g.helper("Limit")))))
	const text = "reports whether the machine has not started, or has an offset that is negative or past the limit."
	return g.fixedMethod("unprepared", text).Bool().Block(body...)
}

func (g *generator) shift() jen.Code {
	offsets := g.variable("offsets")
	var pointers block
	for timer := range g.Timers {
		pointers = append(pointers, address(g.timerPlace(timer)))
	}
	text := fmt.Sprintf("adds %s to each timer without overflow, and puts the offsets in their standard form.",
		g.local("dt"))
	return g.fixedMethod("shift", text, g.stepParam()).Block(
		define(offsets, jen.Index(jen.Op("...")).Op("*").Add(g.timerType()).Values(oneToALine(pointers)...)),
		g.generic("Shift").Call(address(g.running()), whole(offsets), g.variable("dt"), g.helper("Limit")),
	)
}

func (g *generator) fold() jen.Code {
	since := g.variable("since")
	body := block{define(since, g.running())}
	for timer := range g.Timers {
		body = append(body, binary(g.timerPlace(timer), "+=", since))
	}
	body = append(body, set(g.running(), jen.Lit(0)))
	const text = "moves the running time into the offsets, so that a transition can " +
		"restart a timer by clearing its offset."
	return g.fixedMethod("fold", text).Block(append(body, g.waking()...)...)
}

func (g *generator) doze() jen.Code {
	const text = "lets Update sleep until a rule is due. It skips that if there is work in every frame, " +
		"or if a state has just been entered, which is left to the next Update."
	maySleep := and(not(g.field("polling")), binary(g.running(), "!=", jen.Lit(0)))
	return g.fixedMethod("doze", text).Block(ifThen(maySleep, g.call("schedule")))
}

func (g *generator) schedule() jen.Code {
	next := g.variable("next")
	body := block{define(next, g.call("alarm"))}
	var waiting block
	if g.Buffers {
		waiting = append(waiting, g.hasBuffered())
	}
	if g.HasJoins {
		waiting = append(waiting, g.field("joining"))
	}
	body = append(body, onlyIfAny(waiting, set(dot(next, "Overdue"), jen.True()))...)
	wake := g.generic("Wake").Types(g.unsignedTime()).Call(next, g.running())
	body = append(body, set(jen.List(g.field("wake"), g.field("polling")), wake))
	if g.Watches {
		body = append(body,
			set(g.field("quiet"), g.field("wake")),
			ifThen(dot(next, "Watches"), set(g.field("wake"), jen.Lit(0))))
	}
	return g.fixedMethod("schedule", "works out until when Update has nothing to do.").Block(body...)
}

// onlyIfAny returns the statements under the condition that one of the tests holds. Without tests it returns nothing.
func onlyIfAny(tests block, body ...jen.Code) block {
	if len(tests) == 0 {
		return nil
	}
	return block{ifThen(or(tests...), body...)}
}

func (g *generator) timerOf() jen.Code {
	var timers choiceSet[int]
	for _, s := range g.States {
		timer := g.TimerOf(s)
		timers.add(timer, s, func() block { return block{jen.Return(g.timerValue(timer))} })
	}
	text := fmt.Sprintf("returns the time since %s was entered, if it is active.", g.local("s"))
	return g.fixedMethod("timerOf", text, g.stateParam()).Add(g.timerType()).
		Block(switchOrFirst(g.variable("s"), timers.choices)...)
}
