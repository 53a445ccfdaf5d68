package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// An eventCase is one case of a switch on the event.
type eventCase struct {
	events []*machine.Event
	body   block
}

// eventSwitches sorts a state's rules into cases. A rule is printed once, so one whose
// events overlap those of an earlier case without matching them starts a new switch.
type eventSwitches struct {
	switches [][]*eventCase
	caseOf   map[*machine.Event]*eventCase // in the last switch
	ended    map[*machine.Event]bool       // the search cannot get any further with these
}

func (es *eventSwitches) add(events []*machine.Event, body block, ends bool) {
	events = slices.DeleteFunc(slices.Clone(events), func(e *machine.Event) bool { return es.ended[e] })
	if len(events) == 0 {
		return
	}
	c := es.caseOf[events[0]]
	if slices.ContainsFunc(events, func(e *machine.Event) bool { return es.caseOf[e] != c }) || c != nil && len(c.events) != len(events) || es.switches == nil {
		es.switches, es.caseOf, c = append(es.switches, nil), map[*machine.Event]*eventCase{}, nil
	}
	if c == nil {
		c = &eventCase{events: events}
		es.switches[len(es.switches)-1] = append(es.switches[len(es.switches)-1], c)
	}
	c.body = append(c.body, body...)
	for _, e := range events {
		es.caseOf[e], es.ended[e] = c, ends
	}
}

// own returns the rules of s itself, and whether they always return.
func (d *dispatch) own(s *machine.State, allIgnores bool) (b block, ends bool) {
	es := &eventSwitches{ended: map[*machine.Event]bool{}}
	for _, r := range s.On {
		es.add(r.Events, d.rule(r), r.Cond == nil && r.Stack != machine.Pop)
	}
	matters := func(e *machine.Event) bool { return allIgnores || s.Parent != nil && !s.Parent.Drops(e) }
	var last block
	for _, r := range s.Fallback {
		events := r.Events
		if r.Kind == machine.Ignore || !d.effects {
			events = slices.DeleteFunc(slices.Clone(events), func(e *machine.Event) bool { return !matters(e) })
		}
		if es.add(events, d.fallback(r), true); r.All && slices.ContainsFunc(d.Events, func(e *machine.Event) bool { return !es.ended[e] && matters(e) }) {
			last = d.fallback(r)
		}
	}
	for _, cases := range es.switches {
		var clauses block
		for _, c := range cases {
			clauses = append(clauses, d.clause(eventList(c.events), c.body...))
		}
		b = append(b, d.switchOn(d.text("$e"), clauses)...)
	}
	return append(b, last...), last != nil
}

func (d *dispatch) rule(r *machine.Rule) block {
	value := d.namesIn(r.Owner, r)
	var body block
	result := d.taken
	if d.effects {
		if slices.ContainsFunc(r.Events, d.isBufferable) {
			body = append(body, d.code("fsm.unbuffer($e)"))
		}
		body = append(body, d.take(r, value.without(r.Cond))...)
		if left := r.Escapes(); left != nil {
			result = d.escapes[left]
		}
	}
	body = append(body, d.code("return %s", result))
	if test := d.test(stackGuard(r), r.Cond, value); test != "" {
		return block{jen.If(d.splice(test)).Block(body...)}
	}
	return body
}

func (d *dispatch) fallback(r *machine.Rule) block {
	switch {
	case r.Kind == machine.Ignore && d.Outcomes:
		return block{d.code("return %s", d.ignored)}
	case r.Kind == machine.Ignore:
		return block{d.code("return %s", d.ignored).Comment("ignored")}
	case !d.effects || !d.Expires:
		return block{d.code("return %s", d.buffered)}
	case r.Time == nil:
		return block{d.code("return $waiting.keep()")}
	}
	keep := block{d.code("return $waiting.keepFor(%s)", r.Time.Go)}
	if declaration := d.namesIn(r.Owner, r).declare(r.Time); declaration != "" {
		return append(block{d.splice(declaration)}, keep...)
	}
	return keep
}
