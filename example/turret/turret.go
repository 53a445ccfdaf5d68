package main

import "fmt"

//go:generate go run github.com/fsmgen/fsmgen/cmd/fsmgen

// A Turret has three machines that drive each other. One that is fired at
// during its own step takes the event afterwards, so the loops are safe.
type Turret struct {
	radar  Radar
	gun    Gun
	cooler Cooler
	heat   int
}

func (t *Turret) say(words ...any) { fmt.Println(words...) }

// A Signal passes between the machines, which share the type.
type Signal uint8

const (
	//fsm:params target string
	Spotted Signal = iota
	Lost
	Engage
	Hold
	Overheated
	Cooled
)

// Sight is what the radar does.
//
//fsm:machine Radar
//fsm:events Signal
//fsm:context t *Turret
//fsm:partial
//fsm:diagram radar.md
type Sight uint8

const (
	//fsm:initial
	//fsm:on Spotted -> Tracking do t.say("tracking", target)
	Scanning Sight = iota

	//fsm:enter t.gun.Fire(t, Engage)
	//fsm:exit t.gun.Fire(t, Hold)
	//fsm:on Lost -> Scanning
	//fsm:on Cooled do t.gun.Fire(t, Engage)
	Tracking
)

// Trigger is what the gun does.
//
//fsm:machine Gun
//fsm:events Signal
//fsm:context t *Turret
//fsm:partial
//fsm:diagram gun.md
type Trigger uint8

const (
	//fsm:initial
	//fsm:on Engage if t.cooler.In(Cool) -> Firing
	Safe Trigger = iota

	//fsm:enter t.heat++; t.say("bang")
	//fsm:enter if t.heat == 3 { t.cooler.Fire(t, Overheated) }
	//fsm:after 200ms -> Firing
	//fsm:on Hold -> Safe
	Firing
)

// Temperature is what the cooler does.
//
//fsm:machine Cooler
//fsm:events Signal
//fsm:context t *Turret
//fsm:partial
//fsm:diagram cooler.md
type Temperature uint8

const (
	//fsm:initial
	//fsm:enter t.radar.Fire(t, Cooled)
	//fsm:on Overheated -> Venting
	Cool Temperature = iota

	//fsm:enter t.say("venting"); t.gun.Fire(t, Hold)
	//fsm:after 1s -> Cool do t.heat = 0
	Venting
)
