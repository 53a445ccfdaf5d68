// Package pipeline takes packages through the stages. The command, the language server and the debugger all run it.
package pipeline

import (
	"context"
	"fmt"
	"go/token"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/bind"
	"github.com/fsmgen/fsmgen/gen/internal/check"
	"github.com/fsmgen/fsmgen/gen/internal/emit"
	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// A Unit is one package on its way through the stages.
type Unit struct {
	Program  *load.Program
	Package  *load.Package
	Outlines []bind.Outline // all its machines, including faulty ones
	Index    *bind.Index    // not to be used until Run has returned
	Machines []Machine      // those that are well formed, once it has been validated
	Output   []emit.File
	Problems diag.List
	Err      error

	Unchecked []token.Position // the directives that were not checked because of other problems

	config load.Config
	bound  []*machine.Machine
}

// A Machine is a plan, with what the validator says of it.
type Machine struct {
	*plan.Plan
	check.Report
}

// Run binds each package that has directives or old output, and passes it to then. Several calls of then can
// run at the same time.
func Run(config load.Config, patterns []string, then func(*Unit)) (units []*Unit, err error) {
	defer BlameSelf(&err)
	config.Dir, err = filepath.Abs(config.Dir)
	if err != nil {
		return nil, err
	}
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	units, unsure, err := runOnce(config, patterns, then)
	if len(unsure) > 0 && err == nil {
		// A run is quick because it skips the fields that no directive names. If that may have changed a
		// package's result, load that package again with all its fields.
		var closer []*Unit
		config.Extent = load.AllFields
		closer, _, err = runOnce(config, unsure, then)
		for i, u := range units {
			isSame := func(c *Unit) bool { return c.Package.Dir == u.Package.Dir && c.Package.Path == u.Package.Path }
			j := slices.IndexFunc(closer, isSame)
			if j >= 0 && slices.Contains(unsure, u.Package.Dir) {
				units[i] = closer[j]
			}
		}
	}
	for _, u := range units {
		if err == nil {
			err = u.Err
		}
	}
	return units, err
}

// runOnce is one attempt of Run. It also returns the folders of the packages that must be loaded again with
// more of their source. Packages share their dependencies, so they are bound one at a time. The later stages
// run in parallel.
func runOnce(config load.Config, patterns []string, then func(*Unit)) (units []*Unit, unsure []string, err error) {
	prog, err := load.Load(config, patterns)
	if err != nil {
		return nil, nil, err
	}
	binder := bind.New(prog)
	var working sync.WaitGroup
	defer working.Wait()
	running := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, pkg := range prog.Roots {
		bound := binder.Package(pkg)
		u := &Unit{Program: prog, Package: pkg, config: config}
		units = append(units, u)
		if bound.Unsure {
			unsure = append(unsure, pkg.Dir)
			continue
		}
		u.Outlines = bound.Index.Outlines()
		u.Index = bound.Index
		u.Problems = bound.Problems
		u.bound = bound.Machines
		u.Unchecked = bound.Unchecked
		running <- struct{}{}
		working.Go(func() {
			defer func() { <-running }()
			defer BlameSelf(&u.Err)
			then(u)
		})
	}
	return units, unsure, nil
}

// Validate plans and validates the machines that are well formed.
func (u *Unit) Validate(ctx context.Context) {
	for _, m := range u.bound {
		lowered := plan.New(m)
		report := check.Machine(ctx, lowered)
		u.Machines = append(u.Machines, Machine{lowered, report})
		u.Problems = append(u.Problems, report.Problems...)
	}
}

// Emit prints the machines, unless the package has a problem.
func (u *Unit) Emit() {
	if len(u.Problems) == 0 {
		u.Output, u.Err = u.Print(nil)
	}
}

// Print returns the machines' files. If probe is not nil, each machine is instrumented with the probe that it
// returns.
func (u *Unit) Print(probe func(Machine) *emit.Probe) ([]emit.File, error) {
	var machines []emit.Machine
	for i, m := range u.Machines {
		machines = append(machines, emit.Machine{Plan: m.Plan, Stack: m.Stack})
		if probe != nil {
			machines[i].Probe = probe(m)
		}
	}
	return emit.Package(machines)
}

// Release frees all of the unit but its package, its problems and its machines.
func (u *Unit) Release() {
	u.Outlines = nil
	u.Index = nil
	u.bound = nil
	u.Output = nil
}

// BlameSelf, when deferred, turns a panic into an error.
func BlameSelf(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error: %v\n\tthis is a bug in fsmgen: please report "+
			"it, with the package that caused it", cause)
	}
}
