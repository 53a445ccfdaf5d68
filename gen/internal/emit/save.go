package emit

import (
	"maps"
	"slices"
	"strconv"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// A saveView is what the save templates see.
type saveView struct {
	*generator
	SaveSize     int    // a guess, to save growing the text
	LaneLeaves   string // the fields that hold the active leaves
	StackLane    string // the one of those that is in the stack's region
	BufferedList string
	Histories    []savedHistory
	Afters       []string // an element of the table for each after rule that is remembered
}

type savedHistory struct{ State, Cells, Lanes string }

func (g *generator) saving() block {
	if !g.Save {
		return block{g.fixed("noSave")}
	}
	v := &saveView{generator: g, SaveSize: 64 * (1 + len(g.Lanes)), BufferedList: eventList(g.bufferable)}
	var leaves []string
	for _, lane := range g.Lanes {
		leaves = append(leaves, g.leafField(lane))
	}
	v.LaneLeaves = list(leaves)
	for s := range g.Root.Tree() {
		v.addHistory(s)
		v.addAfters(s)
	}
	g.Code.InitializeBlank = g.inset(g.initialize(true))
	g.Code.FinishLoading = g.inset(append(g.open.inside(g.Root, ""), g.refilter()...))
	if !g.Stacks {
		return block{fill(g, "save", v)}
	}
	v.StackLane = g.fieldsOf(g.StackRegion.Lane).leaf
	g.Code.RestoreFrame = g.inset(g.copyCells(g.local("part"), g.local("frame"), g.wholeFrame()))
	return append(block{fill(g, "save", v)}, g.deepestStack()...)
}

func (v *saveView) addHistory(s *machine.State) {
	var cells, lanes []string
	for i, lane := range v.HistoryLanes(s) {
		cells, lanes = append(cells, "fsm."+v.history[s][i]), append(lanes, v.text("$part.%s", v.fieldsOf(lane).leaf))
	}
	if len(cells) > 0 {
		v.Histories = append(v.Histories, savedHistory{s.Name, list(cells), list(lanes)})
	}
}

func (v *saveView) addAfters(s *machine.State) {
	active := "true"
	if s != v.Root {
		active = "fsm.In(" + s.Name + ")"
	}
	switch {
	case v.Stacks && s == v.Root:
		active = v.text("!$forFrame")
	case v.Stacks && !v.StackRegion.Contains(s):
		active = v.text("!$forFrame && %s", active)
	}
	afters := slices.DeleteFunc(slices.Clone(s.Polls), func(r *machine.Rule) bool { return r.Kind != machine.After })
	for i, r := range afters {
		fields := ""
		if r.Spends() {
			fields += ", spent: &fsm." + v.spent[r]
		}
		if r.Draws() {
			fields += ", drawn: &fsm." + v.drawn[r] + ", wait: &fsm." + v.wait[r]
		}
		if fields != "" {
			v.Afters = append(v.Afters, "{name: "+strconv.Quote(s.Name+"#"+strconv.Itoa(i+1))+", active: "+active+fields+"}")
		}
	}
}

// deepestStack returns the function by which loading refuses a stack that could overflow.
func (g *generator) deepestStack() block {
	byDepth := map[int][]*machine.State{}
	for _, leaf := range g.StackRegion.Leaves() {
		if leaf.DeepestStack > 0 {
			byDepth[leaf.DeepestStack] = append(byDepth[leaf.DeepestStack], leaf)
		}
	}
	var cases block
	for _, depth := range slices.Sorted(maps.Keys(byDepth)) {
		cases = append(cases, g.clause(stateList(byDepth[depth]), g.code("return %d", depth)))
	}
	return block{g.function(g.comment("@DeepestStack returns how much the stack can hold while $leaf is active."),
		g.helper("DeepestStack"), g.text("($leaf %s) int", g.State), append(g.switchOn(g.local("leaf"), cases), g.code("return 0"))...)}
}
