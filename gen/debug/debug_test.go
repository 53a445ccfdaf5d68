package debug

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fsmgen/fsmgen/gen/debug/instrument"
	"github.com/fsmgen/fsmgen/gen/debug/internal/model"
	"github.com/fsmgen/fsmgen/gen/debug/internal/player"

	"github.com/fsmgen/fsmgen/gen/debug/internal/probe"
	"github.com/fsmgen/fsmgen/gen/internal/emit"
	"github.com/fsmgen/fsmgen/gen/internal/harness"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/oracle"
	"github.com/fsmgen/fsmgen/gen/internal/pipeline"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

var (
	firstSeed = flag.Int("seed", 0, "the seed of the first random machine")
	machines  = flag.Int("machines", 4, "how many random machines to compile")
)

// TestInstrumentedMachinesBehaveAlike holds them to the interpreter that the shipped code is held to, and
// reads all that they tell.
func TestInstrumentedMachinesBehaveAlike(t *testing.T) {
	t.Parallel()
	log, err := instrument.NewLog(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	var traced, covered []*model.Machine
	harness.Agree(t, *firstSeed, *machines, func(validated pipeline.Machine) *emit.Probe {
		m := model.NewMachine("game", validated)
		covers := (len(traced)+len(covered))%4 == 2
		if covers {
			covered = append(covered, m)
		} else {
			traced = append(traced, m)
		}
		return &emit.Probe{Package: "game/probe", ID: m.ID, Cover: covers}
	}, []string{probe.FolderVar + "=" + log.Folder, probe.TickVar + "=1s"})

	story := NewStory(traced, true, func(line string, _ bool) {
		if strings.Contains(line, "FAULT") || strings.Contains(line, "not in its list") {
			t.Error(line)
		}
	})
	coverage := NewCoverage(covered)
	ended := make(chan struct{})
	close(ended)
	if err := log.Follow(ended, func(records []byte) error {
		return errors.Join(story.Add(records), coverage.Add(records))
	}); err != nil {
		t.Fatal(err)
	}
	moves := 0
	for _, a := range story.actors {
		for i, m := range a.past {
			at := instant{model.Configuration{Machine: a.Machine, Active: m.Leaves}, m, m.clock}
			at.scene()
			isAbout := func(tone tone) bool {
				return slices.ContainsFunc(m.lines, func(l line) bool { return l.Tone == tone })
			}
			isNew := len(m.moves) > 0 && (i == 0 || len(a.past[i-1].moves) == 0 || &a.past[i-1].moves[0] != &m.moves[0])
			followsDropped := i == 0 && a.first > 0 // so its transition may be an earlier moment's
			wasCutShort := i+1 < len(a.past) && len(a.past[i+1].lines) > 0 && a.past[i+1].lines[0].Tone == alarming
			if !isNew || followsDropped || wasCutShort {
				continue
			}
			moves++
			if !at.IsActive(m.moves[len(m.moves)-1].to) || !isAbout(taken) {
				t.Fatalf("%s is in %s after %v", a.Name, a.SpellLeaves(m.Leaves), m.lines)
			}
		}
	}
	if moves < 20*len(traced) || len(coverage.taken) == 0 || len(coverage.entered) == 0 {
		t.Errorf("only %d transitions, %d rules and %d states were told",
			moves, len(coverage.taken), len(coverage.entered))
	}
}

// dice stands for the user's Go, for both the interpreter and a player. It changes with each call.
type dice struct {
	call   uint64
	byLine map[int]*oracle.Rule
	player *player.Player
}

func (d *dice) roll(id, sides int) int { return rand.New(rand.NewPCG(d.call, uint64(id))).IntN(sides) }
func (d *dice) Hook(int, int)          {}
func (d *dice) Cond(id, _ int) bool    { return d.roll(id, 2) == 0 }
func (d *dice) Draw(id int) int        { return d.roll(id, 5) }
func (d *dice) Pick(id, among int) int { return d.roll(id, among) }

// diceWorld gives a player the same answers as the dice give the interpreter.
type diceWorld struct{ dice *dice }

func (w diceWorld) Holds(r *plan.Rule) bool {
	source := w.dice.byLine[r.Pos.Line]
	isLate := source.Late > 0 && w.dice.player.Elapsed(r.Owner) >= float64(source.Late)
	return source.Cond == "late" || source.Cond == "late||?" && isLate || w.dice.Cond(source.ID, 0)
}

func (w diceWorld) Time(r *plan.Rule) float64 {
	drawn := w.dice.Draw(w.dice.byLine[r.Pos.Line].ID)
	if w.dice.player.Exact {
		drawn++ // The chart's source adds this too.
	}
	return float64(drawn)
}

func (w diceWorld) Pick(r *plan.Rule) *machine.State {
	return r.Targets[w.dice.Pick(w.dice.byLine[r.Pos.Line].ID, len(r.Targets))]
}

type sinkOf struct{ *Story }

func (s sinkOf) Add(r *probe.Record, _ bool) {
	if err := s.Story.Add(r.Append(nil)); err != nil {
		panic(err)
	}
}

// TestPlayerAgreesWithInterpreter compares the simulator's engine, as a story shows it, with the oracle.
func TestPlayerAgreesWithInterpreter(t *testing.T) {
	t.Parallel()
	charts := map[string]*oracle.Chart{}
	for seed := *firstSeed; seed < *firstSeed+15**machines; seed++ {
		chart := oracle.Random(seed, 16)
		charts[chart.Name] = chart
	}
	for _, validated := range harness.Bind(t, filepath.Join(harness.Module(t, "package main"), "game"),
		slices.Collect(maps.Values(charts))).Machines {
		m := model.NewMachine("game", validated)
		chart := charts[validated.Name]
		d := new(dice)
		story := NewStory([]*model.Machine{m}, false, nil)
		want := oracle.NewInterpreter(chart, d, machine.MaxStackDepth)
		p := player.New(m, diceWorld{d}, sinkOf{story})
		_, d.byLine = chart.Source(false)
		states := map[string]*machine.State{}
		for _, s := range m.States {
			states[s.Name] = s
		}
		for d.player = p; d.call < 150; d.call++ {
			action := d.roll(-1, 20)
			event := d.roll(-2, chart.Events)
			target := d.roll(-3, len(chart.States))
			var err error
			var interpret func()
			switch {
			case d.call == 0:
				err = p.Start()
				interpret = want.Start
			case action == 0:
				err = p.Force(states[chart.States[target].Name])
				interpret = func() { want.Force(target) }
			case action < 10 && m.Clock != nil:
				err = p.Update(float64(action % 3))
				interpret = func() { want.Update(action % 3) }
			default:
				err = p.Fire(m.Events[event])
				interpret = func() { want.Fire(event, 0) }
			}
			if err != nil { // Its stack overflows, or its done rules go round.
				break
			}
			interpret()
			a := story.casts[0].actors[0]
			at := instant{model.Configuration{Machine: m, Active: a.now().Leaves}, a.now(), a.clock}
			for i, state := range want.View(chart).States {
				s := states[chart.States[i].Name]
				if at.IsActive(s) != state.In || state.In && m.Clock != nil && at.timer(s) != float64(state.Elapsed) {
					source, _ := chart.Source(true)
					t.Fatalf("%s\nafter call %d the player is in %s, and the interpreter has %s as %+v",
						source, d.call, m.SpellLeaves(p.Active), s.Name, state)
				}
			}
		}
	}
}

// bossRun returns the boss, and a recording's worth of its records.
func bossRun(t testing.TB) (*model.Machine, []byte) {
	_, machines, err := model.Source{Dir: "../../example/boss"}.Load(false, nil)
	if err != nil {
		t.Fatal(err)
	}
	var records recordsSink
	boss := player.New(machines[0], doubter{}, &records)
	err = boss.Start()
	for _, e := range boss.Events {
		err = errors.Join(err, boss.Fire(e))
		for range 25 {
			err = errors.Join(err, boss.Update(boss.UsualFrame()))
		}
	}
	for _, s := range boss.Root.Children {
		err = errors.Join(err, boss.Force(s))
	}
	if err != nil {
		t.Fatal(err)
	}
	return machines[0], records
}

// A doubter is a world in which no condition holds.
type doubter struct{}

func (doubter) Holds(*plan.Rule) bool            { return false }
func (doubter) Time(*plan.Rule) float64          { return 1 }
func (doubter) Pick(r *plan.Rule) *machine.State { return r.Targets[0] }

type recordsSink []byte

func (s *recordsSink) Add(r *probe.Record, _ bool) { *s = r.Append(*s) }

// TestDamageIsAnErrorOrHarmless changes bytes where a checksum would not notice, as in a forged file.
func TestDamageIsAnErrorOrHarmless(t *testing.T) {
	t.Parallel()
	m, sound := bossRun(t)
	random := rand.New(rand.NewPCG(1, 2))
	refused := 0
	for range 1000 {
		records := slices.Clone(sound)
		records[random.IntN(len(records))] = byte(random.IntN(1 << random.IntN(9)))
		story := NewStory([]*model.Machine{m}, true, nil)
		if story.Add(records) != nil {
			refused++
		}
		story.End("")
		for step := range 12 {
			story.View(Query{Step: &step})
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}

func TestMemoryIsBounded(t *testing.T) {
	t.Parallel()
	m, _ := bossRun(t)
	story := NewStory([]*model.Machine{m}, true, nil)
	snapshot := probe.Snapshot{
		Leaves: make([]int, len(m.Lanes)),
		Slots:  make([]float64, len(m.Slots)),
		Timers: make([]float64, m.Timers),
	}
	step := func(instance int) {
		story.add(&probe.Record{
			Kind:     probe.Ended,
			Machine:  m.ID,
			Instance: instance,
			Wall:     int64(story.steps),
			Snapshot: snapshot,
		})
	}
	for i := range maxMoments + 100 {
		step(min(i/100, 1))
	}
	quiet := story.View(Query{Instance: 1}).Timeline
	busy := story.View(Query{Instance: 2}).Timeline
	if quiet.Lost > 0 || busy.Lost == 0 || story.moments > maxMoments {
		t.Errorf("%d moments are kept; the quiet machine has lost %d, and the busy one %d",
			story.moments, quiet.Lost, busy.Lost)
	}
	for i := range maxActors + 1 {
		step(i)
	}
	notes := fmt.Sprint(story.View(Query{}).Notes)
	if len(story.actors) > maxActors || !strings.Contains(notes, "dropped") {
		t.Error(len(story.actors), notes)
	}
}
