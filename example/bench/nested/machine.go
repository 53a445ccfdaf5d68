// Package nested is a machine three levels deep, generated and hand-written.
package nested

import "time"

//fsm:machine Knight
//fsm:events Event
//fsm:context p *Player
//fsm:partial
type State uint8

const (
	//fsm:initial
	//fsm:on Hit -> Stunned do p.count(&p.wounds)
	Able State = iota

	//fsm:in Able
	//fsm:initial
	//fsm:enter p.count(&p.landings)
	//fsm:on Jump -> Air
	Ground

	//fsm:in Ground
	//fsm:initial
	//fsm:on Move -> Walking
	//fsm:on Duck -> Ducking
	Standing

	//fsm:in Ground
	//fsm:update p.travel(dt)
	//fsm:on Stop -> Standing
	Walking

	//fsm:in Ground
	//fsm:on Stop -> Standing
	//fsm:ignore Jump
	Ducking

	//fsm:in Able
	//fsm:exit p.count(&p.flights)
	//fsm:update p.travel(dt)
	//fsm:on Land -> Ground
	Air

	//fsm:in Air
	//fsm:initial
	//fsm:on Stop -> Falling
	//fsm:after 100ms -> Falling
	Rising

	//fsm:in Air
	//fsm:on Duck -> Diving
	Falling

	//fsm:in Air
	//fsm:enter p.count(&p.dives)
	Diving

	//fsm:on Land -> Able
	//fsm:after 200ms -> Able
	Stunned
)

type Event uint8

const (
	Move Event = iota
	Stop
	Duck
	Jump
	Land
	Hit
)

// Cycle is a round of events that are all taken.
var Cycle = []Event{Move, Stop, Jump, Stop, Duck, Land, Duck, Hit, Land}

// A Player is what the hooks work on.
type Player struct {
	wounds, landings, flights, dives int
	moving                           time.Duration
}

func (p *Player) count(n *int)            { *n++ }
func (p *Player) travel(dt time.Duration) { p.moving += dt }

// An End is where a run has left a contender.
type End struct {
	State  State
	Player Player
}

const frame = time.Second / 60

// Generated fires each event at fsmgen's machine, and runs some frames after it.
func Generated(events []Event, frames int) End {
	var p Player
	var m Knight
	m.Start(&p)
	for _, e := range events {
		m.Fire(&p, e)
		for range frames {
			m.Update(&p, frame)
		}
	}
	return End{m.State(), p}
}
