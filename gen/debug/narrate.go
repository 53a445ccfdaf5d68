package debug

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/debug/internal/model"

	"github.com/fsmgen/fsmgen/gen/debug/internal/probe"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// A line says one thing that has happened.
type line struct {
	Tone  tone   `json:"tone"`
	Text  string `json:"text"`
	Place string `json:"place,omitempty"`
}

// A tone is how the page colours something.
type tone string

const (
	plain    tone = "plain"
	taken    tone = "taken"
	refused  tone = "refused"
	waiting  tone = "waiting"
	alarming tone = "alarming"
)

// A result is how a rule last came out.
type result struct {
	rule    *plan.Rule
	outcome outcome
	clock   float64
}

type outcome uint8

const (
	wasFalse outcome = iota
	wasTrue
	wasTaken
)

// A move is a transition. A Force has no rule.
type move struct {
	rule     *plan.Rule
	from, to *machine.State
}

// A step collects what happens in a step that is still running.
type step struct {
	cause  probe.Cause
	event  *machine.Event // nil if it is about none
	title  string
	failed []*plan.Rule
	kept   *plan.Rule
	took   bool
	moves  []move
}

func (s *Story) say(a *actor, l line) {
	if s.keeps && len(a.lines) < 100 { // a hook may queue thousands of events
		a.lines = append(a.lines, l)
	}
	if s.print != nil {
		s.print(model.Printable(strings.TrimRight(fmt.Sprintf("%9s  %s#%d  %s  %s", a.SpellTime(a.clock),
			a.Name, a.number, l.Text, l.Place), " ")), l.Tone == alarming)
	}
}

func (a *actor) setResult(r *plan.Rule, o outcome) {
	a.results = append(slices.DeleteFunc(a.results, func(old result) bool { return old.rule == r }),
		result{r, o, a.clock})
}

func (s *Story) narrate(a *actor, r *probe.Record) {
	switch r.Kind {
	case probe.Began:
		s.begin(a, r)
	case probe.Queued:
		s.say(a, line{Tone: waiting, Text: titleOf(a.Machine, r) + ": queued, since a step is running"})
	case probe.Alert:
		s.alert(a, r)
	case probe.Gone:
		s.steps++
		a.goneAt = s.steps
	}
	if r.Kind != probe.Tested && r.Kind != probe.Took && r.Kind != probe.Ended {
		return
	}
	if a.step == nil { // The record of its beginning was dropped.
		a.step = &step{cause: probe.Update}
	}
	switch r.Kind {
	case probe.Tested:
		s.tested(a, a.Rules[r.Index], r.Detail != 0)
	case probe.Took:
		s.took(a, a.Rules[r.Index], r.Detail)
	default:
		s.end(a, &r.Snapshot)
	}
}

// titleOf returns the event or the Force that a record is about.
func titleOf(m *model.Machine, r *probe.Record) string {
	switch {
	case r.Cause == probe.Force:
		return "Force(" + m.ByIndex[r.Index].Name + ")"
	case r.Cause != probe.Event && r.Cause != probe.Again:
		return ""
	case r.Index < 0:
		return "a value that is no event"
	case r.Cause == probe.Again:
		return m.Events[r.Index].Name + ", from the buffer"
	case r.Text != "":
		return m.Events[r.Index].Name + "(" + r.Text + ")"
	}
	return m.Events[r.Index].Name
}

func (s *Story) begin(a *actor, r *probe.Record) {
	a.step = &step{cause: r.Cause, title: titleOf(a.Machine, r)}
	before := a.now().Leaves
	switch r.Cause {
	case probe.Event, probe.Again:
		if r.Index >= 0 {
			a.step.event = a.Events[r.Index]
		}
	case probe.Start:
		var leaves []int
		machine.Entered(a.Root, a.ByIndex[r.Index], func(s *machine.State) { leaves = append(leaves, s.Index) })
		s.say(a, line{Tone: taken, Text: "starts in " + a.SpellLeaves(leaves)})
	case probe.Force:
		target := a.ByIndex[r.Index]
		a.results = nil
		a.step.moves = []move{
			{from: model.Configuration{Machine: a.Machine, Active: before}.Leaf(target.Lane), to: target},
		}
		s.say(a, line{Tone: taken, Text: a.step.title + ": from " + a.SpellLeaves(before)})
	case probe.Stop:
		s.say(a, line{Tone: plain, Text: "stops in " + a.SpellLeaves(before)})
	}
}

func (s *Story) tested(a *actor, r *plan.Rule, holds bool) {
	if holds {
		a.setResult(r, wasTrue)
		return
	}
	a.setResult(r, wasFalse)
	a.step.failed = append(a.step.failed, r)
	if r.IsTimed() {
		s.say(a, line{
			refused,
			fmt.Sprintf("%s: due in %s, but %s is false", r.Trigger(), r.Owner.Name, r.Cond.Source[0]),
			model.Place(r.Pos),
		})
	}
}

