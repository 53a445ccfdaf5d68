// Package simulate plays machines without a game, for cmd/fsmdebug. It is not a stable API.
package simulate

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsmgen/fsmgen/gen/debug"
	"github.com/fsmgen/fsmgen/gen/debug/internal/model"
	"github.com/fsmgen/fsmgen/gen/debug/internal/player"

	"github.com/fsmgen/fsmgen/gen/debug/internal/probe"
	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/pipeline"
)

// A Simulator lets machines be played without a game. All that it keeps is the actions so far:
// to undo one, or to follow an edit, it plays them again. It is safe for concurrent use.
type Simulator struct {
	source   model.Source
	patterns []string

	mu       sync.Mutex
	machines []*model.Machine
	problems []string // the problems of the source, other than those of the machines
	folders  []string
	edition  int
	actions  []Action
	skipped  int // actions that the source no longer allows
	story    *debug.Story
	sessions map[string]*session // by key
}

// maxActions limits how long it can take to play the actions again.
const maxActions = 5000

// NewSimulator reads the machines in some packages. Their problems are shown in its views.
func NewSimulator(source model.Source, patterns []string) (*Simulator, error) {
	s := &Simulator{source: source, patterns: patterns}
	return s, s.read()
}

func (s *Simulator) read() error {
	units, machines, err := s.source.Load(true, s.patterns)
	if err == nil {
		err = s.source.CheckNames(units)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.problems = nil
	if err != nil {
		s.problems = []string{err.Error()}
	}
	for _, u := range units {
		if !slices.Contains(s.folders, u.Package.Dir) {
			s.folders = append(s.folders, u.Package.Dir)
		}
		for _, problem := range u.Problems {
			hasProblem := func(m pipeline.Machine) bool { return slices.Contains(m.Problems, problem) }
			if !slices.ContainsFunc(u.Machines, hasProblem) {
				s.problems = append(s.problems, model.Describe(problem))
			}
		}
	}
	for _, old := range s.machines { // A half-finished edit should not make a machine disappear.
		isStillThere := slices.ContainsFunc(machines, func(m *model.Machine) bool { return m.Key() == old.Key() })
		if len(s.problems) > 0 && !isStillThere {
			machines = append(machines, old)
			s.problems = append(s.problems, old.Name+" is shown as it was before this edit.")
		}
	}
	s.machines = machines
	s.edition = s.edition + 1
	s.replay()
	return err
}

// Follow reads the source again whenever it is saved, until ctx ends.
func (s *Simulator) Follow(ctx context.Context) {
	for last := ""; ctx.Err() == nil; time.Sleep(150 * time.Millisecond) {
		var stamp strings.Builder
		for _, dir := range s.folders { // This needs no lock, since only read changes the folders.
			for _, name := range load.Overlay(nil).GoFilesIn(dir) {
				if info, err := os.Stat(filepath.Join(dir, name)); err == nil {
					fmt.Fprintln(&stamp, name, info.Size(), info.ModTime())
				}
			}
		}
		if stamp.String() != last {
			last = stamp.String()
			_ = s.read() // The page shows the error.
		}
	}
}

// Add implements probe.Sink.
func (s *Simulator) Add(r *probe.Record, _ bool) {
	_ = s.story.Add(r.Append(nil)) // A player's records are always valid.
}

// replay plays all machines again from their start.
func (s *Simulator) replay() {
	s.story = debug.NewStory(s.machines, true, nil)
	s.sessions = map[string]*session{}
	s.skipped = 0
	s.story.Begin("Simulating", s.edition)
	for _, m := range s.machines {
		now := &session{settings: map[string]string{}}
		now.Player = player.New(m, now, s)
		s.sessions[m.Key()] = now
		actions := slices.DeleteFunc(slices.Clone(s.actions), func(a Action) bool { return a.Machine != m.Key() })
		begin := now.Start
		for i, a := range slices.Backward(actions) {
			if a.Verb == "reset" || a.Verb == "replay" {
				if path, found := pathOf(m, a.Name); found {
					begin = func() error { return now.Follow(path) }
				}
				actions = actions[i+1:]
				break
			}
		}
		if err := begin(); err != nil {
			s.story.Note(m.Name + " stopped: " + err.Error())
		}
		for _, a := range actions {
			if now.do(a) != nil {
				s.skipped++
			}
		}
	}
}

// Do carries out an action, or says why it cannot.
func (s *Simulator) Do(a Action) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.sessions[a.Machine]
	switch {
	case now == nil:
		return fmt.Errorf("there is no machine %s", a.Machine)
	case a.Verb == "undo":
		if i := s.lastAction(a.Machine); i >= 0 {
			s.actions = slices.Delete(s.actions, i, i+1)
		}
	case len(s.actions) >= maxActions && a.Verb != "reset":
		return fmt.Errorf("a session has at most %d actions: reset the machine", maxActions)
	case len(s.actions) >= maxActions:
		s.actions = slices.DeleteFunc(s.actions, func(old Action) bool { return old.Machine == a.Machine })
	case a.Verb == "reset" || a.Verb == "replay":
		s.actions = append(s.actions, a)
	default:
		err := now.do(a)
		if err == nil {
			s.actions = append(s.actions, a)
		} else {
			s.replay() // The action may have been carried out in part.
		}
		return err
	}
	s.replay()
	return nil
}

func (s *Simulator) lastAction(key string) int {
	for i, a := range slices.Backward(s.actions) {
		if a.Machine == key {
			return i
		}
	}
	return -1
}

// View answers a query.
func (s *Simulator) View(q debug.Query) *debug.View {
	s.mu.Lock()
	defer s.mu.Unlock()
	v := s.story.View(q)
	v.Notes = append(v.Notes, s.problems...)
	if s.skipped > 0 {
		v.Notes = append(v.Notes,
			fmt.Sprintf("%d of your actions no longer apply since the source changed, and were passed over.",
				s.skipped))
	}
	now := s.sessions[v.Machine]
	if now == nil {
		return v
	}
	c := &debug.Controls{
		Settings: map[int][]debug.Setting{},
		Timed:    now.Clock != nil,
		Second:   now.Machine.SpellTime(60 * now.UsualFrame()),
		CanUndo:  s.lastAction(v.Machine) >= 0,
	}
	if now.UsualFrame() == 1 {
		c.Second += " frames"
	}
	for _, e := range now.Events {
		c.Events = append(c.Events, debug.EventControl{Name: e.Name, Taken: now.WouldTake(e)})
	}
	for _, hook := range now.Hooks {
		forces := func(s *machine.State) bool {
			code := s.CodeDuring(hook)
			return code != nil && len(code.Forces) > 0
		}
		if now.Root.Any(forces) {
			c.Hooks = append(c.Hooks, hook.Name)
		}
	}
	for _, r := range now.Rules {
		if settings := now.settingsOf(r); settings != nil {
			c.Settings[r.ID] = settings
		}
	}
	if dt, found := now.Due(); found {
		c.Next = now.Machine.SpellTime(dt)
	}
	for _, problem := range now.Problems {
		shown := debug.ProblemControl{Text: model.Describe(problem)}
		if now.Paths[problem] != nil {
			shown.Replay = problem.Message
		}
		c.Problems = append(c.Problems, shown)
	}
	v.Controls = c
	return v
}
