package emit

import (
	"github.com/fsmgen/fsmgen/gen/internal/layout"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// A design is a layout with names for its parts: all that a machine's two files must agree on.
type design struct {
	*layout.Layout
	Stack plan.Stack
	Probe *Probe

	*memberNames
	own, shared *helperNames

	laneFields   []string
	hearsFields  []string // by lane, if the filter joins several
	timerFields  []timerField
	slotFields   map[*plan.Slot]string
	history      map[*machine.State][]string // one field for each of the state's HistoryLanes
	argFields    map[argument]string
	argsName     string // of the type that has those fields
	declaresArgs bool   // whether this machine is the one that declares that type

	scopes       []machine.Scope // every one that a transition can have
	moveMethods  map[machine.Scope]string
	hookMethods  map[*machine.Hook]string // If the machine is traced, a wrapper has the hook's own name.
	predicates   map[*machine.State]string
	enter, exit  *walk
	rememberWalk *walk
}

// An argument is the event parameters that can share a field.
type argument struct {
	name    string
	variant int
}

// A timerField is one timer. States that are never active together share it.
type timerField struct {
	name   string
	states []*machine.State
}

// newDesign names a machine's parts. The names that depend on its rules come last, so that they cannot change
// any other.
func newDesign(m Machine, own, shared *helperNames) *design {
	d := &design{
		Layout:      layout.New(m.Plan),
		Stack:       m.Stack,
		Probe:       m.Probe,
		memberNames: newMemberNames(m.Names.Methods),
		own:         own,
		shared:      shared,
	}
	d.nameLanes()
	d.nameMoves()
	d.nameArguments()
	d.nameTimers()
	d.enter = d.hookWalk("enter", machine.Resumed, func(s *machine.State) *machine.Code { return s.Enter })
	d.exit = d.hookWalk("exit", machine.Suspended, func(s *machine.State) *machine.Code { return s.Exit })
	d.exit.outward = true
	d.nameSlots()
	d.nameHistory()
	d.nameHooks()
	return d
}

func (d *design) nameLanes() {
	d.laneFields = []string{d.member("state")}
	for _, lane := range d.Lanes[1:] {
		d.laneFields = append(d.laneFields, d.newMember(lane.Region.Name))
	}
	if d.Filters && d.HasRegions {
		d.hearsFields = []string{d.member("hears")}
		for _, field := range d.laneFields[1:] {
			d.hearsFields = append(d.hearsFields, d.newMember(field, "Hears"))
		}
	}
}

// nameMoves names the method for each scope of a transition, and those that ask whether a state is active.
func (d *design) nameMoves() {
	d.moveMethods = map[machine.Scope]string{}
	d.predicates = map[*machine.State]string{}
	addScope := func(scope machine.Scope, name ...string) {
		d.scopes = append(d.scopes, scope)
		d.moveMethods[scope] = d.newMember(name...)
	}
	for s := range d.Root.Tree() {
		if s.IsRegion() {
			addScope(machine.ScopeFor(s), "restart", s.Name)
		}
		switch {
		case s.IsLeaf() || s.Parallel:
		case s.Parent == nil:
			addScope(machine.Scope{Around: s}, "moveTo")
		default:
			addScope(machine.Scope{Around: s}, "moveIn", s.Name)
		}
		if hasPredicate(s) {
			d.predicates[s] = d.newMember("in", s.Name)
		}
	}
}

func (d *design) nameArguments() {
	d.argFields = map[argument]string{}
	taken := map[string]bool{}
	for _, e := range d.Events {
		for _, p := range e.Params {
			key := argument{p.Name, p.Variant}
			if p.Name != "_" && d.argFields[key] == "" {
				d.argFields[key] = claim(taken, []string{p.Name}, isKeyword)
			}
		}
	}
}

// nameTimers names each timer for the first state that uses it.
func (d *design) nameTimers() {
	if !d.Timed {
		return
	}
	d.timerFields = make([]timerField, d.Timers)
	taken := map[string]bool{d.member("leaves"): true} // A frame of the stack has that field beside its timers.
	for s := range d.Root.Tree() {
		if s == d.Root && !d.RootTimer {
			continue
		}
		field := &d.timerFields[d.TimerOf(s)]
		if field.name == "" {
			field.name = claim(taken, []string{d.timerWish(s)}, isKeyword)
		}
		field.states = append(field.states, s)
	}
}

func (d *design) timerWish(s *machine.State) string {
	switch {
	case s == d.Root:
		return "machine"
	case d.OneTimer:
		return d.member("elapsed")
	case s.IsRegion():
		return "region" + words.Upper(s.Name)
	case s.Parent != d.Root:
		return "childOf" + words.Upper(s.Parent.Name)
	case d.Nested:
		return "topState"
	}
	return "state"
}

// slotWords holds the end of the name of each kind of slot.
var slotWords = map[plan.SlotKind]string{
	plan.Spent: "Spent",
	plan.Drawn: "HasWait",
	plan.Wait:  "Wait",
	plan.Start: "PeriodStart",
}

// nameSlots names each slot for its state or, if several states share it, for their timer.
func (d *design) nameSlots() {
	d.slotFields = map[*plan.Slot]string{}
	for _, slot := range d.Slots {
		owner := slot.Owners[0]
		switch {
		case len(slot.Owners) == 1 && owner != d.Root:
			d.slotFields[slot] = d.newMember(owner.Name, slotWords[slot.Kind])
		case d.OneTimer:
			d.slotFields[slot] = d.newMember("state", slotWords[slot.Kind])
		default:
			d.slotFields[slot] = d.newMember(d.timerFields[slot.Timer].name, slotWords[slot.Kind])
		}
	}
}

func (d *design) nameHistory() {
	d.history = map[*machine.State][]string{}
	for _, s := range d.States {
		for i, lane := range d.HistoryLanes(s) {
			parts := []string{"last", "In", s.Name}
			if i > 0 {
				parts = append(parts, lane.Region.Name)
			}
			d.history[s] = append(d.history[s], d.newMember(parts...))
		}
	}
	d.rememberWalk = d.newWalk("remember", layout.HasHistory)
	d.rememberWalk.job = "records the history"
}

func (d *design) nameHooks() {
	d.hookMethods = map[*machine.Hook]string{}
	for _, hook := range d.Hooks {
		d.hookMethods[hook] = hook.Name
		if d.traced() {
			d.hookMethods[hook] = d.newMember("plain", hook.Name)
		}
	}
}

// namesType reports whether generated code needs the name for one of the machine's types.
func (d *design) namesType(name string) bool {
	is := func(typ machine.Go) bool { return typ[0].Text == name }
	return name == d.Name || name == d.StateType.Parse || is(d.StateType.Go) ||
		d.EventType != nil && is(d.EventType.Go) || d.Timed && is(d.Clock.Go)
}

// hasLanes reports whether a transition in the scope can change more than one lane.
func (d *design) hasLanes(scope machine.Scope) bool { return len(d.LanesInside(scope.Part())) > 0 }

// startInName returns the name of the method that starts the machine in some state. The user may have taken StartIn.
func (d *design) startInName() string {
	if d.API["StartIn"] {
		return "StartIn"
	}
	return d.member("start")
}
