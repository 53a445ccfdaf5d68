package emit

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// savedRules returns the tables by which saving and loading, in the support file, find what depends on the rules.
func (g *generator) savedRules() block {
	if !g.Save {
		return nil
	}
	var b block
	if g.Timed {
		b = append(b, g.marks())
	}
	if g.Remembers {
		b = append(b, g.memories())
	}
	if g.Buffers {
		doc := comment("%s reports whether any state buffers %s.", g.own.name("Buffers"), g.local("e"))
		b = append(b, function(doc, g.own.name("Buffers"), g.variable("e").Add(g.named(g.EventType.Go))).Bool().
			Values(jen.Return(compare(g.variable("e"), "==", g.eventNames(g.Buffered)))))
	}
	if g.Stacks {
		g.popMethod(g.StackScope()) // saving looks at a frame by resuming it in a copy
		b = append(b, g.deepestStack())
	}
	return b
}

func (g *generator) marks() jen.Code {
	var choices []choice
	most, rules := 0, g.variable("rules")
	markType := g.generic("Mark").Types(g.timerType())
	for s := range g.Root.Tree() {
		c, afters := choice{constants: []string{strconv.Quote(s.Name)}}, 0
		for _, r := range g.Of(s).UpdateRules() {
			if !r.IsTimed() {
				continue
			}
			fields := block{jen.Id("key").Op(":").Lit(r.SaveKeys[0])}
			if earlier := r.SaveKeys[1:]; len(earlier) > 0 {
				fields = append(fields, jen.Id("earlier").Op(":").Lit(strings.Join(earlier, " ")))
			}
			if r.Kind == machine.After {
				afters++
				fields = append(fields, jen.Id("position").Op(":").Lit(strconv.Itoa(afters)))
			}
			for _, slot := range []*plan.Slot{r.Spent, r.Drawn, r.Wait, r.Start} {
				if slot != nil {
					fields = append(fields, jen.Id(string(slot.Kind)).Op(":").Op("&").Add(g.slot(slot)))
				}
			}
			if r.Marks != (plan.Marks{}) {
				c.body = append(c.body, jen.Add(rules).Index(jen.Lit(len(c.body))).Op("=").Add(markType).Values(fields...))
			}
		}
		if most = max(most, len(c.body)); len(c.body) > 0 {
			choices = append(choices, c)
		}
	}
	doc := comment("%s points at what the timed rules of a state, or of the machine, remember.", g.member("marks"))
	head := g.method(doc, g.member("marks"), g.variable("owner").String()).Params(jen.Add(rules).Index(jen.Lit(most)).Add(markType))
	return withBody(head, append(switchOn(g.variable("owner"), choices...), jen.Return(rules)))
}

func (g *generator) memories() jen.Code {
	var rows block
	for _, s := range g.States {
		for i, lane := range g.HistoryLanes(s) {
			anchor := lane.Region
			if i == 0 {
				anchor = s
			}
			rows = append(rows, jen.Line().Values(jen.Id(s.Name), jen.Id(anchor.Name), jen.Op("&").Add(fsm().Dot(g.history[s][i]))))
		}
	}
	table := jen.Index(jen.Lit(len(rows))).Add(g.generic("Memory")).Types(g.stateType())
	return g.method(comment("%s points at what each state with history remembers.", g.member("memories")), g.member("memories")).Add(table).
		Block(jen.Return(jen.Add(table).Values(append(rows, jen.Line())...)))
}

// deepestStack returns the function by which loading refuses a stack that could overflow.
func (g *generator) deepestStack() jen.Code {
	byDepth := map[int][]string{}
	for _, leaf := range g.StackRegion.Leaves() {
		if depth := g.Stack.Deepest[leaf]; depth > 0 {
			byDepth[depth] = append(byDepth[depth], leaf.Name)
		}
	}
	var choices []choice
	for _, depth := range slices.Sorted(maps.Keys(byDepth)) {
		choices = append(choices, choice{constants: byDepth[depth], body: block{jen.Return(jen.Lit(depth))}})
	}
	name := g.own.name("DeepestStack")
	return function(comment("%s returns how much the stack can hold while %s is active.", name, g.local("leaf")), name, g.variable("leaf").Add(g.stateType())).Int().
		Block(append(switchOn(g.variable("leaf"), choices...), jen.Return(jen.Lit(0)))...)
}
