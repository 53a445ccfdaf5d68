package emit

import (
	"go/token"
	"go/types"
	"maps"
	"strconv"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// Every name that generated code makes up is chosen here, so that none hides or is hidden by one of the user's.

// fixedMembers are the fields and methods of a machine whose names do not depend on its states.
// Asking for one that is not listed is a bug, and panics.
var fixedMembers = strings.Fields(`
	abandon activate advance alarm align appendPath appendStates appendWord buffer busy can canJoin checkRoom
	conclude cover depth doze elapsed emptyStack enqueue finish fire fold force glance handle hears ignored join
	joining lane leaves load loadBuffer loadHistory loadStack loadStates loadWord marks memories observe offer
	offering offsets owe owes pass place polling prepare previous push queue queued quiet ready refresh reoffer
	resetHistory resume runPeriods schedule setTimer settle shift since spill stack start startFor started state
	timerOf timers unprepared update wake plainFire plainForce plainStartIn plainStop plainUpdate`)

func isKeyword(name string) bool { return name == "_" || token.IsKeyword(name) }

func isReserved(name string) bool {
	return name == "fsm" || isKeyword(name) || types.Universe.Lookup(name) != nil
}

// claim takes the first wish that is free. If none is, it takes the last with a number after it.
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

// usersNames returns a test for the names that the package, or the directives of some machines, have a use for.
func usersNames(machines []Machine) func(string) bool {
	used := map[string]bool{}
	for _, m := range machines {
		maps.Copy(used, m.Names.Used)
		maps.Copy(used, m.Names.InCode)
		addParamNames(used, m.Machine)
	}
	pkg := machines[0].Names.Package
	return func(name string) bool { return used[name] || pkg.Imported[name] || pkg.Declares(name) }
}

func addParamNames(names map[string]bool, m *machine.Machine) {
	for _, hook := range m.Hooks {
		for _, p := range hook.Params {
			names[p.Name] = true
		}
	}
	for _, e := range m.Events {
		for _, p := range e.Params {
			names[p.Name] = true
		}
	}
}

// helperNames holds the names of top-level declarations that start alike, such as heroFrame and heroHeard.
type helperNames struct {
	prefix  string
	chosen  map[string]string // by what follows the prefix
	taken   map[string]bool   // in the whole package
	isUsers func(string) bool
}

func newHelperNames(prefix string, taken map[string]bool, isUsers func(string) bool) *helperNames {
	return &helperNames{prefix: prefix, chosen: map[string]string{}, taken: taken, isUsers: isUsers}
}

// choose returns a new name.
func (h *helperNames) choose(suffix string) string {
	return claim(h.taken, []string{h.prefix + words.Upper(suffix)}, h.isUsers)
}

// name returns the same name each time that it is given a suffix.
func (h *helperNames) name(suffix string) string {
	if h.chosen[suffix] == "" {
		h.chosen[suffix] = h.choose(suffix)
	}
	return h.chosen[suffix]
}

// memberNames holds the names of a machine's unexported fields and methods.
type memberNames struct {
	fixed map[string]string
	taken map[string]bool
}

func newMemberNames(usersMethods map[string]bool) *memberNames {
	n := &memberNames{fixed: map[string]string{}, taken: maps.Clone(usersMethods)}
	for _, name := range fixedMembers {
		n.fixed[name] = n.newMember(name)
	}
	return n
}

// member returns the name of one of the fixedMembers.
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
	if token.IsExported(name) { // Its first letter has no lower case.
		name = "_" + name
	}
	return claim(n.taken, []string{name}, isKeyword)
}

// locals holds the names of one machine's variables and parameters in one file.
type locals struct {
	chosen  map[string]string
	inUse   map[string]bool
	avoid   func(string) bool
	context []string // what the context parameters are called
}

// secondChoices holds better names than a numbered one for the locals that users often take.
var secondChoices = map[string]string{"e": "event", "s": "state", "i": "index", "dt": "delta"}

func (f *file) localsOf(d *design) *locals {
	if f.locals[d] != nil {
		return f.locals[d]
	}
	v := &locals{chosen: map[string]string{}, inUse: map[string]bool{d.Name: true, d.StateType.Parse: true}}
	v.avoid = func(name string) bool {
		return isReserved(name) || f.isImport[name] || d.Names.Used[name] || f.hasUsersCode && d.Names.InCode[name]
	}
	for i, p := range d.Context {
		name := p.Name
		if isReserved(name) || d.namesType(name) {
			name = v.local("context" + strconv.Itoa(i+1))
		}
		v.context = append(v.context, name)
	}
	f.locals[d] = v
	return v
}

// newLocal returns a name that no other variable or parameter has.
func (v *locals) newLocal(wishes ...string) string { return claim(v.inUse, wishes, v.avoid) }

// local returns the name of a variable or a parameter. It is the same each time for one wish.
func (v *locals) local(wish string) string {
	if v.chosen[wish] == "" {
		wishes := []string{wish}
		if second := secondChoices[wish]; second != "" {
			wishes = append(wishes, second)
		}
		v.chosen[wish] = v.newLocal(wishes...)
	}
	return v.chosen[wish]
}
