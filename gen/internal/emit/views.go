package emit

import (
	"go/constant"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// A machineView is what the templates for one machine see. Lists end with a comma, which gofmt drops where nothing follows.
type machineView struct {
	*generator
	State, Event, Time, Timer string // types
	ArgsType                  string
	Params, Args              string // the context
	Carriers                  []carrier
}

// A carrier is an event with parameters.
type carrier struct{ Name, Source, Go, Method, Params, Fields string }

func (g *generator) view() *machineView {
	v := &machineView{generator: g, ArgsType: g.argsName, State: g.spell(g.StateType.Go)}
	for i, p := range g.Context {
		v.Params += g.context[i] + " " + g.spell(p.Type) + ", "
		v.Args += g.context[i] + ", "
	}
	if g.EventType != nil {
		v.Event = g.spell(g.EventType.Go)
	}
	if g.Timed {
		if v.Time, v.Timer = g.spell(g.Clock.Go), g.spell(g.Clock.Go); g.FloatClock {
			v.Timer = "float64"
		}
	}
	for _, e := range g.Events {
		var params, fields []string
		for _, p := range e.Params {
			if params = append(params, p.Name+" "+g.spell(p.Type)); p.Name != "_" {
				fields = append(fields, g.argFields[argument{p.Name, p.Variant}]+": "+p.Name)
			}
		}
		if len(params) > 0 {
			v.Carriers = append(v.Carriers, carrier{e.Name, e.Source, g.spell(e.Go), words.Upper(e.Name), strings.Join(params, ", "), strings.Join(fields, ", ")})
		}
	}
	return v
}

func (v *machineView) Spell(sigil string) string {
	switch name := sigil[1:]; {
	case sigil[0] == '$':
		return v.local(name)
	case sigil[0] == '?':
		return v.member(name)
	case sigil[0] == '#':
		return v.file.importName(standard[name])
	case slices.Contains(ownHelpers, name):
		return v.own.name(name)
	default:
		return v.shared.name(name)
	}
}

var sigils = regexp.MustCompile(`[$@#?][A-Za-z]\w*`)

// expand is for the arguments of the methods below, which are fixed text with sigils.
func (v *machineView) expand(text string) string { return sigils.ReplaceAllStringFunc(text, v.Spell) }

// Unstarted returns the condition that the machine is its zero value.
func (v *machineView) Unstarted() string {
	if v.FilterMarksStart {
		return v.expand("fsm.?ignored == 0")
	}
	return v.expand("!fsm.?started")
}

// Started returns the opposite.
func (v *machineView) Started() string {
	if v.FilterMarksStart {
		return v.expand("fsm.?ignored != 0")
	}
	return v.expand("fsm.?started")
}

// OwesMethod returns the method that tells whether a done rule is still to be taken, after loading or a panic.
func (v *machineView) OwesMethod() string {
	if v.Stacks {
		return v.member("owes")
	}
	return v.member("canJoin")
}

// NotIdle returns the condition that a step cannot begin at once.
func (v *machineView) NotIdle() string {
	switch {
	case v.HasJoins:
		return v.expand("fsm.?busy || !fsm.?started || fsm.?joining")
	case v.Settles:
		return v.expand("fsm.?busy || !fsm.?started")
	}
	return v.Unstarted()
}

// NotReady returns the condition that Ready has something to do.
func (v *machineView) NotReady() string {
	if v.HasJoins {
		return v.expand("!fsm.?started || fsm.?joining")
	}
	return v.Unstarted()
}

// DueNow returns the condition that the next Update has something to do before any time has passed.
func (v *machineView) DueNow() string {
	if v.HasJoins {
		return v.expand("!fsm.?started || fsm.?joining && !fsm.?busy")
	}
	return v.Unstarted()
}

// FilterMask returns what keeps the shift for an event in range. A value that is no event has no effect either way.
func (v *machineView) FilterMask() int { return v.FilterSize - 1 }

// Awake returns the condition that an Update has more to do, once it has added dt. It holds after an overflow too.
func (v *machineView) Awake() string { return v.compareTime("", ">= fsm.?wake", " || fsm.?busy") }

// Quiet returns the condition that it has no more to do than to try when rules.
func (v *machineView) Quiet() string { return v.compareTime("", "< fsm.?quiet", " && !fsm.?busy") }

// Asleep returns the opposite of Awake, before dt is added. It is one comparison, since the compiler makes a branch of &&.
func (v *machineView) Asleep() string {
	if v.Settles {
		return v.compareTime("+$dt", "< @If(fsm.?busy, 0, fsm.?wake)", "")
	}
	return v.compareTime("+$dt", "< fsm.?wake", "")
}

// Waking returns an assignment, together with those after which the next Update walks the rules.
func (v *machineView) Waking(place, value string) string {
	places, values := v.waking()
	if place != "" {
		places, values = append(block{jen.Id(v.expand(place))}, places...), append(block{jen.Id(v.expand(value))}, values...)
	}
	return jen.List(places...).Op("=").List(values...).GoString()
}

// compareTime compares the running time, plus a step, with one that is scheduled.
// dt>>9 is more than the slack of an after rule, and cheaper. It also wakes a machine whose time has run back to zero.
func (v *machineView) compareTime(step, comparison, andBusy string) string {
	test := step + "+$dt>>9"
	if !v.SignedClock() {
		test = step + "|$dt"
	}
	if test += ") " + comparison; v.Settles {
		test += andBusy
	}
	return v.Unsigned() + "(" + v.Running() + v.expand(test)
}

// Ready returns the call that lets a step begin, if none is running.
func (v *machineView) Ready() string {
	if v.HasJoins {
		return v.expand("fsm.?ready(") + v.Args + ")"
	}
	return "fsm.Start(" + v.Args + ")"
}

// Pending returns the condition that a call has more steps to run.
func (v *machineView) Pending() string { return joined("||", v.pending()...).GoString() }

// MoveTo returns the method that makes a transition within the whole machine.
func (v *machineView) MoveTo() string { return v.moveMethods[machine.Scope{Around: v.Root}] }

// StartIn returns the name of the method that starts the machine in some state.
func (v *machineView) StartIn() string {
	if v.API["StartIn"] {
		return "StartIn"
	}
	return v.member("start")
}

// Initial returns the first leaf that the machine starts in.
func (v *machineView) Initial() string { return v.Root.FirstLeaf().Name }

// IsState returns the condition that s is a state, and NoEvent the one that e is no event.
func (v *machineView) IsState() string { return v.among(v.enums()[0], "", " >= ", " && ", " <= ") }
func (v *machineView) NoEvent() string { return v.among(v.enums()[1], "!", " < ", " || ", " > ") }

func (v *machineView) among(e enum, not, lower, join, upper string) string {
	value := v.local(e.variable)
	switch low, high, dense := e.bounds(); {
	case !dense:
		return not + v.own.name("Is"+e.role) + "(" + value + ")"
	case e.Kind == machine.Unsigned && constant.Sign(low.value) == 0:
		return value + upper + v.spell(high.code)
	default:
		return value + lower + v.spell(low.code) + join + value + upper + v.spell(high.code)
	}
}

// OrInitial returns a field that holds a leaf, or the initial leaf before the start.
func (v *machineView) OrInitial(field string) string {
	if v.startsAtZero() {
		return v.expand(field)
	}
	return v.expand("@If(") + v.Started() + ", " + v.expand(field) + ", " + v.Initial() + ")"
}

func (l *layout) startsAtZero() bool { return isZero(l.Root.FirstLeaf().Value) }

func isZero(value constant.Value) bool {
	return slices.Contains([]string{"0", `""`}, value.ExactString())
}

// EnterAll and ExitAll return the call that runs the hooks of all active states, or "".
func (v *machineView) EnterAll() string { return v.callAll(v.enter) }
func (v *machineView) ExitAll() string  { return v.callAll(v.exit) }

func (v *machineView) callAll(w *walk) string {
	switch top := w.dispatcherFor(v.Root); {
	case top == nil:
		return ""
	case w.flag != 0:
		return "fsm." + w.dispatchers[top] + "(" + v.Args + "false)"
	default:
		return "fsm." + w.dispatchers[top] + "(" + v.Args + ")"
	}
}

// Offer returns the call that offers an event, with those of the other arguments that the machine needs.
func (v *machineView) Offer(event, args, status string) string {
	method := "?offer"
	if v.Carries {
		event += ", " + args
	}
	if v.Buffers && status != "" {
		method, event = "?handle", event+", "+status
	}
	return v.expand("fsm."+method+"(") + v.Args + v.expand(event) + ")"
}

// Refresh returns the call that follows a change of the active leaves, or "".
func (v *machineView) Refresh() string {
	if !v.refreshes() {
		return ""
	}
	return v.expand("fsm.?refresh()")
}

// LaneFields lists the fields that hold the active leaves.
func (v *machineView) LaneFields() string {
	return "fsm." + strings.Join(v.laneFields, ", fsm.")
}

// StackLane returns the one of those that is in the stack's region.
func (v *machineView) StackLane() string { return v.laneFields[v.StackRegion.Lane.Index] }

// StackInRegion reports whether the stack remembers only part of the machine.
func (v *machineView) StackInRegion() bool { return v.Stacks && v.StackRegion != v.Root }

// HasOffsets reports whether the timers are offsets from one running time, which Running returns.
func (v *machineView) HasOffsets() bool { return v.hasOffsets() }
func (v *machineView) Running() string  { return v.running().GoString() }

// TimerArray returns the field that has an element for each timer.
func (v *machineView) TimerArray() string { return v.timerArray().GoString() }

// EachTimer returns the numbers of the timers, or none if they are so many that a loop is better.
func (v *machineView) EachTimer() []int {
	var all []int
	for i := 0; i < v.Timers && v.Timers <= 12; i++ {
		all = append(all, i)
	}
	return all
}

// Unsigned returns the unsigned type that is as wide as the clock.
func (v *machineView) Unsigned() string { return unsigned(v.Clock.Bits) }

// SignedClock reports whether the clock is an integer that can be negative.
func (v *machineView) SignedClock() bool { return v.Clock.Kind == machine.Signed }

// ClockKind returns what a save calls the machine's clock.
func (v *machineView) ClockKind() string { return v.clockKind() }

func (l *layout) clockKind() string {
	switch {
	case !l.Timed:
		return ""
	case l.Clock.Duration:
		return "duration"
	case l.FloatClock:
		return "float"
	}
	return "integer"
}

// InClockType converts a timer.
func (v *machineView) InClockType(timer string) string {
	if v.FloatClock && !v.Clock.Float64 {
		return v.Time + "(" + v.expand(timer) + ")"
	}
	return v.expand(timer)
}

// Shown returns a state as people are shown it.
func (v *machineView) Shown(state string) string {
	if v.StateType.Stringer == machine.NoStringer {
		return v.expand("@StateName(" + state + ")")
	}
	return v.expand(state) + ".String()"
}

// StateName and EventName return the name of a constant, whatever its String method makes of it.
func (v *machineView) StateName(s string) string { return v.nameIn(v.StateType, "@StateName", s) }
func (v *machineView) EventName(e string) string { return v.nameIn(*v.EventType, "@EventName", e) }

func (v *machineView) nameIn(e machine.Enum, helper, value string) string {
	if v.stringGivesName(e) {
		return v.expand(value) + ".String()"
	}
	return v.expand(helper + "(" + value + ")")
}

// ParseState and ParseEvent return the function that finds a constant by a present or earlier name.
func (v *machineView) ParseState() string { return v.parserOf(v.StateType, "ParseState") }
func (v *machineView) ParseEvent() string { return v.parserOf(*v.EventType, "ParseEvent") }

func (v *machineView) parserOf(e machine.Enum, helper string) string {
	if v.parseTakesName(e) {
		return e.Parse
	}
	return v.own.name(helper)
}

// SaveSize returns a guess at the length of a save, to spare growing it.
func (v *machineView) SaveSize() int { return 64 * (1 + len(v.Lanes)) }

// A crowdView is a crowd as its template sees it.
type crowdView struct {
	*machineView
	Function, Slice, Field string
	InOrder, OfGroup       string
	Pointer                string // what makes an element the first context parameter
	RestParams, RestArgs   string // the context after its first parameter
	Groups                 int
}

// CrowdViews returns the machine's crowds.
func (v *machineView) CrowdViews() []crowdView {
	var all []crowdView
	for _, crowd := range v.Crowds {
		c := crowdView{machineView: v, Function: crowd.Name, Slice: v.spell(crowd.Slice), Field: crowd.Field, Groups: v.groups()}
		c.InOrder, c.OfGroup = v.crowdHelpers(crowd)
		if !crowd.Pointers {
			c.Pointer = "&"
		}
		for i, p := range v.Context[1:] {
			c.RestParams += v.context[i+1] + " " + v.spell(p.Type) + ", "
			c.RestArgs += v.context[i+1] + ", "
		}
		all = append(all, c)
	}
	return all
}

// GroupOf returns the group of a state, which must be cheap to work out without a branch.
func (c crowdView) GroupOf(state string) string {
	if c.StateType.Kind == machine.String {
		return "len(" + c.expand(state) + ") & " + strconv.Itoa(c.Groups-1)
	}
	return "int(" + c.expand(state) + " & " + strconv.Itoa(c.Groups-1) + ")"
}

// A groupView is what the templates of the shared helpers see: what any machine of the group needs.
type groupView struct {
	group *group
	file  *file

	Settles, Queues, Requests, Buffers, Expires bool
	Timed, Integers, Floats, Offsets            bool
	Sleeps, Watches, Repeats, Durations         bool
	Saves, SavesTime, SavesHistory              bool
	Chooses, Unsaved, ListsNames                bool
	Clocks                                      map[string]bool // the kinds that are saved
}

func (gr *group) view(f *file) *groupView {
	v := &groupView{group: gr, file: f, Clocks: map[string]bool{}}
	for _, l := range gr.layouts {
		for need, has := range map[*bool]bool{
			&v.Settles: l.Settles, &v.Queues: l.Queues, &v.Requests: l.Queues && l.EventType != nil, &v.Buffers: l.Buffers, &v.Expires: l.Expires,
			&v.Timed: l.Timed, &v.Integers: l.Timed && !l.FloatClock, &v.Floats: l.FloatClock, &v.Offsets: l.hasOffsets(),
			&v.Sleeps: l.Sleeps, &v.Watches: l.Watches, &v.Repeats: l.Repeats, &v.Durations: l.Timed && l.Clock.Duration,
			&v.Chooses: l.Timed || l.Queues || l.API["Leaf"] || !l.startsAtZero(), &v.Unsaved: !l.Save,
			&v.ListsNames: slices.ContainsFunc(l.enums(), func(e enum) bool { return e.provides() && e.isList() }),
			&v.Saves:      l.Save, &v.SavesTime: l.Save && l.Timed, &v.SavesHistory: l.Save && l.Remembers,
		} {
			*need = *need || has
		}
		v.Clocks[l.clockKind()] = v.Clocks[l.clockKind()] || l.Save
	}
	return v
}

func (v *groupView) Spell(sigil string) string {
	if sigil[0] == '#' {
		return v.file.importName(standard[sigil[1:]])
	}
	return v.group.shared.name(sigil[1:])
}
