// Fighter lands a three-hit combo in the middle of a leap.
package main

import "fmt"

func main() {
	script := map[int]Button{0: Punch, 6: Punch, 12: Up, 22: Punch, 44: Down, 60: Down}
	f := new(Fighter)
	shown := ""
	for frame := range 65 {
		if button, pressed := script[frame]; pressed {
			f.body.Fire(f, button)
		}
		f.body.Update(f, 1)
		if now := f.body.String(); now != shown {
			fmt.Printf("frame %2d: %s, %d dealt\n", frame, now, f.dealt)
			shown = now
		}
	}
}
