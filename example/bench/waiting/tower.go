package waiting

import (
	"math/rand/v2"
	"time"
)

//fsm:machine Works
//fsm:events Event
//fsm:context t *Tower
//fsm:parallel
//fsm:partial
//fsm:crowd UpdateTowers []Tower
type Part uint8

const (
	Gun Part = iota
	//fsm:in Gun
	//fsm:initial
	//fsm:on Shoot -> Reloading do t.count(1)
	Loaded
	//fsm:in Gun
	//fsm:after 1.5s -> Loaded
	Reloading

	Shield
	//fsm:in Shield
	//fsm:initial
	//fsm:after 5s -> Down
	Up
	//fsm:in Shield
	//fsm:after 3s -> Up do t.count(2)
	Down

	Beacon
	//fsm:in Beacon
	//fsm:initial
	//fsm:after 4s -> Lit do t.count(3)
	Dark
	//fsm:in Beacon
	//fsm:after 2s -> Dark
	Lit
)

type Event uint8

const Shoot Event = 0

const frame = time.Second / 60

type tally uint32

func (t *tally) count(n tally) { *t = *t*31 + n }

// A Tower has three regions, and an event a second.
type Tower struct {
	works Works
	tally
}

type handTower struct {
	inGun, inShield, inBeacon time.Duration
	tally
	reloading, down, lit bool
}

func (t *handTower) shoot() {
	if !t.reloading {
		t.count(1)
		t.reloading = true
		t.inGun = 0
	}
}

func (t *handTower) update(dt time.Duration) {
	slack := dt / 1000
	t.inGun += dt
	if t.reloading && t.inGun+slack >= 1500*time.Millisecond {
		t.reloading = false
		t.inGun = 0
	}
	t.inShield += dt
	switch {
	case !t.down && t.inShield+slack >= 5*time.Second:
		t.down = true
		t.inShield = 0
	case t.down && t.inShield+slack >= 3*time.Second:
		t.count(2)
		t.down = false
		t.inShield = 0
	}
	t.inBeacon += dt
	switch {
	case !t.lit && t.inBeacon+slack >= 4*time.Second:
		t.count(3)
		t.lit = true
		t.inBeacon = 0
	case t.lit && t.inBeacon+slack >= 2*time.Second:
		t.lit = false
		t.inBeacon = 0
	}
}

func towerLoop(all []Tower) {
	for i := range all {
		all[i].works.Update(&all[i], frame)
	}
}

func towers(update func([]Tower)) func(int) World {
	return func(n int) World {
		random := rand.New(rand.NewPCG(1, 2))
		generated := make([]Tower, n)
		hand := make([]handTower, n)
		for i := range n {
			for range 1 + random.IntN(1440) {
				generated[i].works.Update(&generated[i], frame)
				hand[i].update(frame)
			}
		}
		var ours, theirs int // the first tower to shoot in this frame
		return World{
			Generated: func() {
				ours++
				if ours == 60 {
					ours = 0
				}
				for i := ours; i < n; i += 60 {
					generated[i].works.Fire(&generated[i], Shoot)
				}
				update(generated)
			},
			Hand: func() {
				theirs++
				if theirs == 60 {
					theirs = 0
				}
				for i := theirs; i < n; i += 60 {
					hand[i].shoot()
				}
				for i := range hand {
					hand[i].update(frame)
				}
			},
			Equal: equal(generated, hand, func(g *Tower, h *handTower) bool {
				return g.tally == h.tally && g.works.In(Lit) == h.lit
			}),
		}
	}
}

// oneTower plays many frames of a single tower at once, since a call for each would take longer than the frame.
func oneTower(frames int) World {
	g := new(Tower)
	h := new(handTower)
	return World{
		Generated: func() {
			for range frames / 60 {
				g.works.Fire(g, Shoot)
				for range 60 {
					g.works.Update(g, frame)
				}
			}
		},
		Hand: func() {
			for range frames / 60 {
				h.shoot()
				for range 60 {
					h.update(frame)
				}
			}
		},
		Equal: func() bool { return g.tally == h.tally },
	}
}
