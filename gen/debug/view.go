package debug

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"

	"github.com/fsmgen/fsmgen/gen/debug/internal/model"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// A Query says what the page is looking at. View chooses a default for whatever it leaves out.
type Query struct {
	Machine  string   `json:"machine"`
	Instance int      `json:"instance"`
	In       *int     `json:"in"`    // list only the machines that are in this state
	Chart    string   `json:"chart"` // the version that the page has
	Step     *int     `json:"step"`  // look at the end of this step,
	Time     *float64 `json:"time"`  // or at this place on the timeline, or else at the present
	Order    int      `json:"order"` // the Order that an earlier view of this place had
	End      *float64 `json:"end"`   // the end of the timeline's window
	Span     float64  `json:"span"`  // the length of that window
}

// A View is all that the page shows, as cmd/fsmdebug/page/view.js describes it.
type View struct {
	Status    string         `json:"status"`
	Ended     bool           `json:"ended"`
	Notes     []string       `json:"notes,omitempty"`
	Machines  []castView     `json:"machines,omitempty"`
	Machine   string         `json:"machine"`
	Version   string         `json:"version"`
	Chart     *chartState    `json:"chart,omitempty"` // unless the page has it
	Instances []instanceView `json:"instances,omitempty"`
	Unlisted  int            `json:"unlisted"`
	Instance  int            `json:"instance"`
	Order     int            `json:"order"` // how far the story is, for the other machines
	Scene     *scene         `json:"scene,omitempty"`
	Timeline  *timeline      `json:"timeline,omitempty"`
	Steps     []stepView     `json:"steps,omitempty"`
	Controls  *Controls      `json:"controls,omitempty"` // of a simulator
}

type castView struct {
	Key    string      `json:"key"`
	Name   string      `json:"name"`
	Live   int         `json:"live"`
	Counts []countView `json:"counts,omitempty"`
}

type countView struct {
	State int    `json:"state"`
	Name  string `json:"name"`
	Count int    `json:"count"`
}

type instanceView struct {
	Number int    `json:"number"`
	Leaves string `json:"leaves"`
	Absent string `json:"absent,omitempty"` // why it is not live
}

type stepView struct {
	Step  int    `json:"step"`
	Time  string `json:"time"`
	Lines []line `json:"lines"`
}

// These bound a view.
const (
	maxListed = 200
	maxSteps  = 40 // on each side of the one that is shown
)

// idleAfter is how long, in milliseconds, a machine with a clock can go without a call while others of its
// type get them, and still be live.
const idleAfter = 2500

// View answers a query.
func (s *Story) View(q Query) *View {
	s.mu.Lock()
	defer s.mu.Unlock()
	v := &View{Status: s.status, Ended: s.ended, Notes: slices.Clone(s.notes)}
	if s.dropped > 0 {
		v.Notes = append(v.Notes,
			fmt.Sprintf("%d records were dropped, because the game was too far ahead.", s.dropped))
	}
	if s.evicted > 0 {
		v.Notes = append(v.Notes,
			fmt.Sprintf("%d machines that were gone or idle have been dropped, to bound memory.", s.evicted))
	}
	if len(s.casts) == 0 {
		return v
	}
	i := slices.IndexFunc(s.casts, func(c *cast) bool { return c.Key() == q.Machine })
	if i < 0 {
		i = max(0, slices.IndexFunc(s.casts, func(c *cast) bool { return len(c.actors) > 0 }))
	}
	c := s.casts[i]
	order := s.steps
	v.Machine = c.Key()
	v.Version = fmt.Sprint(c.ID, s.edition)
	if v.Version != q.Chart {
		v.Chart = new(chartOf(c.Machine, c.Root))
	}
	if a := c.choose(q); a != nil {
		at, now := a.locate(q)
		if q.Step != nil || q.Time != nil {
			order = cmp.Or(q.Order, a.order(at, now, s.steps))
		}
		m := a.past[at]
		v.Instance = a.number
		v.Scene = instant{model.Configuration{Machine: c.Machine, Active: m.Leaves}, m, now}.scene()
		v.Timeline = a.timeline(q, at, now, s.ended)
		v.Steps = a.stepsAround(at)
	}
	for _, other := range s.casts {
		v.Machines = append(v.Machines, other.census(order))
	}
	v.Order = order
	v.Instances, v.Unlisted = c.list(q.In, order, v.Instance)
	return v
}

