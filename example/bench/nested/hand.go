package nested

import "time"

// hand flattens the hierarchy into one switch, with one timer.
type hand struct {
	elapsed time.Duration
	state   State
}

func (m *hand) fire(p *Player, e Event) bool {
	switch m.state {
	case Standing, Walking, Ducking:
		switch {
		case e == Move && m.state == Standing:
			return m.set(Walking)
		case e == Duck && m.state == Standing:
			return m.set(Ducking)
		case e == Stop && m.state != Standing:
			return m.set(Standing)
		case e == Jump && m.state != Ducking:
			return m.set(Rising)
		case e == Hit:
			p.count(&p.wounds)
			return m.set(Stunned)
		}
	case Rising, Falling, Diving:
		switch {
		case e == Stop && m.state == Rising:
			return m.set(Falling)
		case e == Duck && m.state == Falling:
			p.count(&p.dives)
			return m.set(Diving)
		case e == Land:
			p.count(&p.flights)
			return m.land(p)
		case e == Hit:
			p.count(&p.flights)
			p.count(&p.wounds)
			return m.set(Stunned)
		}
	case Stunned:
		if e == Land {
			return m.land(p)
		}
	}
	return false
}

func (m *hand) update(p *Player, dt time.Duration) {
	m.elapsed += dt
	switch m.state {
	case Walking, Falling, Diving:
		p.travel(dt)
	case Rising:
		p.travel(dt)
		if m.elapsed+dt/1000 >= 100*time.Millisecond {
			m.set(Falling)
		}
	case Stunned:
		if m.elapsed+dt/1000 >= 200*time.Millisecond {
			m.land(p)
		}
	}
}

func (m *hand) land(p *Player) bool {
	p.count(&p.landings)
	return m.set(Standing)
}

func (m *hand) set(s State) bool {
	m.state = s
	m.elapsed = 0
	return true
}

// Hand is Generated for the hand-written switch.
func Hand(events []Event, frames int) End {
	var p Player
	var m hand
	m.land(&p)
	for _, e := range events {
		m.fire(&p, e)
		for range frames {
			m.update(&p, frame)
		}
	}
	return End{m.state, p}
}
