package gen

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/pipeline"
)

// TestPeriodsDoNotDependOnFrames cuts the same time into frames in many ways, and compares the periods that run.
//
// A state that a transition enters begins at the end of a frame, so its periods do depend on the frames.
// In these machines each transition therefore leads to a state with no rules.
func TestPeriodsDoNotDependOnFrames(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	files := map[string]string{"go.mod": "module game\n\ngo 1.26\n", "main.go": framesMain}
	count := 2 * *machines
	for seed := *firstSeed; seed < *firstSeed+count; seed++ {
		files[fmt.Sprintf("m%d.go", seed)] = randomRepeater(seed)
	}
	writeFiles(t, dir, files)

	// Many of the machines have a rule that is never taken, so the validator's problems are passed over.
	units, err := pipeline.Run(load.Config{Dir: dir}, nil, func(u *pipeline.Unit) { u.Validate(t.Context()) })
	if err != nil {
		t.Fatal(err)
	}
	if len(units[0].Machines) != count {
		t.Fatal(units[0].Problems)
	}
	output, err := units[0].Print(nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range output {
		writeFiles(t, dir, map[string]string{f.Name: string(f.Content)})
	}

	printed := goCommand(t, dir, "run", ".")
	var periods int
	_, err = fmt.Sscanf(printed, "%d periods agree", &periods)
	if err != nil || periods < 20*count {
		t.Fatal(printed)
	}
}

// A repeater is the source of a random machine, while that is being written.
type repeater struct {
	*rand.Rand
	name, clock string
	unit        string // the length of one step of time, as a literal
	states      strings.Builder
	stateCount  int
	eventCount  int
	ruleCount   int
}

func randomRepeater(seed int) string {
	clocks := [][2]string{
		{"time.Duration", "100*time.Millisecond"},
		{"int32", "10"},
		{"uint32", "10"},
		{"float64", "0.1"},
		{"float32", "0.1"},
	}
	clock := clocks[seed%len(clocks)]
	r := &repeater{
		Rand:  rand.New(rand.NewPCG(uint64(seed), 3)),
		name:  fmt.Sprint("M", seed),
		clock: clock[0],
		unit:  clock[1],
	}
	r.addChildren("", 3)

	var events strings.Builder
	for e := range r.eventCount {
		fmt.Fprintf(&events, "%sE%d\n", r.name, e)
	}
	return fmt.Sprintf(repeaterSource, r.name, r.clock, r.unit, r.states.String(), events.String())
}

// addChildren gives a parent an initial child with rules, and a child without any to which they lead.
func (r *repeater) addChildren(parent string, depth int) {
	sink := r.addState(parent)
	rules := append(r.periods(), "initial")
	for range r.IntN(3) {
		rules = append(rules, fmt.Sprintf("after %s -> %s", r.time(10+r.IntN(60), "0"), sink))
	}
	if r.IntN(2) == 0 {
		rules = append(rules, fmt.Sprintf("on %sE%d -> %s", r.name, r.eventCount, sink))
		r.eventCount++
	}
	switch {
	case depth == 0 || r.IntN(5) == 0:
		r.addState(parent, rules...)
	case r.IntN(2) == 0:
		r.addChildren(r.addState(parent, rules...), depth-1)
	default:
		parallel := r.addState(parent, append(rules, "parallel")...)
		for range 2 {
			r.addChildren(r.addState(parallel, r.periods()...), depth-1)
		}
	}
}

func (r *repeater) addState(parent string, directives ...string) string {
	if parent != "" {
		directives = append(directives, "in "+parent)
	}
	for _, directive := range directives {
		fmt.Fprintf(&r.states, "//fsm:%s\n", directive)
	}
	name := fmt.Sprintf("%sS%d", r.name, r.stateCount)
	fmt.Fprintf(&r.states, "%s %sState = %d\n", name, r.name, r.stateCount)
	r.stateCount++
	return name
}

// periods returns some every rules. Their times, conditions and events depend on all the periods before them.
func (r *repeater) periods() []string {
	var rules []string
	for range r.IntN(3) {
		rule := "every " + r.time(1+r.IntN(6), "w.sum%3")
		if r.IntN(3) == 0 {
			rule += " if w.sum%4 > 0"
		}
		r.ruleCount++
		rule += fmt.Sprintf(" do w.ran(%d)", r.ruleCount)
		if r.IntN(3) == 0 {
			rule += fmt.Sprintf("; if w.sum%%7 == 0 { fsm.Fire(w, %sEvent(w.sum%%5)) }", r.name)
		}
		rules = append(rules, rule)
	}
	return rules
}

// time returns some steps of time, either as a constant or with more steps that come from the game.
func (r *repeater) time(steps int, more string) string {
	if r.IntN(2) == 0 {
		return fmt.Sprintf("%d*%s", steps, r.unit)
	}
	return fmt.Sprintf("%s(w.plus(%d, %s))*%s", r.clock, steps, more, r.unit)
}

const repeaterSource = `package main

import "time"

var _ time.Duration

//fsm:machine %[1]s
//fsm:events %[1]sEvent
//fsm:context w *world
//fsm:clock %[2]s
//fsm:partial
type %[1]sState uint8

const (
%[4]s)

type %[1]sEvent uint8

const (
%[1]sUnheard %[1]sEvent = iota
%[5]s)

func init() {
	games[%[1]q] = func(w *world, frames []int) {
		var m %[1]s
		for _, tenths := range frames {
			m.Update(w, %[2]s(tenths)*(%[3]s)/10)
		}
	}
}
`

const framesMain = `package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

type world struct {
	sum int
	log []int
}

func (w *world) ran(rule int) {
	w.sum = (31*w.sum + rule) % 65521
	w.log = append(w.log, rule)
}

func (w *world) plus(a, b int) int { return a + b }

// games plays each machine for some frames, which are given in tenths of a step.
var games = map[string]func(*world, []int){}

const total = 805

func main() {
	periods := 0
	for name, play := range games {
		var want world
		play(&want, slices.Repeat([]int{1}, total))
		periods += len(want.log)

		random := rand.New(rand.NewPCG(1, 2))
		for _, longest := range []int{3, 10, 25, 60, 200, 500, 1_000_000} {
			var frames []int
			for left := total; left > 0; left -= frames[len(frames)-1] {
				frames = append(frames, min(left, random.IntN(longest+1)))
			}
			var got world
			play(&got, frames)
			if !slices.Equal(got.log, want.log) {
				fmt.Printf("%s runs\n%v\nin the frames %v, and\n%v\nin short ones\n", name, got.log, frames, want.log)
				return
			}
		}
	}
	fmt.Println(periods, "periods agree")
}
`
