package debug

import (
	"errors"
	"slices"

	"github.com/fsmgen/fsmgen/gen/debug/internal/model"

	"github.com/fsmgen/fsmgen/gen/debug/internal/probe"
)

var errDamaged = errors.New("a record is damaged")

// eachRecord passes the records in some bytes to take, which reports whether each makes sense.
func eachRecord(data []byte, take func(*probe.Record) bool) error {
	for len(data) > 0 {
		r, rest, ok := probe.Read(data)
		data = rest
		if !ok || !take(&r) {
			return errDamaged
		}
	}
	return nil
}

// Processes returns the IDs of the instrumented processes that have started, according to some records.
func Processes(records []byte) (ids []int) {
	_ = eachRecord(records, func(r *probe.Record) bool { // whoever reads the rest reports damage
		if r.Kind == probe.Hello {
			ids = append(ids, r.Index)
		}
		return true
	})
	return ids
}

// fits reports whether a record's numbers are those of the machine.
func fits(m *model.Machine, r *probe.Record) bool {
	below := func(limit int, indexes ...int) bool {
		return !slices.ContainsFunc(indexes, func(i int) bool { return i < 0 || i >= limit })
	}
	switch r.Kind {
	case probe.Began, probe.Queued:
		if r.Cause == probe.Event || r.Cause == probe.Again {
			return r.Index == -1 || below(len(m.Events), r.Index)
		}
		return below(len(m.ByIndex), r.Index)
	case probe.Tested:
		return below(len(m.Rules), r.Index) && m.Rules[r.Index].Cond != nil
	case probe.Took, probe.Covered:
		return below(len(m.Rules), r.Index)
	case probe.Entered:
		return below(len(m.ByIndex), r.Index)
	case probe.Alert:
		return r.Detail != probe.OtherContext || below(len(m.Context), r.Index)
	case probe.Ended:
		return below(len(m.ByIndex), r.Leaves...) && below(len(m.ByIndex), r.Stack...) && below(len(m.Events), r.Buffer...) && len(r.Left) == len(r.Buffer) &&
			(len(r.Stack) == 0 || m.StackRegion != nil) &&
			(len(r.Leaves) == 0 || len(r.Leaves) == len(m.Lanes) && len(r.Slots) == len(m.Slots) && (m.Clock == nil || len(r.Timers) == m.Timers))
	}
	return true
}
