package main

import (
	"fmt"
	"time"
)

//go:generate go run github.com/fsmgen/fsmgen/cmd/fsmgen

// A Screen is what the game shows. Menus go on the stack, so Back returns to whichever screen opened them.
//
//fsm:machine Flow
//fsm:events Key
//fsm:context g *Game
//fsm:save
//fsm:home Title
//fsm:diagram screens.md
type Screen uint8

const (
	//fsm:initial
	//fsm:on Confirm -> Playing
	//fsm:on Menu -> push Options
	//fsm:ignore Back
	Title Screen = iota

	// A pause stops this state's timer, and Back resumes it.
	//
	//fsm:enter if !resumed { g.newLevel() }
	//fsm:on Menu, Back -> push Paused
	//fsm:after 1m -> TimeUp
	//fsm:ignore Confirm
	Playing

	//fsm:on Back -> pop
	//fsm:on Menu -> push Options
	//fsm:on Confirm -> clear Title
	Paused

	//fsm:on Back -> pop
	//fsm:ignore Menu, Confirm
	Options

	//fsm:after 3s -> Title
	//fsm:ignore *
	TimeUp
)

// A Key is a press on the pad.
type Key uint8

const (
	Confirm Key = iota
	Back
	Menu
)

// A Game is saved by encoding/json, which sees its exported fields.
type Game struct {
	Flow  Flow
	Level int
}

func (g *Game) newLevel() { g.Level++ }

// press presses a key, and then lets ten seconds pass.
func (g *Game) press(key Key) {
	g.Flow.Fire(g, key)
	fmt.Printf("%-7v -> %v, %v in, level %d\n", key, g.Flow, g.Flow.Elapsed(), g.Level)
	g.Flow.Update(g, 10*time.Second)
}
