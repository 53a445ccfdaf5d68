package oracle

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Truths is what every run of a chart, taken together, can do.
type Truths struct {
	Entered, Left  map[*State]bool
	Taken, Enabled map[*Rule]bool
	Stacked        map[*Rule]bool // the stack can hold something while the owner's rules apply
	StackDepth     int
	NeverSteps     int // in the shortest run that breaks the claim, or -1
	HomeSteps      int
	Complete       bool // false if there was too much to try, or the stack went past MaxDepth
}

// MaxDepth is the deepest stack that BruteForce follows.
const MaxDepth = 4

// dice is an Env that goes through every sequence of answers.
type dice struct {
	rolls, sides []int
	next         int
}

func (d *dice) roll(sides int) int {
	if d.next == len(d.rolls) {
		d.rolls = append(d.rolls, 0)
		d.sides = append(d.sides, sides)
	}
	d.next++
	return d.rolls[d.next-1]
}

// advance moves to the next sequence, and reports whether there is one.
func (d *dice) advance() bool {
	for d.next = 0; len(d.rolls) > 0; d.rolls, d.sides = d.rolls[:len(d.rolls)-1], d.sides[:len(d.sides)-1] {
		last := len(d.rolls) - 1
		d.rolls[last]++
		if d.rolls[last] < d.sides[last] {
			return true
		}
	}
	return false
}

func (d *dice) Hook(int, int)         {}
func (d *dice) Cond(int, int) bool    { return d.roll(2) == 1 }
func (d *dice) Draw(int) int          { return 9 * d.roll(2) }
func (d *dice) Pick(_, among int) int { return d.roll(among) }

// BruteForce tries every step, with every outcome of every condition, from every configuration that the chart
// can reach. Timers can have any value, and the rules in never are skipped.
func BruteForce(c *Chart, never map[*Rule]bool) Truths { return bruteForce(c, never, false) }

// BruteForceInTime is BruteForce with real timers, in frames of every length that the chart can tell apart.
func BruteForceInTime(c *Chart) Truths { return bruteForce(c, nil, true) }

// longest is greater than every constant time in a chart.
const longest = 4

func bruteForce(c *Chart, never map[*Rule]bool, inTime bool) Truths {
	t := Truths{
		Entered:    map[*State]bool{},
		Left:       map[*State]bool{},
		Taken:      map[*Rule]bool{},
		Enabled:    map[*Rule]bool{},
		Stacked:    map[*Rule]bool{},
		NeverSteps: -1, HomeSteps: -1,
	}
	d := new(dice)
	in := NewInterpreter(c, d, MaxDepth+1)
	in.NoBuffer = true
	in.Stepwise = true
	in.Never = never
	in.Start()
	var timers map[*State]int
	in.Timer = func(s *State) int {
		if _, rolled := timers[s]; !rolled {
			timers[s] = d.roll(4)
		}
		return timers[s]
	}
	frames := 1
	if inTime {
		in.Timer = nil
		frames = longest
	}
	forcing := false
	in.Taken = func(r *Rule) { t.Taken[r] = true }
	in.Changed = func(left []*State) {
		for _, s := range left {
			t.Left[s] = t.Left[s] || !forcing && in.active[s] == nil
		}
		for s := range in.active {
			t.Entered[s] = true
		}
	}
	in.Changed(nil)

	steps := []func(){func() { in.call(in.join) }}
	for dt := range frames {
		steps = append(steps, func() { in.Update(dt) })
	}
	if c.Exact && !inTime {
		steps = append(steps, func() { in.stopAfter(0, 0, false) })
	}
	for e := range c.Events {
		steps = append(steps, func() { in.Fire(e, 0) })
	}
	byRules := len(steps)
	for _, s := range c.States {
		if s.External {
			steps = append(steps, func() { in.Force(s.ID) })
		}
	}

	type place struct {
		memory
		steps int
		next  []int
	}
	places := []*place{{memory: in.memory}}
	ids := map[string]int{in.key(): 0}
	tries := 0
	for i := 0; i < len(places); i++ {
		from := places[i]
		in.memory = from.memory
		t.observe(in)
		mustJoin := in.MustJoin()
		for j, step := range steps {
			if j > 0 && mustJoin {
				break
			}
			for more := true; more; more = d.advance() {
				in.memory = from.forgetDraws()
				timers = map[*State]int{}
				forcing = j >= byRules
				step()
				t.StackDepth = max(t.StackDepth, len(in.stack))
				tries = tries + 1
				if t.StackDepth > MaxDepth || tries > 6000 {
					return t
				}
				key := in.key()
				if _, seen := ids[key]; !seen {
					ids[key] = len(places)
					places = append(places, &place{memory: in.memory, steps: from.steps + 1})
				}
				if !forcing {
					from.next = append(from.next, ids[key])
				}
			}
		}
	}

	leadsHome := make([]bool, len(places))
	for again := true; again; {
		again = false
		for i, p := range places {
			goesHome := func(next int) bool { return leadsHome[next] }
			if !leadsHome[i] && (p.active[c.Home] != nil || slices.ContainsFunc(p.next, goesHome)) {
				leadsHome[i] = true
				again = true
			}
		}
	}
	for i, p := range slices.Backward(places) {
		in.memory = p.memory
		if p.active[c.Never[0]] != nil && p.active[c.Never[1]] != nil {
			t.NeverSteps = p.steps
		}
		isExternal := func(s *State) bool { return s.External }
		if !leadsHome[i] && !in.done(c.Root) && !slices.ContainsFunc(in.within(c.Root), isExternal) {
			t.HomeSteps = p.steps
		}
	}
	t.Complete = true
	return t
}

