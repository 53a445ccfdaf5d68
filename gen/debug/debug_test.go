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

// TestInstrumentedMachinesBehaveAlike holds them to the interpreter that the shipped code is held to, and reads all that they tell.
func TestInstrumentedMachinesBehaveAlike(t *testing.T) {
	t.Parallel()
	log, err := newLog(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.close()
	var traced, covered []*Machine
	harness.Agree(t, *firstSeed, *machines, func(validated pipeline.Machine) *emit.Probe {
		m, covers := newMachine("game", validated), (len(traced)+len(covered))%4 == 2
		if covers {
			covered = append(covered, m)
		} else {
			traced = append(traced, m)
		}
		return &emit.Probe{Package: "game/probe", ID: m.id, Cover: covers}
	}, []string{probe.FolderVar + "=" + log.folder, probe.TickVar + "=1s"})

	story, coverage := NewStory(traced, true, func(line string, _ bool) {
		if strings.Contains(line, "FAULT") || strings.Contains(line, "not in its list") {
			t.Error(line)
		}
	}), NewCoverage(covered)
	ended := make(chan struct{})
	close(ended)
	if err := log.Follow(ended, func(records []byte) error { return errors.Join(story.Add(records), coverage.Add(records)) }); err != nil {
		t.Fatal(err)
	}
	moves := 0
	for _, a := range story.actors {
		for i, m := range a.past {
			at := instant{configuration{a.Machine, m.Leaves}, m, m.clock}
			at.scene()
			isAbout := func(tone tone) bool { return slices.ContainsFunc(m.lines, func(l line) bool { return l.Tone == tone }) }
			isNew := len(m.moves) > 0 && (i == 0 || len(a.past[i-1].moves) == 0 || &a.past[i-1].moves[0] != &m.moves[0])
			followsDropped := i == 0 && a.first > 0 // so its transition may be an earlier moment's
			wasCutShort := i+1 < len(a.past) && len(a.past[i+1].lines) > 0 && a.past[i+1].lines[0].Tone == alarming
			if !isNew || followsDropped || wasCutShort {
				continue
			}
			if moves++; !at.has(m.moves[len(m.moves)-1].to) || !isAbout(taken) {
				t.Fatalf("%s is in %s after %v", a.Name, a.spell(m.Leaves), m.lines)
			}
		}
	}
	if moves < 20*len(traced) || len(coverage.taken) == 0 || len(coverage.entered) == 0 {
		t.Errorf("only %d transitions, %d rules and %d states were told", moves, len(coverage.taken), len(coverage.entered))
	}
}

// dice stands for the user's Go, for both the interpreter and a player. It changes with each call.
type dice struct {
	call   uint64
	byLine map[int]*oracle.Rule
	player *player
}

func (d *dice) roll(id, sides int) int { return rand.New(rand.NewPCG(d.call, uint64(id))).IntN(sides) }
func (d *dice) Hook(int, int)          {}
func (d *dice) Cond(id, _ int) bool    { return d.roll(id, 2) == 0 }
func (d *dice) Draw(id int) int        { return d.roll(id, 5) }
func (d *dice) Pick(id, among int) int { return d.roll(id, among) }

func (d *dice) holds(r *plan.Rule) bool {
	source := d.byLine[r.Pos.Line]
	isLate := source.Late > 0 && d.player.timers[d.player.TimerOf(r.Owner)] >= float64(source.Late)
	return source.Cond == "late" || source.Cond == "late||?" && isLate || d.Cond(source.ID, 0)
}

func (d *dice) time(r *plan.Rule) float64 { return float64(d.Draw(d.byLine[r.Pos.Line].ID)) }

func (d *dice) pick(r *plan.Rule) *machine.State {
	return r.Targets[d.Pick(d.byLine[r.Pos.Line].ID, len(r.Targets))]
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
	for _, validated := range harness.Bind(t, filepath.Join(harness.Module(t, "package main"), "game"), slices.Collect(maps.Values(charts))).Machines {
		m, chart, d := newMachine("game", validated), charts[validated.Name], new(dice)
		story, want := NewStory([]*Machine{m}, false, nil), oracle.NewInterpreter(chart, d, machine.MaxStackDepth)
		p := newPlayer(m, d, sinkOf{story})
		_, d.byLine = chart.Source(false)
		for d.player = p; d.call < 150; d.call++ {
			n, ours, theirs := d.roll(-1, 20), func() { p.start(m.Root) }, want.Start
			switch e, s := d.roll(-2, chart.Events), d.roll(-3, len(chart.States)); {
			case d.call == 0:
			case n == 0:
				ours, theirs = func() { p.force(m.States[s]) }, func() { want.Force(s) }
			case n < 10 && m.Clock != nil:
				ours, theirs = func() { p.update(float64(n % 3)) }, func() { want.Update(n % 3) }
			default:
				ours, theirs = func() { p.handle(m.Events[e], probe.Event) }, func() { want.Fire(e, 0) }
			}
			if p.call(true, ours) != nil { // its stack overflows, or its done rules go round
				break
			}
			theirs()
			a := story.casts[0].actors[0]
			at := instant{configuration{m, a.now().Leaves}, a.now(), a.clock}
			for i, state := range want.View(chart).States {
				if s := m.States[i]; at.has(s) != state.In || state.In && m.Clock != nil && at.timer(s) != float64(state.Elapsed) {
					source, _ := chart.Source(true)
					t.Fatalf("%s\nafter call %d the player is in %s, and the interpreter has %s as %+v", source, d.call, m.spell(p.lanes), s.Name, state)
				}
			}
		}
	}
}

// bossRun returns the boss, and a recording's worth of its records.
func bossRun(t testing.TB) (*Machine, []byte) {
	_, machines, err := Source{Dir: "../../example/boss"}.load(false, nil)
	if err != nil {
		t.Fatal(err)
	}
	var records recordsSink
	now := &session{settings: map[string]string{}}
	now.player = newPlayer(machines[0], now, &records)
	err = now.call(true, func() { now.start(now.Root) })
	for _, a := range []Action{{Verb: "fire", Name: "Ignite"}, {Verb: "frames", Value: "50"}, {Verb: "fire", Name: "Hit"}, {Verb: "force", Name: "Dying"}, {Verb: "next"}} {
		err = errors.Join(err, now.do(a))
	}
	if err != nil {
		t.Fatal(err)
	}
	return machines[0], records
}

type recordsSink []byte

func (s *recordsSink) Add(r *probe.Record, _ bool) { *s = r.Append(*s) }

// TestDamageIsAnErrorOrHarmless changes bytes where a checksum would not notice, as in a forged file.
func TestDamageIsAnErrorOrHarmless(t *testing.T) {
	t.Parallel()
	m, sound := bossRun(t)
	random, refused := rand.New(rand.NewPCG(1, 2)), 0
	for range 1000 {
		records := slices.Clone(sound)
		records[random.IntN(len(records))] = byte(random.IntN(1 << random.IntN(9)))
		story := NewStory([]*Machine{m}, true, nil)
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
	story := NewStory([]*Machine{m}, true, nil)
	snapshot := probe.Snapshot{Leaves: make([]int, len(m.Lanes)), Slots: make([]float64, len(m.Slots)), Timers: make([]float64, m.Timers)}
	step := func(instance int) {
		story.add(&probe.Record{Kind: probe.Ended, Machine: m.id, Instance: instance, Wall: int64(story.steps), Snapshot: snapshot})
	}
	for i := range maxMoments + 100 {
		step(min(i/100, 1))
	}
	if quiet, busy := story.View(Query{Instance: 1}).Timeline, story.View(Query{Instance: 2}).Timeline; quiet.Lost > 0 || busy.Lost == 0 || story.moments > maxMoments {
		t.Errorf("%d moments are kept; the quiet machine has lost %d, and the busy one %d", story.moments, quiet.Lost, busy.Lost)
	}
	for i := range maxActors + 1 {
		step(i)
	}
	if notes := fmt.Sprint(story.View(Query{}).Notes); len(story.actors) > maxActors || !strings.Contains(notes, "dropped") {
		t.Error(len(story.actors), notes)
	}
}

func TestReadCall(t *testing.T) {
	for line, want := range map[string]string{
		"go run .": "{d  [.] false}",
		"go run -tags a,b ./game -tags c level.go":   "{d a,b [./game] false}",
		"go -C sub run cmd/main.go":                  "{d/sub  [./cmd] false}",
		"go test -run X -v ./a -count 2 ./b -args c": "{d  [./a ./b] true}",
		"go test --tags=x":                           "{d x [] true}",
		"make test":                                  "{d  [./...] true}",
	} {
		if call, err := readCall("d", strings.Fields(line)); err != nil || filepath.ToSlash(fmt.Sprint(call)) != want {
			t.Error(line, call, err)
		}
	}
}
