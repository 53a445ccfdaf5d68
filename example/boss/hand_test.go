package main

import (
	"math/rand/v2"
	"testing"
	"time"
)

// handBoss is the same boss as one would write it without fsmgen.
type handBoss struct {
	Body
	move                     State // Falling stands for all of Dying
	phase                    int
	fight, inMove, burnt     time.Duration
	ticks                    int
	burning, fallen, isQuiet bool
}

func (h *handBoss) enter(move State) {
	h.move = move
	h.inMove = 0
}

func (h *handBoss) fire(e Event, damage int) {
	switch {
	case h.move == Falling:
		h.isQuiet = h.isQuiet || e == Spoke
		if h.isQuiet && h.fallen {
			h.enter(Dead)
		}
	case h.move == Dead:
	case e == Hit:
		h.HP -= damage
		if h.move == Stalking || h.move == Stunned || !h.attack.armoured {
			h.enter(Stunned)
		}
	case e == Ignite:
		h.burning = true
		h.burnt = 0
		h.ticks = 0
	}
}

func (h *handBoss) update(dt time.Duration) {
	h.fight += dt
	h.inMove += dt
	slack := dt / 1000
	spent := h.inMove + slack
	if h.move == Dead {
		return
	}
	if h.move == Falling {
		h.fallen = spent >= 1500*ms
		if h.fallen && h.isQuiet {
			h.enter(Dead)
		}
		return
	}
	if h.burning {
		h.burnt += dt
		for h.ticks < 8 && h.burnt+slack >= time.Duration(h.ticks+1)*250*ms {
			h.HP -= 5
			h.ticks++
		}
		h.burning = h.ticks < 8
	}
	if h.HP <= 0 {
		h.enter(Falling)
		return
	}
	switch {
	case h.move == Stalking && spent >= 500*ms:
		h.enter(Stalking)
		if h.pickAttack(h.phase, h.fight) {
			h.enter(Windup)
		}
	case h.move == Windup && spent >= h.attack.windup:
		h.enter(Strike)
		h.Dealt += h.attack.damage
	case h.move == Strike && spent >= 200*ms:
		h.enter(Recovery)
	case h.move == Stunned && spent >= 600*ms, h.move == Recovery && spent >= h.attack.recovery:
		h.enter(Stalking)
	}
	if h.phase < 2 && h.HP <= 200-100*h.phase {
		h.phase++
	}
}

// fights has, for each frame, a number that is an event about once a second.
var fights = func() []Event {
	random := rand.New(rand.NewPCG(1, 2))
	events := make([]Event, 1<<18)
	for i := range events {
		events[i] = Event(random.IntN(180))
	}
	return events
}()

// fightGenerated plays one fight after another, and returns the damage that the bosses deal.
func fightGenerated() (dealt int) {
	b := NewBoss(0)
	for i, e := range fights {
		if e == Hit {
			b.Brain.FireHit(b, 10)
		} else if e <= Spoke {
			b.Brain.Fire(b, e)
		}
		b.Brain.Update(b, frame)
		if b.Brain.Done() {
			dealt += b.Dealt
			*b = *NewBoss(uint32(i))
		}
	}
	return dealt
}

func fightByHand() (dealt int) {
	h := &handBoss{Body: NewBoss(0).Body, move: Stalking}
	for i, e := range fights {
		if e <= Spoke {
			h.fire(e, 10)
		}
		h.update(frame)
		if h.move == Dead {
			dealt += h.Dealt
			*h = handBoss{Body: NewBoss(uint32(i)).Body, move: Stalking}
		}
	}
	return dealt
}

func TestAgreesWithHandWrittenBoss(t *testing.T) {
	got := fightGenerated()
	want := fightByHand()
	if got != want || got == 0 {
		t.Errorf("the bosses deal %d, and the hand-written ones %d", got, want)
	}
}

func BenchmarkFrame(b *testing.B) {
	for name, fight := range map[string]func() int{"fsmgen": fightGenerated, "hand": fightByHand} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				fight()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(fights)), "ns/frame")
		})
	}
}
