// Package arena is a small game with no engine in it: a hero against a crowd, with pause, save and rewind.
// cmd/replay plays a scripted match, and the module in play puts it on screen.
//
// Lengths are in tenths of a pixel and times in frames, so a match is the same on every computer.
package arena

//go:generate go run github.com/fsmgen/fsmgen/cmd/fsmgen

// Frames is the game's clock, which ticks 60 times a second.
type Frames int32

// Width is that of the arena.
const Width = 6400

// A Ledge can be jumped through from below.
type Ledge struct{ Left, Right, Y int }

// Ledges are the same in every match.
var Ledges = [...]Ledge{{900, 2100, 600}, {2600, 3800, 1150}, {4300, 5500, 600}}

// A Pad is the player's input for one frame. All but Move and Rewind are true only in the frame of the press.
type Pad struct {
	Move                       int // -1, 0 or 1
	Jump, Slash, Pause, Rewind bool
}

// Scene is where the match stands.
//
//fsm:machine Match
//fsm:context w *World
//fsm:clock Frames
//fsm:save
//fsm:diagram match.md
type Scene uint8

const (
	//fsm:initial
	//fsm:update w.simulate()
	//fsm:when w.Hero.Body.Done() -> Lost
	//fsm:when w.Score == len(w.Crowd()) -> Won
	//fsm:when w.Pad.Pause -> push Paused
	Playing Scene = iota

	//fsm:when w.Pad.Pause -> pop
	Paused

	//fsm:final
	Won

	//fsm:final
	Lost
)

// A World is all of a match. It is a plain value, so assigning it takes a snapshot, and encoding/json saves it.
type World struct {
	Match   Match
	Hero    Hero
	Enemies [firstEnemies + 2*bigEnemies]Enemy
	Spawned int
	Score   int
	Seed    uint32
	Pad     Pad
}

const firstEnemies, bigEnemies = 24, 3

// Crowd returns the enemies that the match has had so far.
func (w *World) Crowd() []Enemy { return w.Enemies[:firstEnemies+w.Spawned] }

// NewWorld returns the start of a match.
func NewWorld(seed uint32) World {
	w := World{Hero: Hero{X: Width / 2, Y: Ledges[1].Y, Facing: 1, Health: 5}, Seed: seed}
	for i := range w.Crowd() {
		w.Enemies[i] = Enemy{X: int(w.random(0, Width)), Facing: 1 - i%2*2, Big: i < bigEnemies}
	}
	return w
}

func (w *World) simulate() {
	h := &w.Hero
	if w.Pad.Jump {
		h.Body.Fire(h, w, Jump)
	}
	if w.Pad.Slash {
		h.Body.Fire(h, w, Slash)
	}
	h.Body.Update(h, w, 1)
	updateEnemies(w.Crowd(), w, 1)
	w.split()
}

// SwordReach is how far in front of the hero a slash strikes.
const SwordReach = 360

func (w *World) slash() {
	blade := Hero{X: w.Hero.X + w.Hero.Facing*SwordReach/2, Y: w.Hero.Y}
	for i := range w.Crowd() {
		if e := &w.Enemies[i]; e.near(&blade, SwordReach/2+60) {
			e.Brain.Fire(e, w, Struck)
		}
	}
}

// random returns a number from low up to high. Its state is in the World, so a rewind repeats it.
func (w *World) random(low, high Frames) Frames {
	w.Seed = w.Seed*1664525 + 1013904223
	return low + Frames(w.Seed>>8)%(high-low)
}

func floorBelow(x, y int) (floor int) {
	for _, ledge := range Ledges {
		if ledge.Left <= x && x <= ledge.Right && ledge.Y <= y {
			floor = max(floor, ledge.Y)
		}
	}
	return floor
}

func distance(a, b int) int { return max(a-b, b-a) }

// toward returns the direction from one x to another.
func toward(from, to int) int {
	if to < from {
		return -1
	}
	return 1
}
