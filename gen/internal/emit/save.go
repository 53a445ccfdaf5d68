package emit

import (
	"maps"
	"slices"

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
	Afters       []savedAfters
	MostAfters   int // of one owner
}

type savedHistory struct{ State, Cells, Lanes string }

// savedAfters holds those of one owner's after rules that the machine remembers anything of.
type savedAfters struct {
	Owner string
	Rules []savedAfter
}

type savedAfter struct {
	Index  int // among all the owner's after rules
	Fields string
}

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
	saved := savedAfters{Owner: s.Name}
	for i, r := range slices.DeleteFunc(slices.Clone(s.Polls), func(r *machine.Rule) bool { return r.Kind != machine.After }) {
		var fields []string
		if r.Spends() {
			fields = append(fields, "spent: &fsm."+v.spent[r])
		}
		if r.Draws() {
			fields = append(fields, "drawn: &fsm."+v.drawn[r], "wait: &fsm."+v.wait[r])
		}
		if len(fields) > 0 {
			saved.Rules, v.MostAfters = append(saved.Rules, savedAfter{i, list(fields)}), max(v.MostAfters, i+1)
		}
	}
	if len(saved.Rules) > 0 {
		v.Afters = append(v.Afters, saved)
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
