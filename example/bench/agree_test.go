package main

import (
	"testing"

	"github.com/fsmgen/fsmgen/example/bench/bare"
	"github.com/fsmgen/fsmgen/example/bench/crowd"
	"github.com/fsmgen/fsmgen/example/bench/flat"
	"github.com/fsmgen/fsmgen/example/bench/nested"
	"github.com/fsmgen/fsmgen/example/bench/platformer"
	"github.com/fsmgen/fsmgen/example/bench/regions"
	"github.com/fsmgen/fsmgen/example/bench/waiting"
)

// agree checks that the others do the same work as fsmgen's machine, which allocates nothing.
func agree[Event ~uint8, End comparable](
	t *testing.T, cycle []Event, generated func([]Event) End, others ...func([]Event) End,
) {
	t.Helper()
	for _, pattern := range patterns {
		events := script(pattern, cycle, 5001)
		for i, other := range others {
			got := other(events)
			want := generated(events)
			if got != want {
				t.Errorf("%s: contender %d ends in %v, and fsmgen in %v", pattern, i, got, want)
			}
		}
		if n := testing.AllocsPerRun(1, func() { generated(events) }); n != 0 {
			t.Errorf("%s: %v allocations", pattern, n)
		}
	}
}

func agreeOverTime[Event ~uint8, End comparable](t *testing.T, cycle []Event, generated, hand func([]Event, int) End) {
	t.Helper()
	for _, frames := range []int{0, 1, 8} {
		agree(t, cycle, func(events []Event) End {
			return generated(events, frames)
		}, func(events []Event) End { return hand(events, frames) })
	}
}

func TestContendersAgree(t *testing.T) {
	agree(t, flat.Cycle, flat.Generated, flat.Hand, flat.Interface, flat.Stateless, flat.StatelessImmediate,
		flat.Looplab)
	agree(t, bare.Cycle, bare.Generated, bare.Hand)
	agreeOverTime(t, nested.Cycle, nested.Generated, nested.Hand)
	agreeOverTime(t, regions.Cycle, regions.Generated, regions.Hand)
	agreeOverTime(t, platformer.Cycle, platformer.Generated, platformer.Hand)

	generated, hand := crowd.New(1000)
	for range 500 {
		crowd.UpdateEnemies(generated, 1)
		crowd.HandLoop(hand)
	}
	if !crowd.Equal(generated, hand) {
		t.Error("the crowds differ")
	}

	for _, c := range waiting.Cases {
		world := c.New(min(c.Entities, 300))
		for range 2000 {
			world.Generated()
			world.Hand()
		}
		if !world.Equal() {
			t.Errorf("%s: the worlds differ", c.Name)
		}
	}
}
