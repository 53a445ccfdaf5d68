package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// An updater prints the Update walk. All of it is in one function, since a call costs as much as most states' work.
type updater struct {
	*generator
	only   *machine.State            // the leaf that is known to be active, if any
	ends   map[*machine.State]*label // of the machine and of each region
	labels labels
	flags  flags
}

// walkStates returns the walk, with the label at its end. taken holds the function's other labels.
func (g *generator) walkStates(only *machine.State, end *label, taken labels) (declarations, walk block) {
	u := &updater{generator: g, only: only, ends: map[*machine.State]*label{g.Root: end}, labels: taken}
	walk = u.state(g.Root)
	return u.flags.declaration(), walk
}

func (g *generator) update() block {
	if !g.Timed {
		return nil
	}
	name, dt := g.Entry("Update"), g.variable("dt")
	doc := "%s advances the machine by %s. It walks the active states from the outside in, for their update hooks and their when and after rules."
	head := g.advance(nil)
	if g.Sleeps {
		name, doc, head = g.member("update"), "%s is the rest of Update, once %s has been added.", g.unusual(nil)
	}
	taken := labels{}
	opening := block{jen.If(head).Block(g.call("prepare", g.args(dt)...))}
	if g.FloatClock {
		opening = append(opening, g.glance(taken)...)
	} else {
		opening = append(g.glance(taken), opening...)
	}

	end, closing := &label{wish: "done"}, block(nil)
	switch {
	case g.Settles && g.Sleeps:
		opening = append(opening, g.field("busy").Op("=").True(), jen.Defer().Func().Params().Values(g.call("finish").Op(";").Add(g.call("doze"))).Call())
	case g.Settles:
		opening = append(opening, g.field("busy").Op("=").True(), jen.Defer().Add(g.call("finish")))
	case g.Sleeps:
		closing = block{g.call("doze")}
	default:
		end.statement = jen.Return()
	}
	if g.Settles {
		closing = onlyIf(joined("||", g.pending()...), block{g.call("settle", g.args()...)})
	}
	declarations, walk := g.walkStates(nil, end, taken)
	before := g.beforeWalk(g.Repeats, func() jen.Code { return taken.jump(end) })
	body := paragraphs(slices.Concat(opening, declarations, before), walk, append(end.place(), closing...))
	return block{g.method(comment(doc, name, g.local("dt")), name, g.params(g.variable("dt").Add(g.named(g.Clock.Go)))...).Block(body...)}
}

// advance returns the head of an if that adds dt to the timers, and holds if the walk cannot begin at once.
// If a leaf is given, it also holds unless that is active.
func (g *generator) advance(leaf *machine.State) *jen.Statement {
	if g.FloatClock {
		return g.unusual(leaf)
	}
	return g.running().Op("+=").Add(g.variable("dt")).Op(";").Add(g.unusual(leaf))
}

// unusual returns that condition. It is spelt out, since the compiler makes slower code of a method, even an inlined one.
func (g *generator) unusual(leaf *machine.State) *jen.Statement {
	var tests block
	dt := g.variable("dt")
	if leaf != nil {
		tests = block{g.field("state").Op("!=").Id(leaf.Name)}
	}
	if g.FloatClock {
		return joined("||", append(tests, jen.Op("!").Add(g.call("advance", dt)))...)
	}
	if g.Settles {
		tests = append(tests, g.field("busy"))
	}
	if g.HasJoins {
		tests = append(tests, g.field("joining"))
	}
	if g.OneTimer && (leaf == nil || isZero(leaf.Value)) {
		tests = append(tests, g.unstarted())
	}
	switch both := jen.Add(dt).Op("|").Add(g.running()); {
	case !g.OneTimer: // the offsets are in range, and the machine has started, if any time had passed already
		tests = append(tests, jen.Id(unsigned(g.Clock.Bits)).Call(both).Op(">=").Add(g.helper("Limit")),
			g.running().Op("==").Add(dt).Op("&&").Add(g.call("unprepared")))
	case g.Clock.Kind == machine.Signed:
		tests = append(tests, both.Op("<").Lit(0))
	default:
		tests = append(tests, g.running().Op("<").Add(dt))
	}
	return joined("||", tests...)
}

func (g *generator) updatesIn(s *machine.State) bool {
	return s.Any(func(inner *machine.State) bool { return g.Of(inner).Updates() })
}

// state returns the walk of s and the active states inside it.
func (u *updater) state(s *machine.State) block {
	n := u.Of(s)
	if u.only != nil && slices.Contains(n.SilencedBy, u.only) {
		return u.state(u.only)
	}
	p := &poller{updater: u, node: n, followed: slices.ContainsFunc(s.Children, u.updatesIn), regions: &label{wish: "in" + words.Upper(s.Name)}}
	if u.only != nil && !s.IsLeaf() {
		p.followed = u.updatesIn(s.Toward(u.only))
	}
	var own, inner block
	if s.Update != nil {
		own = u.updateHook(s)
	}
	own = append(own, p.rules()...)
	switch {
	case s.IsLeaf():
	case u.only != nil:
		u.ends[s.Toward(u.only)] = u.ends[s.Region()] // in case it is the one region of s
		inner = u.state(s.Toward(u.only))
	case s.Parallel:
		inner = append(p.regions.place(), u.regions(s, p.entered)...)
	default:
		own, inner = u.unlessSilenced(s, u.laneField, own), u.switchChild(s, u.state)
	}
	if s.Parent == nil && len(own) > 0 && u.only == nil {
		return paragraphs(append(block{jen.Comment("In every state:")}, own...), inner)
	} else if s.Parallel {
		return paragraphs(own, inner)
	}
	return append(own, inner...)
}

func (u *updater) updateHook(s *machine.State) block {
	statements := site{generator: u.generator, owner: s}.statements(s.Update, false)
	if source := s.Update.Source; len(source) == 1 && !s.Update.Declares && !slices.ContainsFunc([]byte(source[0]), isCompound) {
		return block{jen.Add(statements[0]).Comment("// update " + source[0])}
	}
	var remarks block
	for _, line := range s.Update.Source {
		remarks = append(remarks, jen.Comment("// update "+line))
	}
	return append(remarks, statements...)
}

// regions returns the walks of the regions of s. Those that its own rules may have just entered have a flag.
func (u *updater) regions(s *machine.State, entered map[*machine.State]string) block {
	regions := slices.DeleteFunc(slices.Clone(s.Children), func(region *machine.State) bool { return !u.updatesIn(region) })
	var all []block
	var previous *label
	for i, region := range regions {
		end := &label{wish: "after" + words.Upper(region.Name)}
		if i == len(regions)-1 {
			end = u.ends[s.Region()] // nothing else follows
		}
		u.ends[region] = end
		b := u.state(region)
		if flag := entered[region]; flag != "" {
			b = onlyIf(jen.Op("!").Id(flag), b)
		}
		all, previous = append(all, slices.Concat(previous.place(), block{jen.Commentf("The region %s:", region.Name)}, b)), end
	}
	return paragraphs(all...)
}
