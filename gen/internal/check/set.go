package check

import "slices"

// A configSet numbers configs in the order in which they are added. It may hold millions, so it stores them
// end to end in one slice, and finds them through a hash table with open addressing.
type configSet struct {
	words int
	all   []uint64
	slots []slot
}

type slot struct {
	hash uint32
	id   int32 // 1 + the config's number, or 0 if the slot is empty
}

func (s *configSet) len() int { return len(s.all) / s.words }

func (s *configSet) at(id int) config { return s.all[id*s.words : (id+1)*s.words] }

// add returns the number of c, and whether c is new.
func (s *configSet) add(c config) (id int, added bool) {
	if 2*s.len() >= len(s.slots) {
		s.grow()
	}
	var mixed uint64
	for _, word := range c {
		mixed = (mixed ^ word) * 0x9e3779b97f4a7c15
		mixed ^= mixed >> 29
	}
	hash := uint32(mixed * 0x9e3779b97f4a7c15 >> 32)
	for i := int(hash); ; i++ {
		at := &s.slots[i&(len(s.slots)-1)]
		if at.id == 0 {
			s.all = append(s.all, c...)
			*at = slot{hash, int32(s.len())}
			return s.len() - 1, true
		}
		if at.hash == hash && slices.Equal(s.at(int(at.id-1)), c) {
			return int(at.id - 1), false
		}
	}
}

func (s *configSet) grow() {
	old := s.slots
	s.slots = make([]slot, max(64, 2*len(old)))
	for _, moved := range old {
		for i := int(moved.hash); moved.id != 0; i++ {
			if at := &s.slots[i&(len(s.slots)-1)]; at.id == 0 {
				*at = moved
				moved = slot{}
			}
		}
	}
}
