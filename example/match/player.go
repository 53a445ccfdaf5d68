package main

// Status is what one player may do.
//
//fsm:machine Seat
//fsm:events Action
//fsm:context p *Player, r *Room
//fsm:save
//fsm:diagram seat.md
type Status uint8

const (
	//fsm:initial
	//fsm:on Prompt -> Thinking
	//fsm:ignore Take
	Watching Status = iota

	//fsm:enter r.say("%s to take from %d", p.Name, r.Stones)
	//fsm:on Take if 1 <= stones && stones <= min(3, r.Stones) -> Watching do r.Stones -= stones
	//fsm:every 20s do r.say("%s, hurry up", p.Name)
	//fsm:after 45s -> p.penalty() of Watching, Out do p.Missed++; r.say("%s misses a turn", p.Name)
	//fsm:ignore Prompt
	Thinking

	//fsm:final
	Out
)

// An Action is given to a player's seat.
type Action uint8

const (
	Prompt Action = iota
	//fsm:params stones int
	Take
)

// A Player is thrown out for a second missed turn.
type Player struct {
	Seat   Seat
	Name   string
	Missed int
}

func (p *Player) penalty() Status {
	if p.Missed > 0 {
		return Out
	}
	return Watching
}
