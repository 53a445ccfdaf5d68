package arena

import "encoding/json"

// rewindable is how many frames a Game remembers.
const rewindable = 5 * 60

// A Game is a World with its recent past.
type Game struct {
	World
	past []World
}

// Step plays one frame, or takes one back while Rewind is held.
func (g *Game) Step(pad Pad) {
	if pad.Rewind {
		if last := len(g.past) - 1; last >= 0 {
			g.World = g.past[last]
			g.past = g.past[:last]
		}
		return
	}
	if g.Match.In(Playing) {
		g.past = append(g.past[max(0, len(g.past)+1-rewindable):], g.World)
	}
	g.Pad = pad
	g.Match.Update(&g.World, 1)
}

// Save returns the match as JSON.
func (g *Game) Save() ([]byte, error) { return json.Marshal(g.World) }

// Load carries on from a save. If the save is bad, the game stays as it was.
func (g *Game) Load(save []byte) error {
	var loaded World
	if err := json.Unmarshal(save, &loaded); err != nil {
		return err
	}
	*g = Game{World: loaded}
	return nil
}
