package machine

import (
	"go/constant"
	"go/token"
	"iter"
	"slices"
)

// A State is a constant of the state type, or the machine itself.
type State struct {
	Name     string
	Pos      token.Position
	Value    constant.Value
	Parent   *State
	Children []*State
	Initial  *State // nil for a leaf or a parallel state

	Parallel, Final, External, Partial bool
	Forced                             bool // A directive may Force it, from another machine or for another entity.
	Enter, Exit, Update                *Code

	During []During // in the order of the machine's hooks
	Rules  []*Rule  // in the order written
	Was    []string // its earlier names

	// Set by Link.
	Index   int // its place in a walk from the outside in, with Root at 0
	Depth   int // Root has 0
	Lane    *Lane
	History History // the deepest kind of history that any rule asks of it

	end    int // Index of the first state beyond its descendants
	lo, hi int // its leaves are Lane.Leaves[lo:hi]
}

// A During is what one state does in one of the machine's hooks.
type During struct {
	Hook *Hook
	Code *Code
}

// CodeDuring returns what the state does in a hook, or nil.
func (s *State) CodeDuring(hook *Hook) *Code {
	for _, d := range s.During {
		if d.Hook == hook {
			return d.Code
		}
	}
	return nil
}

// A Lane is a set of leaves of which at most one is active, so that one variable can hold it. Every machine
// has a first lane. The first region of a parallel state continues its parent's lane, and every later region
// starts a new one.
type Lane struct {
	Index  int
	Region *State // where it starts: Root or a region
	Leaves []*State
}

// Link numbers the states and works out the lanes, once the tree is complete.
func (m *Machine) Link() {
	next := 0
	var visit func(s *State, lane *Lane)
	visit = func(s *State, lane *Lane) {
		if lane == nil {
			lane = &Lane{Index: len(m.Lanes), Region: s}
			m.Lanes = append(m.Lanes, lane)
		}
		s.Index = next
		s.Lane = lane
		s.lo = len(lane.Leaves)
		next++
		if s.IsLeaf() {
			lane.Leaves = append(lane.Leaves, s)
		}
		for _, r := range s.Rules {
			m.linkRule(r)
		}
		for i, child := range s.Children {
			child.Depth = s.Depth + 1
			if s.Parallel && i > 0 {
				visit(child, nil)
			} else {
				visit(child, lane)
			}
		}
		s.end = next
		s.hi = len(lane.Leaves)
	}
	visit(m.Root, nil)
}

func (m *Machine) linkRule(r *Rule) {
	if r.Stack != Plain && m.StackRegion == nil {
		m.StackRegion = r.Owner.Region()
	}
	for _, target := range r.Targets {
		if r.Recalls(target) {
			target.History = max(target.History, r.History)
		}
	}
}

// IsLeaf reports whether s has no children.
func (s *State) IsLeaf() bool { return len(s.Children) == 0 }

// IsRegion reports whether s is a child of a parallel state.
func (s *State) IsRegion() bool { return s.Parent != nil && s.Parent.Parallel }

// Region returns the nearest region at or around s, or else Root.
func (s *State) Region() *State {
	for s.Parent != nil && !s.IsRegion() {
		s = s.Parent
	}
	return s
}

// Contains reports whether other is s or lies inside it.
func (s *State) Contains(other *State) bool { return s.Index <= other.Index && other.Index < s.end }

// Toward returns the child of s that contains inner.
func (s *State) Toward(inner *State) *State {
	for inner.Parent != s {
		inner = inner.Parent
	}
	return inner
}

// Excludes reports whether s and other can never be active together.
func (s *State) Excludes(other *State) bool {
	around := s
	for !around.Contains(other) {
		around = around.Parent
	}
	return around != s && around != other && !around.Parallel
}

// Leaves returns the leaves in the lane of s that are s itself or lie inside it. The state is active exactly
// when one of them is.
func (s *State) Leaves() []*State { return s.Lane.Leaves[s.lo:s.hi] }

