package support

// Lifetime is the type of the time that a buffered event has left. It is uint8 where no event expires.
type Lifetime interface {
	~int | ~int32 | ~int64 | ~uint | ~uint8 | ~uint32 | ~uint64 | ~uintptr | ~float64
}

// Waiting is one place in a buffer. The places that are in use come first, the oldest event at the front.
type Waiting[E comparable, T Lifetime] struct {
	Left    T // the time until the event is dropped
	Event   E
	Status  Status
	Forever bool // whether the event has no time limit
}

// Status tells whether a buffered event is being offered to the rules. Only one is at a time.
type Status uint8

// These are the values of [Status].
const (
	Empty     Status = iota // The place is not in use.
	Resting                 // The event is not being offered.
	Offered                 // The game has fired the event again, so its time starts anew.
	Reoffered               // The buffer is offering the event, so it keeps its time.
	Kept                    // It was offered, and a buffer rule has asked for it.
	KeptAgain               // It was reoffered, and a buffer rule has asked for it.
)

// Lift marks e as being offered, if it is in the buffer.
func Lift[E comparable, T Lifetime](buffer []Waiting[E, T], e E, status Status) {
	for i := range buffer {
		w := &buffer[i]
		if w.Status != Resting || w.Event != e {
			continue
		}
		w.Status = status
		if status == Offered {
			w.Left = 0
			w.Forever = false
		}
		return
	}
}

// Keep asks for e to be kept, for a time or for ever. If several regions ask, the longest time wins.
func Keep[E comparable, T Lifetime](buffer []Waiting[E, T], e E, limit T, forever bool) {
	i := 0
	for buffer[i].Status != Empty && buffer[i].Event != e {
		i++
	}
	w := &buffer[i]
	switch {
	case w.Status == Reoffered || w.Status == KeptAgain:
		w.Status = KeptAgain
	case forever || w.Forever:
		*w = Waiting[E, T]{Event: e, Status: Kept, Forever: true}
	default:
		w.Event = e
		w.Status = Kept
		if limit > w.Left {
			w.Left = limit
		}
	}
}

// EndOffer ends the offer of an event. It stays in the buffer if a buffer rule has asked for it and no rule
// has taken it.
func EndOffer[E comparable, T Lifetime](buffer []Waiting[E, T], taken bool) {
	for i := range buffer {
		w := &buffer[i]
		if w.Status == Resting {
			continue
		}
		if w.Status >= Kept && !taken {
			w.Status = Resting
		} else if w.Status != Empty {
			remove(buffer, i)
		}
		return
	}
}

// Expire takes dt off the time that each event has left, and drops those that have run out.
func Expire[E comparable, T Lifetime](buffer []Waiting[E, T], dt T) {
	for i := len(buffer) - 1; i >= 0; i-- {
		w := &buffer[i]
		if w.Status == Empty || w.Forever {
			continue
		}
		if dt > w.Left {
			remove(buffer, i)
		} else if dt <= w.Left { // Both tests fail for a NaN.
			w.Left -= dt
		}
	}
}

// remove takes the event at i out of the buffer, and closes the gap.
func remove[E comparable, T Lifetime](buffer []Waiting[E, T], i int) {
	for ; i+1 < len(buffer); i++ {
		buffer[i] = buffer[i+1]
	}
	buffer[i] = Waiting[E, T]{}
}
