// Package regions is a machine of three regions, generated and hand-written.
package regions

import "time"

//fsm:machine Soldier
//fsm:events Event
//fsm:context p *Player
//fsm:parallel
//fsm:partial
type State uint8

const (
	Legs State = iota

	//fsm:in Legs
	//fsm:initial
	//fsm:on Move -> Running
	//fsm:on Jump -> Leaping
	Standing

	//fsm:in Legs
	//fsm:update p.travel(dt)
	//fsm:on Stop -> Standing
	//fsm:on Jump -> Leaping
	//fsm:on Hit -> Standing
	Running

	//fsm:in Legs
	//fsm:enter p.count(&p.leaps)
	//fsm:on Stop -> Standing
	//fsm:after 300ms -> Standing
	Leaping

	Arms

	//fsm:in Arms
	//fsm:initial
	//fsm:on Shoot if !fsm.In(Leaping) -> Firing
	Ready

	//fsm:in Arms
	//fsm:enter p.count(&p.shots)
	//fsm:on Reload -> Ready
	//fsm:on Hit -> Ready
	//fsm:after 100ms -> Ready
	Firing

	Skin

	//fsm:in Skin
	//fsm:initial
	//fsm:on Hit -> Blinking do p.count(&p.wounds)
	Exposed

	//fsm:in Skin
	//fsm:on Reload -> Exposed
	//fsm:after 500ms -> Exposed
	Blinking
)

type Event uint8

const (
	Move Event = iota
	Stop
	Jump
	Shoot
	Reload
	Hit
)

// Cycle is a round of events that are all taken.
var Cycle = []Event{Move, Shoot, Jump, Reload, Stop, Hit, Reload}

// A Player is what the hooks work on.
type Player struct {
	leaps, shots, wounds int
	moving               time.Duration
}

func (p *Player) count(n *int)            { *n++ }
func (p *Player) travel(dt time.Duration) { p.moving += dt }

// An End is where a run has left a contender.
type End struct {
	Legs, Arms, Skin State
	Player           Player
}

const frame = time.Second / 60

// Generated fires each event at fsmgen's machine, and runs some frames after it.
func Generated(events []Event, frames int) End {
	var p Player
	var m Soldier
	for _, e := range events {
		m.Fire(&p, e)
		for range frames {
			m.Update(&p, frame)
		}
	}
	return End{m.Leaf(Legs), m.Leaf(Arms), m.Leaf(Skin), p}
}
