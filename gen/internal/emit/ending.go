package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// This file holds how a search ends within a region: it returns, unless a later region wants the event too.

// A verdict is how the search within some state has come out.
type verdict uint8

const (
	taken    verdict = iota
	dropped          // ignored or buffered
	reported         // by a part of a split search, in a variable
	carried          // the flags say it already
)

// laterWants reports whether a region after this one, in the same function, takes or buffers one of the events.
func (q *search) laterWants(region *machine.State, events []*machine.Event) bool {
	last := q.lastFor[region.Parent]
	return slices.ContainsFunc(events, func(e *machine.Event) bool { return last[e] > region.Index })
}

// inside reports whether s is one of the states that this function searches.
func (q *search) inside(s *machine.State) bool {
	return q.boundary == nil && s.Parent != nil || q.boundary != nil && s != q.boundary && q.boundary.Contains(s)
}

// nextTurn returns the innermost region at or around s after which another wants one of the events, or nil.
func (q *search) nextTurn(s *machine.State, events []*machine.Event) *machine.State {
	for ; q.inside(s); s = s.Parent {
		if s.IsRegion() && q.laterWants(s, events) {
			return s
		}
	}
	return nil
}

// end returns the statements that end the search within s. If falls is set, nothing that is left of its
// region concerns the events.
func (q *search) end(s *machine.State, events []*machine.Event, v verdict, falls bool) block {
	region := q.nextTurn(s, events)
	if region == nil || v == taken && !q.effects {
		return block{q.result(v, s)}
	}
	b := q.noteVerdict(region, v)
	if !falls {
		b = append(b, q.labels.jump(q.ends[region]))
	}
	return b
}

// noteVerdict returns the statements that record, for the later regions and the states around them, that a
// region has decided.
func (q *search) noteVerdict(region *machine.State, v verdict) block {
	var statements block
	switch v {
	case carried:
		return nil
	case taken:
		statements = block{set(q.flags.use(q.local("taken")), jen.True())}
	case reported:
		statements = block{set(q.flags.use(q.local("taken")), or(q.variable("taken"), q.variable("took")))}
	}
	for s := region; q.inside(s); s = s.Parent {
		if s.IsRegion() && q.hasRulesBeyond(s.Parent) {
			statements = append(statements, set(q.flags.use(q.decidedName(s.Parent)), jen.True()))
		}
	}
	return statements
}

func (q *search) decidedName(parallel *machine.State) string {
	return q.local("decidedIn" + words.Upper(parallel.Name))
}

// hasRulesBeyond reports whether the search may come to a rule between the regions of s and the end of the
// region around it.
func (q *search) hasRulesBeyond(s *machine.State) bool {
	for around := range s.Outward() {
		if around == q.boundary || slices.ContainsFunc(q.Of(around).Offers, isWanted) {
			return true
		}
		if around.IsRegion() {
			break
		}
	}
	return false
}

func isWanted(r *plan.Rule) bool { return r.Kind != machine.Ignore }

// isFollowed reports whether, on the way from a rule to the end of the region, there is another for one of the events.
func (q *search) isFollowed(r *plan.Rule, events []*machine.Event) bool {
	concerns := func(other *plan.Rule) bool { return isWanted(other) && slices.ContainsFunc(events, other.Covers) }
	region := q.nextTurn(r.Owner, events)
	own := q.Of(r.Owner).Offers
	if region == nil || !r.Certain && slices.ContainsFunc(own[slices.Index(own, r)+1:], concerns) {
		return true
	}
	for s := r.Owner; s != region; s = s.Parent {
		if slices.ContainsFunc(q.Of(s.Parent).Offers, concerns) {
			return true
		}
	}
	return false
}

// result returns the function's return statement, for a search that has ended within s, or has not ended if s is nil.
// A part of a split search also returns the depth of the outermost state that it has left or searched, or 0.
func (q *search) result(v verdict, s *machine.State) jen.Code {
	var terms block
	if v == reported {
		terms = append(terms, q.variable("took"))
	}
	if slices.Contains(q.flags, q.local("taken")) {
		terms = append(terms, q.variable("taken"))
	}
	took := or(terms...)
	if v == taken {
		took = jen.True()
	} else if len(terms) == 0 {
		took = jen.False()
	}
	switch {
	case q.boundary == nil:
		return jen.Return(took)
	case s == nil:
		return jen.Return(took, jen.Lit(0))
	case v == taken || v == reported:
		return jen.Return(took, jen.Lit(min(s.Depth, q.boundary.Depth+1)))
	}
	return jen.Return(took, jen.Lit(q.boundary.Depth+1))
}
