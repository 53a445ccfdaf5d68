package simulate

import (
	"cmp"
	"errors"
	"fmt"
	"go/constant"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fsmgen/fsmgen/gen/debug"
	"github.com/fsmgen/fsmgen/gen/debug/internal/model"
	"github.com/fsmgen/fsmgen/gen/debug/internal/player"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/check"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// An Action is what the user of a simulator does. It goes by names, so that it can be done again after an edit.
type Action struct {
	Machine string `json:"machine"`
	Verb    string `json:"verb"` // fire, force, hook, frames, next, set, replay, undo or reset
	Name    string `json:"name"` // of the event, the state, the setting or the problem
	Value   string `json:"value"`
}

// A session is one machine in a simulator. It answers for the Go that its player cannot run.
type session struct {
	*player.Player
	settings map[string]string // by the name that a setting has
}

// negation matches a condition that is the opposite of a name or a call.
var negation = regexp.MustCompile(`^!([\pL\pN_.]+(?:\([^()]*\))?)$`)

func (s *session) condition(r *plan.Rule) debug.Setting {
	c := debug.Setting{
		Kind:  "condition",
		Name:  r.Cond.Source[0],
		Value: strconv.FormatBool(constant.Sign(r.NotBefore) > 0),
	} // A condition that waits for elapsed is true by default, once its time has come.
	if match := negation.FindStringSubmatch(c.Name); match != nil {
		c.Name = match[1]
		c.Negated = true
		c.Value = "false"
		isOpposite := func(other *plan.Rule) bool { return other.Cond != nil && other.Cond.Source[0] == c.Name }
		if !slices.ContainsFunc(s.Rules, isOpposite) {
			c.Value = "true" // This way the rule is not taken until the user says so.
		}
	}
	return s.current(c)
}

func (s *session) period(r *plan.Rule) debug.Setting {
	return s.current(debug.Setting{
		Kind:  "time",
		Name:  r.Time.Source[0],
		Value: s.Machine.SpellTime(60 * s.UsualFrame()),
	})
}

func (s *session) target(r *plan.Rule) debug.Setting {
	names := machine.NamesOf(r.Targets)
	return s.current(debug.Setting{
		Kind:    "target",
		Name:    r.Pick.Source[0] + " of " + strings.Join(names, ", "),
		Value:   names[0],
		Choices: names,
	})
}

func (s *session) current(c debug.Setting) debug.Setting {
	c.Value = cmp.Or(s.settings[c.Name], c.Value)
	return c
}

// settingsOf returns what the user can set about a rule.
func (s *session) settingsOf(r *plan.Rule) (all []debug.Setting) {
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

func (s *session) Holds(r *plan.Rule) bool {
	c := s.condition(r)
	return (c.Value == "true") != c.Negated
}

func (s *session) Time(r *plan.Rule) float64 {
	t, _ := s.ParseTime(s.period(r).Value) // It was checked when it was set.
	return t
}

func (s *session) Pick(r *plan.Rule) *machine.State {
	t := s.target(r)
	return r.Targets[slices.Index(t.Choices, t.Value)]
}

// maxFrames is how many one action can play.
const maxFrames = 3600

// do carries out any action but undo, reset and replay.
func (s *session) do(a Action) error {
	event := slices.IndexFunc(s.Events, func(e *machine.Event) bool { return e.Name == a.Name })
	state := slices.IndexFunc(s.States, func(state *machine.State) bool { return state.Name == a.Name })
	hook := slices.IndexFunc(s.Hooks, func(h *machine.Hook) bool { return h.Name == a.Name })
	frames, _ := strconv.Atoi(a.Value) // If it is not a number, frames is 0, which is refused below.
	switch {
	case a.Verb == "set":
		return s.change(a.Name, a.Value)
	case a.Verb == "fire" && event >= 0:
		return s.Fire(s.Events[event])
	case a.Verb == "force" && state >= 0:
		return s.Force(s.States[state])
	case a.Verb == "hook" && hook >= 0:
		return s.Run(s.Hooks[hook])
	case a.Verb == "next" && s.Clock != nil:
		dt, found := s.Due()
		if !found {
			return errors.New("no timer is running")
		}
		return s.Update(dt)
	case a.Verb == "frames" && s.Clock != nil && frames > 0 && frames <= maxFrames:
		for range frames {
			if err := s.Update(s.UsualFrame()); err != nil {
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
				_, err = s.ParseTime(value)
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
func pathOf(m *model.Machine, message string) ([]check.Step, bool) {
	i := slices.IndexFunc(m.Problems, func(d *diag.Diagnostic) bool {
		return d.Message == message && m.Paths[d] != nil
	})
	if i < 0 {
		return nil, false
	}
	return m.Paths[m.Problems[i]], true
}
