package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// An eventCase is the rules that one case of a switch on the event tries in turn.
type eventCase struct {
	events []*machine.Event
	rules  []*plan.Rule
}

// eventSwitches sorts a state's rules into cases. A rule is printed once, so one whose
// events overlap those of an earlier case without matching them starts a new switch.
type eventSwitches struct {
	switches [][]*eventCase
	caseOf   map[*machine.Event]*eventCase // in the last switch
}

func (es *eventSwitches) add(r *plan.Rule, events []*machine.Event) {
	c := es.caseOf[events[0]]
	isInOtherCase := func(e *machine.Event) bool { return es.caseOf[e] != c }
	fitsSwitch := !slices.ContainsFunc(events, isInOtherCase) && (c == nil || len(c.events) == len(events))
	if !fitsSwitch || es.switches == nil {
		es.switches = append(es.switches, nil)
		es.caseOf = map[*machine.Event]*eventCase{}
		c = nil
	}
	if c == nil {
		c = &eventCase{events: events}
		es.switches[len(es.switches)-1] = append(es.switches[len(es.switches)-1], c)
	}
	c.rules = append(c.rules, r)
	for _, e := range events {
		es.caseOf[e] = c
	}
}

// live yields a state's rules, each with those of its events that can come to it and for which it changes anything.
// Dropping an event matters only if it hides a rule further out.
func (q *search) live(n *plan.Node) func(func(*plan.Rule, []*machine.Event) bool) {
	return func(yield func(*plan.Rule, []*machine.Event) bool) {
		var ended machine.EventSet
		for _, r := range n.Offers {
			events := r.Events
			if r.All {
				events = q.Events
			}
			drops := r.Kind == machine.Ignore || r.Kind == machine.Buffer && !q.effects
			events = slices.DeleteFunc(slices.Clone(events), func(e *machine.Event) bool {
				return ended.Has(e) || drops && (n.Outer == nil || !n.Outer.Heard.Has(e))
			})
			if r.Certain {
				ended.Add(events...)
			}
			if !yield(r, events) {
				return
			}
		}
	}
}

// hasCode reports whether the search needs any statement for a state's own rules.
func (q *search) hasCode(n *plan.Node) bool {
	for _, events := range q.live(n) {
		if len(events) > 0 {
			return true
		}
	}
	return false
}

// own returns the rules of a state itself, and whether they always return.
func (q *search) own(n *plan.Node, last bool) (b block, returns bool) {
	var es eventSwitches
	var terms, closing block
	for r, events := range q.live(n) {
		switch {
		case len(events) == 0 && q.effects:
			closing = append(closing, jen.Comment("// "+r.Source))
		case len(events) == 0:
		case r.All:
			closing = append(closing, q.ignoreAll(r)...)
		case r.Kind == machine.On && !q.effects && repeatsEarlierTest(n, r):
		case r.Kind == machine.On && !q.effects:
			terms = append(terms, q.term(r, events, len(terms) > 0))
		default:
			es.add(r, events)
		}
	}
	found := (block{q.result(taken, n.State)})
	switch {
	case len(terms) > 0 && last && q.boundary == nil && !n.IsRegion():
		return block{jen.Return(or(terms...))}, true
	case len(terms) == 1 && len(n.Offers[0].Events) == 1 && len(n.Offers) == 1:
		b = block{newConditional(jen.Add(terms[0]), "", found)}
	case len(terms) > 0:
		b = onlyIf(or(terms...), found)
	}
	for _, cases := range es.switches {
		b = append(b, q.eventSwitch(cases)...)
	}
	return append(b, closing...), false
}

// repeatsEarlierTest reports whether an earlier rule of the state asks exactly what r does, and with no effect.
func repeatsEarlierTest(n *plan.Node, r *plan.Rule) bool {
	if r.Cond != nil && r.Cond.Acts {
		return false
	}
	condition := func(r *plan.Rule) []string {
		if r.Cond == nil {
			return nil
		}
		return r.Cond.Source
	}
	return slices.ContainsFunc(n.Offers[:slices.Index(n.Offers, r)], func(earlier *plan.Rule) bool {
		return earlier.NeedsStack == r.NeedsStack && slices.Equal(earlier.Events, r.Events) &&
			slices.Equal(condition(earlier), condition(r))
	})
}

// term returns the condition that a rule takes the event.
func (q *search) term(r *plan.Rule, events []*machine.Event, follows bool) jen.Code {
	at := q.siteOf(r)
	at.unstarted = true
	term := compare(q.variable("e"), "==", eventConstants(events))
	if !r.Certain {
		term = at.test(isOneOf(q.variable("e"), eventConstants(events)))
	}
	if follows && (!r.Certain || r.ID%4 == 3 && len(q.Of(r.Owner).Offers) > 4) {
		return jen.Line().Add(term)
	}
	return term
}

// ignoreAll returns the code of an ignore * that hides other rules.
func (q *search) ignoreAll(r *plan.Rule) block {
	note := jen.Comment("// " + r.Source)
	if r.Owner.IsRegion() { // it is always reached, so a return would leave code that cannot be
		return append(block{note}, q.noteVerdict(r.Owner, dropped)...)
	}
	return append(block{note}, q.end(r.Owner, q.Events, dropped, false)...)
}

func (q *search) eventSwitch(cases []*eventCase) block {
	only := cases[0]
	isOneRule := len(cases) == 1 && len(only.rules) == 1
	if isOneRule && len(only.events) <= 3 && (len(only.events) == 1 || !only.rules[0].Certain) {
		r := only.rules[0]
		return block{
			q.siteOf(r).ifHolds(block{isOneOf(q.variable("e"), eventConstants(only.events))}, r.Source,
				q.outcome(r, only.events)),
		}
	}
	var choices []choice
	for _, c := range cases {
		ch := choice{constants: eventConstants(c.events)}
		for _, r := range c.rules {
			note := r.Source
			body := q.outcome(r, c.events)
			if len(c.rules) == 1 {
				ch.note = note
				note = ""
			}
			test := q.siteOf(r).test()
			switch {
			case test != nil:
				ch.body = append(ch.body, braced(jen.If(test), note, body))
			case note != "":
				ch.body = append(append(ch.body, jen.Comment("// "+note)), body...)
			default:
				ch.body = body
			}
		}
		choices = append(choices, ch)
	}
	return switchOn(q.variable("e"), choices...)
}

// outcome returns what a rule does once its condition holds, and how the search goes on.
func (q *search) outcome(r *plan.Rule, events []*machine.Event) block {
	falls := !q.isFollowed(r, events)
	if r.Kind == machine.On {
		return q.take(r, func(b *plan.Branch) block {
			if b.Escapes != nil {
				return q.end(b.Escapes, events, taken, false)
			}
			return q.end(r.Owner, events, taken, falls)
		})
	}
	var keep block
	if r.Kind == machine.Buffer && q.effects {
		limit := jen.Lit(0)
		forever := jen.True()
		if r.Time != nil {
			limit = q.siteOf(r).time()
			forever = jen.False()
		}
		keep = append(q.tellTaken(r),
			q.generic("Keep").Call(q.field("buffer").Index(jen.Op(":")), q.variable("e"), limit, forever))
	}
	return append(keep, q.end(r.Owner, events, dropped, falls)...)
}
