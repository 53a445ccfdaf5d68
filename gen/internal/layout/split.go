package layout

import "github.com/fsmgen/fsmgen/gen/internal/machine"

// maxRules is roughly how many rules for events one method may hold. The compiler's time grows with the square of that.
const maxRules = 400

// weight returns how many rules for events s and the states inside it have.
func (l *Layout) weight(s *machine.State) int {
	rules := 0
	for inner := range s.Tree() {
		rules += len(l.Of(inner).Offers)
	}
	return rules
}

// Split sorts the children of s into those that are searched in place, and runs of neighbours that each get a method.
func (l *Layout) Split(s *machine.State) (inPlace []*machine.State, runs [][]*machine.State) {
	if l.weight(s) <= maxRules {
		return s.Children, nil
	}
	room := -1 // in the last run
	for _, child := range s.Children {
		rules := l.weight(child)
		if rules > maxRules {
			inPlace = append(inPlace, child)
			room = -1
			continue
		}
		room -= rules
		if room < 0 {
			runs = append(runs, nil)
			room = maxRules - rules
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], child)
	}
	return inPlace, runs
}
