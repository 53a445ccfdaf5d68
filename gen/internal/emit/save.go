package emit

import (
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// savedRules returns the tables by which saving and loading, in the support file, find what depends on the rules.
func (g *generator) savedRules() block {
	if !g.Save {
		return nil
	}
	var tables block
	if g.Timed {
		tables = append(tables, g.marks())
	}
	if g.Remembers {
		tables = append(tables, g.memories())
	}
	if g.Buffers {
		head := g.enumFunction(g.eventEnum(), "Buffers", "reports whether any state buffers %s.").Bool()
		tables = append(tables, withBody(head, jen.Return(compare(g.variable("e"), "==", eventConstants(g.Buffered)))))
	}
	if g.Stacks {
		g.popMethod(g.StackScope()) // Saving looks at a frame by resuming it in a copy of the machine.
		tables = append(tables, g.deepestStack())
	}
	return tables
}

func (g *generator) markType() *jen.Statement { return g.generic("Mark").Types(g.timerType()) }

func (g *generator) marks() jen.Code {
	owner := g.variable("owner")
	rules := g.variable("rules")
	var choices []choice
	most := 0
	for s := range g.Root.Tree() {
		var body block
		afters := 0
		for _, r := range g.Of(s).UpdateRules() {
			if r.Kind == machine.After {
				afters++
			}
			if r.Marks != (plan.Marks{}) {
				body = append(body, set(index(rules, jen.Lit(len(body))), g.mark(r, afters)))
			}
		}
		if len(body) > 0 {
			choices = append(choices, choice{constants: []machine.Go{plain(strconv.Quote(s.Name))}, body: body})
			most = max(most, len(body))
		}
	}
	const text = "points at what the timed rules of a state, or of the machine, remember. " +
		"Each key is the name by which saves know a rule: its time, a ~ and a digest of the rest."
	head := g.fixedMethod("marks", text, typed(owner, jen.String())).
		Params(typed(rules, jen.Index(jen.Lit(most)).Add(g.markType())))
	return withBody(head, append(switchOn(owner, choices...), jen.Return(rules))...)
}

// mark returns the literal for one rule. The position counts the after rules of its state.
func (g *generator) mark(r *plan.Rule, position int) jen.Code {
	var fields block
	add := func(name string, value jen.Code) { fields = append(fields, binary(jen.Id(name), ":", value)) }
	add("Key", jen.Lit(r.SaveKeys[0]))
	if earlier := r.SaveKeys[1:]; len(earlier) > 0 {
		add("Earlier", jen.Lit(strings.Join(earlier, " ")))
	}
	if r.Kind == machine.After {
		add("Position", jen.Lit(strconv.Itoa(position)))
	}
	for _, slot := range []*plan.Slot{r.Spent, r.Drawn, r.Wait, r.Start} {
		if slot != nil {
			add(words.Upper(string(slot.Kind)), address(g.slot(slot)))
		}
	}
	if len(fields) > 3 {
		fields = oneToALine(fields)
	}
	return g.markType().Values(fields...)
}

func (g *generator) memories() jen.Code {
	var rows block
	for _, s := range g.States {
		for i, lane := range g.HistoryLanes(s) {
			region := lane.Region
			if i == 0 {
				region = s
			}
			rows = append(rows, jen.Values(jen.Id(s.Name), jen.Id(region.Name), address(fsm().Dot(g.history[s][i]))))
		}
	}
	table := jen.Index(jen.Lit(len(rows))).Add(g.generic("Memory")).Types(g.stateType())
	head := g.fixedMethod("memories", "points at what each state with history remembers.").Add(table)
	return head.Block(jen.Return(jen.Add(table).Values(oneToALine(rows)...)))
}

// deepestStack returns the function by which loading refuses a stack that could overflow.
func (g *generator) deepestStack() jen.Code {
	var depths choiceSet[int]
	for _, leaf := range g.StackRegion.Leaves() {
		if depth := g.Stack.Deepest[leaf]; depth > 0 {
			depths.add(depth, leaf, func() block { return block{jen.Return(jen.Lit(depth))} })
		}
	}
	head := g.stateFunction("DeepestStack", "returns how much the stack can hold while the leaf %s is active.").Int()
	return head.Block(append(switchOn(g.variable("s"), depths.choices...), jen.Return(jen.Lit(0)))...)
}
