package emit

import (
	"fmt"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// storage says which field holds what. States that are never active together share their fields.
type storage struct {
	lanes   []*laneFields
	spent   map[*machine.Rule]string
	wait    map[*machine.Rule]string
	drawn   map[*machine.Rule]string
	history map[*machine.State][]string // one for each of its HistoryLanes
}

// laneFields holds the fields of one lane.
type laneFields struct {
	leaf, getter string
	timers       string  // an array by level, unless the machine is flat
	levels       int     // how deep its states are nested
	afters       []*cell // what its after rules remember
}

// A cell is a field, or an element of one, that belongs to the active state at one level of a lane.
type cell struct {
	path, typ, value string
	level            int
}

// level returns how far s lies below the top of its lane. Root has -1.
func level(s *machine.State) int { return s.Depth - max(1, s.Lane.Region.Depth) }

func (g *generator) allocate() {
	g.storage = &storage{spent: map[*machine.Rule]string{}, wait: map[*machine.Rule]string{}, drawn: map[*machine.Rule]string{}, history: map[*machine.State][]string{}}
	g.lanes = []*laneFields{{leaf: "state", getter: "State", timers: "elapsed"}}
	for _, lane := range g.Lanes[1:] {
		name := lane.Region.Name
		g.lanes = append(g.lanes, &laneFields{leaf: g.member(name), getter: g.member(name, "Leaf"), timers: g.member(name, "Elapsed")})
	}
	type slot struct {
		lane    *machine.Lane
		level   int
		kind    string
		ordinal int
	}
	slots := map[slot]string{}
	for s := range g.Root.Tree() {
		fields := g.fieldsOf(s.Lane)
		fields.levels = max(fields.levels, level(s)+1)
		used := map[string]int{}
		field := func(kind, typ, zero string) string {
			at := slot{s.Lane, level(s), kind, used[kind]}
			if used[kind]++; slots[at] == "" {
				if slots[at] = g.member(kind); s.Lane.Index > 0 {
					delete(g.members, slots[at])
					slots[at] = g.member(fields.leaf, kind)
				}
				fields.afters = append(fields.afters, &cell{slots[at], typ, zero, at.level})
			}
			return slots[at]
		}
		for _, r := range s.Polls {
			if r.Draws() {
				g.wait[r], g.drawn[r] = field("wait", g.Clock.Go, "0"), field("drawn", "bool", "false")
			}
			if r.Spends() {
				g.spent[r] = field("spent", "bool", "false")
			}
		}
		for i, lane := range g.HistoryLanes(s) {
			parts := []string{"last", "In", s.Name}
			if i > 0 {
				parts = append(parts, lane.Region.Name)
			}
			g.history[s] = append(g.history[s], g.member(parts...))
		}
	}
}

func (g *generator) fieldsOf(lane *machine.Lane) *laneFields { return g.lanes[lane.Index] }

// leafField returns the field that holds the active leaf of a lane, once the machine has started.
func (g *generator) leafField(lane *machine.Lane) string { return "fsm." + g.fieldsOf(lane).leaf }

// leafQuery returns the active leaf of a lane, started or not.
func (g *generator) leafQuery(lane *machine.Lane) string {
	return "fsm." + g.fieldsOf(lane).getter + "()"
}

func (g *generator) timerPath(lane *machine.Lane, level int) string {
	switch {
	case level < 0:
		return "age"
	case !g.Nested:
		return "elapsed"
	}
	return fmt.Sprintf("%s[%d]", g.fieldsOf(lane).timers, level)
}

func (g *generator) timer(s *machine.State) string { return "fsm." + g.timerPath(s.Lane, level(s)) }

// cells returns the timers and after fields of a lane, from a level inward.
// A timer below the active leaf's runs with the leaf's, so all can tick without a test.
func (g *generator) cells(lane *machine.Lane, from int) []*cell {
	var cells []*cell
	for level := from; g.Clock != nil && level < g.fieldsOf(lane).levels; level++ {
		cells = append(cells, &cell{path: g.timerPath(lane, level), value: "0", level: level})
	}
	for _, c := range g.fieldsOf(lane).afters {
		if c.level >= from {
			cells = append(cells, c)
		}
	}
	return cells
}

// assignAll returns statements that set each cell of a struct, a few to a line.
func (g *generator) assignAll(holder string, cells []*cell, value func(*cell) string) block {
	var b block
	var left, right []string
	for i, c := range cells {
		left, right = append(left, holder+"."+c.path), append(right, value(c))
		if line := strings.Join(left, ", ") + " = " + strings.Join(right, ", "); i == len(cells)-1 || len(line) > lineWidth*2/3 {
			b, left, right = append(b, g.splice(line)), nil, nil
		}
	}
	return b
}

func (g *generator) reset(cells []*cell) block {
	return g.assignAll("fsm", cells, func(c *cell) string { return c.value })
}

func (g *generator) copyCells(to, from string, cells []*cell) block {
	return g.assignAll(to, cells, func(c *cell) string { return from + "." + c.path })
}

// parked returns what the lane's field holds while its region is not active: the parallel state.
func parked(lane *machine.Lane) string { return lane.Region.Parent.Name }

// isPermanent reports whether the lane always has an active leaf, and so is never parked.
func isPermanent(lane *machine.Lane) bool { return lane.Region.Depth <= 1 }

// entryLeaf returns what a lane holds once top has been entered afresh.
func entryLeaf(top *machine.State, lane *machine.Lane) string {
	switch {
	case lane == top.Lane:
		return top.FirstLeaf().Name
	case machine.Enters(top, top, lane.Region):
		return lane.Region.FirstLeaf().Name
	}
	return parked(lane)
}

// initialize returns the statements that put a zero machine in its initial states.
// A blank one has its regions parked instead, for loading to fill.
func (g *generator) initialize(blank bool) block {
	first := g.Root.FirstLeaf().Name
	cells := []*cell{{path: "state", value: first}, {path: "previous", value: first}}
	if phase := g.phaseField(); phase != nil && (blank || !g.Guarded || g.Code.EnterInitial == "") { // else the step sets it
		cells = append(cells, phase)
	}
	for _, lane := range g.Lanes[1:] {
		c := &cell{path: g.fieldsOf(lane).leaf, value: entryLeaf(g.Root, lane)}
		if blank && !isPermanent(lane) {
			c.value = parked(lane)
		}
		cells = append(cells, c)
	}
	for _, s := range g.States {
		for i, lane := range g.HistoryLanes(s) {
			cells = append(cells, &cell{path: g.history[s][i], value: entryLeaf(s, lane)})
		}
	}
	return append(g.reset(cells), g.refilter()...)
}
