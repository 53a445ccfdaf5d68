package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// A contender does some units of work each time that it runs.
type contender struct {
	units int
	run   func()
}

// race returns each contender's median nanoseconds per unit. They take turns, so that noise hits all alike.
func race(rounds int, contenders ...contender) []float64 {
	times := make([][]float64, len(contenders))
	for range rounds {
		for i, c := range contenders {
			start := time.Now()
			c.run()
			times[i] = append(times[i], float64(time.Since(start))/float64(c.units))
		}
	}
	medians := make([]float64, len(contenders))
	for i := range times {
		slices.Sort(times[i])
		medians[i] = times[i][rounds/2]
	}
	return medians
}

// row prints one comparison. fsmgen's allocations are counted over a whole run.
func row(work string, generated, hand float64, run func()) {
	fmt.Printf("| %s | %.2f | %.2f | %.2fx | %.0f |\n",
		work, generated, hand, generated/hand, testing.AllocsPerRun(1, run))
}

func geometricMean(values []float64) float64 {
	product := 1.0
	for _, v := range values {
		product *= v
	}
	return math.Pow(product, 1/float64(len(values)))
}

var patterns = []string{"cycle", "random", "held"}

// script returns n events: a repeating cycle, random ones, or random ones that are each held for 4 to 19 frames.
func script[Event ~uint8](pattern string, cycle []Event, n int) []Event {
	random := rand.New(rand.NewPCG(3, 4))
	var events []Event
	for len(events) < n {
		e := Event(random.IntN(int(slices.Max(cycle)) + 1))
		switch pattern {
		case "cycle":
			events = append(events, cycle...)
		case "random":
			events = append(events, e)
		case "held":
			events = append(events, slices.Repeat([]Event{e}, 4+random.IntN(16))...)
		}
	}
	return events[:n]
}
