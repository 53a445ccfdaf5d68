package simulate

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/fsmgen/fsmgen/gen/debug"
	"github.com/fsmgen/fsmgen/gen/debug/internal/model"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/harness"
	"github.com/fsmgen/fsmgen/gen/internal/oracle"
)

var (
	firstSeed = flag.Int("seed", 0, "the seed of the first random machine")
	machines  = flag.Int("machines", 4, "a measure of how many random machines to play")
)

// TestReplayEndsWhereTheClaimFails plays the path of each false never claim among random machines.
func TestReplayEndsWhereTheClaimFails(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	files := map[string]string{"go.mod": "module game\n\ngo 1.26\n"}
	for seed := *firstSeed; seed < *firstSeed+10**machines; seed++ {
		chart := oracle.Random(seed, 12)
		files[chart.Name+".go"], _ = chart.Source(true) // and no World, so most of its Go does not exist
	}
	harness.WriteFiles(t, dir, files)
	s, err := NewSimulator(model.Source{Dir: dir}, nil)
	if err != nil {
		t.Fatal(err)
	}
	replayed := 0
	for _, m := range slices.Clone(s.machines) {
		for problem := range m.Paths {
			if problem.Code != diag.Never {
				continue
			}
			s.machines = []*model.Machine{m} // the others need not be played again
			s.replay()
			err := s.Do(Action{Machine: m.Key(), Verb: "replay", Name: problem.Message})
			if err != nil {
				t.Fatal(err)
			}
			scene := s.View(debug.Query{Machine: m.Key()}).Scene
			for _, state := range m.Claims[0].States {
				if _, active := scene.Active[state.Index]; !active {
					t.Errorf("%s is not active after %s", state.Name, problem)
				}
			}
			replayed++
		}
	}
	if replayed < *machines {
		t.Error("only", replayed, "paths")
	}
}

// TestSketchKeepsWhatIsEvident plays directives that mix missing Go with elapsed and Force.
func TestSketchKeepsWhatIsEvident(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	harness.WriteFiles(t, dir, map[string]string{"go.mod": "module game\n\ngo 1.26\n", "game.go": `package game

//fsm:machine Bomb
//fsm:events Event
//fsm:context p *Missing
//fsm:on Cut if elapsed >= 1s && p.steady() -> Cutting
type State uint8

const (
	//fsm:initial
	Armed State = iota

	//fsm:enter p.snip(append()); fsm.Force(p, Safe)
	Cutting

	//fsm:final
	Safe
)

type Event uint8

const Cut Event = 0
`})
	s, err := NewSimulator(model.Source{Dir: dir}, nil)
	if err != nil {
		t.Fatal(err)
	}
	m := s.machines[0]
	cut := Action{Verb: "fire", Name: "Cut"}
	if len(m.Problems) > 0 {
		t.Error(m.Problems)
	}
	for _, step := range []struct {
		Action
		want string
	}{{cut, "Armed"}, {Action{Verb: "frames", Value: "61"}, "Armed"}, {cut, "Safe"}} {
		step.Machine = m.Key()
		err := s.Do(step.Action)
		now := s.sessions[m.Key()]
		if err != nil || m.SpellLeaves(now.Active) != step.want {
			t.Fatal(step, m.SpellLeaves(now.Active), err)
		}
	}
}

// TestAnySketchCanBePlayed clicks at random on machines that have a slip in them, and half of which lack their Go.
func TestAnySketchCanBePlayed(t *testing.T) {
	t.Parallel()
	samples := harness.Samples(t)
	goCode := regexp.MustCompile(`(?m)^(func|type \w+ struct) .*(\{\n(.*\n)*?\}|\})$`)
	dir := t.TempDir()
	files := map[string]string{"go.mod": "module game\n\ngo 1.26\n"}
	random := rand.New(rand.NewPCG(uint64(*firstSeed), 2))
	for i := range 8 * *machines {
		source := harness.Mutate(samples[i%len(samples)], random)
		if random.IntN(2) == 0 {
			source = goCode.ReplaceAllString(source, "")
		}
		files[fmt.Sprintf("p%d/game.go", i)] = source
	}
	harness.WriteFiles(t, dir, files)
	s, err := NewSimulator(model.Source{Dir: dir}, []string{"./..."})
	if err != nil || len(s.machines) < 4**machines {
		t.Fatal(len(s.machines), err)
	}
	for _, m := range slices.Clone(s.machines) {
		s.machines = []*model.Machine{m}
		s.actions = nil // the others need not be played again
		s.replay()
		for range 30 {
			view := s.View(debug.Query{Machine: m.Key()})
			if _, err := json.Marshal(view); err != nil || len(view.Scene.Active) == 0 {
				t.Fatal(m.Key(), s.actions, view.Scene, err)
			}
			offered := actionsOf(m, view.Controls, random)
			a := offered[random.IntN(len(offered))]
			a.Machine = m.Key()
			_ = s.Do(a) // it may well be refused
		}
	}
}

// actionsOf returns some of what the page lets one do.
func actionsOf(m *model.Machine, c *debug.Controls, random *rand.Rand) []Action {
	all := []Action{
		{Verb: "undo"},
		{Verb: "next"},
		{Verb: "next"},
		{Verb: "frames", Value: "20"},
		{Verb: "force", Name: m.States[random.IntN(len(m.States))].Name},
	}
	for _, e := range c.Events {
		all = append(all, Action{Verb: "fire", Name: e.Name})
	}
	for _, problem := range c.Problems {
		all = append(all, Action{Verb: "replay", Name: problem.Replay})
	}
	for _, setting := range c.Settings[random.IntN(len(m.Rules)+1)] {
		for _, value := range append([]string{"true", "false", "0"}, setting.Choices...) {
			all = append(all, Action{Verb: "set", Name: setting.Name, Value: value})
		}
	}
	return all
}
