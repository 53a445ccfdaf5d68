package oracle

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// An Edit is a change to a chart from the table in docs/saving.md, between saving and loading.
type Edit struct {
	Kind          string
	Before, After *Chart

	lost  *State // of Before: its name is gone
	event int    // whose name is gone, or -1
}

// EditKinds lists the rows of that table.
var EditKinds = []string{
	"add a timed rule", "remove a timed rule", "reorder timed rules", "edit a time", "edit an action",
	"rename a state", "rename a state with was", "rename an event", "rename the machine", "rename the machine with was",
	"stop buffering", "stop using the stack", "move a leaf", "add children", "add a region", "change the clock",
}

// RandomEdit returns a chart with and without an edit of the seed's kind, or nil if that does not apply to it.
func RandomEdit(seed int) *Edit {
	e := &Edit{Kind: EditKinds[seed%len(EditKinds)], Before: Random(seed, 8), After: Random(seed, 8), event: -1}
	for _, c := range []*Chart{e.Before, e.After} {
		c.Crowd = false
		for _, r := range c.Rules {
			r.Do = r.Do || r.isTimed() // two rules that read alike could not be told apart
		}
	}
	if !e.apply(chooser{rand.New(rand.NewPCG(uint64(seed), 13)), e.After}) {
		return nil
	}
	return e
}

func pickAmong[T any](c chooser, all []T, is func(T) bool) (chosen T, ok bool) {
	all = slices.DeleteFunc(slices.Clone(all), func(x T) bool { return !is(x) })
	if len(all) == 0 {
		return chosen, false
	}
	return pick(c, all...), true
}

func (c chooser) removeRules(is func(*Rule) bool) bool {
	had := c.Has(is)
	c.Rules = slices.DeleteFunc(c.Rules, is)
	for _, s := range append([]*State{c.Root}, c.States...) {
		s.Rules = slices.DeleteFunc(s.Rules, is)
	}
	return had
}

func (c chooser) addChild(parent *State) *State {
	child := &State{ID: len(c.States), Name: fmt.Sprintf("%sNew%d", c.Name, len(c.States)), Parent: parent, Enter: true}
	c.States = append(c.States, child)
	parent.Children = append(parent.Children, child)
	return child
}

func (e *Edit) apply(c chooser) bool {
	s := pick(c, c.States...)
	switch e.Kind {
	case "rename a state":
		s.Name = s.Name + "b"
		e.lost = e.Before.States[s.ID]
	case "rename a state with was":
		s.Was = s.Name
		s.Name = s.Name + "b"
	case "rename an event":
		r, ok := pickAmong(c, c.Rules, func(r *Rule) bool { return r.Verb == "buffer" })
		if !ok {
			return false
		}
		e.event = r.Events[0]
		c.EventNames[e.event] += "b"
	case "rename the machine with was":
		c.Was = c.Name
		c.Name = c.Name + "b"
	case "rename the machine":
		c.Name += "b"
	case "stop buffering":
		return c.removeRules(func(r *Rule) bool { return r.Verb == "buffer" })
	case "stop using the stack":
		doneUsesStack := c.Has(func(r *Rule) bool { return r.Verb == "done" && r.Stack != "" })
		return !doneUsesStack && c.removeRules(func(r *Rule) bool { return r.Stack != "" })
	case "move a leaf":
		return c.moveLeaf()
	case "add children":
		s, ok := pickAmong(c, c.States, func(s *State) bool { return s.isLeaf() && !s.Final })
		if ok {
			s.Initial = c.addChild(s)
			return true
		}
		return false
	case "add a region":
		s, ok := pickAmong(c, append([]*State{c.Root}, c.States...), func(s *State) bool {
			return s.Parallel && !s.canFinish()
		})
		return ok && c.addChild(s) != nil
	case "change the clock":
		c.Clock = pick(c, slices.DeleteFunc([]string{"time.Duration", "int32", "int", "float32", "float64"},
			func(clock string) bool { return clock == c.Clock })...)
		return c.Timed
	default:
		return e.editTimedRule(c)
	}
	return true
}

func (c chooser) moveLeaf() bool {
	leaf, ok := pickAmong(c, c.States, func(s *State) bool {
		return s.isLeaf() && !s.Final && !s.isRegion() && s.Parent.Initial != s
	})
	if !ok || c.Has(func(r *Rule) bool { return r.Stack != "" }) { // the stack could then be too deep, which is another row
		return false
	}
	parent, ok := pickAmong(c, append([]*State{c.Root}, c.States...), func(s *State) bool {
		return s != leaf.Parent && !s.isLeaf() && !s.Parallel && s.region() == leaf.region()
	})
	if ok {
		leaf.Parent.Children = slices.DeleteFunc(leaf.Parent.Children, func(s *State) bool { return s == leaf })
		leaf.Parent = parent
		parent.Children = append(parent.Children, leaf)
	}
	return ok
}

func (e *Edit) editTimedRule(c chooser) bool {
	r, ok := pickAmong(c, c.Rules, func(r *Rule) bool { return r.isTimed() && (!r.moves() || r.Time < 0) })
	if !ok {
		return false
	}
	rules := &r.Owner.Rules
	switch e.Kind {
	case "add a timed rule":
		added := &Rule{ID: 900, Owner: r.Owner, Verb: pick(c, "after", "every"), Time: r.Time, Do: true}
		c.Rules = append(c.Rules, added)
		*rules = slices.Insert(*rules, 0, added)
	case "remove a timed rule":
		c.removeRules(func(other *Rule) bool { return other == r })
	case "reorder timed rules":
		*rules = slices.Insert(slices.DeleteFunc(*rules, func(other *Rule) bool { return other == r }), 0, r)
	case "edit a time":
		r.Time = 1 + max(0, r.Time)%3
	case "edit an action":
		r.Edits++
	}
	return true
}

