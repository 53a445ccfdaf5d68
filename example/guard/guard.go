package main

import "math"

//go:generate go run github.com/fsmgen/fsmgen/cmd/fsmgen

// Mood is what a guard is up to. There are no events: each Update looks at the world.
// The clock counts seconds.
//
//fsm:machine Brain
//fsm:context g *Guard, thief *Thief
//fsm:clock float64
//fsm:home Patrolling
//fsm:diagram guard.md
type Mood uint8

const (
	//fsm:initial
	//fsm:when g.sees(thief) -> Chasing
	Calm Mood = iota

	//fsm:in Calm
	//fsm:initial
	//fsm:update g.walk(g.post, 1*dt)
	//fsm:when g.x == g.post -> Resting
	Patrolling

	//fsm:in Calm
	//fsm:after 2 -> Patrolling do g.post = -g.post
	Resting

	//fsm:in Calm
	//fsm:update g.walk(g.lastSeen, 2*dt)
	//fsm:after 3 -> Patrolling
	Searching

	//fsm:update g.walk(thief.x, 3*dt)
	//fsm:when g.x == thief.x -> Arresting
	//fsm:when !g.sees(thief) -> Searching do g.lastSeen = thief.x
	Chasing

	//fsm:final
	Arresting
)

// A Guard walks between two posts, at x = ±post.
type Guard struct {
	brain             Brain
	x, post, lastSeen float64
}

// A Thief can hide.
type Thief struct {
	x      float64
	hidden bool
}

func (g *Guard) sees(t *Thief) bool { return !t.hidden && math.Abs(t.x-g.x) < 5 }

func (g *Guard) walk(to, step float64) { g.x = min(max(to, g.x-step), g.x+step) }
