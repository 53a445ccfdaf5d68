package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// A dispatch prints the search for a rule that takes an event: with effects for Fire, and without for Can.
type dispatch struct {
	*generator
	effects      bool
	verb         string
	params, args string
	result       string
	methods      block // for regions, and for runs of states in a large machine

	passed, ignored, buffered, taken string // the results
}

func (g *generator) newDispatch(verb string, effects bool) *dispatch {
	d := &dispatch{generator: g, effects: effects, verb: verb, params: g.Params + g.EventParams, args: g.text("%s$e", g.Args)}
	if len(g.Carriers) > 0 {
		d.args += g.text(", $args")
	}
	if effects && g.Expires {
		d.params += g.text(", $waiting *@Waiting")
		d.args += g.text(", $waiting")
	}
	d.result, d.passed, d.ignored, d.buffered, d.taken = "bool", "false", "false", "false", "true"
	if g.Outcomes {
		d.result, d.passed, d.ignored, d.taken = g.helper("Outcome"), g.helper("Passed"), g.helper("Ignored"), g.helper("Taken")
	}
	if g.Buffers {
		d.buffered = g.helper("Buffered")
	}
	return d
}

// fire returns Fire with the rules, and the plumbing between the two.
func (g *generator) fire() (rules, step block) {
	if g.EventType == nil {
		return nil, nil
	}
	d := g.newDispatch("offer", true)
	body := d.body(g.Root)
	if g.Settles || g.Outcomes {
		doc := g.comment("offer gives $e to the active state, and reports whether a rule took it.")
		if g.Nested {
			doc = g.comment("offer gives $e to the active leaf, then to each state around it.")
		}
		rules = append(block{g.fixed("fire"), d.declare(doc, "offer", body)}, d.methods...)
		if g.FireName() == "Fire" {
			return append(block{g.fixed("fireStep")}, rules...), nil
		}
		return rules, block{g.fixed("fireStep")}
	}
	doc := g.fixed("fireDoc")
	if g.FireName() != "Fire" {
		doc = g.comment("fire gives $e to the active state, and reports whether a rule took it.")
	}
	return block{g.fixed("fire"), d.declare(doc, g.FireName(), paragraphs(block{g.fixed("fireChecks")}, body))}, nil
}

func (g *generator) can() block {
	if g.EventType == nil {
		return nil
	}
	d := g.newDispatch("can", false)
	body := d.body(g.Root)
	if !g.Outcomes && len(g.Carriers) == 0 {
		return block{d.declare(g.fixed("canDoc"), "Can", body)}
	}
	return append(block{g.fixed("can"), d.declare(g.comment("can searches for a rule as Fire does, without effects."), "can", body)}, d.methods...)
}

func (d *dispatch) declare(doc jen.Code, name string, body block) jen.Code {
	return d.method(doc, name, "("+d.params+") "+d.result, body...)
}

func (d *dispatch) leaf(lane *machine.Lane) string {
	if d.effects {
		return d.leafField(lane)
	}
	return d.leafQuery(lane)
}

// body returns the whole search within the machine or a region.
func (d *dispatch) body(top *machine.State) block {
	b, ends := d.state(top, d.Outcomes && d.effects || top.Parent != nil)
	if ends {
		return b
	}
	return append(b, d.code("return %s", d.passed))
}

// state returns the search within s, and whether it always returns. An ignore is
// printed only where it matters: when asked for, or when it hides a rule further out.
func (d *dispatch) state(s *machine.State, allIgnores bool) (b block, ends bool) {
	if s.Parallel {
		b = d.parallel(s)
	} else {
		b = d.children(s, allIgnores)
	}
	own, ends := d.own(s, allIgnores)
	if s.Parallel && len(b) > 0 {
		if len(own) == 0 && s == s.Region() { // nothing else in this method has a say
			return append(b, d.code("return $outcome")), true
		}
		b = append(b, jen.If(d.code("$outcome != @Passed")).Block(d.code("return $outcome")))
	}
	switch {
	case len(own) == 0 || s.IsLeaf():
	case s.Parent == nil:
		own = append(block{jen.Comment("In every state:")}, own...)
	default:
		own = append(block{jen.Commentf("Anywhere in %s:", s.Name)}, own...)
	}
	if s.Parent == nil || s.IsRegion() {
		return paragraphs(b, own), ends
	}
	return append(b, own...), ends
}

