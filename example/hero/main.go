// Hero plays a few seconds of input to a hero who can stand, duck, jump, dive and attack.
package main

import (
	"fmt"
	"time"
)

func main() {
	script := map[int]Input{5: Down, 10: Jump, 15: Down, 20: Jump, 22: Down, 30: Down, 40: Land, 45: Jump, 50: Attack}
	p := &Player{stamina: 1}
	p.body.Start(p)
	for frame := range 80 {
		before := p.body.State()
		input, pressed := script[frame]
		if pressed && !p.body.Fire(p, input) {
			fmt.Printf("frame %2d: %v does nothing while %v\n", frame, input, before)
		}
		p.body.Update(p, time.Second/60)
		if p.body.State() != before {
			fmt.Printf("frame %2d: %v -> %v, playing %q\n", frame, before, p.body, p.animation)
		}
	}
}
