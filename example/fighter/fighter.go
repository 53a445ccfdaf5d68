package main

//go:generate go run github.com/fsmgen/fsmgen/cmd/fsmgen

// State is what a fighter's legs and arms are doing. The two are regions, so each has its own state.
// The clock counts frames.
//
//fsm:machine Body
//fsm:events Button
//fsm:context f *Fighter
//fsm:clock int32
//fsm:parallel
//fsm:never Crouching, Uppercut
//fsm:diagram fighter.md
type State uint8

const (
	Legs State = iota

	//fsm:in Legs
	//fsm:initial
	//fsm:on Down if !fsm.In(Uppercut) -> Crouching
	//fsm:on Up -> Leaping
	Upright

	//fsm:in Legs
	//fsm:on Up -> Upright
	//fsm:ignore Down
	Crouching

	//fsm:in Legs
	//fsm:after 30 -> Upright
	//fsm:ignore Up, Down
	Leaping

	// A punch that comes up to 6 frames early still counts.
	//
	//fsm:buffer Punch for 6
	Arms

	//fsm:in Arms
	//fsm:initial
	//fsm:on Punch -> Jab
	Ready

	// The combo window is open from frame 10 to frame 20.
	//
	//fsm:in Arms
	//fsm:after 4 do f.strike(1)
	//fsm:on Punch if elapsed >= 10 -> Cross
	//fsm:after 20 -> Ready
	Jab

	//fsm:in Arms
	//fsm:after 5 do f.strike(2)
	//fsm:on Punch if elapsed >= 10 && !fsm.In(Crouching) -> Uppercut
	//fsm:after 20 -> Ready
	Cross

	//fsm:in Arms
	//fsm:after 8 do f.strike(5)
	//fsm:after 30 -> Ready
	Uppercut
)

// A Button is a press on the pad.
type Button uint8

const (
	Up Button = iota
	Down
	Punch
)

// A Fighter keeps score of the damage that it deals.
type Fighter struct {
	body  Body
	dealt int
}

func (f *Fighter) strike(damage int) { f.dealt += damage }
