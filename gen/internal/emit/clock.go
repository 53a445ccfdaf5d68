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
func (g *generator) tick() block {
	add := func(timer string) jen.Code {
		if g.FloatClock {
			return g.code("%s += $dt", timer)
		}
		return g.code("%[1]s = @Add(%[1]s, $dt)", timer)
	}
	var b block
	if g.RootTimer {
		b = append(b, add(g.timer(g.Root)))
	}
	for _, lane := range g.Lanes {
		var adds block
		for level := range g.fieldsOf(lane).levels {
			adds = append(adds, add("fsm."+g.timerPath(lane, level)))
		}
		if !isPermanent(lane) {
			adds = block{jen.If(g.code("%s != %s", g.leafField(lane), parked(lane))).Block(adds...)}
		}
		b = append(b, adds...)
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
