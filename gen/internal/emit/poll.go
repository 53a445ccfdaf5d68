package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// A poller prints the when and after rules of one state.
type poller struct {
	*updater
	node     *plan.Node
	followed bool                      // a state inside it has something to do
	regions  *label                    // where the walk goes on once a parallel state has made a transition inside itself
	entered  map[*machine.State]string // the flag that is set for the region that this entered
	held     string                    // the flag that is set once a when has held with its target active
}

func (p *poller) rules() block {
	var b block
	for rest := p.node.Polls; len(rest) > 0; {
		n := chainLength(rest)
		b = append(b, p.chain(rest[:n], rest[n:])...)
		rest = rest[n:]
	}
	return b
}

// chainLength returns how many of the rules can be one chain of else if: each that holds must rule out the others.
func chainLength(rules []*plan.Rule) int {
	n := 1
	rests := rules[0].MayRest()
	for n < len(rules) && rules[n-1].Moves() && rules[n].Drawn == nil && (!rests || rules[n].YieldsToRest()) {
		rests = rests || rules[n].MayRest()
		n = n + 1
	}
	return n
}

func (p *poller) chain(rules, later []*plan.Rule) block {
	var draw block
	if r := rules[0]; r.Drawn != nil {
		guards := append(p.unspent(r), jen.Op("!").Add(p.slot(r.Drawn)))
		if r.NeedsStack {
			guards = append(guards, p.hasStacked())
		}
		draw = onlyIf(and(guards...), p.draw(r))
	}
	chain := jen.Null()
	wasHeld := p.held
	for i, r := range rules {
		guards := p.unspent(r)
		if r.Kind == machine.After {
			guards = append(guards, p.due(r))
		} else {
			guards = append(guards, p.atFrameEnd()...)
		}
		if wasHeld != "" && r.YieldsToRest() {
			guards = append(guards, jen.Op("!").Id(wasHeld))
		}
		if len(rules) == 1 {
			return append(draw, p.siteOf(r).ifHolds(guards, r.Source, p.outcome(r, later)))
		} else if i > 0 {
			chain.Else()
		}
		chain.Add(braced(jen.If(p.siteOf(r).test(guards...)), r.Source, p.outcome(r, later)))
	}
	return append(draw, chain)
}

// outcome returns what a rule does once its condition holds.
func (p *poller) outcome(r *plan.Rule, later []*plan.Rule) block {
	then := func(b *plan.Branch) block { return p.afterwards(b, len(later) > 0) }
	if !r.MayRest() {
		return p.take(r, then)
	}
	var b block
	if r.Pick == nil {
		b = onlyIf(p.stateTest(r.Targets[0], false), p.take(r, then))
	} else {
		var inside []machine.Go
		for _, branch := range r.Branches {
			if branch.Rests {
				inside = append(inside, plain(branch.Target.Name))
			}
		}
		target := p.variable("target")
		moves := jen.Op("!").Add(fsm().Dot("In").Call(target)).Op("||").Add(compare(target, "!=", inside))
		b = block{jen.If(p.pick(r), moves).Block(p.branches(r, then)...)}
	}
	if slices.ContainsFunc(later, (*plan.Rule).YieldsToRest) {
		p.held = p.local(words.Lower(p.node.Name) + "Held")
		b = append(b, p.flags.use(p.held).Op("=").True())
	}
	return b
}

// afterwards returns what follows the taking of a branch, given whether its state has more rules beyond its chain.
func (p *poller) afterwards(b *plan.Branch, more bool) block {
	owner := b.Rule.Owner
	switch {
	case !b.Rule.Moves():
		return nil
	case b.Escapes != nil:
		return block{p.labels.jump(p.ends[b.Escapes.Region()])}
	case owner.Parallel && b.Inward && p.followed && p.only == nil:
		return p.skipRegion(b.Top(), more)
	case more || p.followed:
		return block{p.labels.jump(p.ends[owner.Region()])}
	}
	return nil
}

// skipRegion returns the statements by which the walk goes on to the regions that a rule of their parallel
// state has not entered.
func (p *poller) skipRegion(region *machine.State, more bool) block {
	var b block
	if p.UpdatesIn(region) {
		if p.entered == nil {
			p.entered = map[*machine.State]string{}
		}
		p.entered[region] = p.local(words.Lower(region.Name) + "Entered")
		b = append(b, p.flags.use(p.entered[region]).Op("=").True())
	}
	if more {
		b = append(b, p.labels.jump(p.regions))
	}
	return b
}
