package machine

import (
	"go/constant"
	"math/big"
	"slices"
	"strings"
)

// An Event is a constant of the event type.
type Event struct {
	Name   string // without its package
	Source string // as rules spell it
	Go     Go
	Index  int
	Value  constant.Value
	Params []Param
	Was    []string
}

// Spellings returns the events as rules spell them.
func Spellings(events []*Event) []string {
	names := make([]string, len(events))
	for i, e := range events {
		names[i] = e.Source
	}
	return names
}

// Spell returns the events as a rule lists them.
func Spell(events []*Event) string { return strings.Join(Spellings(events), ", ") }

// An EventSet is a set of one machine's events. The zero value is empty.
type EventSet struct{ bits big.Int }

// Add adds events to the set.
func (set *EventSet) Add(events ...*Event) {
	for _, e := range events {
		set.bits.SetBit(&set.bits, e.Index, 1)
	}
}

// Remove takes events out of the set.
func (set *EventSet) Remove(events ...*Event) {
	for _, e := range events {
		set.bits.SetBit(&set.bits, e.Index, 0)
	}
}

// AddSet adds the members of other to the set.
func (set *EventSet) AddSet(other *EventSet) { set.bits.Or(&set.bits, &other.bits) }

// Has reports whether e is in the set.
func (set *EventSet) Has(e *Event) bool { return set.bits.Bit(e.Index) == 1 }

// In returns those of the events that are in the set.
func (set *EventSet) In(events []*Event) []*Event {
	return slices.DeleteFunc(slices.Clone(events), func(e *Event) bool { return !set.Has(e) })
}
