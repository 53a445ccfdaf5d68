// Replay plays a scripted match of arena without a screen, and prints what happens.
package main

import (
	"fmt"
	"log"

	"github.com/fsmgen/fsmgen/example/arena"
)

// script is the player: they run off the ledge and jump late, pause, rewind a second, and then sweep the ground.
func script(frame int) arena.Pad {
	pad := arena.Pad{Move: 1 - (frame+100)/230%2*2, Slash: frame > 200 && frame%15 == 0}
	pad.Jump = frame == 25
	pad.Pause = frame == 40 || frame == 70
	pad.Rewind = frame >= 140 && frame < 200
	return pad
}

func main() {
	game := arena.Game{World: arena.NewWorld(1)}
	shown := ""
	for frame := 0; !game.Match.Done(); frame++ {
		pad := script(frame)
		game.Step(pad)
		if frame == 50 {
			reload(&game)
		}
		hero := &game.Hero
		now := fmt.Sprintf("%v, %v and %v, health %d, score %d",
			game.Match, hero.Body.State(), hero.Body.Leaf(arena.Skin), hero.Health, game.Score)
		if pad.Rewind {
			now = "rewinding"
		}
		if now != shown {
			fmt.Printf("frame %3d: %s\n", frame, now)
			shown = now
		}
	}
}

func reload(game *arena.Game) {
	save, err := game.Save()
	if err == nil {
		err = game.Load(save)
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("saved and loaded")
}
