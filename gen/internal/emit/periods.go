package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// A periodPrinter prints the first part of an Update, which runs the periods of every rules in time order.
// That is one loop. Each turn looks through the active states for the period that ended first, and runs it.
type periodPrinter struct {
	*generator
	rules []*plan.Rule
	names map[*plan.Rule]string // of the constant that stands for each rule
}

// periods returns the method that runs the periods, if the machine has an every rule.
func (g *generator) periods() block {
	if !g.Repeats {
		return nil
	}
	p := &periodPrinter{generator: g, names: map[*plan.Rule]string{}}
	for s := range g.Root.Tree() {
		for _, r := range g.Of(s).Periods {
			p.rules = append(p.rules, r)
			p.names[r] = g.newLocal("everyIn" + words.Upper(s.Name))
		}
	}

	first := g.variable("first")
	count := g.variable("count")
	search := append(block{p.declarePeriod(first)}, p.search(g.Root, first)...)
	stop := block{
		jen.If(jen.Op("!").Add(first).Dot("Found").Call()).Block(jen.Return(jen.True())),
		jen.If(jen.Add(count).Op("==").Add(g.generic("MaxPeriods"))).Block(jen.Return(jen.False())),
	}
	run := p.run(first)
	if g.Queues {
		run = append(run, g.settleIfPending()...)
	}
	loop := jen.For(jen.Add(count).Op(":=").Lit(0), jen.Empty(), jen.Add(count).Op("++")).
		Block(paragraphs(append(search, stop...), run)...)

	name := g.member("runPeriods")
	doc := comment("%s runs the periods of every rules that have ended, the earliest first. "+
		"It reports false if there are too many for one Update.", name)
	params := g.params(g.variable("dt").Add(g.clockType()))
	return block{g.method(doc, name, params...).Bool().Block(append(p.declarations(), loop)...)}
}

// declarations returns the constants that stand for the rules, and the flags of those whose time can be postponed.
func (p *periodPrinter) declarations() block {
	var constants block
	var postponed flags
	for _, r := range p.rules {
		constants = append(constants, jen.Id(p.names[r]))
		if r.Drawn != nil {
			postponed.use(p.postponed(r))
		}
	}
	constants[0] = jen.Add(constants[0]).Op("=").Iota().Op("+").Lit(1)
	declaration := jen.Const().Defs(constants...)
	if len(p.rules) == 1 {
		declaration = jen.Const().Id(p.names[p.rules[0]]).Op("=").Lit(1)
	}
	return append(block{declaration}, postponed.declaration()...)
}

// postponed returns the name of the flag that leaves a period to the next Update, because its time was not positive.
func (p *periodPrinter) postponed(r *plan.Rule) string {
	return p.local(p.names[r] + "Postponed")
}

func (p *periodPrinter) declarePeriod(variable jen.Code) jen.Code {
	return jen.Var().Add(variable).Add(p.generic("Period")).Types(p.timerType())
}

// search returns the statements that put into first the earliest period that may run in s or an active state inside it.
func (p *periodPrinter) search(s *machine.State, first *jen.Statement) block {
	n := p.Of(s)
	if !p.RepeatsIn(s) {
		return nil
	}
	if len(n.Deadlines) == 0 {
		return p.candidates(n, first)
	}
	if !p.hasRivals(s) {
		return append(p.candidates(n, first), p.deadlines(n, first)...)
	}
	// The deadlines of s must not drop a period that was found outside it.
	inner := p.variable("firstIn" + words.Upper(s.Name))
	merge := jen.Add(first).Op("=").Add(first).Dot("OrEarlier").Call(inner)
	return slices.Concat(block{p.declarePeriod(inner)}, p.candidates(n, inner), p.deadlines(n, inner), block{merge})
}

// candidates is search without regard to the state's own deadlines.
func (p *periodPrinter) candidates(n *plan.Node, first *jen.Statement) block {
	var own block
	for _, r := range n.Periods {
		own = append(own, p.candidate(r, first)...)
	}
	inner := p.inActiveChildren(n.State, func(child *machine.State) block { return p.search(child, first) })
	return append(p.unlessSilenced(n.State, p.laneField, own), inner...)
}

