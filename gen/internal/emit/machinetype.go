package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// laneDeclarations declares the fields of some lanes from a level inward. Timers come first, which leaves no padding.
func (g *generator) laneDeclarations(lanes []*machine.Lane, from int, explain bool) (times, small block) {
	field := func(remark, format string, args ...any) jen.Code {
		if !explain || remark == "" {
			return g.code(format, args...)
		}
		return g.code(format, args...).Comment(remark)
	}
	for _, lane := range lanes {
		fields := g.fieldsOf(lane)
		leaf, timers := "the active leaf", "since the active leaf was entered"
		switch {
		case lane.Index > 0 && isPermanent(lane):
			leaf, timers = "the active leaf of "+lane.Region.Name, ""
		case lane.Index > 0:
			leaf, timers = fmt.Sprintf("the active leaf of %s, or %s while there is none", lane.Region.Name, parked(lane)), ""
		case g.HasRegions:
			leaf, timers = "the first active leaf", "since each active state was entered, outermost first"
		case g.Nested:
			timers = "since each active state was entered, outermost first"
		}
		small = append(small, field(leaf, "%s %s", fields.leaf, g.State))
		if g.Clock != nil && g.Nested {
			times = append(times, field(timers, "%s [%d]%s", fields.timers, fields.levels, g.Clock.Go))
		} else if g.Clock != nil {
			times = append(times, field(timers, "%s %s", fields.timers, g.Clock.Go))
		}
		for _, c := range fields.afters {
			switch {
			case c.level < from:
			case c.typ == "bool":
				small = append(small, field("of an after rule", "%s bool", c.path))
			default:
				times = append(times, field("as drawn for an after rule", "%s %s", c.path, c.typ))
			}
		}
		from = 0
	}
	return times, small
}

func (g *generator) machineType() jen.Code {
	times, small := g.laneDeclarations(g.Lanes, -1, true)
	if g.RootTimer {
		times = append(times, g.code("age %s", g.Clock.Go).Comment("since the machine started"))
	}
	small = append(small, g.code("previous %s", g.State))
	for _, s := range g.States {
		for _, name := range g.history[s] {
			small = append(small, g.code("%s %s", name, g.State).Comment("for history"))
		}
	}
	if phase := g.phaseField(); phase != nil {
		small = append(small, g.code("%s %s", phase.path, phase.typ))
	}
	small = append(small, g.filterFields()...)
	var large block
	if g.Stacks {
		small = append(small, g.code("depth uint8").Comment("of the stack"))
		large = append(large, g.code("stack [%d]@Frame", g.StackSize))
	}
	if g.Buffers {
		small = append(small, g.code("buffered %s", g.BufferIndex()))
		large = append(large, g.code("buffer [%d]@Waiting", len(g.bufferable)).Comment("oldest first"))
	}
	if g.Settles {
		small = append(small, g.code("call @Call"))
	}
	return documented(g.typeDoc(), jen.Type().Id(g.Name).Struct(slices.Concat(times, small, large)...))
}

func (g *generator) typeDoc() jen.Code {
	lines := []string{fmt.Sprintf("// %s is a state machine over these values of %s:", g.Name, g.StateType.Name), "//"}
	if g.Root.Parallel {
		lines[0] = fmt.Sprintf("// %s is a state machine with parallel regions, over these values of %s:", g.Name, g.StateType.Name)
	}
	for s := range g.Root.Tree() {
		if s != g.Root {
			line := "//\t" + strings.Repeat("  ", s.Depth-1) + s.Name
			if marks := s.Marks(); len(marks) > 0 {
				line += " (" + strings.Join(marks, ", ") + ")"
			}
			lines = append(lines, line)
		}
	}
	return jen.Comment(strings.Join(append(lines, "//",
		"// The zero value is ready to use, and a copy made between calls is a snapshot.",
		"// One machine is not for concurrent use."), "\n"))
}
