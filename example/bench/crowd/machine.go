// Package crowd is many enemies in mixed states, generated and hand-written.
package crowd

import "math/rand/v2"

//fsm:machine Brain
//fsm:context e *Enemy
//fsm:clock int32
//fsm:crowd UpdateEnemies []Enemy
type State uint8

const (
	//fsm:initial
	//fsm:update e.heal(1)
	//fsm:after 90 -> Patrol
	Idle State = iota

	//fsm:update e.walk(dt)
	//fsm:when e.sees() -> Chase
	Patrol

	//fsm:update e.walk(3 * dt)
	//fsm:after 70 -> Attack
	Chase

	//fsm:enter e.swings++
	//fsm:update e.hp -= 2
	//fsm:after 50 -> Flee
	Attack

	//fsm:update e.walk(-2 * dt)
	//fsm:after 110 -> Hide
	Flee

	//fsm:update e.heal(2)
	//fsm:after 60 -> Idle
	Hide
)

// A Body is what the hooks work on.
type Body struct{ x, hp, swings, sight int32 }

func (b *Body) walk(by int32) { b.x += by }
func (b *Body) heal(by int32) { b.hp += by }
func (b *Body) sees() bool    { return b.x&127 == b.sight }

// An Enemy has a generated machine.
type Enemy struct {
	Body
	brain Brain
}

// New returns two equal crowds. Each enemy has lived for a random time, which mixes their states.
func New(n int) ([]Enemy, []HandEnemy) {
	random := rand.New(rand.NewPCG(1, 2))
	generated := make([]Enemy, n)
	hand := make([]HandEnemy, n)
	for i := range n {
		e := &generated[i]
		h := &hand[i]
		e.sight = random.Int32N(128)
		h.sight = e.sight
		for range 1 + random.IntN(450) {
			e.brain.Update(e, 1)
			h.update(1)
		}
	}
	return generated, hand
}

// Loop calls Update on each enemy in turn.
func Loop(enemies []Enemy) {
	for i := range enemies {
		e := &enemies[i]
		e.brain.Update(e, 1)
	}
}

// Equal reports whether the two crowds have come to the same.
func Equal(generated []Enemy, hand []HandEnemy) bool {
	for i := range generated {
		if e := &generated[i]; e.Body != hand[i].Body || e.brain.State() != hand[i].state {
			return false
		}
	}
	return true
}
