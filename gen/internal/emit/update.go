package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/layout"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// An updater prints the Update walk. All of it is in one function, since a call costs as much as most states' work.
type updater struct {
	*generator
	only   *machine.State            // the leaf that is known to be active, if any
	ends   map[*machine.State]*label // of the machine and of each region
	labels labels
	flags  flags

	usesSlack bool // whether the walk reads the variable slack
}

// walkStates returns the walk, with the label at its end. taken holds the function's other labels.
func (g *generator) walkStates(only *machine.State, end *label, taken labels) (declarations, walk block) {
	u := &updater{generator: g, only: only, ends: map[*machine.State]*label{g.Root: end}, labels: taken}
	walk = u.state(g.Root)
	declarations = u.flags.declaration()
	if u.usesSlack {
		declarations = append(declarations, define(g.variable("slack"), g.frameSlack()))
	}
	return declarations, walk
}

// due is the generator's, except that a large walk works out the slack only once.
func (u *updater) due(r *plan.Rule) *jen.Statement {
	if !u.SharesSlack || u.only != nil {
		return u.generator.due(r)
	}
	u.usesSlack = true
	return u.dueWithin(r, u.variable("slack"))
}

// update returns the method that runs the step of an Update. Unless the machine sleeps or glances, it is Update itself.
func (g *generator) update() block {
	if !g.Timed {
		return nil
	}
	const walks = "It visits the active states from the outside in, for their update " +
		"hooks and their when and after rules."
	name := g.member("update")
	doc := docOf(name, "is the step of Update, which has added %s to the time. %s", g.local("dt"), walks)
	var opening block
	params := g.params(g.stepParam())
	switch {
	case g.Exact:
		params = append(params, g.variable("atEnd").Bool())
		doc = docOf(name, "is the step that Update runs at each moment at which a timed rule falls due, and at the "+
			"end of the frame. Only at the end does it run the update hooks and try the when rules.")
	case g.Sleeps:
		opening = g.prepareIfNeeded()
	case !g.glances():
		name = g.entry("Update")
		doc = docOf(name, "advances the machine by %s. %s", g.local("dt"), walks)
		opening = g.addStep()
	}

	end := &label{wish: "done"}
	closing := g.settleIfPending()
	switch {
	case g.Settles && g.Sleeps:
		deferred := jen.Defer().Func().Params().Block(g.call("finish"), g.call("doze")).Call()
		opening = append(opening, set(g.field("busy"), jen.True()), deferred)
	case g.Settles:
		opening = append(opening, g.beginStep()...)
	case g.Sleeps:
		closing = block{g.call("doze")}
	default:
		end.statement = jen.Return()
	}
	taken := labels{}
	declarations, walk := g.walkStates(nil, end, taken)
	before := g.beforeWalk(g.Repeats, func() jen.Code { return taken.jump(end) })
	body := paragraphs(slices.Concat(opening, declarations, before), walk, append(end.place(), closing...))
	return block{g.method(doc, name, params...).Block(body...)}
}

// addStep returns the statements that add dt to the timers, and make the machine ready for a step.
func (g *generator) addStep() block {
	dt := g.variable("dt")
	if g.FloatClock {
		return block{ifThen(g.notIdle(), g.call("prepare", g.args(dt)...)).Else().Block(g.call("advance", dt))}
	}
	return append(block{binary(g.running(), "+=", dt)}, g.prepareIfNeeded()...)
}

// prepareIfNeeded returns the statement that follows the adding of dt to the running time of an integer clock.
func (g *generator) prepareIfNeeded() block {
	return block{
		comment("The slow path is for a machine that is not idle, and for a time that is negative or may overflow. " +
			"The test is written out here, because that compiles to quicker code than a method does."),
		ifThen(g.needsSlowPath(nil), g.call("prepare", g.args(g.variable("dt"))...)),
	}
}

// needsSlowPath returns the condition that the walk of an integer clock cannot begin at once.
// If a leaf is given, it also holds unless that is active.
func (g *generator) needsSlowPath(leaf *machine.State) *jen.Statement {
	var tests block
	if leaf != nil {
		tests = block{binary(g.field("state"), "!=", jen.Id(leaf.Name))}
	}
	if g.Settles {
		tests = append(tests, g.field("busy"))
	}
	if g.HasJoins {
		tests = append(tests, g.field("joining"))
	}
	if g.OneTimer && (leaf == nil || layout.IsZero(leaf)) {
		tests = append(tests, g.unstarted())
	}
	dt := g.variable("dt")
	both := binary(dt, "|", g.running())
	switch {
	case !g.OneTimer:
		// If any time had passed before this frame, the machine has started and its offsets are in range.
		isFirstFrame := binary(g.running(), "==", dt)
		tests = append(tests,
			binary(g.unsignedTime().Call(both), ">=", g.helper("Limit")),
			jen.Line().Add(and(isFirstFrame, g.call("unprepared"))))
	case g.Clock.Kind == machine.Signed:
		tests = append(tests, binary(both, "<", jen.Lit(0)))
	default:
		tests = append(tests, binary(g.running(), "<", dt))
	}
	return or(tests...)
}

// state returns the walk of s and the active states inside it.
func (u *updater) state(s *machine.State) block {
	n := u.Of(s)
	if u.only != nil && slices.Contains(n.SilencedBy, u.only) {
		return u.state(u.only)
	}
	p := &poller{
		updater:  u,
		node:     n,
		followed: slices.ContainsFunc(s.Children, u.UpdatesIn),
		regions:  &label{wish: "in" + words.Upper(s.Name)},
	}
	if u.only != nil && !s.IsLeaf() {
		p.followed = u.UpdatesIn(s.Toward(u.only))
	}
	var own, inner block
	if s.Update != nil {
		own = u.inlineHook("update", s, s.Update)
	}
	if u.Exact {
		own = onlyIf(u.variable("atEnd"), own)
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
		own = u.unlessSilenced(s, u.laneField, own)
		inner = u.switchChild(s, u.state)
	}
	if s.Parent == nil && len(own) > 0 && u.only == nil {
		return paragraphs(append(block{jen.Comment("In every state:")}, own...), inner)
	} else if s.Parallel {
		return paragraphs(own, inner)
	}
	return append(own, inner...)
}

// inlineHook returns the statements of a hook that has no method of its own, with its directives as comments.
func (g *generator) inlineHook(verb string, owner *machine.State, code *machine.Code) block {
	statements := site{generator: g, owner: owner}.statements(code, false)
	if isOneStatement(code) {
		return block{jen.Add(statements[0]).Comment("// " + verb + " " + code.Source[0])}
	}
	return append(quoted(verb, code), statements...)
}

// regions returns the walks of the regions of s. Those that its own rules may have just entered have a flag.
func (u *updater) regions(s *machine.State, entered map[*machine.State]string) block {
	regions := slices.DeleteFunc(slices.Clone(s.Children), func(region *machine.State) bool {
		return !u.UpdatesIn(region)
	})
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
		all = append(all, slices.Concat(previous.place(), block{jen.Commentf("The region %s:", region.Name)}, b))
		previous = end
	}
	return paragraphs(all...)
}
