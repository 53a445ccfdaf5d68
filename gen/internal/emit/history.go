package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

func (g *generator) recordHistory(s *machine.State) block {
	var b block
	for i, lane := range g.HistoryLanes(s) {
		b = append(b, g.code("fsm.%s = %s", g.history[s][i], g.leafField(lane)))
	}
	return b
}

// A recall is a state with the kind of history by which it is entered.
type recall struct {
	state   *machine.State
	history machine.History
}

// recall returns the call that swaps the initial leaves of a state that was just entered for those that it remembers.
func (g *generator) recall(key recall) block {
	return block{g.code("fsm.%s()", g.recalls.name(key, func() (string, jen.Code) {
		s, field := key.state, g.leafField(key.state.Lane)
		name, what := g.member("recall", s.Name), "leaves that were"
		body := block{g.code("%s = fsm.%s", field, g.history[s][0])}
		if key.history == machine.Deep {
			for i, lane := range g.LanesInside(s) {
				body = append(body, g.code("%s = fsm.%s", g.leafField(lane), g.history[s][i+1]))
			}
		} else {
			what = "child that was"
			body = append(body, g.switchChild(s, field, func(child *machine.State) block {
				if len(child.Leaves()) == 1 {
					return nil
				}
				return block{g.code("%s = %s", field, child.FirstLeaf().Name)}
			})...)
		}
		doc := g.comment("%s goes back to the %s active when %s was last left.", name, what, s.Name)
		return name, g.method(doc, name, "()", body...)
	}))}
}
