// Package parallel spreads a loop over the processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls do for each number from 0 to n-1, in parallel. If one of the calls panics, so does
// For.
func For(n int, do func(int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	var failure atomic.Pointer[any]
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			defer func() {
				if r := recover(); r != nil {
					failure.Store(&r)
				}
			}()
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	workers.Wait()
	if failure.Load() != nil {
		panic(*failure.Load())
	}
}
