package main

import "time"

//go:generate go run github.com/fsmgen/fsmgen/cmd/fsmgen

// State is what the hero's body is doing.
//
//fsm:machine Hero
//fsm:events Input
//fsm:context p *Player
//fsm:diagram hero.md
type State uint8

const (
	//fsm:initial
	//fsm:enter p.play("idle")
	//fsm:on Jump if p.stamina > 0 -> Jumping do p.stamina--
	//fsm:on Down -> Ducking
	//fsm:on Attack -> Attacking
	//fsm:ignore Land
	Standing State = iota

	//fsm:enter p.play("duck")
	//fsm:on Down -> Standing
	//fsm:ignore Jump, Attack, Land
	Ducking

	//fsm:enter p.play("jump")
	//fsm:update p.airtime += dt
	//fsm:on Down if elapsed > 100ms -> Diving
	//fsm:on Land -> Standing
	//fsm:ignore Jump, Attack // no double jump
	Jumping

	//fsm:enter p.play("dive")
	//fsm:on Land -> Standing
	//fsm:ignore *
	Diving

	//fsm:enter p.play("slash")
	//fsm:after 400ms -> Standing
	//fsm:ignore *
	Attacking
)

// Input is what the player, or the world, does to the hero.
type Input uint8

const (
	Jump Input = iota
	Down
	Attack
	Land
)

// A Player owns a Hero. The machine is a plain value, with no constructor and no pointer back.
type Player struct {
	body      Hero
	stamina   int
	airtime   time.Duration
	animation string
}

func (p *Player) play(animation string) { p.animation = animation }
