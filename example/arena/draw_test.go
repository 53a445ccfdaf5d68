package arena

import "testing"

// A sketch lists the parts that were drawn.
type sketch string

func (s *sketch) Body(*Hero)  { *s += "body " }
func (s *sketch) Sword(*Hero) { *s += "sword " }

func TestTheSwordIsDrawnOnlyWhileSlashing(t *testing.T) {
	w := NewWorld(1)
	h := &w.Hero
	var drawn sketch
	h.Body.Draw(h, &w, &drawn)
	h.Body.Fire(h, &w, Slash)
	h.Body.Draw(h, &w, &drawn)
	if drawn != "body body sword " {
		t.Error(drawn)
	}
}