func (p *periodPrinter) candidate(r *plan.Rule, first *jen.Statement) block {
	var statements block
	ended := p.due(r)
	if r.Drawn != nil {
		statements = onlyIf(jen.Op("!").Add(p.slot(r.Drawn)), p.beginPeriod(r))
		ended = jen.Op("!").Id(p.postponed(r)).Op("&&").Add(ended)
	}
	end := p.variable("end")
	return append(statements, ifThen(ended,
		define(end, binary(p.slot(r.Start), "+", p.wait(r))),
		set(first, dot(first, "OrEarlier").Call(p.generic("PeriodOf").Call(jen.Id(p.names[r]), end, p.timer(r.Owner)))),
	))
}

// beginPeriod returns the statements that evaluate a time which is no constant.
func (p *periodPrinter) beginPeriod(r *plan.Rule) block {
	start := jen.Op("&").Add(p.slot(r.Start))
	length := jen.Op("&").Add(p.slot(r.Wait))
	postpone := p.generic("Postpone").Call(start, length, p.timer(r.Owner))
	return append(p.draw(r), set(jen.Id(p.postponed(r)), postpone))
}

// deadlines returns the statements that drop the period in first if it ends after a deadline of the state.
// All other periods inside the state end later still.
func (p *periodPrinter) deadlines(n *plan.Node, first *jen.Statement) block {
	var statements block
	for _, r := range n.Deadlines {
		if r.Drawn != nil {
			needed := jen.Add(first).Dot("Found").Call().Op("&&").Op("!").Add(p.slot(r.Drawn))
			statements = append(statements, ifThen(needed, p.draw(r)...))
		}
		kept := jen.Add(first).Dot("UnlessAfter").Call(p.wait(r), p.timer(r.Owner))
		statements = append(statements, jen.Add(first).Op("=").Add(kept))
	}
	return p.unlessSilenced(n.State, p.laneField, statements)
}

// hasRivals reports whether the search can have found a period before it comes to s.
func (p *periodPrinter) hasRivals(s *machine.State) bool {
	for ; s.Parent != nil; s = s.Parent {
		if p.Of(s.Parent).Repeats() {
			return true
		}
		siblings := s.Parent.Children
		if s.IsRegion() && slices.ContainsFunc(siblings[:slices.Index(siblings, s)], p.RepeatsIn) {
			return true
		}
	}
	return false
}

// run returns the switch that runs the period in first.
func (p *periodPrinter) run(first *jen.Statement) block {
	var cases block
	for _, r := range p.rules {
		at := p.siteOf(r)
		body := append(p.tellStep("Period", jen.Lit(0)), p.slot(r.Start).Op("+=").Add(p.wait(r)))
		if r.Drawn != nil {
			body = append(body, p.clearSlot(r.Wait), p.clearSlot(r.Drawn))
		}
		action := append(p.tellTaken(r), at.statements(r.Do, false)...)
		body = append(body, onlyIf(at.test(), action)...)
		if r.Drawn != nil {
			body = append(body, p.beginPeriod(r)...)
		}
		cases = append(cases, withComment(jen.Case(jen.Id(p.names[r])), r.Source, body))
	}
	return block{jen.Switch(jen.Add(first).Dot("Rule")).Block(cases...)}
}

// beforeWalk returns what an Update does between adding dt and its walk. skip gives the statement that leaves
// the walk out.
func (g *generator) beforeWalk(runsPeriods bool, skip func() jen.Code) block {
	var statements block
	if g.Expires && !g.Exact { // An exact machine has done this as it let the time pass.
		statements = g.expire(g.step())
	}
	if runsPeriods {
		allRan := g.call("runPeriods", g.args(g.variable("dt"))...)
		statements = append(statements, define(g.variable("caughtUp"), allRan),
			ifThen(not(g.variable("caughtUp")), skip()))
	}
	if g.traced() && runsPeriods {
		statements = append(statements, g.tell("Walk"))
	}
	if g.Buffers {
		statements = append(statements, g.field("reoffer").Op("=").Add(g.hasBuffered()))
	}
	return statements
}

// expire returns the statement that takes a time off the life of each buffered event.
func (g *generator) expire(time jen.Code) block {
	return onlyIf(g.hasBuffered(), block{g.generic("Expire").Call(whole(g.field("buffer")), time)})
}
