// Package debug shows machines at work, for cmd/fsmdebug.
//
// A [Build] runs a game with instrumented machines, whose records a [Log] reads. A [Story] turns records into
// lines and views, and a [Coverage] into shares. A [Simulator] plays machines without a game, and tells a Story the same records.
package debug

import (
	"context"
	"errors"
	"fmt"
	"go/constant"
	"go/token"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/pipeline"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// A Source says where machines are, and which of them are wanted.
type Source struct {
	Dir, Tags, Target string
	Only              []string // the names of machines; none for all
}

// A Machine is a plan, with the numbers by which records refer to it.
type Machine struct {
	pipeline.Machine
	path   string           // of its package
	id     uint32           // changes with its directives, but not with their lines
	states []*machine.State // by index
}

// key names the machine among all of a run.
func (m *Machine) key() string { return m.path + "." + m.Name }

// load validates the packages, and returns their wanted machines that are well formed.
func (s Source) load(sketch bool, patterns []string) (units []*pipeline.Unit, machines []*Machine, err error) {
	config := load.Config{Dir: s.Dir, Tags: s.Tags, Target: s.Target, Optional: true, Sketch: sketch}
	units, err = pipeline.Run(config, patterns, func(u *pipeline.Unit) { u.Validate(context.Background()) })
	for _, u := range units {
		u.Problems.Sort()
		for _, m := range u.Machines {
			if len(s.Only) == 0 || slices.Contains(s.Only, m.Name) {
				machines = append(machines, newMachine(u.Package.Path, m))
			}
		}
	}
	return units, machines, err
}

var errNoMachine = errors.New("there is no machine in these packages: a machine is a type with //fsm:machine above it")

// checkNames reports a wanted machine that is not there.
func (s Source) checkNames(units []*pipeline.Unit) error {
	var names []string
	for _, u := range units {
		for _, m := range u.Outlines {
			names = append(names, m.Name)
		}
	}
	if len(names) == 0 {
		return errNoMachine
	}
	for _, name := range s.Only {
		if !slices.Contains(names, name) {
			return fmt.Errorf("there is no machine %s, only %s", name, words.List(names, "and"))
		}
	}
	return nil
}

func newMachine(path string, validated pipeline.Machine) *Machine {
	m := &Machine{Machine: validated, path: path, states: slices.Collect(validated.Root.Tree())}
	sum := crc32.NewIEEE()
	fmt.Fprintln(sum, m.key(), machine.Spellings(m.Events), m.Timers, len(m.Slots), m.Clock != nil && m.Clock.Duration)
	for _, s := range m.states {
		fmt.Fprintln(sum, s.Name, s.Depth, s.Marks(), hooksOf(s))
	}
	for _, r := range m.Rules {
		fmt.Fprintln(sum, r.Owner.Name, r.Source)
	}
	m.id = sum.Sum32()
	return m
}

// hooksOf returns a state's hooks as written.
func hooksOf(s *machine.State) (lines []string) {
	for i, code := range []*machine.Code{s.Enter, s.Update, s.Exit} {
		for j := 0; code != nil && j < len(code.Source); j++ {
			lines = append(lines, [...]string{"enter ", "update ", "exit "}[i]+code.Source[j])
		}
	}
	return lines
}

// A configuration is the leaf of each lane, by index. A lane whose region is not active holds a state that is no leaf.
type configuration struct {
	*Machine
	lanes []int // none before the start
}

func (c configuration) leaf(lane *machine.Lane) *machine.State {
	if len(c.lanes) == 0 || !c.states[c.lanes[lane.Index]].IsLeaf() {
		return nil
	}
	return c.states[c.lanes[lane.Index]]
}

func (c configuration) has(s *machine.State) bool {
	return c.leaf(s.Lane) != nil && s.Contains(c.leaf(s.Lane))
}

// In implements machine.Active.
func (c configuration) In(s *machine.State) machine.Truth { return machine.Known(c.has(s)) }

// applies reports whether a state is active, and no final child has silenced it.
func (c configuration) applies(s *machine.State) bool {
	return c.has(s) && !slices.ContainsFunc(c.Of(s).SilencedBy, c.has)
}

func (m *Machine) leaves(indexes []int) (leaves []*machine.State) {
	for _, i := range indexes {
		if m.states[i].IsLeaf() {
			leaves = append(leaves, m.states[i])
		}
	}
	return leaves
}

func (m *Machine) spell(indexes []int) string {
	return strings.Join(machine.NamesOf(m.leaves(indexes)), "+")
}

// frames splits a snapshot's stack into the leaves of each push, oldest first.
func (m *Machine) frames(stack []int) [][]int {
	if len(stack) == 0 {
		return nil
	}
	return slices.Collect(slices.Chunk(stack, len(m.LanesOf(m.StackRegion))))
}

// branch returns the way in which a rule is taken, given its computed target and the stack. It is nil if there is none.
func (m *Machine) branch(r *plan.Rule, target int, stack []int) *plan.Branch {
	frames := m.frames(stack)
	for _, b := range r.Branches {
		if r.Pick != nil && b.Target.Index == target || r.Pick == nil && (!r.NeedsStack || len(frames) > 0 && b.Scope.Part().Contains(m.states[frames[len(frames)-1][0]])) {
			return b
		}
	}
	return nil
}

// time returns a time on the machine's clock as people write it.
func (m *Machine) time(t float64) string {
	switch {
	case m.Clock == nil:
		return ""
	case m.Clock.Duration && math.Abs(t) < 1<<62 && math.Abs(t) >= float64(time.Millisecond):
		return time.Duration(t).Round(time.Millisecond).String()
	case m.Clock.Duration && math.Abs(t) < 1<<62:
		return time.Duration(t).String()
	}
	return strconv.FormatFloat(math.Round(t*1000)/1000, 'f', -1, 64)
}

// roughly is time with fewer digits for a long one.
func (m *Machine) roughly(t float64) string {
	second := 1.0
	if m.Clock.Duration {
		second = float64(time.Second)
	}
	switch {
	case t >= 60*second:
		t = math.Round(t/second) * second
	case t >= 10*second:
		t = math.Round(10*t/second) * second / 10
	}
	return m.time(t)
}

// frame returns a usual time step: a sixtieth of a second, or one tick.
func (m *Machine) frame() float64 {
	switch {
	case m.Clock != nil && m.Clock.Duration:
		return float64(time.Second / 60)
	case m.Clock != nil && m.Clock.Kind == machine.Float:
		return 1.0 / 60
	}
	return 1
}

// wait returns a timed rule's time, or false if that is still to be evaluated.
func (m *Machine) wait(r *plan.Rule, slots []float64) (float64, bool) {
	if r.Wait != nil {
		return m.slot(r.Wait, slots), m.slot(r.Drawn, slots) != 0
	}
	wait, _ := constant.Float64Val(r.Time.Value)
	return wait, true
}

// slot returns what a slot holds, or 0 if a rule has no such slot.
func (m *Machine) slot(s *plan.Slot, slots []float64) float64 {
	if s == nil {
		return 0
	}
	return slots[slices.Index(m.Slots, s)]
}

var workingDir, _ = os.Getwd() // without one, paths stay absolute

// relative returns a path, or text that starts with one, as seen from the working directory.
func relative(path string) string {
	if short, err := filepath.Rel(workingDir, path); err == nil && len(short) < len(path) {
		return short
	}
	return path
}

func place(pos token.Position) string { return relative(pos.Filename) + ":" + strconv.Itoa(pos.Line) }

// describe returns a problem as the command prints it.
func describe(problem *diag.Diagnostic) string {
	return relative(problem.Pos.Filename) + strings.TrimPrefix(problem.String(), problem.Pos.Filename)
}

// printable keeps the user's text from steering a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\t' {
			return ' '
		} else if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
