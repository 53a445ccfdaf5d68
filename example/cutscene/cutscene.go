package main

//go:generate go run github.com/fsmgen/fsmgen/cmd/fsmgen

// Step is how far the cutscene has got. The steps follow each other in the order of their lists, so to
// move a step you edit one line.
//
//fsm:machine Scene
//fsm:events Input
//fsm:context s *Stage
//fsm:exact
//fsm:save
//fsm:hook Draw frame *Frame
//fsm:diagram cutscene.md
//fsm:states Playing, Over
//fsm:ignore Confirm, Skip
type Step uint8

const (
	//fsm:states FadeIn, Approach, Knock, Silence, Challenge, Answer
	//fsm:states Opening, Enter, Slam, Laugh, FadeOut
	//fsm:on Skip -> next
	//fsm:during Draw frame.Letterbox = true
	Playing Step = iota

	//fsm:during Draw frame.Darkness = 1 - elapsed.Seconds()
	//fsm:after 1s -> next
	FadeIn

	//fsm:enter s.cue("the knight walks up to the gate")
	//fsm:after 2350ms -> next
	Approach

	//fsm:every 470ms do s.cue("knock")
	//fsm:after 1410ms -> next
	Knock

	//fsm:after 940ms -> next
	Silence

	//fsm:during Draw frame.Caption = "Who goes there?"
	//fsm:on Confirm -> next
	Challenge

	//fsm:during Draw frame.Caption = "A friend."
	//fsm:on Confirm -> next
	Answer

	// Opening waits for two things: the gate to rise, and the player to read the guard's line.
	//
	//fsm:regions Gate, Guard
	//fsm:done -> next
	Opening

	//fsm:states Rising, Risen
	Gate
	//fsm:enter s.cue("chains rattle")
	//fsm:after 3s -> next
	Rising
	//fsm:final
	Risen

	//fsm:states Speaking, Spoken
	Guard
	//fsm:during Draw frame.Caption = "Then come in, friend."
	//fsm:on Confirm -> next
	Speaking
	//fsm:final
	Spoken

	//fsm:enter s.cue("the knight walks in")
	//fsm:after 1880ms -> next
	Enter

	//fsm:enter s.cue("the gate slams shut")
	//fsm:after 470ms -> next
	Slam

	//fsm:enter s.cue("the guard laughs")
	//fsm:after 1410ms -> next
	Laugh

	//fsm:during Draw frame.Darkness = elapsed.Seconds()
	//fsm:after 1s -> next
	FadeOut

	// Whatever the game needs from the scene is done here, so that skipping cannot miss it.
	//
	//fsm:enter s.KnightIsInside = true
	//fsm:final
	Over
)

// An Input is a button that the player has pressed.
type Input uint8

const (
	Confirm Input = iota
	Skip
)

// A Stage is the scene and what it acts on. encoding/json saves it.
type Stage struct {
	Scene          Scene
	KnightIsInside bool

	cues []string // the sounds and animations that have been started
}

func (s *Stage) cue(name string) { s.cues = append(s.cues, name) }

// A Frame is what is on the screen.
type Frame struct {
	Letterbox bool
	Darkness  float64 // from 0 to 1
	Caption   string
}
