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
	only      *machine.State           // the leaf that is known to be active, if any
	exits     map[*machine.State]*exit // of the machine and of each region
	labels    map[string]bool
	usesSlack bool
}

// An exit is the way to the end of the walk of the machine or of one region: a statement, or else a label.
type exit struct {
	statement jen.Code
	after     *machine.State // what the label is named for
	label     string         // once some rule needs it
}

func (g *generator) newUpdater() *updater {
	return &updater{generator: g, exits: map[*machine.State]*exit{}, labels: map[string]bool{}}
}

// jump returns the statement that ends the walk of the machine or the region that s is in.
func (u *updater) jump(s *machine.State) jen.Code {
	e := u.exits[s.Region()]
	if e.statement != nil {
		return e.statement
	}
	if e.label == "" {
		e.label = claim(u.labels, []string{"after" + words.Upper(e.after.Name)}, func(string) bool { return false })
	}
	return jen.Goto().Id(e.label)
}

func (e *exit) place() block {
	if e.label == "" {
		return nil
	}
	return block{jen.Id(e.label).Op(":")}
}

func (g *generator) update() block {
	if g.Clock == nil {
		return nil
	}
	frame, end := g.tick(), &exit{statement: jen.Return()}
	var settle block
	if g.Settles {
		end, settle = &exit{after: g.Root}, block{jen.If(g.splice(g.Unsettled())).Block(g.code("fsm.settle(%s)", g.Args))}
	}
	u := g.newUpdater()
	walk := u.walk(g.Root, end)
	g.Code.Frame = g.inset(paragraphs(slices.Concat(frame, g.ageBuffer(), u.slack()), walk, append(end.place(), settle...)))
	return block{g.fixed("update")}
}

func (u *updater) slack() block {
	if !u.usesSlack {
		return nil
	}
	return block{u.code("$slack := $dt / 1000").Comment("makes up for rounding, so that six 60ths of a second are 100ms")}
}

// walk returns the walk of the machine or of a region.
func (u *updater) walk(top *machine.State, end *exit) block {
	u.exits[top] = end
	return u.state(top)
}

// updates reports whether s itself has anything to do in an Update.
func updates(s *machine.State) bool { return s.Update != nil || len(s.Polls) > 0 }

// state returns the walk of s and the active states inside it.
func (u *updater) state(s *machine.State) block {
	inCase := s != s.Region() && u.only == nil
	p := &poller{updater: u, owner: s, inCase: inCase, last: !slices.ContainsFunc(s.Children, func(c *machine.State) bool { return c.Any(updates) })}
	if u.only != nil && u.only.Final && u.only.Parent == s {
		return u.state(u.only)
	}
	own := append(u.statements(s.Update, u.namesIn(s, nil), inCase && p.last && len(s.Polls) == 0), p.rules()...)
	var inner block
	switch finals := s.Finals(); {
	case s.IsLeaf():
	case u.only != nil:
		inner = u.state(s.Toward(u.only))
	case s.Parallel:
		inner = u.regions(s, p.restarted)
	default:
		inner = u.switchChild(s, u.leafField(s.Lane), u.state)
		if len(own) > 0 && len(finals) > 0 {
			own = block{jen.If(u.splice(compareAll(u.leafField(s.Lane), "!=", finals))).Block(own...)}
		}
	}
	b := append(own, inner...)
	if s.Parent == nil && len(own) > 0 && u.only == nil {
		b = paragraphs(append(block{jen.Comment("In every state:")}, own...), inner)
	} else if s.Parallel {
		b = paragraphs(own, inner)
	}
	if len(p.flags) > 0 && s.Parent != nil && !inCase {
		return block{jen.Block(b...)} // a goto cannot jump over a declaration
	}
	return b
}

// regions returns the walks of the regions of s. Those that its own rules may have just entered have a flag.
func (u *updater) regions(s *machine.State, restarted map[*machine.State]string) block {
	regions := slices.DeleteFunc(slices.Clone(s.Children), func(region *machine.State) bool { return !region.Any(updates) })
	var all []block
	var previous *exit
	for i, region := range regions {
		end := &exit{after: region}
		if i == len(regions)-1 {
			end = u.exits[s.Region()] // nothing else follows
		}
		b := u.walk(region, end)
		if flag := restarted[region]; flag != "" {
			b = block{jen.If(u.code("!%s", flag)).Block(b...)}
		}
		if b = append(block{jen.Commentf("The region %s:", region.Name)}, b...); previous != nil {
			b = append(previous.place(), b...)
		}
		all, previous = append(all, b), end
	}
	return paragraphs(all...)
}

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
