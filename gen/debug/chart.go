package debug

import (
	"cmp"
	"slices"

	"github.com/fsmgen/fsmgen/gen/debug/internal/model"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// A chartState is the part of a view that does not change while a machine runs: a state, with all that is inside it.
type chartState struct {
	Index    int          `json:"index"`
	Name     string       `json:"name"`
	Place    string       `json:"place"`
	Marks    []string     `json:"marks,omitempty"`
	Hooks    []string     `json:"hooks,omitempty"`
	Rules    []chartRule  `json:"rules,omitempty"`
	Children []chartState `json:"children,omitempty"`
}

type chartRule struct {
	ID      int    `json:"id"`
	Text    string `json:"text"`
	Place   string `json:"place"`
	Targets []int  `json:"targets,omitempty"`
}

func chartOf(m *model.Machine, s *machine.State) chartState {
	c := chartState{Index: s.Index, Name: s.Name, Place: model.Place(s.Pos), Marks: s.Marks(), Hooks: model.HooksOf(s)}
	for _, r := range m.RulesAsWritten(s) {
		rule := chartRule{ID: r.ID, Text: r.Source, Place: model.Place(r.Pos)}
		for _, target := range r.Targets {
			rule.Targets = append(rule.Targets, target.Index)
		}
		c.Rules = append(c.Rules, rule)
	}
	for _, child := range s.Children {
		c.Children = append(c.Children, chartOf(m, child))
	}
	return c
}

// A scene is one machine at one time.
type scene struct {
	Active map[int]string   `json:"active"` // each active state's timer, by index
	Rules  map[int]standing `json:"rules"`  // by ID
	Arrows []arrow          `json:"arrows,omitempty"`
	Stack  []string         `json:"stack,omitempty"` // the latest push first
	Buffer []string         `json:"buffer,omitempty"`
}

// A standing is how a rule last came out, or what it is waiting for.
type standing struct {
	Tone tone     `json:"tone"`
	Text string   `json:"text"`
	Fill *float64 `json:"fill,omitempty"` // how far its timer has run, from 0 to 1
}

// An arrow starts at a rule, or else at a state.
type arrow struct {
	Rule *int `json:"rule,omitempty"`
	From int  `json:"from"`
	To   int  `json:"to"`
}

// An instant is a moment together with the time that has passed since.
type instant struct {
	model.Configuration
	*moment
	now float64
}

func (at instant) timer(s *machine.State) float64 {
	return at.Snapshot.Timers[at.TimerOf(s)] + at.now - at.read
}

func (at instant) scene() *scene {
	sc := &scene{Active: map[int]string{}, Rules: map[int]standing{}}
	for _, s := range at.ByIndex {
		if !at.IsActive(s) {
			continue
		}
		sc.Active[s.Index] = ""
		if at.Clock != nil && (s != at.Root || at.RootTimer) {
			sc.Active[s.Index] = at.SpellRoughly(at.timer(s))
		}
		for _, r := range at.Of(s).All() {
			sc.Rules[r.ID] = at.standing(r)
		}
	}
	for _, m := range at.moves {
		a := arrow{From: cmp.Or(m.from, at.Root).Index, To: m.to.Index}
		if m.rule != nil {
			a.Rule = &m.rule.ID
			if !at.IsActive(m.rule.Owner) {
				sc.Rules[m.rule.ID] = standing{Tone: taken, Text: "taken"}
			}
		}
		sc.Arrows = append(sc.Arrows, a)
	}
	for _, frame := range slices.Backward(at.StackFrames(at.Snapshot.Stack)) {
		sc.Stack = append(sc.Stack, at.SpellLeaves(frame))
	}
	for i, e := range at.Buffer {
		text := at.Events[e].Name
		if left := at.Left[i]; left >= 0 {
			text += ", for " + at.SpellTime(max(0, left-(at.now-at.read))) + " more"
		}
		sc.Buffer = append(sc.Buffer, text)
	}
	return sc
}

// standing returns the standing of a rule whose owner is active.
func (at instant) standing(r *plan.Rule) standing {
	last := result{}
	ago := ""
	i := slices.IndexFunc(at.results, func(x result) bool { return x.rule == r })
	if i >= 0 {
		last = at.results[i]
		if at.now > last.clock {
			ago = " " + at.SpellRoughly(at.now-last.clock) + " ago"
		}
	}
	isFalse := last.rule != nil && last.outcome == wasFalse
	switch {
	case r.Kind == machine.Finish && r.Owner.Finished(at.Configuration) == machine.False:
		return standing{Tone: waiting, Text: "needs " + words.List(at.unfinished(r.Owner), "and")}
	case r.Kind != machine.Finish && !at.Applies(r.Owner):
		return standing{Tone: plain, Text: "off, since " + r.Owner.Name + " has finished"}
	case r.NeedsStack && len(at.Snapshot.Stack) == 0:
		return standing{Tone: refused, Text: "the stack is empty"}
	case r.IsTimed():
		return at.timed(r, isFalse)
	case last.rule == nil && r.Kind == machine.On:
		return at.untried(r)
	case last.rule == nil && r.Kind == machine.When:
		return standing{Tone: plain, Text: "not tried yet"}
	case last.rule == nil:
		return standing{Tone: plain}
	case isFalse && r.Kind == machine.When:
		return standing{Tone: refused, Text: "false"}
	case isFalse:
		return standing{Tone: refused, Text: "false" + ago}
	case last.outcome == wasTrue:
		return standing{Tone: plain, Text: "true, and already there"}
	}
	return standing{
		Tone: taken,
		Text: cmp.Or(map[machine.RuleKind]string{
			machine.Ignore: "ignored",
			machine.Buffer: "buffered",
		}[r.Kind], "taken") + ago,
	}
}

// untried returns the standing of an on rule that no event has reached. A state inside its owner may have
// taken the event first.
func (at instant) untried(r *plan.Rule) standing {
	for _, leaf := range at.LeavesAmong(at.Leaves) {
		if len(r.Events) > 1 || !r.Owner.Contains(leaf) {
			continue
		}
		rules := slices.Collect(at.Search(leaf, r.Events[0]))
		if len(rules) > 0 && !slices.Contains(rules, r) {
			return standing{Tone: refused, Text: rules[len(rules)-1].Owner.Name + " decides it first"}
		}
	}
	return standing{Tone: waiting, Text: "waits for " + words.List(machine.Spellings(r.Events), "or")}
}

// unfinished returns the final states that are still to be reached for s to finish.
func (at instant) unfinished(s *machine.State) (names []string) {
	if !s.Parallel && s.Finished(at.Configuration) == machine.False {
		return []string{words.List(machine.NamesOf(s.Finals()), "or")}
	}
	for i := 0; s.Parallel && i < len(s.Children); i++ {
		names = append(names, at.unfinished(s.Children[i])...)
	}
	return names
}

func (at instant) timed(r *plan.Rule, isFalse bool) standing {
	wait, known := at.WaitOf(r, at.Snapshot.Slots)
	passed := at.timer(r.Owner) - at.SlotValue(r.Start, at.Snapshot.Slots)
	s := standing{waiting, "in " + at.SpellRoughly(wait-passed), new(1.0)}
	switch {
	case at.SlotValue(r.Spent, at.Snapshot.Slots) != 0:
		s.Tone = taken
		s.Text = "spent"
	case !known:
		s.Text = "its time is still to be evaluated"
		*s.Fill = 0
	case isFalse && r.Kind == machine.After:
		s.Tone = refused
		s.Text = "due, but false"
	case !(passed < wait):
		s.Text = "due"
	default:
		*s.Fill = 0
		if passed > 0 {
			*s.Fill = passed / wait
		}
		if isFalse {
			s.Tone = refused
			s.Text = "false, and again " + s.Text
		}
	}
	return s
}
