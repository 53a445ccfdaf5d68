package emit

// These are the conditions by which generated code asks what the machine is doing.
// One whose directives call anything has a phase. Others need only know whether they have started.

// Unstarted returns the condition that the machine is its zero value.
func (g *generator) Unstarted() string {
	switch {
	case g.Guarded:
		return g.text("fsm.phase == @Unstarted")
	case g.filterMarksStart:
		return "fsm.ignored == 0"
	}
	return "!fsm.started"
}

// Started returns the opposite of Unstarted.
func (g *generator) Started() string {
	switch {
	case g.Guarded:
		return g.text("fsm.phase != @Unstarted")
	case g.filterMarksStart:
		return "fsm.ignored != 0"
	}
	return "fsm.started"
}

// NotIdle returns the condition that a step cannot begin at once.
func (g *generator) NotIdle() string {
	if g.Guarded {
		return g.text("fsm.phase != @Idle")
	}
	return g.Unstarted()
}

// Unsettled returns the condition that a call is not done with its first step.
func (g *generator) Unsettled() string {
	switch {
	case !g.Guarded:
		return "fsm.call.reoffer"
	case g.Buffers:
		return g.text("fsm.phase != @Busy || fsm.call.reoffer")
	}
	return g.text("fsm.phase != @Busy")
}

// phaseField returns the field that those conditions read, with its value once the machine has started, or nil.
func (g *generator) phaseField() *cell {
	switch {
	case g.Guarded:
		return &cell{path: "phase", typ: g.helper("Phase"), value: g.helper("Idle")}
	case g.filterMarksStart:
		return nil
	}
	return &cell{path: "started", typ: "bool", value: "true"}
}
