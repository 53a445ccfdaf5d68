package gen

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/bind"
	"github.com/fsmgen/fsmgen/gen/internal/check"
	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// A unit is one package on its way through the stages.
type unit struct {
	pkg      *load.Package
	machines []validated
	problems diag.List
	diagrams []keptDiagram
	files    []File
	err      error
}

type validated struct {
	*plan.Plan
	check.Report
}

// analyze binds and validates each package, and passes it to then.
func analyze(config Config, patterns []string, then func(*unit)) ([]*unit, error) {
	dir, err := filepath.Abs(config.Dir)
	if err != nil {
		return nil, err
	}
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	reading := load.Config{Dir: dir, Tags: config.Tags, Target: config.Target, Extent: config.extent}
	units, unsure, err := analyzeOnce(reading, patterns, then)
	if len(unsure) == 0 || err != nil {
		return units, err
	}
	// Leaving out what no directive names is what makes a run quick. Where that may have mattered, read more.
	reading.Extent = load.AllMembers
	closer, _, err := analyzeOnce(reading, unsure, then)
	for i, u := range units {
		if j := slices.IndexFunc(closer, func(c *unit) bool { return c.pkg.Dir == u.pkg.Dir && c.pkg.Path == u.pkg.Path }); j >= 0 && slices.Contains(unsure, u.pkg.Dir) {
			units[i] = closer[j]
		}
	}
	return units, err
}

// analyzeOnce also returns the folders of the packages that need more to be read. Packages
// share their dependencies, so they are bound one by one, while the rest runs alongside.
func analyzeOnce(config load.Config, patterns []string, then func(*unit)) (units []*unit, unsure []string, err error) {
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
		u := &unit{pkg: pkg, problems: bound.Problems}
		if units = append(units, u); bound.Unsure {
			unsure = append(unsure, pkg.Dir)
			continue
		}
		running <- struct{}{}
		working.Go(func() {
			defer func() { <-running }()
			defer blameSelf(&u.err)
			for _, m := range bound.Machines {
				lowered := plan.New(m)
				report := check.Machine(lowered)
				u.machines, u.problems = append(u.machines, validated{lowered, report}), append(u.problems, report.Problems...)
			}
			then(u)
		})
	}
	return units, unsure, nil
}

// blameSelf, when deferred, turns a panic into an error.
func blameSelf(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error: %v\n\tthis is a bug in fsmgen: please report it, with the package that caused it", cause)
	}
}
