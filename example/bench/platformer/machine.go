// Package platformer is a full hero with four regions, buffers and saving, generated and hand-written.
package platformer

import "time"

//fsm:machine Hero
//fsm:events Input
//fsm:context p *Player
//fsm:save
//fsm:observe p.log(from, to)
type State uint8

const (
	//fsm:initial
	//fsm:parallel
	//fsm:when p.HP <= 0 -> Dead
	Alive State = iota

	//fsm:in Alive
	//fsm:on Hit if fsm.In(Vulnerable) && !fsm.In(Dashing) -> Stunned do p.HP -= damage
	Move

	//fsm:in Move
	//fsm:initial
	//fsm:on Dash if fsm.In(DashReady) -> Dashing
	//fsm:buffer Dash for 100ms
	Control

	//fsm:in Control
	//fsm:initial
	//fsm:on Jump -> Rising
	//fsm:when !p.grounded() -> Coyote
	//fsm:ignore JumpUp
	Ground

	//fsm:in Control
	//fsm:update p.fall(dt)
	//fsm:when p.grounded() && p.VY <= 0 -> Ground
	//fsm:buffer Jump for 120ms
	//fsm:ignore JumpUp
	Air

	//fsm:in Air
	//fsm:on Jump -> Rising
	//fsm:after 100ms -> Falling
	Coyote

	//fsm:in Air
	//fsm:enter p.VY = 12
	//fsm:on JumpUp -> Falling do p.VY *= 0.3
	//fsm:when p.VY <= 0 -> Falling
	Rising

	//fsm:in Air
	//fsm:initial
	//fsm:when p.Wall -> WallSlide
	Falling

	//fsm:in Air
	//fsm:update p.VY = max(p.VY, -1)
	//fsm:on Jump -> Rising
	//fsm:when !p.Wall -> Falling
	WallSlide

	//fsm:in Move
	//fsm:enter p.VY = 0
	//fsm:update p.DashFrames++
	//fsm:after 150ms if p.grounded() -> Ground
	//fsm:after 150ms -> Air
	//fsm:buffer Jump for 120ms
	//fsm:partial
	Dashing

	//fsm:in Move
	//fsm:update p.fall(dt)
	//fsm:after 300ms -> Air
	//fsm:partial
	Stunned

	//fsm:in Alive
	Arms

	//fsm:in Arms
	//fsm:initial
	//fsm:on Attack if fsm.In(Air) -> AirSlash
	//fsm:on Attack if fsm.In(Ground) -> Slash1
	//fsm:buffer Attack for 150ms
	Idle

	//fsm:in Arms
	//fsm:when !fsm.In(Control) -> Idle
	//fsm:buffer Attack for 150ms
	Swing

	//fsm:in Swing
	//fsm:initial
	//fsm:after 50ms do p.say("hitbox1")
	//fsm:on Attack if elapsed >= 200ms -> Slash2
	//fsm:after 350ms -> Idle
	Slash1

	//fsm:in Swing
	//fsm:after 50ms do p.say("hitbox2")
	//fsm:on Attack if elapsed >= 200ms -> Slash3
	//fsm:after 350ms -> Idle
	Slash2

	//fsm:in Swing
	//fsm:after 80ms do p.say("hitbox3")
	//fsm:after 500ms -> Idle
	Slash3

	//fsm:in Swing
	//fsm:after 300ms -> Idle
	AirSlash

	//fsm:in Alive
	Cool

	//fsm:in Cool
	//fsm:initial
	//fsm:when fsm.In(Dashing) -> DashCooling
	DashReady

	//fsm:in Cool
	//fsm:after 600ms -> DashReady
	DashCooling

	//fsm:in Alive
	Skin

	//fsm:in Skin
	//fsm:initial
	//fsm:on Hit if fsm.In(Stunned) -> Blinking
	Vulnerable

	//fsm:in Skin
	//fsm:ignore Hit
	//fsm:after 1s -> Vulnerable
	Blinking

	//fsm:after 500ms -> Alive do p.respawn()
	//fsm:partial
	Dead
)

type Input uint8

const (
	Jump Input = iota
	JumpUp
	Dash
	Attack
	//fsm:params damage int
	Hit
)

// Cycle is a round of play.
var Cycle = []Input{Jump, Attack, JumpUp, Dash, Attack, Jump, Attack, Hit}

// A Player is what the hooks work on.
type Player struct {
	HP, DashFrames, Trace int
	Y, VY                 float64
	Wall                  bool
}

func (p *Player) grounded() bool { return p.Y <= 0 }
func (p *Player) respawn() {
	p.HP = fullHealth
	p.Y = 0
	p.VY = 0
}
func (p *Player) log(from, to State) { p.Trace = 31*p.Trace + int(from) + 7*int(to) }
func (p *Player) say(word string)    { p.Trace += len(word) }

func (p *Player) fall(dt time.Duration) {
	p.VY -= 40 * dt.Seconds()
	p.Y += p.VY * dt.Seconds()
	if p.Y < 0 {
		p.Y = 0
	}
}

const (
	fullHealth = 5
	frame      = time.Second / 60
)

// Generated fires each event at fsmgen's machine, and runs some frames after it.
// The player's Trace holds every transition.
func Generated(events []Input, frames int) Player {
	p := Player{HP: fullHealth}
	var m Hero
	for i, e := range events {
		p.Wall = i&7 == 0
		if e == Hit {
			m.FireHit(&p, 1)
		} else {
			m.Fire(&p, e)
		}
		for range frames {
			m.Update(&p, frame)
		}
	}
	return p
}
