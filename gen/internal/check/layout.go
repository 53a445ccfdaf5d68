package check

import (
	"math/bits"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// A config is everything that decides what a machine can do next, packed into fields.
type config []uint64

// A field is some bits of a config.
type field struct {
	word  int
	shift uint
	mask  uint64
}

func (c config) get(f field) int { return int(c[f.word] >> f.shift & f.mask) }

func (c config) set(f field, value int) {
	c[f.word] = c[f.word]&^(f.mask<<f.shift) | uint64(value)&f.mask<<f.shift
}

// take copies the masked bits from another config.
func (c config) take(from, mask config) {
	for i := range mask {
		c[i] = c[i]&^mask[i] | from[i]&mask[i]
	}
}

// A layout says where in a config each thing is kept.
type layout struct {
	m     *plan.Plan
	words int
	used  uint // how many bits of the last word are in use

	lanes   []field // 1 + the position of the active leaf in its lane, or 0
	history map[*machine.State][]field
	spends  map[*plan.Rule]field // for after rules that make a transition
	waiting map[*machine.Force]field
	forcing []*machine.Code
	stack   field // an index into explorer.stacks

	areas   map[machine.Scope]*area
	entries map[entry]config
}

// An area is what a transition with one scope replaces.
type area struct {
	mask       config // the bits of its lanes and of its spent rules
	lanes      []*machine.Lane
	remembered []*machine.State // the states in it that have history
}

type entry struct {
	scope  machine.Scope
	target *machine.State
}

func newLayout(m *plan.Plan) *layout {
	l := &layout{
		m: m, words: 1, history: map[*machine.State][]field{}, spends: map[*plan.Rule]field{},
		areas: map[machine.Scope]*area{}, entries: map[entry]config{},
	}
	for _, lane := range m.Lanes {
		l.lanes = append(l.lanes, l.allocate(len(lane.Leaves)))
	}
	for _, s := range m.States {
		for _, lane := range m.HistoryLanes(s) {
			l.history[s] = append(l.history[s], l.allocate(len(lane.Leaves)))
		}
	}
	for _, r := range m.Rules {
		if r.Spent != nil && r.Moves() {
			l.spends[r] = l.allocate(1)
		}
	}
	l.forcing = forcing(m)
	l.waiting = map[*machine.Force]field{}
	for _, code := range l.forcing {
		for _, f := range code.Forces {
			l.waiting[f] = l.allocate(int(machine.True))
		}
	}
	if m.StackRegion != nil {
		l.stack = l.allocate(1<<31 - 1)
	}
	return l
}

func (l *layout) allocate(most int) field {
	size := uint(bits.Len(uint(most)))
	if l.used+size > 64 {
		l.words = l.words + 1
		l.used = 0
	}
	l.used += size
	return field{l.words - 1, l.used - size, 1<<size - 1}
}

// leaf returns the active leaf of a lane, or nil.
func (l *layout) leaf(c config, lane *machine.Lane) *machine.State {
	if n := c.get(l.lanes[lane.Index]); n > 0 {
		return lane.Leaves[n-1]
	}
	return nil
}

func (l *layout) active(c config, s *machine.State) bool {
	lo, hi := s.Span()
	n := c.get(l.lanes[s.Lane.Index])
	return lo < n && n <= hi
}

// silenced reports whether the active state s has an active final child, so that only its done rules apply.
func (l *layout) silenced(c config, s *machine.State) bool {
	return slices.Contains(l.m.Of(s).SilencedBy, l.leaf(c, s.Lane))
}

func (l *layout) area(scope machine.Scope) *area {
	if a := l.areas[scope]; a != nil {
		return a
	}
	a := &area{mask: make(config, l.words), lanes: l.m.LanesOf(scope.Part())}
	for _, lane := range a.lanes {
		a.mask.set(l.lanes[lane.Index], -1)
	}
	for s := range scope.Part().Tree() {
		if !scope.Covers(s) {
			continue
		}
		if s.History != machine.Afresh {
			a.remembered = append(a.remembered, s)
		}
		for _, r := range l.m.Of(s).Polls {
			if f, ok := l.spends[r]; ok {
				a.mask.set(f, 1)
			}
		}
	}
	l.areas[scope] = a
	return a
}

// entering returns the lanes as a transition to target leaves them.
func (l *layout) entering(scope machine.Scope, target *machine.State) config {
	c := l.entries[entry{scope, target}]
	if c == nil {
		c = l.leaves(scope.Top(target), target)
		l.entries[entry{scope, target}] = c
	}
	return c
}

func (l *layout) leaves(top, target *machine.State) config {
	c := make(config, l.words)
	machine.Entered(top, target, func(s *machine.State) {
		_, n := s.Span()
		if s.IsLeaf() {
			c.set(l.lanes[s.Lane.Index], n)
		}
	})
	return c
}