// Span returns where Leaves lies in the lane's leaves.
func (s *State) Span() (lo, hi int) { return s.lo, s.hi }

// FirstLeaf returns the first leaf that entering s makes active.
func (s *State) FirstLeaf() *State { return s.LeafToward(s) }

// LeafToward returns the first leaf that entering s on the way to target makes active.
func (s *State) LeafToward(target *State) *State {
	for !s.IsLeaf() {
		if s.Parallel {
			s = s.Children[0]
		} else {
			s = s.Entry(target)
		}
	}
	return s
}

// Marks returns the state's directives that have no arguments, such as final.
func (s *State) Marks() []string {
	var marks []string
	for i, has := range []bool{s.Parent != nil && s.Parent.Initial == s, s.Parallel, s.Final, s.External} {
		if has {
			marks = append(marks, [...]string{"initial", "parallel", "final", "external"}[i])
		}
	}
	return marks
}

// Finals returns the children that finish s.
func (s *State) Finals() []*State {
	var finals []*State
	for _, child := range s.Children {
		if child.Final {
			finals = append(finals, child)
		}
	}
	return finals
}

// CanFinish reports whether s has a final child, or is parallel and all its regions can finish.
func (s *State) CanFinish() bool {
	if s.Parallel {
		return !slices.ContainsFunc(s.Children, func(region *State) bool { return !region.CanFinish() })
	}
	return len(s.Finals()) > 0
}

// Tree yields s and all states inside it, from the outside in.
func (s *State) Tree() iter.Seq[*State] {
	return func(yield func(*State) bool) { s.walk(yield) }
}

func (s *State) walk(yield func(*State) bool) bool {
	if !yield(s) {
		return false
	}
	for _, child := range s.Children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// Any reports whether s or any state inside it satisfies is.
func (s *State) Any(is func(*State) bool) bool {
	return !s.walk(func(s *State) bool { return !is(s) })
}

// Outward yields s and each state around it, ending with Root.
func (s *State) Outward() iter.Seq[*State] {
	return func(yield func(*State) bool) {
		for around := s; around != nil && yield(around); around = around.Parent {
		}
	}
}

// LanesInside returns the lanes that start strictly inside s.
func (m *Machine) LanesInside(s *State) []*Lane {
	at := func(index int) int {
		i, _ := slices.BinarySearchFunc(m.Lanes, index, func(l *Lane, index int) int { return l.Region.Index - index })
		return i
	}
	return m.Lanes[at(s.Index+1):at(s.end)]
}

// LanesOf returns the lane of s, and then those that start inside it.
func (m *Machine) LanesOf(s *State) []*Lane { return append([]*Lane{s.Lane}, m.LanesInside(s)...) }

// ReadsTimer reports whether the state's own directives depend on its timer.
func (s *State) ReadsTimer() bool {
	return slices.ContainsFunc(s.Rules, (*Rule).IsTimed) ||
		slices.ContainsFunc(s.code(), func(c *Code) bool { return c.Reads(Elapsed) })
}

// Forces reports whether the state's own directives call Force with the target.
func (s *State) Forces(target *State) bool {
	return slices.ContainsFunc(s.code(), func(c *Code) bool {
		return c != nil && slices.ContainsFunc(c.Forces, func(f *Force) bool { return f.Target == target })
	})
}

// code returns the Go in the state's own directives. Some entries are nil.
func (s *State) code() []*Code {
	code := []*Code{s.Enter, s.Exit, s.Update}
	for _, d := range s.During {
		code = append(code, d.Code)
	}
	for _, r := range s.Rules {
		code = append(code, r.Cond, r.Time, r.Pick, r.Do)
	}
	return code
}

// NamesOf returns the names of the states.
func NamesOf(states []*State) []string {
	names := make([]string, len(states))
	for i, s := range states {
		names[i] = s.Name
	}
	return names
}
