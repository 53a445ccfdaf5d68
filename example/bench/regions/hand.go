package regions

import "time"

// hand has a variable and a timer for each region.
type hand struct {
	legsTime, armsTime, skinTime time.Duration
	legs, arms, skin             State
}

func (m *hand) fire(p *Player, e Event) (taken bool) {
	switch m.legs {
	case Standing:
		switch e {
		case Move:
			m.legs = Running
			m.legsTime = 0
			taken = true
		case Jump:
			m.legs = Leaping
			m.legsTime = 0
			taken = true
			p.count(&p.leaps)
		}
	case Running:
		switch e {
		case Stop, Hit:
			m.legs = Standing
			m.legsTime = 0
			taken = true
		case Jump:
			m.legs = Leaping
			m.legsTime = 0
			taken = true
			p.count(&p.leaps)
		}
	case Leaping:
		if e == Stop {
			m.legs = Standing
			m.legsTime = 0
			taken = true
		}
	}
	switch m.arms {
	case Ready:
		if e == Shoot && m.legs != Leaping {
			m.arms = Firing
			m.armsTime = 0
			taken = true
			p.count(&p.shots)
		}
	case Firing:
		if e == Reload || e == Hit {
			m.arms = Ready
			m.armsTime = 0
			taken = true
		}
	}
	switch m.skin {
	case Exposed:
		if e == Hit {
			p.count(&p.wounds)
			m.skin = Blinking
			m.skinTime = 0
			taken = true
		}
	case Blinking:
		if e == Reload {
			m.skin = Exposed
			m.skinTime = 0
			taken = true
		}
	}
	return taken
}

func (m *hand) update(p *Player, dt time.Duration) {
	m.legsTime += dt
	m.armsTime += dt
	m.skinTime += dt
	switch m.legs {
	case Running:
		p.travel(dt)
	case Leaping:
		if m.legsTime+dt/1000 >= 300*time.Millisecond {
			m.legs = Standing
			m.legsTime = 0
		}
	}
	if m.arms == Firing && m.armsTime+dt/1000 >= 100*time.Millisecond {
		m.arms = Ready
		m.armsTime = 0
	}
	if m.skin == Blinking && m.skinTime+dt/1000 >= 500*time.Millisecond {
		m.skin = Exposed
		m.skinTime = 0
	}
}

// Hand is Generated for the hand-written switches.
func Hand(events []Event, frames int) End {
	var p Player
	m := hand{legs: Standing, arms: Ready, skin: Exposed}
	for _, e := range events {
		m.fire(&p, e)
		for range frames {
			m.update(&p, frame)
		}
	}
	return End{m.legs, m.arms, m.skin, p}
}
