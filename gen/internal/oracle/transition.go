package oracle

import (
	"maps"
	"slices"
)

// scope returns the owner if the targets lie strictly inside it, or else the nearest state that strictly
// contains it and them.
func scope(owner *State, targets []*State) *State {
	for slices.ContainsFunc(targets, func(t *State) bool { return !t.inside(owner) }) {
		owner = owner.Parent
	}
	return owner
}

func toward(outer, inner *State) *State {
	for inner.Parent != outer {
		inner = inner.Parent
	}
	return inner
}

// target returns where a rule leads, or nil.
func (in *Interpreter) target(r *Rule) *State {
	if r.Computed {
		return r.Targets[in.Env.Pick(r.ID, len(r.Targets))]
	}
	return append(slices.Clip(r.Targets), nil)[0]
}

func (in *Interpreter) take(r *Rule, target *State, amount int) {
	targets := []*State{target}
	switch {
	case !r.moves():
		in.active[r.Owner].spent[r] = r.Verb == "after"
		in.Env.Hook(r.ID, in.sees(r, amount))
		return
	case r.Stack == "pop":
		targets = slices.DeleteFunc(slices.Collect(maps.Keys(in.stack[len(in.stack)-1])),
			func(s *State) bool { return !s.isLeaf() })
	case r.Stack == "push" && len(in.stack) == in.StackSize:
		panic("full stack")
	}
	in.transition(scope(r.Owner, targets), targets, r, amount)
}

// transition leaves and enters the states inside around. A Force has no rule.
func (in *Interpreter) transition(around *State, targets []*State, r *Rule, amount int) {
	forced := r == nil
	if forced {
		r = &Rule{}
	}
	holdsTarget := func(s *State) bool {
		return slices.ContainsFunc(targets, func(t *State) bool { return t.Within(s) })
	}
	var leaving, entering []*State
	for _, child := range around.Children {
		if holdsTarget(child) {
			entering = append(entering, child)
		}
		if in.active[child] != nil && (!around.Parallel || holdsTarget(child)) {
			leaving = append(leaving, child)
		}
	}

	// 1. Exit hooks.
	for _, s := range slices.Backward(leaving) {
		in.exit(s, bonus(r.Stack == "push"))
	}
	// 2. The action.
	if r.Do {
		in.Env.Hook(r.ID, in.sees(r, amount))
	}
	// 3. The change.
	if r.Verb == "after" {
		in.active[r.Owner].spent[r] = true
	}
	region := in.stackRegion()
	var resumed map[*State]*stay
	switch {
	case r.Stack == "push":
		frame := cloneStays(in.active)
		maps.DeleteFunc(frame, func(s *State, _ *stay) bool { return !s.Within(region) })
		in.stack = append(slices.Clip(in.stack), frame)
	case r.Stack == "pop":
		resumed = cloneStays(in.stack[len(in.stack)-1])
		in.stack = in.stack[:len(in.stack)-1]
	case r.Stack == "clear", forced && targets[0].Within(region), slices.ContainsFunc(leaving, region.Within):
		in.stack = nil
	}
	in.previous = in.leaves(leaving[0])[0]
	in.moved = true
	in.joins = true
	var left []*State
	for _, top := range leaving {
		for _, s := range in.within(top) {
			left = append(left, s)
			in.history[s] = in.leaves(s)
			delete(in.active, s)
		}
	}
	if last := in.history[targets[0]]; r.History == "deep history" && last != nil {
		targets = last
	} else if r.History == "history" && last != nil {
		targets = []*State{toward(targets[0], last[0])}
	}
	for _, s := range entering {
		in.activate(s, targets, resumed)
	}
	if in.Changed != nil {
		in.Changed(left)
	}
	// 4. Enter hooks.
	for _, s := range entering {
		in.enter(s, bonus(r.Stack == "pop"))
	}
	// 5. The observer.
	if in.Observes {
		in.Env.Hook(observeHook, 100*in.previous.ID+in.leaves(entering[0])[0].ID)
	}
}

// bonus is how a hook shows suspended or resumed.
func bonus(flag bool) int {
	if flag {
		return 500
	}
	return 0
}

func newStay() *stay {
	return &stay{drawn: map[*Rule]int{}, spent: map[*Rule]bool{}, start: map[*Rule]int{}}
}

func (in *Interpreter) activate(s *State, targets []*State, resumed map[*State]*stay) {
	in.active[s] = resumed[s]
	if resumed == nil {
		in.active[s] = newStay()
	}
	next := s.Initial
	for _, t := range targets {
		if t.inside(s) {
			next = toward(s, t)
		}
	}
	for _, child := range s.Children {
		if s.Parallel || child == next {
			in.activate(child, targets, resumed)
		}
	}
}

func (in *Interpreter) enter(top *State, bonus int) {
	for _, s := range in.within(top) {
		if s.Enter {
			in.Env.Hook(enterHook(s), in.active[s].elapsed+bonus)
		}
	}
}

func (in *Interpreter) exit(top *State, bonus int) {
	for _, s := range slices.Backward(in.within(top)) {
		if s.Exit {
			in.Env.Hook(exitHook(s), in.active[s].elapsed+bonus)
		}
	}
}
