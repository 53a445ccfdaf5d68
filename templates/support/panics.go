package support

import "errors"

// MaxSteps is how many steps one call can run, and so also how many events can wait.
const MaxSteps = 10_000

// NoState ends the message of a panic about a value that is not one of the constants.
const NoState = " was given a value that is no state: pass one of the constants"

// Endless ends the message of a panic about a call that does not end.
const Endless = "more than 10,000 steps in one call: break the loop of hooks or done rules that keep it going"

// Moved explains how a machine can seem to be in a step that is not running.
const Moved = "the machine was copied or moved during its step, as when a hook uses append on the slice " +
	"that holds it, or removes an element of it: spawn and remove after the loop"

// DuringStep ends the message of a panic about a call that cannot wait in the queue.
const DuringStep = " was called during a step: call it from the game loop, and not from a hook. Or else " + Moved

// Overwritten ends the message of a panic about a machine that was replaced during its own step.
const Overwritten = "the machine was overwritten by its own hook, as when that assigns to it, or removes " +
	"an element of the slice that holds it: reset, restore, spawn and remove after the loop"

// Must panics with the message unless ok is true.
func Must(ok bool, message string) {
	if !ok {
		panic(message)
	}
}

// Unsaved returns the error for saving or loading a machine that has no save directive.
func Unsaved(machine, stateType string) error {
	return errors.New(machine + " cannot be saved: add //fsm:save above type " + stateType)
}
