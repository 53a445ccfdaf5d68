package debug

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/fsmgen/fsmgen/gen/debug/internal/model"

	"github.com/fsmgen/fsmgen/gen/debug/internal/probe"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// A Coverage is the states that a run has entered and the rules that it has taken.
type Coverage struct {
	machines []*model.Machine
	entered  map[*machine.State]bool
	taken    map[*plan.Rule]bool
}

// NewCoverage returns a coverage in which nothing has happened yet.
func NewCoverage(machines []*model.Machine) *Coverage {
	return &Coverage{machines, map[*machine.State]bool{}, map[*plan.Rule]bool{}}
}

// Add counts some records.
func (c *Coverage) Add(records []byte) error {
	return eachRecord(records, func(r *probe.Record) bool {
		i := slices.IndexFunc(c.machines, func(m *model.Machine) bool { return m.ID == r.Machine })
		switch {
		case i < 0:
		case !fits(c.machines[i], r):
			return false
		case r.Kind == probe.Covered:
			c.taken[c.machines[i].Rules[r.Index]] = true
		case r.Kind == probe.Entered:
			for s := range c.machines[i].ByIndex[r.Index].Outward() {
				c.entered[s] = true
			}
		}
		return true
	})
}

// counts reports whether a rule counts for coverage. An ignore rule does nothing, so it does not. Nor does a
// buffer rule that an on rule always comes before.
func counts(m *model.Machine, r *plan.Rule) bool {
	for _, leaf := range m.States {
		if r.Kind != machine.Buffer || !leaf.IsLeaf() || !r.Owner.Contains(leaf) {
			continue
		}
		comesToRule := func(e *machine.Event) bool { return slices.Contains(slices.Collect(m.Search(leaf, e)), r) }
		if slices.ContainsFunc(r.Events, comesToRule) {
			return true
		}
	}
	return len(r.Branches) > 0
}

type share struct{ some, all int }

func (s *share) count(covered bool) {
	s.all++
	if covered {
		s.some++
	}
}

func (s share) percent() float64 {
	if s.all == 0 {
		return 100
	}
	return float64(100*s.some) / float64(s.all)
}

// String rounds down, so that 100% means all.
func (s share) String() string {
	return fmt.Sprintf("%d of %d (%.1f%%)", s.some, s.all, math.Floor(10*s.percent())/10)
}

// Report writes each state that was never entered and each rule that was never taken, and then a table of
// totals. It returns the lower of the two overall percentages.
func (c *Coverage) Report(w io.Writer) float64 {
	var states, rules share
	var table []string
	for _, m := range c.machines {
		var ownStates, ownRules share
		for _, s := range m.ByIndex {
			for _, r := range m.RulesAsWritten(s) {
				if !counts(m, r) {
					continue
				}
				ownRules.count(c.taken[r])
				if !c.taken[r] {
					fmt.Fprintf(w, "%s: never taken: %s: %s\n", model.Place(r.Pos), s.Name, model.Printable(r.Source))
				}
			}
			if s == m.Root {
				continue
			}
			ownStates.count(c.entered[s])
			if !c.entered[s] {
				fmt.Fprintf(w, "%s: never entered: %s\n", model.Place(s.Pos), s.Name)
			}
		}
		states = share{states.some + ownStates.some, states.all + ownStates.all}
		rules = share{rules.some + ownRules.some, rules.all + ownRules.all}
		table = append(table, fmt.Sprintf("%s.%s\tstates %v\trules %v\n", m.Package, m.Name, ownStates, ownRules))
	}
	columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(columns, "%stotal\tstates %v\trules %v\n", strings.Join(table, ""), states, rules)
	columns.Flush()
	return min(states.percent(), rules.percent())
}
