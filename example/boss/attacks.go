package main

import "time"

type attack struct {
	name                       string
	weights                    [3]int // in each phase
	damage                     int
	windup, recovery, cooldown time.Duration
	armoured                   bool // a hit does not stop it
}

const ms = time.Millisecond

var attacks = [...]attack{
	{"swipe", [3]int{6, 3, 1}, 5, 300 * ms, 300 * ms, 2000 * ms, false},
	{"stomp", [3]int{3, 3, 1}, 10, 600 * ms, 500 * ms, 3000 * ms, true},
	{"lunge", [3]int{0, 4, 2}, 12, 400 * ms, 700 * ms, 3000 * ms, false},
	{"boulder", [3]int{0, 2, 2}, 15, 900 * ms, 400 * ms, 5000 * ms, false},
	{"frenzy", [3]int{0, 0, 5}, 20, 200 * ms, 900 * ms, 4000 * ms, true},
	{"quake", [3]int{0, 0, 3}, 30, 1200 * ms, 1000 * ms, 8000 * ms, true},
}

// A Body is all of a boss but its machine.
type Body struct {
	HP, Dealt int
	attack    attack
	readyAt   [len(attacks)]time.Duration // since the fight began
	seed      uint32
}

// pickAttack draws, by weight, one of the attacks that are ready, and reports whether there is any.
func (b *Body) pickAttack(phase int, now time.Duration) bool {
	picked := -1
	total := 0
	for i := range attacks {
		if weight := attacks[i].weights[phase]; weight > 0 && b.readyAt[i] <= now {
			total += weight
			if b.random(total) < weight {
				picked = i
			}
		}
	}
	if picked >= 0 {
		b.attack = attacks[picked]
		b.readyAt[picked] = now + attacks[picked].cooldown
	}
	return picked >= 0
}

func (b *Body) random(below int) int {
	b.seed = b.seed*1664525 + 1013904223
	return int(b.seed>>8) % below
}
