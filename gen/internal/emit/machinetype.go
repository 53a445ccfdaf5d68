package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/layout"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// A fieldList is some fields of a struct.
type fieldList block

func (l *fieldList) add(name string, typ jen.Code, note string) {
	*l = append(*l, withComment(typed(jen.Id(name), typ), note, nil))
}

// machineType returns the struct. Wide fields come first and arrays last, which leaves little padding.
func (g *generator) machineType() jen.Code {
	times, marks := g.slotDeclarations(g.Slots)
	fields := slices.Concat(g.timeFields(), times, g.stateFields(), marks, g.flagFields(), g.arrayFields())
	return g.typeDoc().Line().Type().Id(g.Name).Struct(fields...)
}

func (g *generator) timeFields() fieldList {
	var fields fieldList
	if g.Queues {
		fields.add(g.member("spill"), pointee(g.generic("Spill").Types(g.helper("Queued"))),
			"the requests that do not fit in the queue")
	}
	switch {
	case g.OneTimer:
		fields.add(g.member("elapsed"), g.timerType(), "the time since the state was entered")
	case g.HasOffsets():
		fields.add(g.member("since"), g.timerType(), "the time since the latest transition")
		fields.add(g.member("offsets"), g.helper("Timers"), "how much older than that each timer is")
	case g.FloatClock:
		fields.add(g.member("timers"), g.helper("Timers"), "the time in each active state")
	}
	if g.Sleeps {
		fields.add(g.member("wake"), g.unsignedTime(), "Before this time, Update has nothing to do.")
	}
	if g.Watches {
		fields.add(g.member("quiet"), g.unsignedTime(),
			"Before this time no timer is due, so Update only checks when conditions.")
	}
	return fields
}

func (g *generator) stateFields() fieldList {
	// Package rename finds the state type by these two sharing a line.
	fields := fieldList{typed(jen.List(jen.Id(g.laneFields[0]), jen.Id(g.member("previous"))), g.stateType())}
	for _, lane := range g.Lanes[1:] {
		fields.add(g.laneFields[lane.Index], g.stateType(), describeLane(lane))
	}
	for _, s := range g.States {
		for _, name := range g.history[s] {
			fields.add(name, g.stateType(), "a leaf that the history of "+s.Name+" goes back to")
		}
	}
	if g.Filters {
		fields.add(g.member("ignored"), g.filterType(), "a bit for each event that has no effect now")
	}
	for i, name := range g.hearsFields {
		fields.add(name, g.filterType(), "a bit for each event that matters to the leaf in "+g.laneFields[i])
	}
	return fields
}

func (g *generator) flagFields() fieldList {
	var fields fieldList
	if !g.FilterMarksStart {
		fields.add(g.member("started"), jen.Bool(), "")
	}
	if g.Settles {
		fields.add(g.member("busy"), jen.Bool(), "whether a step is running")
	}
	if g.Sleeps {
		fields.add(g.member("polling"), jen.Bool(), "whether an active state has work in every frame")
	}
	if g.HasJoins {
		fields.add(g.member("joining"), jen.Bool(), "whether a done rule is to be tried")
	}
	if g.Stacks {
		fields.add(g.member("depth"), jen.Uint8(), "how many frames of the stack are in use")
	}
	if g.Queues {
		fields.add(g.member("queued"), jen.Uint8(), "how many places of the queue are in use")
	}
	if g.Buffers {
		fields.add(g.member("offering"), jen.Bool(), "whether an event is on its way into or out of the buffer")
		fields.add(g.member("reoffer"), jen.Bool(), "whether the buffered events are to be offered again")
	}
	return fields
}

func (g *generator) arrayFields() fieldList {
	var fields fieldList
	array := func(length int, element jen.Code) jen.Code { return jen.Index(jen.Lit(length)).Add(element) }
	if g.Queues {
		fields.add(g.member("queue"), array(g.QueueSize, g.helper("Queued")), "what was fired during the running step")
	}
	if g.Buffers {
		fields.add(g.member("buffer"), array(len(g.Buffered), g.waitingType()), "the buffered events, oldest first")
	}
	if g.Stacks {
		fields.add(g.member("stack"), array(g.Stack.Size, g.helper("Frame")), "what each push remembers")
	}
	return fields
}

func describeLane(lane *machine.Lane) string {
	if layout.IsPermanent(lane) {
		return "the active leaf of " + lane.Region.Name
	}
	return fmt.Sprintf("the active leaf of %s, or %s while there is none", lane.Region.Name, layout.Parked(lane).Name)
}

// slotMeanings says what each kind of slot holds.
var slotMeanings = map[plan.SlotKind]string{
	plan.Spent: "whether an after rule has been taken",
	plan.Drawn: "whether a rule's time has been evaluated",
	plan.Wait:  "the evaluated time of a rule",
	plan.Start: "when the period of an every rule began",
}

// slotDeclarations returns the fields that timed rules need: those that hold times, and those that hold bools.
func (g *generator) slotDeclarations(slots []*plan.Slot) (times, marks fieldList) {
	for _, slot := range slots {
		note := slotMeanings[slot.Kind]
		if len(slot.Owners) > 1 {
			note += ", " + forStates(slot.Owners)
		}
		if slot.IsTime() {
			times.add(g.slotFields[slot], g.timerType(), note)
		} else {
			marks.add(g.slotFields[slot], jen.Bool(), note)
		}
	}
	return times, marks
}

// forStates says which states share a field.
func forStates(states []*machine.State) string {
	const most = 4
	names := machine.NamesOf(states)
	if len(names) > most {
		names = append(names[:most-1], fmt.Sprintf("%d more", len(names)-most+1))
	}
	return "for " + words.List(names, "and")
}

// waitingType returns the type of an event in the buffer.
func (g *generator) waitingType() *jen.Statement {
	left := jen.Uint8() // It stays 0.
	if g.Expires {
		left = g.timerType()
	}
	return g.generic("Waiting").Types(g.eventType(), left)
}

// typeDoc returns the doc comment of the machine's type, which shows the tree of states.
func (g *generator) typeDoc() *jen.Statement {
	kind := "state machine"
	if g.Root.Parallel {
		kind = "state machine with parallel regions,"
	}
	lines := []string{fmt.Sprintf("// %s is a %s over these values of %s:", g.Name, kind, g.StateType.Name), "//"}
	for s := range g.Root.Tree() {
		if s == g.Root {
			continue
		}
		line := "//\t" + strings.Repeat("  ", s.Depth-1) + s.Name
		marks := s.Marks()
		if s.Partial {
			marks = append(marks, "partial")
		}
		if len(marks) > 0 {
			line += " (" + strings.Join(marks, ", ") + ")"
		}
		lines = append(lines, line)
	}
	lines = append(lines, "//",
		"// The zero value is ready, and a copy made between calls is a snapshot. It is not for concurrent use.")
	return jen.Comment(strings.Join(lines, "\n"))
}
