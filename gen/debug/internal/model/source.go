// Package model loads machines for the debugger. It adds to their plans what its other packages
// all need: the numbers in records, the active states, and times as people write them.
package model

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/pipeline"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// A Source says where machines are, and which of them are wanted.
type Source struct {
	Dir, Tags, Target string
	Only              []string // the names of machines; none for all
}

// Load validates the packages, and returns their wanted machines that are well formed.
func (s Source) Load(sketch bool, patterns []string) (units []*pipeline.Unit, machines []*Machine, err error) {
	config := load.Config{Dir: s.Dir, Tags: s.Tags, Target: s.Target, Optional: true, Sketch: sketch}
	units, err = pipeline.Run(config, patterns, func(u *pipeline.Unit) { u.Validate(context.Background()) })
	for _, u := range units {
		u.Problems.Sort()
		for _, m := range u.Machines {
			if len(s.Only) == 0 || slices.Contains(s.Only, m.Name) {
				machines = append(machines, NewMachine(u.Package.Path, m))
			}
		}
	}
	return units, machines, err
}

var ErrNoMachine = errors.New("there is no machine in these packages: a machine is a type with //fsm:machine above it")

// CheckNames reports a wanted machine that is not there.
func (s Source) CheckNames(units []*pipeline.Unit) error {
	var names []string
	for _, u := range units {
		for _, m := range u.Outlines {
			names = append(names, m.Name)
		}
	}
	if len(names) == 0 {
		return ErrNoMachine
	}
	for _, name := range s.Only {
		if !slices.Contains(names, name) {
			return fmt.Errorf("there is no machine %s, only %s", name, words.List(names, "and"))
		}
	}
	return nil
}