func (t *Truths) observe(in *Interpreter) {
	mustJoin := in.MustJoin()
	for _, r := range in.Rules {
		if in.active[r.Owner] == nil {
			continue
		}
		isTried := !in.finished(r.Owner) && !mustJoin
		if r.Verb == "done" {
			isTried = in.done(r.Owner)
		}
		if isTried {
			t.Stacked[r] = t.Stacked[r] || len(in.stack) > 0
			t.Enabled[r] = t.Enabled[r] || in.applies(r) && in.test(r, func() bool { return true })
		}
	}
}

// forgetDraws returns a copy in which every wait is drawn again, as if timers could be anything.
func (m memory) forgetDraws() memory {
	m.active = cloneStays(m.active)
	m.history = maps.Clone(m.history)
	for _, st := range m.active {
		clear(st.drawn)
		clear(st.start)
		st.elapsed = min(st.elapsed, longest)
	}
	return m
}

// key spells out all that decides where the interpreter can go.
func (in *Interpreter) key() string {
	var key strings.Builder
	for _, stays := range append(slices.Clip(in.stack), in.active) {
		for _, s := range in.States {
			if stays[s] != nil {
				fmt.Fprint(&key, s.ID, ":", min(stays[s].elapsed, longest), ",")
			}
		}
		for _, r := range in.Rules {
			if st := stays[r.Owner]; st != nil && st.spent[r] && r.moves() {
				fmt.Fprint(&key, "r", r.ID)
			}
		}
		key.WriteByte('|')
	}
	fmt.Fprint(&key, min(in.active[in.Root].elapsed, longest))
	for _, r := range in.Rules {
		for _, target := range r.Targets {
			if r.History != "" && in.active[target] == nil {
				for _, leaf := range in.history[target] {
					fmt.Fprint(&key, target.ID, "h", leaf.ID, ",")
				}
			}
		}
	}
	return key.String()
}

// Missing returns the events that a leaf must decide and does not.
func (c *Chart) Missing(leaf *State) []string {
	names := func(region *State, e int) bool {
		return c.Has(func(r *Rule) bool {
			return r.Owner.Within(region) && r.isAboutEvents() && slices.Contains(r.Events, e)
		})
	}
	var missing []string
	for e := range c.Events {
		decided := leaf.Final || !leaf.isLeaf()
		for s := leaf; s != nil; s = s.Parent {
			decided = decided || s.Partial ||
				slices.ContainsFunc(s.Rules, func(r *Rule) bool {
					return r.isAboutEvents() && (r.Events == nil || slices.Contains(r.Events, e))
				}) ||
				s.isRegion() && !names(s, e) &&
					slices.ContainsFunc(s.Parent.Children, func(sibling *State) bool { return names(sibling, e) })
		}
		if !decided {
			missing = append(missing, c.event(e))
		}
	}
	return missing
}

// NeedsExit reports whether s is a dead end unless some rule leads out of it.
func (s *State) NeedsExit() bool {
	for around := s; around != nil; around = around.Parent {
		if around.External {
			return false
		}
	}
	return s.isLeaf() && !s.isRegion() && !(s.Final && s.Parent.region() == s.Parent)
}
