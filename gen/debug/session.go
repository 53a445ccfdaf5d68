package debug

import (
	"cmp"
	"errors"
	"fmt"
	"go/constant"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fsmgen/fsmgen/gen/debug/internal/probe"
	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/check"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// An Action is what the user of a simulator does. It goes by names, so that it can be done again after an edit.
type Action struct {
	Machine string `json:"machine"`
	Verb    string `json:"verb"` // fire, force, frames, next, set, replay, undo or reset
	Name    string `json:"name"` // of the event, the state, the setting or the problem
	Value   string `json:"value"`
}

// A session is one machine in a simulator. It is its player's world.
type session struct {
	*player
	settings map[string]string // by the name that a setting has
}

// A setting stands for a piece of Go that the simulator cannot run. Rules that have the same text share one.
type setting struct {
	Kind    string   `json:"kind"` // condition, time or target
	Name    string   `json:"name"`
	Value   string   `json:"value"`
	Negated bool     `json:"negated,omitempty"` // the rule has the opposite condition
	Choices []string `json:"choices,omitempty"`
}

// negation matches a condition that is the opposite of a name or a call.
var negation = regexp.MustCompile(`^!([\pL\pN_.]+(?:\([^()]*\))?)$`)

func (s *session) condition(r *plan.Rule) setting {
	c := setting{Kind: "condition", Name: r.Cond.Source[0], Value: strconv.FormatBool(constant.Sign(r.NotBefore) > 0)} // a wait is over once its time has come
	if match := negation.FindStringSubmatch(c.Name); match != nil {
		c.Name, c.Negated, c.Value = match[1], true, "false"
		if !slices.ContainsFunc(s.Rules, func(other *plan.Rule) bool { return other.Cond != nil && other.Cond.Source[0] == c.Name }) {
			c.Value = "true" // so that at first no such rule is taken
		}
	}
	return s.current(c)
}

func (s *session) period(r *plan.Rule) setting {
	return s.current(setting{Kind: "time", Name: r.Time.Source[0], Value: s.Machine.time(60 * s.frame())})
}

func (s *session) target(r *plan.Rule) setting {
	names := machine.NamesOf(r.Targets)
	return s.current(setting{Kind: "target", Name: r.Pick.Source[0] + " of " + strings.Join(names, ", "), Value: names[0], Choices: names})
}

func (s *session) current(c setting) setting {
	c.Value = cmp.Or(s.settings[c.Name], c.Value)
	return c
}

// settingsOf returns what the user can set about a rule.
func (s *session) settingsOf(r *plan.Rule) (all []setting) {
	if r.Time != nil && r.Time.Value == nil {
		all = append(all, s.period(r))
	}
	if r.Cond != nil && r.Formula.IsOpen() {
		all = append(all, s.condition(r))
	}
	if r.Pick != nil {
		all = append(all, s.target(r))
	}
	return all
}

func (s *session) holds(r *plan.Rule) bool {
	c := s.condition(r)
	return (c.Value == "true") != c.Negated
}

func (s *session) time(r *plan.Rule) float64 {
	t, _ := s.parseTime(s.period(r).Value) // set has checked it
	return t
}

func (s *session) pick(r *plan.Rule) *machine.State {
	t := s.target(r)
	return r.Targets[slices.Index(t.Choices, t.Value)]
}

func (m *Machine) parseTime(text string) (float64, error) {
	t, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	example := m.time(90 * m.frame())
	if m.Clock.Duration {
		var d time.Duration
		d, err = time.ParseDuration(strings.TrimSpace(text))
		t = float64(d)
	}
	if err != nil || !(t >= 0 && t < 1<<53) || m.Clock.Kind != machine.Float && t != math.Trunc(t) {
		return 0, fmt.Errorf("%q is no time on this clock: write one such as %s", text, example)
	}
	return t, nil
}

// maxFrames is how many one action can play.
const maxFrames = 3600

// do carries out any action but undo, reset and replay.
func (s *session) do(a Action) error {
	event := slices.IndexFunc(s.Events, func(e *machine.Event) bool { return e.Name == a.Name })
	state := slices.IndexFunc(s.States, func(state *machine.State) bool { return state.Name == a.Name })
	frames, _ := strconv.Atoi(a.Value) // what is no number is no frames
	switch {
	case a.Verb == "set":
		return s.change(a.Name, a.Value)
	case a.Verb == "fire" && event >= 0:
		return s.call(true, func() { s.handle(s.Events[event], probe.Event) })
	case a.Verb == "force" && state >= 0:
		return s.call(true, func() { s.force(s.States[state]) })
	case a.Verb == "next" && s.Clock != nil:
		dt, found := s.due()
		if !found {
			return errors.New("no timer is running")
		}
		return s.call(true, func() { s.update(dt) })
	case a.Verb == "frames" && s.Clock != nil && frames > 0 && frames <= maxFrames:
		for range frames {
			if err := s.call(true, func() { s.update(s.frame()) }); err != nil {
				return err
			}
		}
		return nil
	}
	return fmt.Errorf("%s has nothing to %s by the name %q", s.Name, a.Verb, a.Name)
}

func (s *session) change(name, value string) (err error) {
	for _, r := range s.Rules {
		for _, c := range s.settingsOf(r) {
			switch {
			case c.Name != name:
				continue
			case c.Kind == "time":
				_, err = s.parseTime(value)
			case !slices.Contains(c.Choices, value) && (c.Kind == "target" || value != "true" && value != "false"):
				err = fmt.Errorf("%s cannot be %q", name, value)
			}
			if err == nil {
				s.settings[name] = value
			}
			return err
		}
	}
	return fmt.Errorf("%s has no %s", s.Name, name)
}

// pathOf returns the steps that the problem with this message shows.
func (m *Machine) pathOf(message string) ([]check.Step, bool) {
	i := slices.IndexFunc(m.Problems, func(d *diag.Diagnostic) bool { return d.Message == message && m.Paths[d] != nil })
	if i < 0 {
		return nil, false
	}
	return m.Paths[m.Problems[i]], true
}

// follow takes the validator's steps, from the start. It assumes no times, so each of its after rules gets what it needs and no other fires.
func (s *session) follow(path []check.Step) error {
	return s.call(false, func() {
		s.start(s.Root)
		for _, step := range path {
			switch {
			case step.Force != nil:
				s.force(step.Force)
			case step.Event != nil:
				s.begin(probe.Event, step.Event.Index)
			case step.Done:
				s.begin(probe.Done, 0)
			default:
				dt := s.frame()
				for _, b := range step.Branches {
					if b.Rule.IsTimed() {
						dt = max(dt, s.until(b.Rule))
					}
				}
				s.advance(dt)
			}
			for _, b := range step.Branches {
				s.take(b)
			}
		}
	})
}
