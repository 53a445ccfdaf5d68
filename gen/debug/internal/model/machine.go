package model

import (
	"fmt"
	"hash/crc32"
	"iter"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/pipeline"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// A Machine is a plan, with the numbers by which records refer to it.
type Machine struct {
	pipeline.Machine
	PackagePath string           // the import path of its package
	ID          uint32           // It changes when the directives do, but not when they only move.
	ByIndex     []*machine.State // all its states, by their Index
}

// Key returns a name that no other machine of a run has.
func (m *Machine) Key() string { return m.PackagePath + "." + m.Name }

func NewMachine(path string, validated pipeline.Machine) *Machine {
	m := &Machine{Machine: validated, PackagePath: path, ByIndex: slices.Collect(validated.Root.Tree())}
	sum := crc32.NewIEEE()
	fmt.Fprintln(sum, m.Key(), machine.Spellings(m.Events), m.Timers, len(m.Slots), m.Clock != nil && m.Clock.Duration)
	for _, s := range m.ByIndex {
		fmt.Fprintln(sum, s.Name, s.Depth, s.Marks(), HooksOf(s))
	}
	for _, r := range m.Rules {
		fmt.Fprintln(sum, r.Owner.Name, r.Source)
	}
	m.ID = sum.Sum32()
	return m
}

// HooksOf returns a state's hooks as written.
func HooksOf(s *machine.State) (lines []string) {
	for i, code := range []*machine.Code{s.Enter, s.Update, s.Exit} {
		for j := 0; code != nil && j < len(code.Source); j++ {
			lines = append(lines, [...]string{"enter ", "update ", "exit "}[i]+code.Source[j])
		}
	}
	for _, d := range s.During {
		for _, line := range d.Code.Source {
			lines = append(lines, "during "+d.Hook.Name+" "+line)
		}
	}
	return lines
}

// Search yields the rules that an offer of the event can come to, from a leaf outward.
func (m *Machine) Search(leaf *machine.State, e *machine.Event) iter.Seq[*plan.Rule] {
	return func(yield func(*plan.Rule) bool) {
		for n := range m.Of(leaf).Applying {
			for _, r := range n.RulesFor(e) {
				if !yield(r) || r.Certain {
					return
				}
			}
		}
	}
}

// RulesAsWritten returns a state's rules in the order of their lines.
func (m *Machine) RulesAsWritten(s *machine.State) []*plan.Rule {
	byLine := func(a, b *plan.Rule) int { return a.Pos.Line - b.Pos.Line }
	return slices.SortedFunc(slices.Values(m.Of(s).All()), byLine)
}
