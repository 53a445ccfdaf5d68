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
		if e.heal(1); e.elapsed >= 90 {
			e.state, e.elapsed = Patrol, 0
		}
	case Patrol:
		if e.walk(dt); e.sees() {
			e.state, e.elapsed = Chase, 0
		}
	case Chase:
		if e.walk(3 * dt); e.elapsed >= 70 {
			e.state, e.elapsed = Attack, 0
			e.swings++
		}
	case Attack:
		if e.hp -= 2; e.elapsed >= 50 {
			e.state, e.elapsed = Flee, 0
		}
	case Flee:
		if e.walk(-2 * dt); e.elapsed >= 110 {
			e.state, e.elapsed = Hide, 0
		}
	case Hide:
		if e.heal(2); e.elapsed >= 60 {
			e.state, e.elapsed = Idle, 0
		}
	}
}

// HandLoop updates each enemy in turn.
func HandLoop(enemies []HandEnemy) {
	for i := range enemies {
		enemies[i].update(1)
	}
}
