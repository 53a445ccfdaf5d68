package platformer

import "time"

// hand has a variable and a timer for each region, and does only what the hero's behaviour needs.
type hand struct {
	moveTime, armsTime, coolTime, skinTime time.Duration
	move, arms, cool, skin                 State // move is Dead when the hero is
	struck, moved                          bool
	waiting                                int
	buffer                                 [3]waiting
}

type waiting struct {
	left  time.Duration
	event Input
}

const ms = time.Millisecond

func (m *hand) fire(p *Player, e Input, damage int) bool {
	taken, keep := m.offer(p, e, damage)
	i := m.find(e)
	if keep > 0 {
		m.buffer[i] = waiting{keep, e}
		m.waiting = max(m.waiting, i+1)
	} else if i < m.waiting {
		m.drop(i)
	}
	if m.moved {
		m.retry(p)
	}
	return taken
}

func (m *hand) offer(p *Player, e Input, damage int) (taken bool, keep time.Duration) {
	if m.move == Dead {
		return false, 0
	}
	switch e {
	case Jump:
		switch m.move {
		case Ground, Coyote, WallSlide:
			p.VY = 12
			return m.setMove(p, Rising), 0
		case Rising, Falling, Dashing:
			return false, 120 * ms
		}
	case JumpUp:
		if m.move == Rising {
			p.VY *= 0.3
			return m.setMove(p, Falling), 0
		}
	case Dash:
		if m.inControl() && m.cool == DashReady {
			p.VY = 0
			return m.setMove(p, Dashing), 0
		} else if m.inControl() {
			return false, 100 * ms
		}
	case Attack:
		switch {
		case m.arms == Idle && m.move == Ground:
			return m.setArms(p, Slash1), 0
		case m.arms == Idle && m.inControl():
			return m.setArms(p, AirSlash), 0
		case (m.arms == Slash1 || m.arms == Slash2) && m.armsTime >= 200*ms:
			return m.setArms(p, m.arms+1), 0
		}
		return false, 150 * ms
	case Hit:
		if m.skin == Vulnerable && m.move != Dashing {
			p.HP -= damage
			m.setMove(p, Stunned)
			return m.set(p, &m.skin, &m.skinTime, Blinking), 0
		}
	}
	return false, 0
}

func (m *hand) update(p *Player, dt time.Duration) {
	m.moveTime += dt
	m.armsTime += dt
	m.coolTime += dt
	m.skinTime += dt
	for i := m.waiting - 1; i >= 0; i-- {
		m.buffer[i].left -= dt
		if m.buffer[i].left < 0 {
			m.drop(i)
		}
	}
	slack := dt / 1000
	switch {
	case m.move == Dead:
		if m.moveTime+slack >= 500*ms {
			p.respawn()
			m.setMove(p, Ground)
			m.arms = Idle
			m.cool = DashReady
			m.skin = Vulnerable
		}
	case p.HP <= 0:
		m.setMove(p, Dead)
	default:
		m.updateMove(p, dt, m.moveTime+slack)
		if m.arms != Idle {
			m.updateSwing(p, m.armsTime+slack)
		}
		if m.cool == DashReady && m.move == Dashing {
			m.set(p, &m.cool, &m.coolTime, DashCooling)
		} else if m.cool == DashCooling && m.coolTime+slack >= 600*ms {
			m.set(p, &m.cool, &m.coolTime, DashReady)
		}
		if m.skin == Blinking && m.skinTime+slack >= time.Second {
			m.set(p, &m.skin, &m.skinTime, Vulnerable)
		}
	}
	if m.waiting > 0 {
		m.retry(p)
	}
}

func (m *hand) updateMove(p *Player, dt, elapsed time.Duration) {
	switch m.move {
	case Ground:
		if !p.grounded() {
			m.setMove(p, Coyote)
		}
	case Dashing:
		p.DashFrames++
		if elapsed >= 150*ms && p.grounded() {
			m.setMove(p, Ground)
		} else if elapsed >= 150*ms {
			m.setMove(p, Falling)
		}
	case Stunned:
		p.fall(dt)
		if elapsed >= 300*ms {
			m.setMove(p, Falling)
		}
	default:
		p.fall(dt)
		switch {
		case p.grounded() && p.VY <= 0:
			m.setMove(p, Ground)
		case m.move == Coyote && elapsed >= 100*ms, m.move == Rising && p.VY <= 0:
			m.setMove(p, Falling)
		case m.move == Falling && p.Wall:
			m.setMove(p, WallSlide)
		case m.move == WallSlide:
			p.VY = max(p.VY, -1)
			if !p.Wall {
				m.setMove(p, Falling)
			}
		}
	}
}

func (m *hand) updateSwing(p *Player, elapsed time.Duration) {
	strike := 50 * ms
	end := 350 * ms
	switch m.arms {
	case Slash3:
		strike = 80 * ms
		end = 500 * ms
	case AirSlash:
		strike = time.Hour
		end = 300 * ms
	}
	if m.inControl() && !m.struck && elapsed >= strike {
		m.struck = true
		p.say("hitboxN")
	}
	if !m.inControl() || elapsed >= end {
		m.setArms(p, Idle)
	}
}

func (m *hand) retry(p *Player) {
	m.moved = false
	for i := 0; i < m.waiting; {
		if _, keep := m.offer(p, m.buffer[i].event, 0); keep > 0 {
			i++
		} else {
			m.drop(i)
			if m.moved {
				m.moved = false
				i = 0
			}
		}
	}
}

func (m *hand) find(e Input) (i int) {
	for i < m.waiting && m.buffer[i].event != e {
		i++
	}
	return i
}

func (m *hand) drop(i int) {
	for m.waiting--; i < m.waiting; i++ {
		m.buffer[i] = m.buffer[i+1]
	}
}

func (m *hand) inControl() bool { return m.move <= WallSlide }

func (m *hand) setMove(p *Player, s State) bool { return m.set(p, &m.move, &m.moveTime, s) }

func (m *hand) setArms(p *Player, s State) bool {
	m.struck = false
	return m.set(p, &m.arms, &m.armsTime, s)
}

func (m *hand) set(p *Player, region *State, timer *time.Duration, s State) bool {
	p.log(*region, s)
	*region = s
	*timer = 0
	m.moved = true
	return true
}

// Hand is Generated for the hand-written hero.
func Hand(events []Input, frames int) Player {
	p := Player{HP: fullHealth}
	m := hand{move: Ground, arms: Idle, cool: DashReady, skin: Vulnerable}
	for i, e := range events {
		p.Wall = i&7 == 0
		m.fire(&p, e, 1)
		for range frames {
			m.update(&p, frame)
		}
	}
	return p
}
