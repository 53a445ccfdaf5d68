//go:build !unix

package main

import "os"

var passedOn = []os.Signal{os.Interrupt}

// passOn has nothing to do: the console interrupts all its processes.
func passOn(os.Signal, []int) {}

// repeat ends this process as the command has ended.
func (e exit) repeat() { os.Exit(e.code) }