func clockKind(clock string) string {
	return strings.Trim(strings.TrimPrefix(clock, "u"), "0123456789")
}

// refusal returns a word that the error must have, or "" if the save must load.
func (e *Edit) refusal(old *Interpreter) string {
	switch {
	case e.Kind == "rename the machine":
		return "fsm:was"
	case !old.started:
	case clockKind(e.Before.Clock) != clockKind(e.After.Clock):
		return "clock"
	case old.active[e.lost] != nil:
		return "fsm:was"
	case slices.ContainsFunc(old.stack, func(frame map[*State]*stay) bool { return frame[e.lost] != nil }):
		return "fsm:was"
	}
	return ""
}

// carry copies the state of an old interpreter into a new one, as the table in docs/saving.md says that
// loading does.
func (e *Edit) carry(old, in *Interpreter) {
	in.started = old.started
	if !in.started {
		return
	}
	counterparts := func(states []*State) (all []*State) {
		for _, s := range states {
			if s.isLeaf() && s != e.lost {
				all = append(all, in.States[s.ID])
			}
		}
		return all
	}
	restore := func(top *State, stays map[*State]*stay) map[*State]*stay {
		in.active = map[*State]*stay{}
		in.activate(top, counterparts(slices.Collect(maps.Keys(stays))), nil)
		for s, st := range stays {
			if s == old.Root {
				e.carryStay(st, in.Root, in.active[in.Root], old.readsTimer(s))
			} else {
				e.carryStay(st, in.States[s.ID], in.active[in.States[s.ID]], true)
			}
		}
		return in.active
	}
	initial := in.previous
	for _, frame := range old.stack {
		if in.stackRegion() != nil {
			in.stack = append(in.stack, restore(in.stackRegion(), frame))
		}
	}
	restore(in.Root, old.active)
	for in.previous = append(counterparts([]*State{old.previous}), initial)[0]; !in.previous.isLeaf(); {
		in.previous = in.previous.Initial
	}
	for s, leaves := range old.history {
		if !old.Has(func(r *Rule) bool { return r.History == "deep history" && slices.Contains(r.Targets, s) }) {
			leaves = leaves[:1]
		}
		owner := in.States[s.ID]
		known := slices.DeleteFunc(counterparts(leaves), func(leaf *State) bool { return !leaf.inside(owner) })
		if len(known) > 0 && s != e.lost {
			in.history[owner] = known
		}
	}
	in.buffer = slices.DeleteFunc(slices.Clone(old.buffer), func(w waiting) bool {
		return w.event == e.event || e.Kind == "stop buffering"
	})
}

func (c *Chart) readsTimer(s *State) bool {
	return s.Update || c.paints(s) ||
		slices.ContainsFunc(s.Rules, func(r *Rule) bool {
			return r.isTimed() || r.Do || strings.ContainsAny(r.Cond, "?") || r.Late > 0
		})
}

func (e *Edit) carryStay(old *stay, s *State, st *stay, hasTimer bool) {
	if st == nil || !hasTimer {
		return
	}
	st.elapsed = old.elapsed
	for _, r := range s.Rules {
		i := slices.IndexFunc(e.Before.Rules, func(was *Rule) bool { return was.ID == r.ID })
		if i < 0 && r.Verb == "every" {
			st.start[r] = max(0, st.elapsed)
		} else if i >= 0 {
			was := e.Before.Rules[i]
			st.spent[r] = old.spent[was]
			st.start[r] = old.start[was]
			if wait, drawn := old.drawn[was]; drawn && r.Time < 0 {
				st.drawn[r] = wait
			}
		}
	}
}

// Check saves the machine at many moments, loads each save into the edited one, and compares that with the interpreter.
// It returns how many of the saves loaded.
func (e *Edit) Check(stackSizes [2]int, before, after func(*World) Subject) (loaded int, err error) {
	got := NewWorld(e.Before, 1)
	want := NewWorld(e.Before, 1)
	old := NewInterpreter(e.Before, want, stackSizes[0])
	got.Subject = before(got)
	want.Subject = old
	got.Gentle = true
	want.Gentle = true
	for moment := range 60 {
		if err := callBoth(got, want); err != nil {
			return loaded, err
		}
		save := got.Subject.(Saver).Save()
		edited := NewWorld(e.After, moment)
		expected := NewWorld(e.After, moment)
		in := NewInterpreter(e.After, expected, stackSizes[1])
		edited.Subject = after(edited)
		expected.Subject = in
		edited.Gentle = true
		expected.Gentle = true
		err := edited.Subject.(Saver).Load(save)
		refusal := e.refusal(old)
		switch {
		case err == nil && refusal == "":
		case err != nil && refusal != "" && strings.Contains(err.Error(), refusal):
			continue
		case err != nil && len(old.stack) > 0 && strings.Contains(err.Error(), "too deep") &&
			strings.Contains(e.Kind, "time"):
			continue // the edit has made the stack shallower
		default:
			return loaded, fmt.Errorf("loading %s gives the error %v, and should give one with %q", save, err, refusal)
		}
		e.carry(old, in)
		in.owed = in.owes()
		for range 8 {
			if err := callBoth(edited, expected); err != nil {
				return loaded, fmt.Errorf("after loading %s\n%w", save, err)
			}
		}
		loaded++
	}
	return loaded, nil
}