// maxRules is how many rules one method holds, roughly. The compiler's time grows with the square of that.
const maxRules = 400

func weight(s *machine.State) (rules int) {
	for inner := range s.Tree() {
		rules += len(inner.On) + len(inner.Fallback)
	}
	return rules
}

// children returns the search within the active child of s. If that is long, runs of children get methods of their own.
func (d *dispatch) children(s *machine.State, allIgnores bool) block {
	search := func(child *machine.State) block {
		inner, ends := d.state(child, allIgnores)
		if child.Final && !ends && len(s.On)+len(s.Fallback) > 0 {
			inner = append(inner, d.code("return %s", d.passed).Commentf("%s has finished", s.Name))
		}
		return inner
	}
	leaf := d.leaf(s.Lane)
	if weight(s) <= maxRules {
		return d.switchChild(s, leaf, search)
	}
	var inline []*machine.State
	var runs [][]*machine.State
	room := 0
	for _, child := range s.Children {
		rules := weight(child)
		if rules == 0 || rules > maxRules || child.Final {
			inline = append(inline, child)
			continue
		}
		if room -= rules; room < 0 {
			runs, room = append(runs, nil), maxRules-rules
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], child)
	}
	var cases block
	for _, run := range runs {
		var leaves []*machine.State
		for _, child := range run {
			leaves = append(leaves, child.Leaves()...)
		}
		name := d.member(d.verb, "From", run[0].Name)
		body := append(d.switchOn(leaf, d.childCases(run, nil, search)), d.code("return @Passed"))
		d.methods = append(d.methods, d.declare(d.comment("%s searches %s to %s.", name, run[0].Name, run[len(run)-1].Name), name, body))
		cases = append(cases, d.clause(stateList(leaves), jen.If(d.code("$outcome := fsm.%s(%s); $outcome != @Passed", name, d.args)).Block(d.code("return $outcome"))))
	}
	return d.switchOn(leaf, append(cases, d.childCases(inline, bulkyChild(s), search)...))
}

// parallel returns the offers to the regions of s, each of which has a method. They leave their result in $outcome.
func (d *dispatch) parallel(s *machine.State) block {
	var offers block
	regions := slices.DeleteFunc(slices.Clone(s.Children), func(region *machine.State) bool { return len(d.Hears(region)) == 0 })
	for i, region := range regions {
		name, place := d.member(d.verb, region.Name), len(d.methods)
		d.methods = append(d.methods, nil)
		method := d.declare(d.comment("%s searches the region %s.", name, region.Name), name, d.body(region))
		d.methods[place] = method

		offer := block{d.code("$outcome |= fsm.%s(%s)", name, d.args)}
		if !d.effects {
			offer = append(offer, jen.If(d.code("$outcome >= @Taken")).Block(d.code("return @Taken")))
		} else if i < len(regions)-1 && mayEscape(region) {
			offer = append(offer, jen.If(d.code("$outcome >= %s", d.escapes[s])).Block(d.code("return $outcome")))
		}
		if hears := d.regionHears(region); hears != "" && d.effects {
			offer = block{jen.If(d.splice(hears)).Block(offer...)}
		} else if events := d.Hears(region); len(events) < len(d.Events) {
			offer = d.switchOn(d.text("$e"), block{d.clause(eventList(events), offer...)})
		}
		offers = append(offers, offer...)
	}
	if len(offers) == 0 {
		return nil
	}
	return append(block{d.code("$outcome := @Passed")}, offers...)
}

// mayEscape reports whether an on rule in a region leaves the parallel state around it.
func mayEscape(region *machine.State) bool {
	return region.Any(func(s *machine.State) bool {
		return slices.ContainsFunc(s.On, func(r *machine.Rule) bool { return r.Escapes() != nil && r.Escapes().Contains(region.Parent) })
	})
}
