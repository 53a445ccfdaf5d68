package plan

// A Sequel is a kind of step that can follow the first step of a call.
type Sequel uint8

const (
	DoneRule      Sequel = iota // A finished state takes a done rule.
	BufferedEvent               // An event in the buffer is offered again.
	QueuedRequest               // A Fire or a Force leaves the queue.
)

// SettlingOrder says which step comes next: it is of the first of these kinds that has a step waiting.
var SettlingOrder = [...]Sequel{DoneRule, BufferedEvent, QueuedRequest}

// Has reports whether the machine can have steps of a kind.
func (p *Plan) Has(sequel Sequel) bool {
	switch sequel {
	case DoneRule:
		return len(p.Joins) > 0
	case BufferedEvent:
		return len(p.Buffered) > 0
	}
	return p.Queues
}
