package support

// Request is a Fire or a Force that waits for the running step to end.
type Request[S, E, A interface{}] struct {
	Args   A // the parameters of the event
	Event  E
	Target S    // the state to force
	Forced bool // whether this is a Force
}

// Spill holds the requests that do not fit in a machine's own queue.
type Spill[R interface{}] struct {
	requests   []R
	first, end int // The requests from first up to end are waiting.
}

// OrZero returns what p points to, or the zero value if p is nil.
func OrZero[T interface{}](p *T) T {
	if p == nil {
		var zero T
		return zero
	}
	return *p
}

// Enqueue adds a request to a queue, or to its spill if the queue is full.
// It does not use append, which would move all that the machine's context points to onto the heap.
func Enqueue[R interface{}](queue []R, queued *uint8, spill **Spill[R], request R, machine string) {
	if int(*queued) < len(queue) {
		queue[*queued] = request
		*queued++
		return
	}
	old := OrZero(*spill)
	waiting := old.end - old.first
	if len(queue)+waiting == MaxSteps {
		panic(machine + ": 10,000 events are waiting: a hook has fired them without end. Or else " + Moved)
	}
	if old.end == len(old.requests) {
		grown := make([]R, 2*waiting+16)
		for i := range grown[:waiting] {
			grown[i] = old.requests[old.first+i]
		}
		*spill = &Spill[R]{requests: grown, end: waiting}
	}
	(*spill).requests[(*spill).end] = request
	(*spill).end++
}

// Dequeue takes the first request out of a queue, and fills the queue's last place from the spill.
func Dequeue[R interface{}](queue []R, queued *uint8, spill **Spill[R]) R {
	first := queue[0]
	last := *queued - 1
	for i := range queue[:last] {
		queue[i] = queue[i+1]
	}
	more := *spill
	if more == nil {
		var none R
		queue[last] = none // Leftovers would make equal machines differ under ==.
		*queued = last
		return first
	}
	queue[last] = more.requests[more.first]
	more.first++
	if more.first == more.end {
		*spill = nil
	}
	return first
}
