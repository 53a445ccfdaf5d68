package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// An updater prints the Update walk of the machine, or of one region.
type updater struct {
	*generator
	regions *block // a method for each region

	done    block          // ends the walk after a transition
	reports bool           // the method returns which parallel state it left
	only    *machine.State // the leaf that is known to be active, if any
}

// update returns Update with its walk, and the plumbing that it needs.
func (g *generator) update() (rules, tick block) {
	if g.Clock == nil {
		return nil, nil
	}
	u := &updater{generator: g, regions: new(block), done: block{jen.Return()}}
	walk, frame := u.state(g.Root), g.tick()
	if g.Nested {
		tick = block{g.method(g.comment("tick adds $dt to the timers."), "tick", g.text("($dt %s)", g.Clock.Go), frame...)}
		frame = block{g.code("fsm.tick($dt)")}
	}
	frame = append(frame, g.ageBuffer()...)
	switch {
	case !g.Settles:
		frame = paragraphs(frame, walk)
	case len(walk) > 0:
		frame = append(frame, g.code("fsm.update(%s$dt)", g.Args))
		rules = block{g.method(g.comment("update walks the active states, and stops where one makes a transition."), "update", u.signature(), walk...)}
	}
	g.Code.Frame = g.inset(frame)
	return slices.Concat(block{g.fixed("update")}, rules, *u.regions), tick
}

func (g *generator) ageBuffer() block {
	switch {
	case g.Expires:
		return block{jen.If(g.code("fsm.buffered > 0")).Block(g.code("fsm.expire($dt)"), g.code("fsm.call.reoffer = true"))}
	case g.Buffers:
		return block{g.code("fsm.call.reoffer = fsm.buffered > 0")}
	}
	return nil
}

// tick returns the statements that advance every timer of the active lanes.
func (g *generator) tick() block {
	add := func(timer string) jen.Code {
		if g.FloatClock {
			return g.code("%s += $dt", timer)
		}
		return g.code("%[1]s = @Add(%[1]s, $dt)", timer)
	}
	var b block
	if g.RootTimer {
		b = append(b, add(g.timer(g.Root)))
	}
	for _, lane := range g.Lanes {
		var adds block
		for level := range g.fieldsOf(lane).levels {
			adds = append(adds, add("fsm."+g.timerPath(lane, level)))
		}
		if !isPermanent(lane) {
			adds = block{jen.If(g.code("%s != %s", g.leafField(lane), parked(lane))).Block(adds...)}
		}
		b = append(b, adds...)
	}
	return b
}

func (u *updater) signature() string {
	signature := u.text("(%s$dt %s)", u.Params, u.Clock.Go)
	if u.reports {
		signature += u.text(" @Outcome")
	}
	return signature
}

// state returns the walk of s and the active states inside it.
func (u *updater) state(s *machine.State) block {
	p := &poller{updater: u, owner: s}
	own := append(u.statements(s.Update, u.namesIn(s, nil), s.IsLeaf() && len(s.Polls) == 0 && u.only == nil), p.rules()...)
	var inner block
	switch finals := s.Finals(); {
	case u.only != nil && !s.IsLeaf():
		if inner = u.state(s.Toward(u.only)); slices.Contains(finals, u.only) {
			own = nil
		}
		return append(own, inner...)
	case s.Parallel:
		inner = u.parallel(s, p.restarted)
	default:
		inner = u.switchChild(s, u.leafField(s.Lane), u.state)
		if len(own) > 0 && len(finals) > 0 {
			own = block{jen.If(u.splice(compareAll(u.leafField(s.Lane), "!=", finals))).Block(own...)}
		}
	}
	switch {
	case len(own) == 0 || s.IsLeaf():
	case s.Parent == nil:
		own = append(block{jen.Comment("In every state:")}, own...)
	default:
		own = append(block{jen.Commentf("Anywhere in %s:", s.Name)}, own...)
	}
	if s.Parent == nil || s.IsRegion() {
		return paragraphs(own, inner)
	}
	return append(own, inner...)
}

// updates reports whether s itself has anything to do in an Update.
func updates(s *machine.State) bool { return s.Update != nil || len(s.Polls) > 0 }

// compareAll returns the condition that leaf is one of the states (==), or none of them (!=).
func compareAll(leaf, operator string, states []*machine.State) string {
	var tests []string
	for _, s := range states {
		tests = append(tests, leaf+" "+operator+" "+s.Name)
	}
	if operator == "==" {
		return wrap(tests, " || ", " ||\n")
	}
	return wrap(tests, " && ", " &&\n")
}

// parallel returns the walks of the regions of s. Those that its own rules may have just entered have a flag.
func (u *updater) parallel(s *machine.State, restarted map[*machine.State]string) block {
	var b block
	for _, region := range s.Children {
		if !region.Any(updates) {
			continue
		}
		inner := &updater{generator: u.generator, regions: u.regions, done: block{jen.Return()}}
		if inner.reports = mayEscape(region, func(s *machine.State) []*machine.Rule { return s.Polls }); inner.reports {
			inner.done = block{u.code("return @Taken")}
		}
		name, place := u.member("update", region.Name), len(*u.regions)
		*u.regions = append(*u.regions, nil)
		body := inner.state(region)
		walk := u.code("fsm.%s(%s$dt)", name, u.Args)
		if inner.reports {
			body = append(body, u.code("return @Passed"))
			if left := u.escapes[s]; u.reports {
				walk = jen.If(u.code("$outcome := ").Add(walk), u.code("$outcome >= %s", left)).Block(u.code("return $outcome"))
			} else {
				walk = jen.If(walk.Add(u.code(">= %s", left))).Block(u.done...)
			}
		}
		(*u.regions)[place] = u.method(u.comment("%s walks the region %s.", name, region.Name), name, inner.signature(), body...)
		if flag := restarted[region]; flag != "" {
			walk = jen.If(u.code("!%s", flag)).Block(walk)
		}
		b = append(b, walk)
	}
	return b
}

// A poller prints the when and after rules of one state.
type poller struct {
	*updater
	owner     *machine.State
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
			b = append(b, jen.If(p.splice(p.test(append(slices.Clip(guards), "!fsm."+p.drawn[r]), nil, value))).Block(draw...))
			wait = "fsm." + p.wait[r]
		}
		guards = append(guards, p.text("@Due(%s, %s, $dt)", p.timer(r.Owner), wait))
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
	case p.reports && r.Escapes() != nil:
		return block{p.code("return %s", p.escapes[r.Escapes()])}
	case !r.Owner.Parallel || !r.Inward():
		return p.done
	}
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