// choose returns the machine that is asked for, or else the first that is live, or else the last.
func (c *cast) choose(q Query) (chosen *actor) {
	i, found := slices.BinarySearchFunc(c.actors, q.Instance,
		func(a *actor, number int) int { return a.number - number })
	if found && len(c.actors[i].past) > 0 {
		return c.actors[i]
	}
	for _, a := range c.actors {
		if len(a.past) > 0 {
			chosen = a
			if a.goneAt == 0 && !a.isIdle() {
				break
			}
		}
	}
	return chosen
}

func (a *actor) isIdle() bool { return a.Clock != nil && a.latest-a.wall > idleAfter }

// at returns the machine's moment at the point when the story had order moments. If the machine was not live
// then, it also says why.
func (a *actor) at(order int) (m *moment, absent string) {
	i := sort.Search(len(a.past), func(i int) bool { return a.past[i].order > order }) - 1
	switch {
	case i < 0:
		return nil, ""
	case a.goneAt > 0 && a.goneAt <= order || len(a.past[i].Leaves) == 0:
		absent = "gone"
	case i == len(a.past)-1 && a.isIdle():
		absent = "idle"
	}
	return a.past[i], absent
}

func (c *cast) census(order int) castView {
	v := castView{Key: c.Key(), Name: c.Name}
	counts := map[int]int{}
	for _, a := range c.actors {
		if m, absent := a.at(order); m != nil && absent == "" {
			v.Live++
			for _, leaf := range m.Leaves {
				counts[leaf]++
			}
		}
	}
	for _, leaf := range c.LeavesAmong(slices.Sorted(maps.Keys(counts))) {
		v.Counts = append(v.Counts, countView{leaf.Index, leaf.Name, counts[leaf.Index]})
	}
	return v
}

// list returns the machines, the live ones first, and how many more there are.
func (c *cast) list(in *int, order, shown int) (listed []instanceView, more int) {
	for _, wantsLive := range []bool{true, false} {
		for _, a := range c.actors {
			m, absent := a.at(order)
			switch {
			case m == nil || (absent == "") != wantsLive:
			case in != nil && a.number != shown && !slices.Contains(m.Leaves, *in):
			case len(listed) < maxListed || a.number == shown:
				listed = append(listed, instanceView{a.number, c.SpellLeaves(m.Leaves), absent})
			default:
				more++
			}
		}
	}
	return listed, more
}

func (a *actor) stepsAround(at int) (steps []stepView) {
	start := at
	for n := 0; start > 0 && n < maxSteps; start-- {
		n += min(1, len(a.past[start-1].lines))
	}
	for i := start; i < len(a.past) && len(steps) <= 2*maxSteps; i++ {
		if m := a.past[i]; len(m.lines) > 0 {
			steps = append(steps, stepView{a.first + i, a.SpellTime(m.clock), m.lines})
		}
	}
	return steps
}

// A timeline is a window on one machine's past. It is measured on the machine's clock, or in steps if it has
// none.
type timeline struct {
	First  float64    `json:"first"` // the earliest position that is known
	Last   float64    `json:"last"`
	From   float64    `json:"from"` // the window
	To     float64    `json:"to"`
	At     float64    `json:"at"`
	Step   int        `json:"step"`
	Labels [3]string  `json:"labels"` // of From, At and To
	Lanes  []laneView `json:"lanes"`
	Lost   int        `json:"lost"` // steps that were dropped
}

type laneView struct {
	Name  string `json:"name"`
	Stays []stay `json:"stays,omitempty"`
}

