// Guard patrols, loses a thief once, and catches them the second time.
package main

import "fmt"

func main() {
	const dt = 0.25
	g := &Guard{post: 2}
	thief := &Thief{x: -6.5}
	for now := 0.0; !g.brain.Done(); now += dt {
		thief.hidden = now >= 8 && now < 15
		before := g.brain.State()
		g.brain.Update(g, thief, dt)
		if g.brain.State() != before {
			fmt.Printf("%5.2fs: %v at x=%.2f\n", now, g.brain, g.x)
		}
	}
}
