package emit

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// A poller prints the when and after rules of one state.
type poller struct {
	*updater
	owner     *machine.State
	inCase    bool                      // its code is a case of a switch that ends the walk
	last      bool                      // no state inside it has anything to do
	flags     []string                  // to declare
	held      string                    // is set once a when has held with its target active
	moved     string                    // is set once a parallel owner has made a transition inside itself
	restarted map[*machine.State]string // is set for the region that this entered
}

func (p *poller) rules() block {
	var b block
	for i, r := range p.owner.Polls {
		b = append(b, p.rule(r, p.owner.Polls[i+1:])...)
	}
	if len(p.flags) == 0 {
		return b
	}
	return append(block{p.code("var %s bool", list(p.flags))}, b...)
}

// flag returns the name of one of the owner's flags, and declares it.
func (p *poller) flag(s *machine.State, suffix string) string {
	name := p.local(words.Lower(s.Name) + suffix)
	if !slices.Contains(p.flags, name) {
		p.flags = append(p.flags, name)
	}
	return name
}

func (p *poller) rule(r *machine.Rule, later []*machine.Rule) block {
	value := p.namesIn(r.Owner, r)
	var guards []string
	if p.moved != "" {
		guards = append(guards, "!"+p.moved)
	}
	if p.held != "" && r.Kind == machine.When {
		guards = append(guards, "!"+p.held)
	}
	if p.spent[r] != "" {
		guards = append(guards, "!fsm."+p.spent[r])
	}
	guards = append(guards, stackGuard(r)...)

	var b block
	if r.Kind == machine.After {
		wait, declaration := r.Time.Go, value.declare(r.Time)
		if r.Draws() {
			var draw block
			if declaration != "" {
				draw = append(draw, p.splice(declaration))
			}
			draw = append(draw, p.code("fsm.%s, fsm.%s = %s, true", p.wait[r], p.drawn[r], r.Time.Go))
			b = append(b, jen.If(p.splice(strings.Join(append(slices.Clip(guards), "!fsm."+p.drawn[r]), " && "))).Block(draw...))
			wait = "fsm." + p.wait[r]
		}
		guards, p.usesSlack = append(guards, p.due(r, wait)), true
	}
	body := append(p.take(r, value.without(r.Cond)), p.afterwards(r, later)...)
	if r.Holds() {
		body = block{jen.If(p.code("!fsm.In(%s)", r.Target.Name)).Block(body...)}
		if slices.ContainsFunc(later, func(r *machine.Rule) bool { return r.Kind == machine.When }) {
			p.held = p.flag(r.Owner, "Held")
			body = append(body, p.code("%s = true", p.held))
		}
	}
	return append(b, jen.If(p.splice(p.test(guards, r.Cond, value))).Block(body...))
}

// afterwards returns what follows the taking of a rule.
func (p *poller) afterwards(r *machine.Rule, later []*machine.Rule) block {
	switch {
	case !r.Moves():
		return nil
	case r.Escapes() != nil:
		return block{p.jump(r.Escapes())}
	case r.Owner.Parallel && r.Inward():
		return p.skipRegion(r, later)
	case p.last && len(later) == 0:
		return nil
	case p.inCase:
		return block{jen.Break()}
	}
	return block{p.jump(r.Owner)}
}

// skipRegion returns the statements by which the walk goes on to the regions that a rule of their parallel state has not entered.
func (p *poller) skipRegion(r *machine.Rule, later []*machine.Rule) block {
	var b block
	if len(later) > 0 {
		p.moved = p.flag(r.Owner, "Moved")
		b = append(b, p.code("%s = true", p.moved))
	}
	if region := r.Owner.Toward(r.Target); region.Any(updates) {
		if p.restarted == nil {
			p.restarted = map[*machine.State]string{}
		}
		p.restarted[region] = p.flag(region, "Entered")
		b = append(b, p.code("%s = true", p.restarted[region]))
	}
	return b
}
