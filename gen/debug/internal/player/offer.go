package player

import (
	"slices"

	"github.com/fsmgen/fsmgen/gen/debug/internal/probe"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// WouldTake reports whether some leaf's search for the event comes to a rule that holds.
func (p *Player) WouldTake(e *machine.Event) bool {
	return slices.ContainsFunc(p.LeavesAmong(p.Active), func(leaf *machine.State) bool {
		return slices.ContainsFunc(slices.Collect(p.Search(leaf, e)), func(r *plan.Rule) bool {
			return r.Kind == machine.On && (!r.NeedsStack || len(p.stack) > 0) && p.wouldHold(r)
		})
	})
}

// An offer is one event on its way through the states.
type offer struct {
	event       *machine.Event
	taken, kept bool
	limit       float64
}

func (p *Player) handle(e *machine.Event, cause probe.Cause) {
	p.begin(cause, e.Index)
	p.offer = offer{event: e}
	p.offerTo(p.Root)
	i := slices.Index(p.buffer, e.Index)
	keeps := p.offer.kept && !p.offer.taken
	switch {
	case i < 0 && keeps:
		p.buffer = append(p.buffer, e.Index)
		p.left = append(p.left, p.offer.limit)
	case i >= 0 && !keeps:
		p.buffer = slices.Delete(p.buffer, i, i+1)
		p.left = slices.Delete(p.left, i, i+1)
	case i >= 0 && cause == probe.Event:
		p.left[i] = p.offer.limit
	}
}

// offerTo offers the event within s, and reports whether the search has ended.
func (p *Player) offerTo(s *machine.State) (ended bool) {
	for _, child := range s.Children {
		if p.isUntouched(child) {
			ended = p.offerTo(child) || ended
		}
	}
	if ended || !p.Applies(s) {
		return ended
	}
	for _, r := range p.Of(s).RulesFor(p.offer.event) {
		switch {
		case r.Kind == machine.On && !p.test(r):
			continue
		case r.Kind == machine.On:
			p.offer.taken = true
			p.take(p.choose(r))
		case r.Kind == machine.Buffer:
			p.probe.Keep(p, r.ID)
			p.offer.kept = true
			if r.Time == nil {
				p.offer.limit = -1
			} else {
				limit := p.timeOf(r)
				if p.offer.limit >= 0 {
					p.offer.limit = max(p.offer.limit, limit)
				}
			}
		}
		return true
	}
	return false
}
