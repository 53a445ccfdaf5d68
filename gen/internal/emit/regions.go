package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// parks reports whether s is a parallel state whose later regions are not always active.
func parks(s *machine.State) bool {
	return s.Parallel && len(s.Children) > 1 && !isPermanent(s.Children[1].Lane)
}

func (g *generator) parkRegions(s *machine.State) block {
	var b block
	for i := 1; parks(s) && i < len(s.Children); i++ {
		lane := s.Children[i].Lane
		b = append(b, g.reset(append([]*cell{{path: g.fieldsOf(lane).leaf, value: parked(lane)}}, g.cells(lane, 0)...))...)
	}
	return b
}

func (g *generator) openRegions(s *machine.State) block {
	var b block
	for _, region := range s.Children[1:] {
		field := g.leafField(region.Lane)
		b = append(b, jen.If(g.code("%s == %s", field, parked(region.Lane))).Block(g.code("%s = %s", field, region.FirstLeaf().Name)))
	}
	return b
}
