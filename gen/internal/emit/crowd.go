package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/layout"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// A crowd's function, in the support file, sorts each block of elements into groups by state. Its two helpers
// are in the machine's own file. They have the walk of Update printed into their loops, which spares each
// element a call and a defer.

const (
	smallCrowd = 128 // The processor learns the branches of a crowd that is no larger.
	blockSize  = 256 // An index into a block fits in a byte.
)

// A crowdPrinter prints one crowd.
type crowdPrinter struct {
	*generator
	crowd            machine.Crowd
	inOrder, ofGroup string // the names of its helpers
}

func (g *generator) crowdPrinters() []crowdPrinter {
	var printers []crowdPrinter
	for _, crowd := range g.Crowds {
		printers = append(printers,
			crowdPrinter{g, crowd, g.own.name(crowd.Name + "InOrder"), g.own.name(crowd.Name + "OfGroup")})
	}
	return printers
}

// crowds returns the exported function of each crowd.
func (g *generator) crowds() block {
	var functions block
	for _, c := range g.crowdPrinters() {
		functions = append(functions, c.exported())
	}
	return functions
}

// crowdLoops returns the helpers of each crowd.
func (g *generator) crowdLoops() block {
	var functions block
	for _, c := range g.crowdPrinters() {
		if !g.Sleeps { // Otherwise Update is inlined, and a plain loop will do.
			functions = append(functions, c.inOrderFunction())
		}
		functions = append(functions, c.ofGroupFunction())
	}
	return functions
}

// restParams returns the parameters that follow the elements: the rest of the context, and dt.
func (c crowdPrinter) restParams() block { return c.params(c.stepParam())[1:] }

func (c crowdPrinter) restArgs(dt jen.Code) block { return c.args(dt)[1:] }

// asContext returns the element at i of a slice as the first context parameter.
func (c crowdPrinter) asContext(slice jen.Code) *jen.Statement {
	element := index(slice, c.variable("i"))
	if c.crowd.Pointers {
		return element
	}
	return address(element)
}

func (c crowdPrinter) machineOf(slice jen.Code) *jen.Statement {
	return index(slice, c.variable("i")).Dot(c.crowd.Field)
}

func (c crowdPrinter) exported() jen.Code {
	crowd := c.variable("crowd")
	part := c.variable("block")
	groups := c.variable("groups")
	sizes := c.variable("sizes")
	i := c.variable("i")
	dt := c.variable("dt")
	group := c.variable("group")
	size := c.variable("size")
	limit := c.variable("blockSize")

	small := jen.Id(c.inOrder).Call(append(block{crowd}, c.restArgs(dt)...)...)
	if c.Sleeps {
		small = forIndex(i, crowd,
			c.machineOf(crowd).Dot("Update").Call(append(block{c.asContext(crowd)}, c.restArgs(dt)...)...))
	}
	cut := block{
		define(part, crowd),
		ifThen(binary(jen.Len(part), ">", limit), set(part, jen.Add(part).Index(jen.Empty(), limit))),
		set(crowd, jen.Add(crowd).Index(jen.Len(part), jen.Empty())),
	}
	members := index(groups, group).Index(jen.Empty(), size)
	update := jen.For(jen.List(group, size).Op(":=").Range().Add(address(sizes))).Block(
		ifThen(binary(size, ">", jen.Lit(0)),
			jen.Id(c.ofGroup).Call(append(block{part, group, members}, c.restArgs(dt)...)...)),
	)

	doc := docOf(c.crowd.Name,
		"calls Update once for each element of %s. It first sorts each block of a large crowd by state, "+
			"so that the processor can predict the branches. The order is not that of "+
			"the slice, but is the same on every run.", c.local("crowd"))
	return function(doc, c.crowd.Name, append(block{typed(crowd, named(c.crowd.Slice))}, c.restParams()...)...).Block(
		jen.Const().Add(set(limit, jen.Lit(blockSize))).Comment("An index into a block fits in a byte."),
		braced(jen.If(binary(jen.Len(crowd), "<=", jen.Lit(smallCrowd))), "So few are not worth sorting.",
			block{small, jen.Return()}),
		jen.Var().Add(groups).Index(jen.Lit(c.Groups())).Index(limit).Uint8().
			Comment("the indexes of each group's members"),
		jen.For(binary(jen.Len(crowd), ">", jen.Lit(0))).Block(paragraphs(cut, c.sort(), block{update})...),
	)
}

