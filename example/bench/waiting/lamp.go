package waiting

import "math/rand/v2"

//fsm:machine Blinker
//fsm:context l *Lamp
//fsm:clock float32
type Glow uint8

const (
	//fsm:initial
	//fsm:after 2 -> On do l.count(1)
	Off Glow = iota

	//fsm:after 0.5 -> Off
	On
)

// A Lamp keeps time in seconds.
type Lamp struct {
	blinker Blinker
	tally
}

// tick adds up exactly in a float32, so that the hand-written lamp keeps the same time.
const tick = 1.0 / 64

type handLamp struct {
	elapsed float32
	tally
	on bool
}

func (l *handLamp) update(dt float32) {
	l.elapsed += dt
	switch {
	case !l.on && l.elapsed >= 2:
		l.count(1)
		l.on = true
		l.elapsed = 0
	case l.on && l.elapsed >= 0.5:
		l.on = false
		l.elapsed = 0
	}
}

func lamps(n int) World {
	random := rand.New(rand.NewPCG(1, 2))
	generated := make([]Lamp, n)
	hand := make([]handLamp, n)
	for i := range n {
		for range 1 + random.IntN(160) {
			generated[i].blinker.Update(&generated[i], tick)
			hand[i].update(tick)
		}
	}
	return World{
		Generated: func() {
			for i := range generated {
				generated[i].blinker.Update(&generated[i], tick)
			}
		},
		Hand: func() {
			for i := range hand {
				hand[i].update(tick)
			}
		},
		Equal: equal(generated, hand, func(g *Lamp, h *handLamp) bool {
			return g.tally == h.tally && g.blinker.In(On) == h.on
		}),
	}
}
