package player

import (
	"github.com/fsmgen/fsmgen/gen/debug/internal/probe"
	"github.com/fsmgen/fsmgen/gen/internal/check"
)

// Follow starts the machine and takes the steps of a path from the validator. The path has no times. So each
// Update is as long as its timed rules need, and no other rule is tried in it.
func (p *Player) Follow(path []check.Step) error {
	return p.call(false, func() {
		p.start(p.Root)
		for _, step := range path {
			switch {
			case step.Force != nil:
				p.force(step.Force)
			case step.Event != nil:
				p.begin(probe.Event, step.Event.Index)
			case step.Hook != nil: // The Force that it calls is the next step.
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
