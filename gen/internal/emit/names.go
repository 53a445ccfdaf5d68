package emit

import (
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// Every name that generated code makes up is chosen here, so that none hides or is hidden by one of the user's.
// Asking for a name that is not in its table is a bug, and panics.
var (
	// sharedHelpers are declared once in a support file, as in fsmAdd.
	sharedHelpers = strings.Fields(`
		Add AddFloat Alarm AppendWord DuringStep Enum If Load LoadStates Must Name NoState Parse Unsaved Value Wake AppendTime Dequeue Empty Endless Overwritten Ended Enqueue Expire File Keep Kept KeptAgain Lift LoadWord
		Mark Memory Most Moved Number Offered ParseSave ParseTime ParseWords Remove Reoffered Request Resting Save Seal Shift Spill Status
		Waiting Word Work FloatSlack Margin MaxPeriods MaxSteps Period PeriodOf Postpone Slack Time`)

	// ownHelpers are declared for one machine, as in heroFrame.
	ownHelpers = strings.Fields(`
		Buffers DeepestStack EventIndex EventName FirstLeaf Frame Heard IsEvent IsState Limit Params Parent ParseEvent ParseState Probe Queued
		StateIndex StateName Timers Within`)

	// fixedMembers are the fields and methods of a machine whose names do not depend on its states.
	fixedMembers = strings.Fields(`
		abandon activate admit advance alarm align appendPath appendStates appendWord buffer busy can canJoin checkRoom conclude cover
		depth doze elapsed emptyStack finish fire fold force handle hears ignored join joining lane load loadStates loadWord
		marks memories observe offer offering offsets owe owes place polling prepare previous push queue queued quiet ready refresh
		reoffer resetHistory restart resume runPeriods schedule settle since spill stack start started state timer timers unprepared update
		wake plainFire plainForce plainStartIn plainStop plainUpdate`)

	// standard holds the packages that generated code may need.
	standard = map[string]string{
		"crc32": "hash/crc32", "errors": "errors", "math": "math", "strconv": "strconv", "strings": "strings", "time": "time",
	}
)

func isReserved(name string) bool {
	return name == "fsm" || name == "_" || token.IsKeyword(name) || types.Universe.Lookup(name) != nil
}

// claim takes the first wish that is free, or else the last with a number.
func claim(taken map[string]bool, wishes []string, avoid func(string) bool) string {
	for i := 0; ; i++ {
		name := wishes[min(i, len(wishes)-1)]
		if i >= len(wishes) {
			name += strconv.Itoa(i - len(wishes) + 2)
		}
		if !taken[name] && !avoid(name) {
			taken[name] = true
			return name
		}
	}
}

// helperNames holds the names of package-level declarations that start alike.
type helperNames struct {
	chosen map[string]string // by suffix
	choose func(suffix string) string
}

func newHelperNames(prefix string, suffixes []string, taken map[string]bool, users []Machine) *helperNames {
	names := users[0].Names.Package
	h := &helperNames{chosen: map[string]string{}, choose: func(suffix string) string {
		return claim(taken, []string{prefix + suffix}, func(name string) bool {
			return names.Declares(name) || names.Imported[name] || slices.ContainsFunc(users, func(m Machine) bool {
				return m.Names.Used[name] || m.Names.InCode[name] || paramNames(m)[name]
			})
		})
	}}
	for _, suffix := range suffixes {
		h.chosen[suffix] = ""
	}
	return h
}

func (h *helperNames) name(suffix string) string {
	name, known := h.chosen[suffix]
	if !known {
		panic("there is no helper " + suffix)
	}
	if name == "" {
		name = h.choose(suffix)
		h.chosen[suffix] = name
	}
	return name
}

func paramNames(m Machine) map[string]bool {
	names := map[string]bool{}
	for _, e := range m.Events {
		for _, p := range e.Params {
			names[p.Name] = true
		}
	}
	return names
}

// memberNames holds the names of a machine's unexported fields and methods.
type memberNames struct {
	fixed map[string]string
	taken map[string]bool
}

func newMemberNames(usersMethods map[string]bool) *memberNames {
	n := &memberNames{fixed: map[string]string{}, taken: map[string]bool{}}
	for name := range usersMethods {
		n.taken[name] = true
	}
	for _, name := range fixedMembers {
		n.fixed[name] = n.newMember(name)
	}
	return n
}

func (n *memberNames) member(name string) string {
	if n.fixed[name] == "" {
		panic("there is no member " + name)
	}
	return n.fixed[name]
}

// newMember returns a new name, made of the parts.
func (n *memberNames) newMember(parts ...string) string {
	name := words.Lower(parts[0])
	for _, part := range parts[1:] {
		name += words.Upper(part)
	}
	if token.IsExported(name) { // its first letter has no lower case
		name = "_" + name
	}
	return claim(n.taken, []string{name}, func(name string) bool { return token.IsKeyword(name) || name == "_" })
}

// locals holds the names of one machine's variables and parameters in one file.
type locals struct {
	chosen  map[string]string
	choose  func(wishes []string) string
	context []string // what the context parameters are called
}

// secondChoices holds better names than a numbered one for the locals that users often take.
var secondChoices = map[string]string{"e": "event", "s": "state", "i": "index", "n": "count", "dt": "delta"}

func (f *file) localsOf(l *layout) *locals {
	if f.locals[l] != nil {
		return f.locals[l]
	}
	own := map[string]bool{l.Name: true, l.StateType.Parse: true}
	v := &locals{chosen: map[string]string{}, choose: func(wishes []string) string {
		name := claim(own, wishes, func(name string) bool {
			for _, imported := range f.imports {
				if name == imported {
					return true
				}
			}
			return isReserved(name) || l.Names.Used[name] || f.hasUsersCode && l.Names.InCode[name]
		})
		f.taken[name] = true
		return name
	}}
	for i, p := range l.Context {
		name := p.Name
		if isReserved(name) || l.namesType(name) {
			name = v.local("context" + strconv.Itoa(i+1))
		}
		v.context = append(v.context, name)
	}
	f.locals[l] = v
	return v
}

// local returns the name of a variable or a parameter.
func (v *locals) local(wish string) string {
	if v.chosen[wish] == "" {
		wishes := []string{wish}
		if second := secondChoices[wish]; second != "" {
			wishes = append(wishes, second)
		}
		v.chosen[wish] = v.choose(wishes)
	}
	return v.chosen[wish]
}