type stay struct {
	From  float64 `json:"from"`
	To    float64 `json:"to"`
	State int     `json:"state"`
	Name  string  `json:"name"`
}

// position returns where on the timeline a moment begins, or where the last one ends.
func (a *actor) position(i int) float64 {
	switch {
	case a.Clock == nil:
		return float64(a.first + i)
	case i == len(a.past):
		return a.clock
	}
	return a.past[i].clock
}

// before returns the last moment that begins at or before a position. If there is none, it returns the first
// moment.
func (a *actor) before(position float64) int {
	return max(0, sort.Search(len(a.past), func(i int) bool { return a.position(i) > position })-1)
}

// locate returns the moment and the clock that a query asks for.
func (a *actor) locate(q Query) (at int, clock float64) {
	switch {
	case q.Step != nil:
		at = max(0, min(*q.Step-a.first, len(a.past)-1))
		return at, a.past[at].clock
	case q.Time != nil && a.Clock != nil:
		clock = max(a.past[0].clock, min(*q.Time, a.clock))
		if a.Clock.Kind != machine.Float {
			clock = math.Floor(clock)
		}
		return a.before(clock), clock
	case q.Time != nil:
		return a.before(*q.Time), 0
	}
	return len(a.past) - 1, a.clock
}

// order returns how many moments the whole story had at some time on this machine's clock. Between two of the
// machine's steps, that is an estimate.
func (a *actor) order(at int, clock float64, all int) int {
	m := a.past[at]
	if at+1 < len(a.past) {
		all = a.past[at+1].order - 1
	}
	if clock <= m.clock {
		return m.order
	}
	return m.order + int(float64(all-m.order)*(clock-m.clock)/(a.position(at+1)-m.clock))
}

func (a *actor) timeline(q Query, at int, clock float64, ended bool) *timeline {
	t := &timeline{First: a.position(0), Last: a.position(len(a.past)), At: clock, Step: a.first + at, Lost: a.first}
	label := a.SpellTime
	span := 900 * a.UsualFrame()
	if a.Clock == nil {
		t.At = a.position(at) + 0.5
		span = 30
		label = func(step float64) string { return fmt.Sprintf("step %d", int(step)) }
	}
	if ended || t.Last-t.First < span {
		span = max(t.Last-t.First, a.UsualFrame())
	}
	span = max(cmp.Or(q.Span, span), a.UsualFrame())
	t.To = t.Last
	if q.End != nil {
		t.To = *q.End
	}
	if t.At > t.To || t.At < t.To-span {
		t.To = min(t.At+span/2, t.Last)
	}
	t.From = max(t.First, t.To-span)
	t.To = t.From + span
	t.Labels = [3]string{label(t.From), label(t.At), label(t.To)}
	for _, lane := range a.Lanes {
		t.Lanes = append(t.Lanes, a.lane(lane, t.From, t.To))
	}
	return t
}

// lane returns the stays of one lane within a window. It skips those that are too short to see.
func (a *actor) lane(lane *machine.Lane, from, to float64) laneView {
	v := laneView{Name: lane.Region.Name}
	i := slices.IndexFunc(a.ByIndex, (*machine.State).IsRegion)
	if lane.Index == 0 && i >= 0 { // the first lane goes on through the first region
		v.Name = a.ByIndex[i].Name
	}
	for i := a.before(from); i < len(a.past) && a.position(i) <= to; {
		next := max(i+1, a.before(a.position(i)+(to-from)/600))
		leaf := model.Configuration{Machine: a.Machine, Active: a.past[i].Leaves}.Leaf(lane)
		start := max(from, a.position(i))
		end := min(to, a.position(next))
		n := len(v.Stays)
		switch {
		case leaf == nil || end <= start:
		case n > 0 && v.Stays[n-1].State == leaf.Index && v.Stays[n-1].To == start:
			v.Stays[n-1].To = end
		default:
			v.Stays = append(v.Stays, stay{start, end, leaf.Index, leaf.Name})
		}
		i = next
	}
	return v
}
