package machine

// A Scope is the part of the machine that a transition leaves and enters again.
type Scope struct {
	Around *State // This state stays active, and so do the states around it.
	Region *State // If Around is parallel, this is the one region that changes. Otherwise it is nil.
}

// ScopeFor returns the scope of a transition whose outermost entered state is top.
func ScopeFor(top *State) Scope {
	if top.IsRegion() {
		return Scope{top.Parent, top}
	}
	return Scope{Around: top.Parent}
}

// Part returns the state whose lanes the scope covers: Region if there is one, or else Around.
func (sc Scope) Part() *State {
	if sc.Region != nil {
		return sc.Region
	}
	return sc.Around
}

// Covers reports whether a transition with this scope leaves s, if s is active.
func (sc Scope) Covers(s *State) bool { return s != sc.Around && sc.Part().Contains(s) }

// ScopeOf returns the scope of a rule of owner that leads to target.
func ScopeOf(owner, target *State) Scope {
	around := owner
	for around == target || !around.Contains(target) {
		around = around.Parent
	}
	return ScopeFor(around.Toward(target))
}

// Entered calls visit for each state that becomes active when top is entered on the way to target. It goes
// from the outside in.
func Entered(top, target *State, visit func(*State)) {
	visit(top)
	switch {
	case top.Parallel:
		for _, region := range top.Children {
			Entered(region, target, visit)
		}
	case !top.IsLeaf():
		Entered(top.Entry(target), target, visit)
	}
}

// Top returns the outermost state that a transition to target enters.
func (sc Scope) Top(target *State) *State { return sc.Around.Toward(target) }

// Enters reports whether entering top on the way to target makes s active.
func Enters(top, target, s *State) bool {
	if !top.Contains(s) {
		return false
	}
	for ; s != top; s = s.Parent {
		if !s.Parent.Parallel && s != s.Parent.Entry(target) {
			return false
		}
	}
	return true
}

// Entry returns the child that s, which is not parallel, enters on the way to target.
func (s *State) Entry(target *State) *State {
	if s != target && s.Contains(target) {
		return s.Toward(target)
	}
	return s.Initial
}

// InitialLeaves returns the leaves that the machine starts in.
func (m *Machine) InitialLeaves() []*State {
	var leaves []*State
	Entered(m.Root, m.Root, func(s *State) {
		if s.IsLeaf() {
			leaves = append(leaves, s)
		}
	})
	return leaves
}

// HistoryLanes returns the lanes whose leaves the machine remembers when s is left.
func (m *Machine) HistoryLanes(s *State) []*Lane {
	switch s.History {
	case Shallow:
		return []*Lane{s.Lane}
	case Deep:
		return m.LanesOf(s)
	}
	return nil
}

// StackScope returns what a push remembers.
func (m *Machine) StackScope() Scope {
	if m.StackRegion == m.Root {
		return Scope{Around: m.Root}
	}
	return ScopeFor(m.StackRegion)
}
