// Package everything is one machine with every feature. Its generated files are golden output.
package everything

import "time"

//fsm:machine Game
//fsm:events Event
//fsm:context p *Player
//fsm:import "math/bits"
//fsm:queue 4
//fsm:save
//fsm:crowd UpdateAll []Player
//fsm:observe p.note(int(from) + int(to))
//fsm:never Stunned, Over
//fsm:home Title
//fsm:diagram game.json
//fsm:diagram game.dot
//fsm:diagram game.md
//fsm:partial
//fsm:after 1h do p.note(1)
type State uint8

const (
	//fsm:initial
	//fsm:on Next -> Play
	//fsm:on Back -> deep history Play
	//fsm:on Quit -> Shop
	Title State = iota

	//fsm:parallel
	//fsm:on Quit -> Title
	//fsm:when p.HP < -20 -> Over
	Play

	//fsm:in Play
	Body

	//fsm:in Body
	//fsm:initial
	//fsm:enter if !resumed { p.note(2) }
	//fsm:exit if !suspended { p.note(3) }
	//fsm:on Hit if damage > 1 -> push Stunned do p.HP -= damage; fsm.Fire(p, Next)
	//fsm:on Back -> Hiding
	Free

	//fsm:in Free
	//fsm:initial
	//fsm:after time.Duration(1+bits.OnesCount(p.Sum)) * 100ms -> Walking
	Idle

	//fsm:in Free
	//fsm:update p.Walked += dt
	//fsm:after 50ms do p.note(4)
	//fsm:on Jump -> Idle
	Walking

	//fsm:in Body
	//fsm:after 300ms -> pop
	//fsm:on Back -> clear Hiding
	//fsm:buffer Jump for 200ms
	Stunned

	//fsm:in Body
	//fsm:on Back -> history Free
	//fsm:buffer Jump
	Hiding

	//fsm:in Play
	Torch

	//fsm:in Torch
	//fsm:initial
	//fsm:on Next if fsm.In(Stunned) && elapsed > 1s -> Burnt
	Lit

	//fsm:in Torch
	//fsm:final
	Burnt

	//fsm:external
	//fsm:ignore *
	Cutscene

	//fsm:final
	Over

	//fsm:was Store
	//fsm:every 1s if p.HP < 10 do p.HP++
	//fsm:done if p.HP < 0 -> Over
	//fsm:done -> Title
	Shop

	//fsm:in Shop
	//fsm:initial
	//fsm:every time.Duration(1+p.Sum%3) * 100ms do p.note(5)
	//fsm:on Next -> p.choice() of Browsing, Paid
	Browsing

	//fsm:in Shop
	//fsm:final
	Paid
)

type Event uint8

const (
	Next Event = iota
	Back
	Quit
	Jump
	//fsm:params damage int
	Hit
)

type Player struct {
	Game   Game
	HP     int
	Sum    uint
	Walked time.Duration
}

func (p *Player) note(n int) { p.Sum = p.Sum*31 + uint(n) }

func (p *Player) choice() State {
	if p.HP >= 0 {
		return Paid
	}
	return Browsing
}
