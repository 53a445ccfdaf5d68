package emit

import (
	"go/constant"
	"slices"
	"strconv"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// A layout is what a machine's two files must agree on: which parts it has, and what its fields and methods are called.
type layout struct {
	Machine
	features
	*memberNames
	own, shared *helperNames
	paramNames  map[string]bool

	laneFields   []string
	hearsFields  []string // by lane, if the filter joins several
	slotFields   map[*plan.Slot]string
	history      map[*machine.State][]string // one field for each of its HistoryLanes
	argFields    map[argument]string
	argsName     string // of the type that has them, which the machines of a group share with their event type
	declaresArgs bool
	scopes       []machine.Scope // every one that a transition can have
	moveMethods  map[machine.Scope]string
	predicates   map[*machine.State]string
	enter, exit  *walk
	rememberWalk *walk
}

// features says which parts a machine has, and so pays for. The support file depends on the rules only through these.
type features struct {
	Nested, HasRegions bool
	Parks              bool // some regions are not always active
	Carries            bool // some events have parameters
	Buffers, Expires   bool
	Stacks, Remembers  bool
	HasJoins, Repeats  bool // done and every
	Settles            bool // steps can follow the first of a call, so a step is marked as running

	Filters          bool
	FilterMarksStart bool // the filter is never 0 once the machine has started, and no other field says so
	FilterSize       int  // in bits

	Timed, FloatClock bool
	OneTimer          bool
	Sleeps            bool // Update returns at once until a rule is due
	Watches           bool // it returns after a glance while only when rules keep it awake
}

// An argument is the event parameters that can share a field.
type argument struct {
	name    string
	variant int
}

func newLayout(m Machine, own, shared *helperNames) *layout {
	l := &layout{Machine: m, memberNames: newMemberNames(m.Names.Methods), own: own, shared: shared, paramNames: paramNames(m)}
	l.findFeatures()
	l.nameStates()
	l.enter = l.hookWalk("enter", machine.Resumed, func(s *machine.State) *machine.Code { return s.Enter })
	l.exit = l.hookWalk("exit", machine.Suspended, func(s *machine.State) *machine.Code { return s.Exit })
	l.exit.outward = true
	l.nameRuleFields()
	return l
}

func (l *layout) findFeatures() {
	l.Nested, l.HasRegions = l.HasNesting(), len(l.Lanes) > 1
	l.Parks = slices.ContainsFunc(l.Lanes, func(lane *machine.Lane) bool { return !isPermanent(lane) })
	l.Carries = len(l.paramNames) > 0
	l.Buffers, l.HasJoins, l.Stacks = len(l.Buffered) > 0, len(l.Joins) > 0, l.StackRegion != nil
	l.Expires = l.HasRule(func(r *plan.Rule) bool { return r.Kind == machine.Buffer && r.Time != nil })
	l.Repeats = l.HasRule(func(r *plan.Rule) bool { return r.Kind == machine.Every })
	l.Remembers = l.Root.Any(func(s *machine.State) bool { return s.History != machine.Afresh })
	l.Settles = l.Queues || l.Buffers || l.HasJoins
	if l.Timed = l.Clock != nil; l.Timed {
		l.FloatClock, l.OneTimer = l.Clock.Kind == machine.Float, l.Timers == 1 && !l.Nested
		l.Sleeps = !l.FloatClock && !l.always(l.Root, func(n *plan.Node) bool { return n.Update != nil })
		l.Watches = l.Sleeps && len(l.Crowds) == 0 && l.gainsByGlance() // a crowd has no defer to spare
	}
	l.planFilter()
}

// maxFilteredLanes bounds the fields that each transition joins into the filter.
const maxFilteredLanes = 8

// planFilter gives the machine a bit for each event that has no effect now, if the events' values allow it.
func (l *layout) planFilter() {
	l.FilterSize = 8
	for _, e := range l.Events {
		value, exact := constant.Uint64Val(constant.ToInt(e.Value))
		if !exact || value > 63 {
			return
		}
		for int(value) >= l.FilterSize {
			l.FilterSize *= 2
		}
	}
	marksStart := !l.Settles && !l.HasRegions && len(l.Events) < l.FilterSize
	tiny := len(l.Code()) == 0 // such a machine is two states and one byte
	l.Filters = len(l.Events) > 0 && len(l.Lanes) <= maxFilteredLanes && (!tiny || marksStart && l.FilterSize == 8)
	l.FilterMarksStart = l.Filters && marksStart
}

// nameStates names the fields and methods that follow from the tree of states and the events' parameters.
func (l *layout) nameStates() {
	l.laneFields = []string{l.member("state")}
	for _, lane := range l.Lanes[1:] {
		l.laneFields = append(l.laneFields, l.newMember(lane.Region.Name))
	}
	if l.Filters && l.HasRegions {
		l.hearsFields = []string{l.member("hears")}
		for _, field := range l.laneFields[1:] {
			l.hearsFields = append(l.hearsFields, l.newMember(field, "Hears"))
		}
	}
	l.moveMethods, l.predicates = map[machine.Scope]string{}, map[*machine.State]string{}
	addScope := func(scope machine.Scope, name ...string) {
		l.scopes, l.moveMethods[scope] = append(l.scopes, scope), l.newMember(name...)
	}
	for s := range l.Root.Tree() {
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
			l.predicates[s] = l.newMember("in", s.Name)
		}
	}
	l.argFields = map[argument]string{}
	taken := map[string]bool{}
	for _, e := range l.Events {
		for _, p := range e.Params {
			if key := (argument{p.Name, p.Variant}); p.Name != "_" && l.argFields[key] == "" {
				l.argFields[key] = claim(taken, []string{p.Name}, func(string) bool { return false })
			}
		}
	}
}

