package waiting

import "math/rand/v2"

//fsm:machine Watch
//fsm:context s *Sentry
//fsm:clock int32
//fsm:crowd UpdateSentries []Sentry
type Duty uint8

const (
	//fsm:initial
	//fsm:after 200 -> Looking
	Standing Duty = iota

	//fsm:after 100 -> Resting
	Looking

	//fsm:after 240 -> Pacing
	Resting

	//fsm:update s.count(1)
	//fsm:after 60 -> Standing
	Pacing
)

// A Sentry waits in nine frames of ten.
type Sentry struct {
	watch Watch
	tally
}

type handSentry struct {
	elapsed int32
	tally
	duty Duty
}

func (s *handSentry) update(dt int32) {
	s.elapsed += dt
	switch s.duty {
	case Standing:
		if s.elapsed >= 200 {
			s.duty = Looking
			s.elapsed = 0
		}
	case Looking:
		if s.elapsed >= 100 {
			s.duty = Resting
			s.elapsed = 0
		}
	case Resting:
		if s.elapsed >= 240 {
			s.duty = Pacing
			s.elapsed = 0
		}
	case Pacing:
		s.count(1)
		if s.elapsed >= 60 {
			s.duty = Standing
			s.elapsed = 0
		}
	}
}

func sentryLoop(all []Sentry) {
	for i := range all {
		all[i].watch.Update(&all[i], 1)
	}
}

func sentries(update func([]Sentry)) func(int) World {
	return func(n int) World {
		random := rand.New(rand.NewPCG(1, 2))
		generated := make([]Sentry, n)
		hand := make([]handSentry, n)
		for i := range n {
			for range 1 + random.IntN(600) {
				generated[i].watch.Update(&generated[i], 1)
				hand[i].update(1)
			}
		}
		return World{
			Generated: func() { update(generated) },
			Hand: func() {
				for i := range hand {
					hand[i].update(1)
				}
			},
			Equal: equal(generated, hand, func(g *Sentry, h *handSentry) bool {
				return g.tally == h.tally && g.watch.State() == h.duty
			}),
		}
	}
}
