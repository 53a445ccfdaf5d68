package debug

import (
	"errors"
	"slices"

	"github.com/fsmgen/fsmgen/gen/debug/internal/model"

	"github.com/fsmgen/fsmgen/gen/debug/internal/probe"
)

var errDamaged = errors.New("a record is damaged")

// eachRecord passes each record in the data to take, which reports whether that record makes sense.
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
	_ = eachRecord(records, func(r *probe.Record) bool { // Damage is reported by whoever else reads these records.
		if r.Kind == probe.Hello {
			ids = append(ids, r.Index)
		}
		return true
	})
	return ids
}

// fits reports whether the numbers in a record are valid for the machine.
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
		statesFit := below(len(m.ByIndex), r.Leaves...) && below(len(m.ByIndex), r.Stack...)
		bufferFits := below(len(m.Events), r.Buffer...) && len(r.Left) == len(r.Buffer)
		stackFits := len(r.Stack) == 0 || m.StackRegion != nil
		timersFit := m.Clock == nil || len(r.Timers) == m.Timers
		sizesFit := len(r.Leaves) == len(m.Lanes) && len(r.Slots) == len(m.Slots) && timersFit
		isUnstarted := len(r.Leaves) == 0
		return statesFit && bufferFits && stackFits && (isUnstarted || sizesFit)
	}
	return true
}
