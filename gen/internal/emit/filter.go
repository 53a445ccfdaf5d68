package emit

import (
	"go/constant"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// A filter keeps one bit for each event that the active leaves drop. Fire tests it
// inline, which spares a call, a defer and branches that are hard to predict.
type filter struct {
	Filters bool

	filterMarksStart bool // it is never 0 once the machine has started, and no other field says so
	filterSize       int  // in bits
	heard            []heard
	alwaysHeard      []*machine.Event // whatever is active: Fire must reject them, or take them out of the buffer
	hearsFields      []string         // by lane, if there are several
}

// heard is some leaves, and the events that can have an effect in them.
type heard struct {
	leaves []*machine.State
	events []*machine.Event
}

// maxFilteredLanes bounds the fields that each transition joins into the filter.
const maxFilteredLanes = 8

// planFilter gives the machine a filter, unless one is impossible, useless or long.
func (g *generator) planFilter() {
	bits, fits := g.filterBits()
	if !fits || len(g.Lanes) > maxFilteredLanes {
		return
	}
	f := filter{Filters: true, filterSize: sizeFor(bits)}
	f.alwaysHeard = slices.DeleteFunc(slices.Clone(g.Events), func(e *machine.Event) bool { return len(e.Params) == 0 && !g.isBufferable(e) })
	index := map[string]int{}
	length, allDrop, anyDrops := 0, true, false
	for leaf := range g.Root.Tree() {
		if !leaf.IsLeaf() {
			continue
		}
		events := slices.DeleteFunc(slices.Clone(g.Events), func(e *machine.Event) bool { return !g.hears(leaf, e, f.alwaysHeard) })
		key := eventList(events)
		if _, known := index[key]; !known {
			index[key], f.heard = len(f.heard), append(f.heard, heard{events: events})
			length += len(events)
		}
		f.heard[index[key]].leaves = append(f.heard[index[key]].leaves, leaf)
		allDrop, anyDrops = allDrop && len(events) < len(g.Events), anyDrops || len(events) < len(g.Events)
	}
	f.filterMarksStart = !g.Guarded && len(g.Lanes) == 1 && (allDrop || len(g.Events)%8 != 0)
	// A machine with no Go in it is two states and one byte.
	tooBig := !g.HasGo() && (!f.filterMarksStart || bits > 8)
	if !anyDrops || tooBig || length > 2*(len(g.States)+len(g.Rules)) {
		return
	}
	if len(g.Lanes) > 1 {
		f.hearsFields = []string{"hears"}
		for _, lane := range g.lanes[1:] {
			f.hearsFields = append(f.hearsFields, g.member(lane.leaf, "Hears"))
		}
	}
	g.filter = f
}

// hears reports whether a leaf's bit for e is set. With regions, an ignore must be heard where it hides another rule.
func (g *generator) hears(leaf *machine.State, e *machine.Event, always []*machine.Event) bool {
	if len(g.Lanes) == 1 {
		return !leaf.Drops(e) || slices.Contains(always, e)
	}
	for s := range leaf.Outward() {
		if !s.Drops(e) {
			return true
		}
	}
	return false
}

// filterBits returns how many bits it takes to give each event the one at its value, if 64 will do.
func (g *generator) filterBits() (bits int, fits bool) {
	for _, e := range g.Events {
		value, exact := constant.Uint64Val(constant.ToInt(e.Value))
		if !exact || value > 63 {
			return 0, false
		}
		bits = max(bits, int(value)+1)
	}
	return bits, bits > 0
}

// EventBit returns the shift for the event being fired. Its mask spares a range check; a value that is no event has no effect either way.
func (g *generator) EventBit() string { return g.text("($e & %d)", g.filterSize-1) }

func (g *generator) filterFields() block {
	if !g.Filters {
		return nil
	}
	remark := "a bit for each event that has no effect now"
	if g.filterMarksStart {
		remark += "; 0 until the machine starts"
	}
	b := block{g.code("ignored %s", unsignedFor(g.filterSize)).Comment(remark)}
	for i, name := range g.hearsFields {
		b = append(b, g.code("%s %s", name, unsignedFor(g.filterSize)).Commentf("the events that matter to %s", g.lanes[i].leaf))
	}
	return b
}

// regionHears returns the condition that the event being fired matters to a region, or "" if the filter cannot tell.
func (g *generator) regionHears(region *machine.State) string {
	if g.hearsFields == nil || len(g.LanesInside(region)) > 0 {
		return ""
	}
	return g.text("fsm.%s>>%s&1 != 0", g.hearsFields[region.Lane.Index], g.EventBit())
}

// refilterLane returns the statements that bring the filter up to date with a new leaf in one lane.
func (g *generator) refilterLane(lane *machine.Lane, leaf string) block {
	switch {
	case !g.Filters:
		return nil
	case g.hearsFields == nil:
		return block{g.code("fsm.ignored = ^@Heard(%s)", leaf)}
	}
	return block{g.code("fsm.%s = @Heard(%s)", g.hearsFields[lane.Index], leaf), g.joinFilter()}
}

func (g *generator) joinFilter() jen.Code {
	all := "fsm." + strings.Join(g.hearsFields, " | fsm.")
	if len(g.alwaysHeard) > 0 {
		all += g.text(" | @AlwaysHeard")
	}
	return g.code("fsm.ignored = ^(%s)", all)
}

// refilter returns the statement that brings the filter up to date with every lane.
func (g *generator) refilter() block {
	if g.hearsFields == nil {
		return g.refilterLane(g.Root.Lane, "fsm.state")
	}
	return block{g.code("fsm.refilter()")}
}

func bitsOf(events []*machine.Event) string {
	var bits []string
	for _, e := range events {
		bits = append(bits, "1<<"+e.Go)
	}
	return wrap(bits, " | ", " |\n")
}

func (g *generator) filterFunctions() block {
	if !g.Filters {
		return nil
	}
	var cases block
	for _, group := range g.heard {
		if len(group.events) > 0 {
			cases = append(cases, g.clause(stateList(group.leaves), g.code("return %s", bitsOf(group.events))))
		}
	}
	b := block{g.function(g.comment("@Heard returns a bit for each event that can have an effect in $leaf."),
		g.helper("Heard"), g.text("($leaf %s) %s", g.State, unsignedFor(g.filterSize)), append(g.switchOn(g.local("leaf"), cases), g.code("return 0"))...)}
	if g.hearsFields == nil {
		return b
	}
	if len(g.alwaysHeard) > 0 {
		b = append(b, documented(g.comment("@AlwaysHeard has a bit for each event that has parameters or may be in the buffer."),
			jen.Const().Add(g.code("@AlwaysHeard = %s", bitsOf(g.alwaysHeard)))))
	}
	var body block
	for i, lane := range g.Lanes {
		body = append(body, g.code("fsm.%s = @Heard(%s)", g.hearsFields[i], g.leafField(lane)))
	}
	return append(b, g.method(nil, "refilter", "()", append(body, g.joinFilter())...))
}
