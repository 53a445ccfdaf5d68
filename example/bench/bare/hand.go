package bare

type hand struct{ state State }

func (m *hand) fire(e Event) bool {
	switch m.state {
	case Closed:
		switch e {
		case Push:
			m.state = Opening
			return true
		case Lock:
			m.state = Locked
			return true
		case Kick:
			m.state = Broken
			return true
		}
	case Opening:
		switch e {
		case Arrive:
			m.state = Open
			return true
		case Pull:
			m.state = Closing
			return true
		}
	case Open:
		if e == Pull {
			m.state = Closing
			return true
		}
	case Closing:
		switch e {
		case Arrive:
			m.state = Closed
			return true
		case Push:
			m.state = Opening
			return true
		}
	case Locked:
		switch e {
		case Unlock:
			m.state = Closed
			return true
		case Kick:
			m.state = Broken
			return true
		}
	case Broken:
		if e == Mend {
			m.state = Closed
			return true
		}
	}
	return false
}

// Hand fires the events at the hand-written switch.
func Hand(events []Event) State {
	var m hand
	for _, e := range events {
		m.fire(e)
	}
	return m.state
}
