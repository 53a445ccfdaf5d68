package machine

// Truth is what is known of a condition before the game runs.
type Truth uint8

const (
	False Truth = iota
	Maybe
	True
)

// Known converts a bool.
func Known(b bool) Truth {
	if b {
		return True
	}
	return False
}

// A Formula is a condition reduced to its literals, and its fsm.In and fsm.Done tests.
type Formula struct {
	Op    Op
	Truth Truth    // for Const
	State *State   // for In and Done
	X, Y  *Formula // operands
}

// An Op is the operator at the top of a formula.
type Op uint8

const (
	Const Op = iota
	In
	Done
	Not
	And
	Or
	Equal
)

// Active tells which states are active.
type Active interface{ In(*State) Truth }

// Eval evaluates the formula. A nil formula, the absent condition, is true.
func (f *Formula) Eval(active Active) Truth {
	if f == nil {
		return True
	}
	switch f.Op {
	case Const:
		return f.Truth
	case In:
		return active.In(f.State)
	case Done:
		return f.State.Finished(active)
	case Not:
		return True - f.X.Eval(active)
	}
	x := f.X.Eval(active)
	y := f.Y.Eval(active)
	switch {
	case f.Op == And:
		return min(x, y)
	case f.Op == Or:
		return max(x, y)
	case x == Maybe || y == Maybe:
		return Maybe
	}
	return Known(x == y)
}

// IsOpen reports whether any part of the formula depends on more than the active states.
func (f *Formula) IsOpen() bool {
	return f != nil && (f.Op == Const && f.Truth == Maybe || f.X.IsOpen() || f.Y.IsOpen())
}

// Allows reports whether the formula can come out as want, whichever states are active.
// It may say no for a formula that can.
func (f *Formula) Allows(want bool) bool {
	if f == nil {
		return want
	}
	switch f.Op {
	case Const:
		return f.Truth != Known(!want)
	case Not:
		return f.X.Allows(!want)
	case And, Or:
		if want == (f.Op == And) {
			return f.X.Allows(want) && f.Y.Allows(want)
		}
		return f.X.Allows(want) || f.Y.Allows(want)
	}
	return false
}

// Finished returns whether a final child of s is active, or s is parallel and all its regions have finished.
func (s *State) Finished(active Active) Truth {
	finished := Known(s.Parallel)
	for _, child := range s.Children {
		if s.Parallel {
			finished = min(finished, child.Finished(active))
		} else if child.Final {
			finished = max(finished, active.In(child))
		}
	}
	return finished
}
