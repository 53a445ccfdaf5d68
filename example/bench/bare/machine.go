// Package bare is a machine with no Go in it, generated and hand-written.
package bare

//fsm:machine Door
//fsm:events Event
//fsm:partial
type State uint8

const (
	//fsm:initial
	//fsm:on Push -> Opening
	//fsm:on Lock -> Locked
	//fsm:on Kick -> Broken
	Closed State = iota

	//fsm:on Arrive -> Open
	//fsm:on Pull -> Closing
	Opening

	//fsm:on Pull -> Closing
	Open

	//fsm:on Arrive -> Closed
	//fsm:on Push -> Opening
	Closing

	//fsm:on Unlock -> Closed
	//fsm:on Kick -> Broken
	Locked

	//fsm:on Mend -> Closed
	Broken
)

type Event uint8

const (
	Push Event = iota
	Pull
	Arrive
	Lock
	Unlock
	Kick
	Mend
)

// Cycle is a round of events that are all taken.
var Cycle = []Event{Push, Arrive, Pull, Arrive, Lock, Unlock, Kick, Mend}

// Generated fires the events at fsmgen's machine.
func Generated(events []Event) State {
	var m Door
	for _, e := range events {
		m.Fire(e)
	}
	return m.State()
}
