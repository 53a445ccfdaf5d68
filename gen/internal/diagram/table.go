package diagram

import (
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// A row is what one state does on each event, and then on each Update. A cell has a line for each rule.
type row struct {
	State  string
	Depth  int
	Faults []string
	Cells  [][]string
}

// Columns returns the headings of the state-by-event table, after the first.
func (d Drawing) Columns() []string {
	var columns []string
	for _, e := range d.Events {
		columns = append(columns, e.Source)
	}
	if d.polls() {
		columns = append(columns, "Update")
	}
	if len(d.Joins) > 0 {
		columns = append(columns, "Finished")
	}
	return columns
}

func (d Drawing) polls() bool {
	return d.Root.Any(func(s *machine.State) bool { return len(d.Of(s).UpdateRules()) > 0 })
}

// Inherits reports whether a cell can refer to a state further out.
func (d Drawing) Inherits() bool { return d.HasNesting() || len(d.Of(d.Root).Offers) > 0 }

// Rows returns the body of the table.
func (d Drawing) Rows() []row {
	var rows []row
	polls := d.polls()
	for s := range d.Root.Tree() {
		r := row{State: s.Name, Depth: max(0, s.Depth-1), Faults: d.faults(s)}
		if s == d.Root {
			r.State = "any state"
			if len(s.Rules) == 0 {
				continue
			}
		}
		for _, e := range d.Events {
			r.Cells = append(r.Cells, d.cell(s, e))
		}
		if polls {
			r.Cells = append(r.Cells, outcomes(d.Of(s).UpdateRules()))
		}
		if len(d.Joins) > 0 {
			r.Cells = append(r.Cells, outcomes(d.Of(s).Joins))
		}
		rows = append(rows, r)
	}
	return rows
}

func (d Drawing) cell(s *machine.State, e *machine.Event) []string {
	if slices.Contains(d.Missing[s], e) {
		return []string{"MISSING"}
	}
	for owner := range d.Of(s).Applying {
		rules := owner.RulesFor(e)
		switch {
		case len(rules) == 0:
		case owner.State == s:
			return outcomes(rules)
		case !s.IsLeaf():
			return nil
		case owner.State == d.Root:
			return []string{"↑ any state"}
		default:
			return []string{"↑ " + owner.Name}
		}
	}
	return nil
}

// outcomes returns the rules as written, but without their events, since the column shows those.
func outcomes(rules []*plan.Rule) []string {
	var lines []string
	for _, r := range rules {
		var parts []string
		switch r.Kind {
		case machine.When, machine.After, machine.Every:
			parts = append(parts, r.Trigger())
		case machine.Ignore, machine.Buffer:
			parts = append(parts, string(r.Kind))
			if r.Time != nil {
				parts = append(parts, "for", r.Time.Source[0])
			}
		}
		if r.Cond != nil && r.Kind != machine.When {
			parts = append(parts, "if", r.Cond.Source[0])
		}
		if r.Moves() {
			parts = append(parts, "→", string(r.Stack), histories[r.History])
		}
		if r.Pick != nil {
			parts = append(parts, r.Pick.Source[0], "of")
		}
		parts = append(parts, strings.Join(machine.NamesOf(r.Targets), ", "))
		if r.Do != nil {
			parts = append(parts, "do", r.Do.Source[0])
		}
		lines = append(lines, strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " "))
	}
	return lines
}

var histories = map[machine.History]string{machine.Shallow: "history", machine.Deep: "deep history"}
