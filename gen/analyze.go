package gen

import (
	"cmp"
	"context"
	"sync"

	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/pipeline"
)

// A unit is a package with the files that it is to have.
type unit struct {
	*pipeline.Unit
	diagrams []keptDiagram
	files    []File
}

// analyze binds and validates each package, and passes it to then.
func analyze(config Config, patterns []string, then func(*unit)) ([]*unit, error) {
	ctx := config.Context
	if ctx == nil {
		ctx = context.Background()
	}
	var made sync.Map
	reading := load.Config{
		Dir:     config.Dir,
		Tags:    config.Tags,
		Target:  config.Target,
		Extent:  config.extent,
		Overlay: config.Overlay,
		Cache:   config.Cache,
	}
	bound, err := pipeline.Run(reading, patterns, func(bound *pipeline.Unit) {
		defer bound.Release()
		u := &unit{Unit: bound}
		made.Store(bound, u)
		u.Validate(ctx)
		then(u)
	})
	if err != nil || ctx.Err() != nil {
		return nil, cmp.Or(err, ctx.Err())
	}
	units := make([]*unit, len(bound))
	for i := range bound {
		u, _ := made.Load(bound[i])
		units[i] = u.(*unit)
	}
	return units, nil
}
