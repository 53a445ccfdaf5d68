package layout

import (
	"go/constant"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// The filter has a bit for each event that has no effect in the active leaves. Fire tests it inline,
// which spares a call, a defer and some branches that are hard to predict.

// maxFilteredLanes limits the fields that each transition must join into the filter.
const maxFilteredLanes = 8

// planFilter gives the machine a filter, if the values of its events fit in the bits of one number.
func (l *Layout) planFilter() {
	l.FilterSize = 8
	for _, e := range l.Events {
		value, exact := constant.Uint64Val(constant.ToInt(e.Value))
		if !exact || value > 63 {
			return
		}
		for int(value) >= l.FilterSize {
			l.FilterSize *= 2
		}
	}
	marksStart := !l.Settles && !l.HasRegions && len(l.Events) < l.FilterSize

	// A machine without any Go is two states and one byte, and a filter must not make it larger.
	affordable := len(l.Code()) > 0 || marksStart && l.FilterSize == 8
	l.Filters = len(l.Events) > 0 && len(l.Lanes) <= maxFilteredLanes && affordable
	l.FilterMarksStart = l.Filters && marksStart
}

// AlwaysHeard returns the events that pass the filter in any state. Fire must
// reject an event that needs parameters, and must take a buffered one out of the buffer.
func (l *Layout) AlwaysHeard() []*machine.Event {
	var always machine.EventSet
	always.Add(l.Buffered...)
	for _, e := range l.Events {
		if len(e.Params) > 0 {
			always.Add(e)
		}
	}
	return always.In(l.Events)
}

// An Audience is the leaves that hear the same events.
type Audience struct {
	Leaves []*machine.State
	Events []*machine.Event
}

// Audiences returns the leaves that hear more events than all do, in groups.
func (l *Layout) Audiences() []*Audience {
	always := l.AlwaysHeard()
	var all []*Audience
	byMask := map[uint64]*Audience{}
	for _, leaf := range l.States {
		if !leaf.IsLeaf() {
			continue
		}
		var heard machine.EventSet
		heard.AddSet(&l.Of(leaf).Heard)
		heard.Add(always...)
		events := heard.In(l.Events)
		if len(events) == len(always) {
			continue
		}
		mask := MaskOf(events)
		if byMask[mask] == nil {
			byMask[mask] = &Audience{Events: events}
			all = append(all, byMask[mask])
		}
		byMask[mask].Leaves = append(byMask[mask].Leaves, leaf)
	}
	return all
}

// MaskOf returns the bits of some events in a filter.
func MaskOf(events []*machine.Event) uint64 {
	var mask uint64
	for _, e := range events {
		value, _ := constant.Uint64Val(constant.ToInt(e.Value))
		mask |= 1 << value
	}
	return mask
}