// sort returns the statements that put each element of a block into its group.
func (c crowdPrinter) sort() block {
	part := c.variable("block")
	groups := c.variable("groups")
	sizes := c.variable("sizes")
	i := c.variable("i")
	group := c.variable("group")
	awake := c.variable("awake")
	count := c.variable("count")

	state := c.machineOf(part).Dot(c.member("state"))
	mask := jen.Lit(c.Groups() - 1)
	key := jen.Int().Call(binary(state, "&", mask))
	if c.StateType.Kind == machine.String {
		key = binary(jen.Len(state), "&", mask)
	}
	insert := block{
		define(group, key),
		set(index(groups, group).Index(jen.Uint8().Call(index(sizes, group))), jen.Uint8().Call(i)),
		increment(index(sizes, group)),
	}
	declaration := jen.Var().Add(sizes).Index(jen.Len(groups)).Int()
	if !c.Sleeps {
		return block{declaration, forIndex(i, part, insert...)}
	}
	return block{
		comment("A machine that only waits gets its time here, and the others are listed. " +
			"The loop is written so that it compiles without a branch, which would be hard to predict."),
		jen.Var().Add(awake).Index(c.variable("blockSize")).Uint8(),
		define(count, jen.Lit(0)),
		forIndex(i, part, c.passOverSleeper()...),
		declaration,
		forEach(i, jen.Add(awake).Index(jen.Empty(), count), insert...),
	}
}

// passOverSleeper returns the statements that either add dt to a sleeping machine, or list it as awake.
func (c crowdPrinter) passOverSleeper() block {
	part := c.variable("block")
	dt := c.variable("dt")
	step := c.variable("step")
	wake := c.variable("wake")
	listed := c.variable("listed")
	count := c.variable("count")
	statements := block{define(fsm(), address(c.machineOf(part))), define(wake, c.field("wake"))}
	if c.Settles {
		statements = append(statements, ifThen(c.field("busy"), set(wake, jen.Lit(0))))
	}
	asleep := binary(c.timeToCompare(binary(c.running(), "+", dt)), "<", wake)
	advance := binary(c.running(), "+=", step)
	if c.traced() {
		advance = ifThen(binary(listed, "==", jen.Lit(0)),
			fsm().Dot("Update").Call(append(block{c.asContext(part)}, c.restArgs(step)...)...))
	}
	return append(statements,
		define(step, c.clockType().Call(jen.Lit(0))),
		define(listed, jen.Lit(1)),
		ifThen(asleep, set(step, dt), set(listed, jen.Lit(0))),
		advance,
		set(c.variable("awake").Index(jen.Uint8().Call(count)), jen.Uint8().Call(c.variable("i"))),
		binary(count, "+=", listed),
	)
}

// element declares the first context parameter.
func (c crowdPrinter) element() jen.Code {
	return define(jen.Id(c.context[0]), c.asContext(c.variable("block")))
}

// plainUpdate returns the statements that call Update for one element.
func (c crowdPrinter) plainUpdate() block {
	return block{c.element(), jen.Id(c.context[0]).Dot(c.crowd.Field).Dot("Update").Call(c.args(c.variable("dt"))...)}
}

func (c crowdPrinter) inOrderFunction() jen.Code {
	i := c.variable("i")
	part := c.variable("block")
	body := block{forIndex(i, part, c.plainUpdate()...)}
	if !c.traced() && !c.Exact {
		body = append(c.guard(), forIndex(i, part, c.updateElement(nil, labels{})...))
	}
	doc := docOf(c.inOrder, "is %s for a crowd so small that the processor learns its pattern.", c.crowd.Name)
	return function(doc, c.inOrder, append(block{typed(part, named(c.crowd.Slice))}, c.restParams()...)...).
		Block(body...)
}

