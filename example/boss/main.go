// Boss plays a fight against a boss with three phases, six attacks, hit-stun, burning and last words.
package main

import (
	"fmt"
	"time"
)

const frame = time.Second / 60

func main() {
	b := NewBoss(1)
	var shown State
	for n := 1; !b.Brain.Done(); n++ {
		switch {
		case n%170 == 0:
			b.Brain.FireHit(b, 30)
		case n%500 == 0:
			b.Brain.Fire(b, Ignite)
		case b.Brain.ElapsedIn(Speaking) > 2*time.Second:
			b.Brain.Fire(b, Spoke)
		}
		b.Brain.Update(b, frame)

		if state := b.Brain.State(); state != shown {
			shown = state
			if state == Strike {
				fmt.Printf("%4.1fs %3d HP %v: %s\n", float64(n)/60, b.HP, b.Brain, b.attack.name)
			} else if state != Stalking && !b.Brain.In(Attacking) {
				fmt.Printf("%4.1fs %3d HP %v\n", float64(n)/60, b.HP, b.Brain)
			}
		}
	}
}
