package diagram

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// A picture is a machine as boxes and arrows, for the templates of the graphical formats.
type picture struct {
	Drawing
	Top        *box
	Arrows     []*arrow
	Faulty     []*box
	Asides     []string // the IDs of the boxes that Mermaid draws as states, although they are not
	boxOf      map[*machine.State]*box
	fromGroups bool // whether an arrow can start at the edge of a group
	madeUp     int  // how many IDs have been made up
}

// A box is a state, or a marker that is drawn beside states.
type box struct {
	ID, Title string
	Kind      string   // state, any, history or pop
	Lines     []string // hooks, and rules that draw no arrow
	Faults    []string
	Indent    string

	Children                []*box
	Initial                 *box
	Parallel, Region, Final bool
	parent                  *box
}

type arrow struct {
	From, To *box
	Lines    []string
	Stack    bool
}

func newPicture(d Drawing, fromGroups bool) *picture {
	p := &picture{Drawing: d, fromGroups: fromGroups, boxOf: map[*machine.State]*box{}}
	p.Top = p.addState(nil, d.Root)
	for _, r := range d.Rules {
		for _, b := range r.Branches {
			if r.Moves() && (b.Target != nil || b == r.Branches[0]) { // a pop is one arrow, wherever it leads
				p.addArrow(b)
			}
		}
	}
	return p
}

// plainID matches the names that can be their own identifiers in every format, unless they are keywords.
var (
	plainID  = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*$`)
	keywords = regexp.MustCompile(`(?i)^(state|statediagram|note|end|as|class|classdef|style|default|direction|` +
		`scale|hide|click|href|root|acctitle|accdescr|` +
		`node|edge|graph|digraph|subgraph|strict|constructor|` +
		`tostring|tolocalestring|valueof|hasownproperty|isprototypeof|propertyisenumerable)$|direction$`)
)

func (p *picture) add(parent *box, kind, title string) *box {
	b := &box{ID: title, Title: title, Kind: kind, parent: parent}
	if kind != "state" || !plainID.MatchString(title) || keywords.MatchString(title) {
		p.madeUp++
		b.ID = kind[:1] + "_" + strconv.Itoa(p.madeUp)
	}
	if parent != nil {
		parent.Children = append(parent.Children, b)
		b.Indent = parent.Indent + "    "
	}
	return b
}

func (p *picture) addState(parent *box, s *machine.State) *box {
	b := p.add(parent, "state", s.Name)
	p.boxOf[s] = b
	b.Parallel = s.Parallel
	b.Region = s.IsRegion()
	b.Final = s.Final
	b.Lines = p.describe(s)
	b.Faults = p.faults(s)
	if len(b.Faults) > 0 {
		p.Faulty = append(p.Faulty, b)
	} else if len(b.Lines) > 0 && !s.IsLeaf() {
		p.Asides = append(p.Asides, b.ID+"_own")
	}
	for _, child := range s.Children {
		p.addState(b, child)
	}
	b.Initial = p.boxOf[s.Initial]
	return b
}

// describe returns the lines inside a state's box.
func (p *picture) describe(s *machine.State) []string {
	var lines []string
	if s.External {
		lines = append(lines, "external")
	}
	for i, hook := range []*machine.Code{s.Enter, s.Update, s.Exit} {
		if hook != nil {
			lines = append(lines, [...]string{"enter", "update", "exit"}[i]+" / "+strings.Join(hook.Source, "; "))
		}
	}
	for _, d := range s.During {
		lines = append(lines, "during "+d.Hook.Name+" / "+strings.Join(d.Code.Source, "; "))
	}
	for _, r := range p.Of(s).All() {
		if !r.Moves() && r.Kind != machine.Ignore {
			lines = append(lines, strings.Join(label(r), " "))
		}
	}
	return wrapAll(lines, 44)
}

// label returns a rule in the notation of statecharts: trigger, [condition] and / action.
func label(r *plan.Rule) []string {
	parts := []string{strings.TrimPrefix(r.Trigger(), "on ")}
	if r.Kind == machine.Buffer && r.Time != nil {
		parts[0] += " for " + r.Time.Source[0]
	}
	if r.Cond != nil && r.Kind != machine.When {
		parts = append(parts, "["+r.Cond.Source[0]+"]")
	}
	if r.Pick != nil {
		parts = append(parts, "by "+r.Pick.Source[0])
	}
	if r.Do != nil {
		parts = append(parts, "/ "+r.Do.Source[0])
	}
	return parts
}

func wrapAll(lines []string, width int) []string {
	var wrapped []string
	for _, line := range lines {
		for len(line) > width+width/4 {
			space := strings.LastIndexByte(line[:width], ' ')
			if space < width/3 {
				break
			}
			wrapped = append(wrapped, line[:space])
			line = line[space+1:]
		}
		wrapped = append(wrapped, line)
	}
	return wrapped
}

// beside returns the marker of the given kind inside parent. It adds one if there is none yet.
func (p *picture) beside(parent *box, kind, title string) *box {
	for _, b := range slices.Backward(parent.Children) {
		if b.Kind == "state" {
			break
		} else if b.Title == title {
			return b
		}
	}
	b := p.add(parent, kind, title)
	p.Asides = append(p.Asides, b.ID)
	return b
}

// addArrow draws a rule once, from its owner. An arrow cannot lead from a
// box into itself, so such a rule starts at a box that stands for any state there.
func (p *picture) addArrow(b *plan.Branch) {
	r := b.Rule
	a := &arrow{From: p.boxOf[r.Owner], To: p.boxOf[b.Target], Lines: label(r), Stack: r.Stack != machine.Plain}
	fromInside := b.Inward || !r.Owner.IsLeaf() && (!p.fromGroups || b.Target == r.Owner)
	if r.Owner == p.Root {
		a.From = p.beside(a.From, "any", "any state")
	} else if fromInside {
		a.From = p.beside(a.From, "any", "any in "+r.Owner.Name)
	}
	switch {
	case r.Stack == machine.Pop:
		a.To = p.beside(a.From.parent, "pop", "pop")
	case r.History == machine.Deep:
		a.To = p.beside(a.To, "history", "H*")
	case r.History == machine.Shallow:
		a.To = p.beside(a.To, "history", "H")
	case !b.Target.IsLeaf() && b.Target.Contains(r.Owner):
		a.To = p.boxOf[b.Target.FirstLeaf()]
		a.Lines = append(a.Lines, "(restarts "+b.Target.Name+")")
	}
	if r.Stack == machine.Push || r.Stack == machine.Clear {
		a.Lines = append(a.Lines, "("+string(r.Stack)+")")
	}
	if joined := strings.Join(a.Lines, " "); len(joined) <= 24 {
		a.Lines = []string{joined}
	}
	a.Lines = wrapAll(a.Lines, 28)
	p.Arrows = append(p.Arrows, a)
}

// Anchor returns the box at which an arrow to b must aim in Graphviz, which cannot aim at a group.
func (b *box) Anchor() *box {
	switch {
	case len(b.Children) == 0:
		return b
	case b.Initial != nil:
		return b.Initial.Anchor()
	}
	return b.Children[0].Anchor()
}
