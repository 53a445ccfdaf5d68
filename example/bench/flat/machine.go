// Package flat is one machine of eight states and eight events, whose hooks call methods, written five ways.
package flat

//fsm:machine Fighter
//fsm:events Event
//fsm:context p *Player
//fsm:partial
type State uint8

const (
	//fsm:initial
	//fsm:enter p.play(Idle)
	//fsm:on Move -> Walking
	//fsm:on Jump if p.fit() -> Rising do p.tire()
	//fsm:on Strike -> Striking
	//fsm:on Duck -> Ducking
	//fsm:on Hit -> Hurt do p.bleed()
	Idle State = iota

	//fsm:enter p.play(Walking)
	//fsm:on Sprint -> Running
	//fsm:on Stop -> Idle
	//fsm:on Jump if p.fit() -> Rising do p.tire()
	//fsm:on Hit -> Hurt do p.bleed()
	Walking

	//fsm:enter p.play(Running)
	//fsm:exit p.dust()
	//fsm:on Stop -> Idle
	//fsm:on Jump -> Rising
	//fsm:on Hit -> Hurt do p.bleed()
	Running

	//fsm:enter p.play(Rising)
	//fsm:on Stop -> Falling
	//fsm:on Hit -> Hurt do p.bleed()
	Rising

	//fsm:enter p.play(Falling)
	//fsm:exit p.dust()
	//fsm:on Land -> Idle do p.rest()
	Falling

	//fsm:enter p.play(Striking)
	//fsm:on Stop -> Idle
	//fsm:on Hit -> Hurt do p.bleed()
	Striking

	//fsm:enter p.play(Ducking)
	//fsm:on Stop -> Idle do p.rest()
	//fsm:on Strike -> Striking
	Ducking

	//fsm:enter p.play(Hurt)
	//fsm:on Land -> Idle do p.rest()
	Hurt
)

type Event uint8

const (
	Move Event = iota
	Sprint
	Stop
	Jump
	Land
	Strike
	Duck
	Hit
)

// Cycle is a round of events that are all taken.
var Cycle = []Event{Move, Sprint, Jump, Stop, Land, Duck, Strike, Hit, Land}

// A Player is what the hooks work on.
type Player struct {
	clip                          State
	clips, fatigue, wounds, puffs int
}

func (p *Player) play(clip State) {
	p.clip = clip
	p.clips++
}
func (p *Player) fit() bool { return p.fatigue < 3 }
func (p *Player) tire()     { p.fatigue += 2 }
func (p *Player) rest()     { p.fatigue /= 2 }
func (p *Player) bleed()    { p.wounds++ }
func (p *Player) dust()     { p.puffs++ }

// An End is where a run has left a contender.
type End struct {
	State  State
	Player Player
}

// Generated fires the events at fsmgen's machine.
func Generated(events []Event) End {
	var p Player
	var m Fighter
	m.Start(&p)
	for _, e := range events {
		m.Fire(&p, e)
	}
	return End{m.State(), p}
}
