package model

import (
	"fmt"
	"go/constant"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// SpellTime returns a time on the machine's clock as people write it.
func (m *Machine) SpellTime(t float64) string {
	switch {
	case m.Clock == nil:
		return ""
	case m.Clock.Duration && math.Abs(t) < 1<<62 && math.Abs(t) >= float64(time.Millisecond):
		return time.Duration(t).Round(time.Millisecond).String()
	case m.Clock.Duration && math.Abs(t) < 1<<62:
		return time.Duration(t).String()
	}
	return strconv.FormatFloat(math.Round(t*1000)/1000, 'f', -1, 64)
}

// SpellRoughly is like SpellTime, but gives a long time fewer digits.
func (m *Machine) SpellRoughly(t float64) string {
	second := 1.0
	if m.Clock.Duration {
		second = float64(time.Second)
	}
	switch {
	case t >= 60*second:
		t = math.Round(t/second) * second
	case t >= 10*second:
		t = math.Round(10*t/second) * second / 10
	}
	return m.SpellTime(t)
}

// UsualFrame returns a usual time step: a sixtieth of a second, or one tick.
func (m *Machine) UsualFrame() float64 {
	switch {
	case m.Clock != nil && m.Clock.Duration:
		return float64(time.Second / 60)
	case m.Clock != nil && m.Clock.Kind == machine.Float:
		return 1.0 / 60
	}
	return 1
}

// WaitOf returns a timed rule's time, or false if that is still to be evaluated.
func (m *Machine) WaitOf(r *plan.Rule, slots []float64) (float64, bool) {
	if r.Wait != nil {
		return m.SlotValue(r.Wait, slots), m.SlotValue(r.Drawn, slots) != 0
	}
	wait, _ := constant.Float64Val(r.Time.Value)
	return wait, true
}

// SlotValue returns what a slot holds, or 0 if a rule has no such slot.
func (m *Machine) SlotValue(s *plan.Slot, slots []float64) float64 {
	if s == nil {
		return 0
	}
	return slots[slices.Index(m.Slots, s)]
}

func (m *Machine) ParseTime(text string) (float64, error) {
	t, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	example := m.SpellTime(90 * m.UsualFrame())
	if m.Clock.Duration {
		var d time.Duration
		d, err = time.ParseDuration(strings.TrimSpace(text))
		t = float64(d)
	}
	if err != nil || !(t >= 0 && t < 1<<53) || m.Clock.Kind != machine.Float && t != math.Trunc(t) {
		return 0, fmt.Errorf("%q is no time on this clock: write one such as %s", text, example)
	}
	return t, nil
}
