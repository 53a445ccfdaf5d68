package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/layout"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// A search prints one function that looks for a rule to take an event: with effects for Fire, and without for Can.
// Regions follow each other in it, since a call costs as much as most rules.
type search struct {
	*generator
	effects bool
	parts   *block // the functions that a large machine's search is split into

	boundary *machine.State // in such a function, the parent of the states that it searches
	labels   labels
	flags    flags
	ends     map[*machine.State]*label                 // of each region
	lastFor  map[*machine.State]map[*machine.Event]int // by parallel state: the index of the last region that wants each event
	lanes    []*machine.Lane                           // those that Can has asked for
}

func (g *generator) newSearch(effects bool, parts *block, boundary *machine.State) *search {
	return &search{
		generator: g, effects: effects, parts: parts, boundary: boundary, labels: labels{},
		ends: map[*machine.State]*label{}, lastFor: map[*machine.State]map[*machine.Event]int{},
	}
}

// offer returns the rules for events.
func (g *generator) offer() block {
	if g.EventType == nil {
		return nil
	}
	doc := comment("%s gives %s to the active state, and reports whether a rule took it.",
		g.member("offer"), g.local("e"))
	if g.Nested {
		doc = comment("%s gives %s to the active leaf and then to each state around it, "+
			"and reports whether a rule took it.", g.member("offer"), g.local("e"))
	}
	var start block
	if !g.Settles { // nothing else stands between Fire and the rules
		started := g.variable("started")
		start = block{braced(jen.If(g.unstarted()), "The machine has not started.", block{
			define(started, g.call("startFor", g.args(g.variable("e"))...)),
			ifThen(not(started), jen.Return(jen.False())),
		})}
	}
	if g.traced() {
		start = append(start, g.tellOffer()...)
	}
	return g.searchMethods(true, doc, g.member("offer"), start)
}

func (g *generator) can() block {
	switch {
	case g.EventType == nil:
		return nil
	case g.Carries:
		return g.searchMethods(false, comment("%s searches for a rule as %s does, running conditions only.",
			g.member("can"), g.member("offer")), g.member("can"), nil)
	}
	return g.searchMethods(false,
		comment("Can reports whether a rule would take %s now. It runs conditions only.", g.local("e")), "Can", nil)
}

func (g *generator) searchMethods(effects bool, doc *jen.Statement, name string, start block) block {
	q := g.newSearch(effects, new(block), nil)
	body, returns := q.state(g.Root, true)
	if !returns {
		body = append(body, q.result(carried, nil))
	}
	return append(block{
		g.method(doc, name, g.eventParams()...).Bool().Block(slices.Concat(start, q.declarations(), body)...),
	}, *q.parts...)
}

// leaf returns the active leaf of a lane. Can must work before the machine has started.
func (q *search) leaf(lane *machine.Lane) *jen.Statement {
	switch {
	case q.effects:
		return q.laneField(lane)
	case lane.Index == 0:
		return fsm().Dot("State").Call()
	case !slices.Contains(q.lanes, lane):
		q.lanes = append(q.lanes, lane)
	}
	return q.variable(q.laneFields[lane.Index] + "Leaf")
}

func (q *search) isActive(s *machine.State) *jen.Statement {
	if q.effects {
		return q.generator.isActive(s)
	}
	if len(s.Leaves()) > fewLeaves && s.Lane.Index == 0 || bulkyChild(s.Parent) == s && s.Lane.Index == 0 {
		return fsm().Dot("In").Call(jen.Id(s.Name))
	}
	return nil
}

func (q *search) declarations() block {
	var leaves, initial block
	for _, lane := range q.lanes {
		leaves = append(leaves, define(q.leaf(lane), q.laneField(lane)))
		initial = append(initial, set(q.leaf(lane), jen.Id(layout.EntryLeaf(q.Root, lane).Name)))
	}
	return slices.Concat(q.flags.declaration(), leaves, onlyIf(q.unstarted(), initial))
}

// state returns the search within s, and whether it always returns. If last is set, nothing follows it but giving up.
func (q *search) state(s *machine.State, last bool) (b block, returns bool) {
	n := q.Of(s)
	lastInside := last && !slices.ContainsFunc(n.Offers, func(r *plan.Rule) bool { return r.Kind == machine.On })
	if s.Parallel {
		b = q.regions(s, s.Children, lastInside)
	} else {
		b = q.children(s, lastInside)
	}
	own, returns := q.own(n, last)
	if len(n.SilencedBy) > 0 && n.Offers != nil && q.hasCode(n) {
		own = q.unlessSilenced(s, q.leaf, own)
		returns = false
	}
	if len(own) > 0 && len(b) > 0 && s.Parent == nil {
		own = append(block{jen.Comment("In every state:")}, own...)
	} else if len(own) > 0 && len(b) > 0 {
		own = append(block{jen.Commentf("Anywhere in %s:", s.Name)}, own...)
	}
	if s.Parent == nil || s.Parallel {
		return paragraphs(b, own), returns
	}
	return append(b, own...), returns
}

func (q *search) childChoices(s *machine.State, children []*machine.State, last bool) []choice {
	return childChoices(s, children, q.isActive, func(child *machine.State) block {
		b, _ := q.state(child, last)
		return b
	})
}

// children returns the search within the active child of s.
func (q *search) children(s *machine.State, last bool) block {
	var choices []choice
	inline, runs := q.split(s)
	for _, run := range runs {
		var leaves []*machine.State
		for _, child := range run {
			leaves = append(leaves, child.Leaves()...)
		}
		choices = append(choices, choice{constants: stateConstants(leaves), body: q.callPart(s, run)})
	}
	return q.switchLeaf(s, append(choices, q.childChoices(s, inline, last)...))
}

func (q *search) switchLeaf(s *machine.State, choices []choice) block {
	if len(choices) == 0 {
		return nil
	}
	return switchOn(q.leaf(s.Lane), choices...)
}

// regions returns the searches within some regions of s, in turn, and then the test of whether the search
// goes on outward.
func (q *search) regions(s *machine.State, regions []*machine.State, last bool) block {
	q.lastFor[s] = map[*machine.Event]int{}
	for _, region := range regions {
		for _, e := range q.Of(region).Wanted.In(q.Events) {
			q.lastFor[s][e] = region.Index
		}
	}
	var runs [][]*machine.State
	if s != q.boundary {
		_, runs = q.split(s)
	}
	var all []block
	var previous *label
	for i := 0; i < len(regions); i++ {
		region := regions[i]
		b := block(nil)
		if len(runs) > 0 && runs[0][0] == region {
			i += len(runs[0]) - 1
			b = q.callPart(s, runs[0])
			runs = runs[1:]
		} else {
			q.ends[region] = &label{wish: "after" + words.Upper(region.Name)}
			b, _ = q.state(region, last && !q.laterWants(region, q.Events))
			if len(b) > 0 {
				b = append(block{jen.Commentf("The region %s:", region.Name)}, b...)
			}
		}
		if len(b) > 0 {
			all = append(all, append(previous.place(), b...))
			previous = q.ends[region]
		}
	}
	if flag := q.decidedName(s); slices.Contains(q.flags, flag) {
		all = append(all, onlyIf(jen.Id(flag), q.end(s, q.Events, carried, false)))
	}
	return paragraphs(all...)
}
