package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// machineType returns the struct. Wide fields come first, which leaves little padding.
func (g *generator) machineType() jen.Code {
	var wide, narrow, last block
	field := func(into *block, wanted bool, name string, typ func() *jen.Statement, remark string) {
		if wanted {
			*into = append(*into, remarked(jen.Id(g.member(name)).Add(typ()), remark, nil))
		}
	}
	array := func(length int, element func() *jen.Statement) func() *jen.Statement {
		return func() *jen.Statement { return jen.Index(jen.Lit(length)).Add(element()) }
	}
	request := func() *jen.Statement { return g.helper("Queued") }

	field(&wide, g.Queues, "spill", func() *jen.Statement { return jen.Op("*").Add(g.generic("Spill")).Types(request()) }, "what does not fit in the queue")
	field(&wide, g.OneTimer, "elapsed", g.timerType, "since the state was entered")
	field(&wide, g.hasOffsets(), "since", g.timerType, "the youngest timer")
	field(&wide, g.hasOffsets(), "offsets", array(g.Timers, g.timerType), "how much older each timer is")
	field(&wide, g.FloatClock && !g.OneTimer, "timers", array(g.Timers, g.timerType), "")
	field(&wide, g.Sleeps, "wake", func() *jen.Statement { return jen.Id(unsigned(g.Clock.Bits)) }, "until then, Update has nothing to do")
	field(&wide, g.Watches, "quiet", func() *jen.Statement { return jen.Id(unsigned(g.Clock.Bits)) }, "until then, it need only try when rules")
	times, marks := g.slotDeclarations(g.Slots)

	narrow = block{jen.List(jen.Id(g.laneFields[0]), jen.Id(g.member("previous"))).Add(g.stateType())}
	for _, lane := range g.Lanes[1:] {
		narrow = append(narrow, remarked(jen.Id(g.laneFields[lane.Index]).Add(g.stateType()), describeLane(lane), nil))
	}
	for _, s := range g.States {
		for _, name := range g.history[s] {
			narrow = append(narrow, jen.Id(name).Add(g.stateType()).Comment("for history"))
		}
	}
	field(&narrow, g.Filters, "ignored", g.filterType, "a bit for each event that has no effect now")
	for i, name := range g.hearsFields {
		narrow = append(narrow, jen.Id(name).Add(g.filterType()).Commentf("the events that matter to %s", g.laneFields[i]))
	}
	narrow = append(narrow, marks...)
	field(&narrow, !g.FilterMarksStart, "started", jen.Bool, "")
	field(&narrow, g.Settles, "busy", jen.Bool, "a step is running")
	field(&narrow, g.Sleeps, "polling", jen.Bool, "an active state has work in every frame")
	field(&narrow, g.HasJoins, "joining", jen.Bool, "a done rule is to be tried")
	field(&narrow, g.Stacks, "depth", jen.Uint8, "of the stack")
	field(&narrow, g.Queues, "queued", jen.Uint8, "")
	field(&narrow, g.Buffers, "offering", jen.Bool, "an event is on its way into or out of the buffer")
	field(&narrow, g.Buffers, "reoffer", jen.Bool, "the buffered events are to be offered again")

	field(&last, g.Queues, "queue", array(g.QueueSize, request), "")
	field(&last, g.Buffers, "buffer", array(len(g.Buffered), g.waitingType), "oldest first")
	field(&last, g.Stacks, "stack", array(g.Stack.Size, func() *jen.Statement { return g.helper("Frame") }), "")
	return g.typeDoc().Line().Type().Id(g.Name).Struct(slices.Concat(wide, times, narrow, last)...)
}

func describeLane(lane *machine.Lane) string {
	if isPermanent(lane) {
		return "the active leaf of " + lane.Region.Name
	}
	return fmt.Sprintf("the active leaf of %s, or %s while there is none", lane.Region.Name, parked(lane).Name)
}

// slotDeclarations returns the fields that timed rules need: those that hold times, and those that hold bools.
func (g *generator) slotDeclarations(slots []*plan.Slot) (times, marks block) {
	for _, slot := range slots {
		remark := ""
		if n := len(slot.Owners); n > 3 {
			remark = fmt.Sprintf("for %s and %d more", slot.Owners[0].Name, n-1)
		} else if n > 1 {
			remark = "for " + strings.Join(machine.NamesOf(slot.Owners), ", ")
		}
		if name := jen.Id(g.slotFields[slot]); slot.IsTime() {
			times = append(times, remarked(name.Add(g.timerType()), remark, nil))
		} else {
			marks = append(marks, remarked(name.Bool(), remark, nil))
		}
	}
	return times, marks
}

// waitingType returns the type of an event in the buffer.
func (g *generator) waitingType() *jen.Statement {
	left := jen.Uint8() // which stays 0
	if g.Expires {
		left = g.timerType()
	}
	return g.generic("Waiting").Types(g.named(g.EventType.Go), left)
}

func (g *generator) typeDoc() *jen.Statement {
	lines := []string{fmt.Sprintf("// %s is a state machine over these values of %s:", g.Name, g.StateType.Name), "//"}
	if g.Root.Parallel {
		lines[0] = fmt.Sprintf("// %s is a state machine with parallel regions, over these values of %s:", g.Name, g.StateType.Name)
	}
	for s := range g.Root.Tree() {
		marks := s.Marks()
		if s.Partial {
			marks = append(marks, "partial")
		}
		if line := "//\t" + strings.Repeat("  ", max(0, s.Depth-1)) + s.Name; s != g.Root && len(marks) > 0 {
			lines = append(lines, line+" ("+strings.Join(marks, ", ")+")")
		} else if s != g.Root {
			lines = append(lines, line)
		}
	}
	return jen.Comment(strings.Join(append(lines, "//",
		"// The zero value is ready, and a copy made between calls is a snapshot. It is not for concurrent use."), "\n"))
}
