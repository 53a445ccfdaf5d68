package player

import (
	"github.com/fsmgen/fsmgen/gen/debug/internal/probe"
	"github.com/fsmgen/fsmgen/gen/internal/check"
)

// Follow takes the validator's steps, from the start. It assumes no times, so each of its after rules gets what it needs and no other fires.
func (p *Player) Follow(path []check.Step) error {
	return p.call(false, func() {
		p.start(p.Root)
		for _, step := range path {
			switch {
			case step.Force != nil:
				p.force(step.Force)
			case step.Event != nil:
				p.begin(probe.Event, step.Event.Index)
			case step.Done:
				p.begin(probe.Done, 0)
			default:
				dt := p.UsualFrame()
				for _, b := range step.Branches {
					if b.Rule.IsTimed() {
						dt = max(dt, p.until(b.Rule))
					}
				}
				p.advance(dt)
			}
			for _, b := range step.Branches {
				p.take(b)
			}
		}
	})
}