func (c crowdPrinter) ofGroupFunction() jen.Code {
	i := c.variable("i")
	group := c.variable("group")
	members := c.variable("members")
	body := block{forEach(i, members, c.plainUpdate()...)}
	if leaves := c.LoopedLeaves(); len(leaves) > 0 && !c.traced() {
		var cases block
		taken := labels{}
		groups := c.Groups()
		for _, leaf := range leaves {
			loop := forEach(i, members, c.updateElement(leaf, taken)...)
			cases = append(cases, withComment(jen.Case(jen.Lit(layout.GroupOf(leaf, groups))), leaf.Name, block{loop}))
		}
		cases = append(cases, jen.Default().Block(body...))
		body = append(c.guard(), jen.Switch(group).Block(cases...))
	}
	params := block{
		typed(c.variable("block"), named(c.crowd.Slice)),
		typed(group, jen.Int()),
		typed(members, jen.Index().Uint8()),
	}
	doc := docOf(c.ofGroup, "updates the members of a block that were in one group of states.")
	return function(doc, c.ofGroup, append(params, c.restParams()...)...).Block(body...)
}

// guard returns one defer for all the elements, which lets the machine whose hook panics work again.
func (c crowdPrinter) guard() block {
	if !c.Settles {
		return nil
	}
	running := c.variable("running")
	finish := block{dot(running, c.member("finish")).Call()}
	if c.Sleeps {
		finish = append(finish, dot(running, c.member("doze")).Call())
	}
	interrupted := and(binary(running, "!=", jen.Nil()), dot(running, c.member("busy")))
	return block{
		jen.Var().Add(running).Op("*").Id(c.Name).Comment("If a hook panics, this is the machine to clean up."),
		jen.Defer().Func().Params().Block(ifThen(interrupted, finish...)).Call(),
	}
}

// updateElement returns Update for one element, which is most likely idle, and in the given leaf unless that is nil.
func (c crowdPrinter) updateElement(leaf *machine.State, taken labels) block {
	end := &label{wish: "done"}
	if leaf != nil {
		end.wish = "after" + words.Upper(leaf.Name)
	}
	opening := block{c.element(), define(fsm(), address(jen.Id(c.context[0]).Dot(c.crowd.Field)))}
	opening = append(opening, c.addStepOrFallBack(leaf)...)
	var closing block
	if c.Settles {
		running := c.variable("running")
		opening = append(opening, set(running, fsm()), set(c.field("busy"), jen.True()))
		unsettled := or(append(c.pending(), not(c.field("busy")))...)
		closing = block{
			ifThen(unsettled, dot(running, c.member("conclude")).Call(c.args()...)),
			set(c.field("busy"), jen.False()),
		}
	}
	if c.Sleeps {
		closing = append(closing, c.call("doze"))
	}
	if closing == nil {
		end.statement = jen.Continue()
	}
	declarations, walk := c.walkStates(leaf, end, taken)
	before := c.beforeWalk(c.Repeats && leaf == nil, func() jen.Code { return taken.jump(end) })
	return slices.Concat(opening, declarations, before, walk, end.place(), closing)
}

// addStepOrFallBack returns the statements that add dt to an element's timers, or leave an unusual element to Update.
func (c crowdPrinter) addStepOrFallBack(leaf *machine.State) block {
	dt := c.variable("dt")
	fallBack := block{fsm().Dot("Update").Call(c.args(dt)...), jen.Continue()}
	if !c.FloatClock {
		fallBack = append(block{binary(c.running(), "-=", dt)}, fallBack...)
		return block{binary(c.running(), "+=", dt), ifThen(c.needsSlowPath(leaf), fallBack...)}
	}
	unusual := c.notIdle()
	if leaf != nil {
		unusual = or(binary(c.field("state"), "!=", jen.Id(leaf.Name)), unusual)
	}
	return block{ifThen(unusual, fallBack...), c.call("advance", dt)}
}
