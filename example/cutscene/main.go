// Cutscene plays a scene of a dozen steps. It saves the scene halfway, and plays the rest from the save.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"time"
)

// readingTime is how long the player looks at a caption.
const readingTime = 1500 * time.Millisecond

// play runs the scene at 60 frames a second until a step is active, and prints what happens.
func play(s *Stage, until Step) {
	for !s.Scene.In(until) {
		s.Scene.Update(s, time.Second/60)
		for _, cue := range s.cues {
			fmt.Printf("(%s)\n", cue)
		}
		s.cues = nil

		var frame Frame
		s.Scene.Draw(s, &frame)
		if frame.Caption != "" && s.Scene.Elapsed() >= readingTime {
			fmt.Println(frame.Caption)
			s.Scene.Fire(s, Confirm)
		}
	}
}

func main() {
	var first Stage
	play(&first, Answer)
	save, err := json.Marshal(first)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("saved in", first.Scene)

	var loaded Stage
	if err := json.Unmarshal(save, &loaded); err != nil {
		log.Fatal(err)
	}
	play(&loaded, Over)
	fmt.Println("inside:", loaded.KnightIsInside)
}
