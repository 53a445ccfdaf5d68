package flat

// A stance is a state as an interface value. It returns the next one, or nil to stay.
type stance interface {
	handle(*Player, Event) stance
	id() State
}

type (
	idle     struct{}
	walking  struct{}
	running  struct{}
	rising   struct{}
	falling  struct{}
	striking struct{}
	ducking  struct{}
	hurt     struct{}
)

func (idle) id() State     { return Idle }
func (walking) id() State  { return Walking }
func (running) id() State  { return Running }
func (rising) id() State   { return Rising }
func (falling) id() State  { return Falling }
func (striking) id() State { return Striking }
func (ducking) id() State  { return Ducking }
func (hurt) id() State     { return Hurt }

func (idle) handle(p *Player, e Event) stance {
	switch e {
	case Move:
		return walking{}
	case Strike:
		return striking{}
	case Duck:
		return ducking{}
	}
	return onFoot(p, e)
}

func (walking) handle(p *Player, e Event) stance {
	switch e {
	case Sprint:
		return running{}
	case Stop:
		return idle{}
	}
	return onFoot(p, e)
}

func onFoot(p *Player, e Event) stance {
	if e == Jump && p.fit() {
		p.tire()
		return rising{}
	}
	return exposed(p, e)
}

func exposed(p *Player, e Event) stance {
	if e == Hit {
		p.bleed()
		return hurt{}
	}
	return nil
}

func (running) handle(p *Player, e Event) stance {
	switch e {
	case Stop:
		p.dust()
		return idle{}
	case Jump:
		p.dust()
		return rising{}
	case Hit:
		p.dust()
	}
	return exposed(p, e)
}

func (rising) handle(p *Player, e Event) stance {
	if e == Stop {
		return falling{}
	}
	return exposed(p, e)
}

func (falling) handle(p *Player, e Event) stance {
	if e == Land {
		p.dust()
	}
	return hurt{}.handle(p, e)
}

func (striking) handle(p *Player, e Event) stance {
	if e == Stop {
		return idle{}
	}
	return exposed(p, e)
}

func (ducking) handle(p *Player, e Event) stance {
	switch e {
	case Stop:
		p.rest()
		return idle{}
	case Strike:
		return striking{}
	}
	return nil
}

func (hurt) handle(p *Player, e Event) stance {
	if e == Land {
		p.rest()
		return idle{}
	}
	return nil
}

// Interface fires the events at one interface value for each state.
func Interface(events []Event) End {
	p := new(Player)
	var now stance = idle{}
	p.play(Idle)
	for _, e := range events {
		if next := now.handle(p, e); next != nil {
			now = next
			p.play(next.id())
		}
	}
	return End{now.id(), *p}
}