// nameRuleFields names the fields that only some rules need.
func (l *layout) nameRuleFields() {
	l.slotFields, l.history = map[*plan.Slot]string{}, map[*machine.State][]string{}
	for _, slot := range l.Slots {
		kind := map[plan.SlotKind]string{plan.Spent: "spent", plan.Drawn: "drawn", plan.Wait: "wait", plan.Start: "periodStart"}[slot.Kind]
		if first := slot.Owners[0]; len(slot.Owners) == 1 && first.Parent != nil {
			l.slotFields[slot] = l.newMember(first.Name, kind)
		} else {
			l.slotFields[slot] = l.newMember(kind)
		}
	}
	for _, s := range l.States {
		for i, lane := range l.HistoryLanes(s) {
			parts := []string{"last", "In", s.Name}
			if i > 0 {
				parts = append(parts, lane.Region.Name)
			}
			l.history[s] = append(l.history[s], l.newMember(parts...))
		}
	}
	l.rememberWalk = l.newWalk("remember", func(s *machine.State) bool { return s.History != machine.Afresh })
}

// namesType reports whether generated code needs the name for one of the machine's types.
func (l *layout) namesType(name string) bool {
	is := func(typ machine.Go) bool { return typ[0].Text == name }
	return name == l.Name || name == l.StateType.Parse || is(l.StateType.Go) || l.EventType != nil && is(l.EventType.Go) || l.Timed && is(l.Clock.Go)
}

// PlacesOften reports whether starting without hooks takes a method: it is more than one move, or not only StartIn does it.
func (l *layout) PlacesOften() bool { return l.Root.Parallel || l.HasRegions || l.Remembers || l.Save }

// refreshes reports whether the machine keeps anything that must follow its active leaves.
func (l *layout) refreshes() bool { return l.Filters || l.Buffers || l.HasJoins }

// hasLanes reports whether a transition in the scope can change more than one lane.
func (l *layout) hasLanes(scope machine.Scope) bool { return len(l.LanesInside(scope.Part())) > 0 }

// parked returns what a lane's field holds while its region is not active: the parallel state.
func parked(lane *machine.Lane) *machine.State { return lane.Region.Parent }

// isPermanent reports whether the lane always has an active leaf, and so is never parked.
func isPermanent(lane *machine.Lane) bool { return lane.Region.Depth <= 1 }

// entryLeaf returns what a lane holds once top has been entered afresh.
func entryLeaf(top *machine.State, lane *machine.Lane) *machine.State {
	switch {
	case lane == top.Lane:
		return top.FirstLeaf()
	case machine.Enters(top, top, lane.Region):
		return lane.Region.FirstLeaf()
	}
	return parked(lane)
}

func unsigned(bits int) string {
	if bits == 0 {
		return "uint"
	}
	return "uint" + strconv.Itoa(bits)
}