func (s *Story) took(a *actor, r *plan.Rule, target int) {
	if r.Kind == machine.Buffer {
		a.step.kept = r
		return
	}
	before := a.now()
	title := cmp.Or(a.step.title, r.Trigger())
	a.step.took = true
	b := a.BranchOf(r, target, before.Stack)
	did := ""
	switch {
	case b == nil:
		did = "its target is not in its list"
	case !r.Moves():
		did = "in " + r.Owner.Name + ", do " + r.Do.Source[0]
	default:
		m := move{r, model.Configuration{Machine: a.Machine, Active: before.Leaves}.Leaf(b.Scope.Part().Lane), b.Target}
		to := []string{"", "history ", "deep history "}[r.History]
		frames := a.StackFrames(before.Stack)
		if r.NeedsStack {
			m.to = a.ByIndex[frames[len(frames)-1][0]]
			to = "to "
		}
		if m.from == nil || r.Kind == machine.Finish && r.Owner != a.Root || !r.Owner.Contains(m.from) {
			m.from = r.Owner
		}
		a.results = slices.DeleteFunc(a.results, func(old result) bool { return b.Scope.Covers(old.rule.Owner) })
		a.step.moves = append(a.step.moves, m)
		did = m.from.Name + " -> " + strings.TrimSpace(string(r.Stack)+" "+to+m.to.Name)
	}
	a.setResult(r, wasTaken)
	s.say(a, line{taken, title + ": " + did, model.Place(r.Pos)})
}

func (s *Story) end(a *actor, now *probe.Snapshot) {
	before := a.now()
	st := a.step
	switch {
	case st.cause == probe.Replaced && !slices.Equal(before.Leaves, now.Leaves):
		a.results = nil
		s.say(a,
			line{Tone: plain, Text: "is in " + a.SpellLeaves(now.Leaves) + ", after it was loaded, copied or moved"})
	case st.cause == probe.Update:
		for _, e := range before.Buffer {
			if !slices.Contains(now.Buffer, e) {
				s.say(a, line{Tone: refused, Text: a.Events[e].Name + ": expired in the buffer"})
			}
		}
	case st.took || st.title == "" || st.cause == probe.Force:
	case st.event == nil:
		s.say(a, line{Tone: refused, Text: st.title + ": nothing happens"})
	case st.cause == probe.Event || !slices.Contains(now.Buffer, st.event.Index):
		s.say(a, a.whyNot(now))
	}
	s.commit(a, now)
}

// whyNot returns why no rule has taken the step's event.
func (a *actor) whyNot(now *probe.Snapshot) line {
	st := a.step
	l := line{Tone: refused}
	var reasons []string
	var said []*plan.Rule
	for _, leaf := range a.LeavesAmong(now.Leaves) {
		for r := range a.Search(leaf, st.event) {
			reason := ""
			switch {
			case slices.Contains(said, r):
			case slices.Contains(st.failed, r):
				reason = r.Cond.Source[0] + " is false in " + r.Owner.Name
			case r.NeedsStack && len(now.Stack) == 0:
				reason = r.Owner.Name + " finds the stack empty"
			case r == st.kept && slices.Contains(now.Buffer, st.event.Index):
				l.Tone = waiting
				reason = "buffered by " + r.Owner.Name
				if r.Time != nil {
					reason += " for " + a.SpellTime(now.Left[slices.Index(now.Buffer, st.event.Index)])
				}
			case r.Kind == machine.Ignore:
				reason = "ignored by " + r.Owner.Name
			}
			if reason == "" {
				continue
			}
			said = append(said, r)
			if r.Kind != machine.On {
				a.setResult(r, wasTaken)
			}
			if l.Place != "" {
				reasons[len(reasons)-1] += " (" + l.Place + ")"
			}
			reasons = append(reasons, reason)
			l.Place = model.Place(r.Pos)
		}
	}
	if len(reasons) == 0 {
		reasons = []string{"no rule for it in " + a.SpellLeaves(now.Leaves)}
	}
	l.Text = st.title + ": " + strings.Join(reasons, ", and ")
	return l
}

func (s *Story) alert(a *actor, r *probe.Record) {
	l := line{Tone: alarming, Text: "this call did not return: it panicked", Place: model.Relative(r.Text)}
	switch r.Detail {
	case probe.OtherContext:
		l.Text = fmt.Sprintf("FAULT: that was queued with another context, and will run with the %s of the "+
			"running call: put data for one event in //fsm:params", a.Context[r.Index].Name)
	case probe.Moved:
		l.Text = "FAULT: it was copied or moved during its step, as by append in a hook, and no step " +
			"will end here: spawn and remove after the loop"
	}
	s.say(a, l)
	s.note(fmt.Sprintf("%s, at %s: %s", a.Name, l.Place,
		strings.Replace(strings.TrimPrefix(l.Text, "FAULT: "), "that was", "an event was", 1)))
	if a.step == nil {
		s.commit(a, nil)
	}
}
