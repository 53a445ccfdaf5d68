package flat

// hand is the switch that a programmer would write: no queue, no previous state, no recovery from a panic.
type hand struct{ state State }

func (m *hand) fire(p *Player, e Event) bool {
	switch m.state {
	case Idle:
		switch e {
		case Move:
			return m.enter(p, Walking)
		case Jump:
			if p.fit() {
				p.tire()
				return m.enter(p, Rising)
			}
		case Strike:
			return m.enter(p, Striking)
		case Duck:
			return m.enter(p, Ducking)
		case Hit:
			p.bleed()
			return m.enter(p, Hurt)
		}
	case Walking:
		switch e {
		case Sprint:
			return m.enter(p, Running)
		case Stop:
			return m.enter(p, Idle)
		case Jump:
			if p.fit() {
				p.tire()
				return m.enter(p, Rising)
			}
		case Hit:
			p.bleed()
			return m.enter(p, Hurt)
		}
	case Running:
		switch e {
		case Stop:
			p.dust()
			return m.enter(p, Idle)
		case Jump:
			p.dust()
			return m.enter(p, Rising)
		case Hit:
			p.dust()
			p.bleed()
			return m.enter(p, Hurt)
		}
	case Rising:
		switch e {
		case Stop:
			return m.enter(p, Falling)
		case Hit:
			p.bleed()
			return m.enter(p, Hurt)
		}
	case Falling:
		if e == Land {
			p.dust()
			p.rest()
			return m.enter(p, Idle)
		}
	case Striking:
		switch e {
		case Stop:
			return m.enter(p, Idle)
		case Hit:
			p.bleed()
			return m.enter(p, Hurt)
		}
	case Ducking:
		switch e {
		case Stop:
			p.rest()
			return m.enter(p, Idle)
		case Strike:
			return m.enter(p, Striking)
		}
	case Hurt:
		if e == Land {
			p.rest()
			return m.enter(p, Idle)
		}
	}
	return false
}

func (m *hand) enter(p *Player, s State) bool {
	m.state = s
	p.play(s)
	return true
}

// Hand fires the events at the hand-written switch.
func Hand(events []Event) End {
	var p Player
	var m hand
	m.enter(&p, Idle)
	for _, e := range events {
		m.fire(&p, e)
	}
	return End{m.state, p}
}
