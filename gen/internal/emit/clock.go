package emit

import (
	"go/constant"
	"go/token"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// ageBuffer returns what an Update does to the buffer before its walk.
func (g *generator) ageBuffer() block {
	switch {
	case g.Expires:
		return block{jen.If(g.code("fsm.buffered > 0")).Block(g.code("fsm.expire($dt)"), g.code("fsm.call.reoffer = true"))}
	case g.Buffers:
		return block{g.code("fsm.call.reoffer = fsm.buffered > 0")}
	}
	return nil
}

// tick returns the statements that advance every timer of the active lanes.
// Signed timers are checked all at once afterwards, which is far quicker than one by one.
func (g *generator) tick() block {
	if g.Clock.Kind == machine.Unsigned {
		return g.eachTimer("%[1]s = @Add(%[1]s, $dt)")
	}
	b := g.eachTimer("%s += $dt")
	if g.FloatClock {
		return b
	}
	all := []string{g.local("dt")}
	for _, lane := range g.Lanes {
		all = append(all, g.timersOf(lane)...)
	}
	return append(b, jen.If(g.code("%s < 0", wrap(all, "|", "|\n"))).Block(g.code("fsm.saturate($dt)").Comment("a timer may have overflowed")))
}

func (g *generator) saturate() block {
	if !g.SignedClock {
		return nil
	}
	doc := g.comment("saturate redoes the adding of $dt, stopping at the end of the range.").Line().Comment("//").Line().Comment("//go:noinline")
	return block{g.method(doc, "saturate", g.text("($dt %s)", g.Clock.Go), g.eachTimer("%[1]s = @Add(%[1]s-$dt, $dt)")...)}
}

// timersOf returns the timers of a lane. That of the machine itself counts with the first.
func (g *generator) timersOf(lane *machine.Lane) []string {
	var timers []string
	if lane.Index == 0 && g.RootTimer {
		timers = append(timers, g.timer(g.Root))
	}
	for level := range g.fieldsOf(lane).levels {
		timers = append(timers, "fsm."+g.timerPath(lane, level))
	}
	return timers
}

// eachTimer returns a statement for each timer of the active lanes.
func (g *generator) eachTimer(format string) block {
	statements := func(lane *machine.Lane) block {
		var b block
		for _, timer := range g.timersOf(lane) {
			b = append(b, g.code(format, timer))
		}
		return b
	}
	b := statements(g.Root.Lane)
	for s := range g.Root.Tree() {
		if !s.Parallel {
			continue
		}
		var regions block
		for _, region := range s.Children[1:] {
			regions = append(regions, statements(region.Lane)...)
		}
		if parks(s) {
			regions = block{jen.If(g.code("%s != %s", g.leafField(s.Children[1].Lane), s.Name)).Block(regions...)}
		}
		b = append(b, regions...)
	}
	return b
}

// due returns the condition that an after rule's time has come, given how its wait is spelt. No form of it can overflow.
func (g *generator) due(r *machine.Rule, wait string) string {
	timer := g.timer(r.Owner)
	switch {
	case g.FloatClock:
		return g.text("%s+$slack >= %s", timer, wait)
	case g.SignedClock && !r.Draws() && g.isModest(r.Time.Value):
		return g.text("%s >= %s-$slack", timer, wait)
	}
	return g.text("@Add(%s, $slack) >= %s", timer, wait)
}

// isModest reports whether a time is well within the range of a signed clock.
func (g *generator) isModest(time constant.Value) bool {
	half := constant.Shift(constant.MakeInt64(1), token.SHL, uint(max(32, g.Clock.Bits)-2))
	return constant.Sign(time) >= 0 && constant.Compare(time, token.LSS, half)
}
