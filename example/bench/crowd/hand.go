package crowd

// A HandEnemy has a hand-written switch.
type HandEnemy struct {
	Body
	elapsed int32
	state   State
}

func (e *HandEnemy) update(dt int32) {
	e.elapsed += dt
	switch e.state {
	case Idle:
		e.heal(1)
		if e.elapsed >= 90 {
			e.state = Patrol
			e.elapsed = 0
		}
	case Patrol:
		e.walk(dt)
		if e.sees() {
			e.state = Chase
			e.elapsed = 0
		}
	case Chase:
		e.walk(3 * dt)
		if e.elapsed >= 70 {
			e.state = Attack
			e.elapsed = 0
			e.swings++
		}
	case Attack:
		e.hp -= 2
		if e.elapsed >= 50 {
			e.state = Flee
			e.elapsed = 0
		}
	case Flee:
		e.walk(-2 * dt)
		if e.elapsed >= 110 {
			e.state = Hide
			e.elapsed = 0
		}
	case Hide:
		e.heal(2)
		if e.elapsed >= 60 {
			e.state = Idle
			e.elapsed = 0
		}
	}
}

// HandLoop updates each enemy in turn.
func HandLoop(enemies []HandEnemy) {
	for i := range enemies {
		enemies[i].update(1)
	}
}
