package main

import (
	"fmt"
	"log"

	"github.com/fsmgen/fsmgen/example/bench/bare"
	"github.com/fsmgen/fsmgen/example/bench/crowd"
	"github.com/fsmgen/fsmgen/example/bench/flat"
	"github.com/fsmgen/fsmgen/example/bench/nested"
	"github.com/fsmgen/fsmgen/example/bench/platformer"
	"github.com/fsmgen/fsmgen/example/bench/regions"
	"github.com/fsmgen/fsmgen/example/bench/waiting"
)

// scriptLength is too long for a branch predictor to learn.
const scriptLength = 1 << 19

func dispatch() {
	fmt.Println("| Work, in ns | fsmgen | hand-written | ratio | allocations |\n|---|---|---|---|---|")
	fire("`Fire`, no Go", bare.Cycle, bare.Generated, bare.Hand)
	statechart("nested", nested.Cycle, nested.Generated, nested.Hand)
	statechart("regions", regions.Cycle, regions.Generated, regions.Hand)
	statechart("platformer", platformer.Cycle, platformer.Generated, platformer.Hand)
}

// fire compares two ways to fire events, as the geometric mean over the patterns.
func fire[Event ~uint8, End comparable](work string, cycle []Event, generated, hand func([]Event) End) {
	var ours, theirs []float64
	var events []Event
	for _, pattern := range patterns {
		events = script(pattern, cycle, scriptLength)
		times := duel(work, len(events), func() End { return generated(events) }, func() End { return hand(events) })
		ours = append(ours, times[0])
		theirs = append(theirs, times[1])
		if *verbose {
			row(work+", "+pattern, times[0], times[1], func() { generated(events) })
		}
	}
	row(work, geometricMean(ours), geometricMean(theirs), func() { generated(events) })
}

func duel[End comparable](work string, units int, generated, hand func() End) []float64 {
	ours := generated()
	theirs := hand()
	if ours != theirs {
		log.Fatalf("%s: fsmgen ends in %v, and the hand-written code in %v", work, ours, theirs)
	}
	return race(21, contender{units, func() { generated() }}, contender{units, func() { hand() }})
}

func statechart[Event ~uint8, End comparable](name string, cycle []Event, generated, hand func([]Event, int) End) {
	fire("`Fire`, "+name, cycle, func(events []Event) End {
		return generated(events, 0)
	}, func(events []Event) End { return hand(events, 0) })

	const frames = 8 // after each event
	events := script("random", cycle, scriptLength/frames)
	times := duel(name, scriptLength, func() End {
		return generated(events, frames)
	}, func() End { return hand(events, frames) })
	row("`Update`, "+name, times[0], times[1], func() { generated(events, frames) })
}

// compareWorlds prints the time that a frame takes for each of n entities. equal checks the two worlds afterwards.
func compareWorlds(work string, n int, generated, hand func(), equal func() bool) {
	frames := max(1, 1_000_000/n)
	repeat := func(frame func()) contender {
		return contender{n * frames, func() {
			for range frames {
				frame()
			}
		}}
	}
	times := race(21, repeat(generated), repeat(hand))
	if !equal() {
		log.Fatalf("%s: the worlds differ", work)
	}
	row(fmt.Sprintf("%s, %d", work, n), times[0], times[1], generated)
}

const entityHeading = "| Work and entities, in ns an entity | fsmgen | hand-written | ratio | " +
	"allocations |\n|---|---|---|---|---|"

func crowds() {
	fmt.Println(entityHeading)
	compare := func(work string, n int, update func([]crowd.Enemy)) {
		generated, hand := crowd.New(n)
		compareWorlds(work, n, func() { update(generated) }, func() { crowd.HandLoop(hand) }, func() bool {
			return crowd.Equal(generated, hand)
		})
	}
	compare("`Update` in a loop", 100_000, crowd.Loop)
	for _, n := range []int{100, 100_000, 1_000_000} {
		compare("`crowd`", n, func(enemies []crowd.Enemy) { crowd.UpdateEnemies(enemies, 1) })
	}
}

func waits() {
	fmt.Println(entityHeading)
	for _, c := range waiting.Cases {
		world := c.New(c.Entities)
		compareWorlds(c.Name, c.Entities, world.Generated, world.Hand, world.Equal)
	}
}

func libraries() {
	names := []string{
		"fsmgen",
		"hand-written switch",
		"one interface value a state",
		"qmuntal/stateless",
		"qmuntal/stateless, without its queue",
		"looplab/fsm",
	}
	runs := []func([]flat.Event) flat.End{
		flat.Generated, flat.Hand, flat.Interface, flat.Stateless, flat.StatelessImmediate, flat.Looplab,
	}
	times := make([][]float64, len(runs))
	for _, pattern := range patterns {
		events := script(pattern, flat.Cycle, scriptLength)
		var contenders []contender
		for i, run := range runs {
			if run(events) != flat.Hand(events) {
				log.Fatalf("%s ends differently from the hand-written switch", names[i])
			}
			contenders = append(contenders, contender{len(events), func() { run(events) }})
		}
		for i, time := range race(11, contenders...) {
			times[i] = append(times[i], time)
		}
	}
	fmt.Println("| `Fire`, in ns | cycle | random | held | geometric mean | against the switch | " +
		"against fsmgen |\n|---|---|---|---|---|---|---|")
	for i, t := range times {
		mean := geometricMean(t)
		fmt.Printf("| %s | %.2f | %.2f | %.2f | %.2f | %.2fx | %.2fx |\n",
			names[i], t[0], t[1], t[2], mean, mean/geometricMean(times[1]), mean/geometricMean(times[0]))
	}
}
