package emit

import (
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// A namer chooses every name that the generated file makes up, so that none hides or is hidden by the user's.
type namer struct {
	m       *machine.Machine
	prefix  string
	chosen  map[string]string // by sigil and wish
	taken   map[string]bool   // by locals, helpers and imports
	members map[string]bool   // the machine's fields and methods
	imports map[string]string // local names, by path
}

// standard holds the packages that generated code may need, by their sigil's name.
var standard = map[string]string{
	"crc32": "hash/crc32", "errors": "errors", "math": "math", "strconv": "strconv", "strings": "strings", "time": "time",
}

// fixedMembers holds the unexported fields and methods whose names do not depend on the machine.
var fixedMembers = strings.Fields(`
	abandon activate admit afters age appendState appendStates appendWords buffer buffered call can checkRoom
	depth dequeue elapsed emptyStack enqueue expire file finish fire force has hears ignored loadAfters
	loadBuffered loadClause loadStates observe offer phase place previous push refilter reoffer saturate settle
	stack started state stop timers unbuffer`)

// secondChoices holds better names than a numbered one for the locals that users often take.
var secondChoices = map[string]string{"e": "event", "s": "state", "i": "index", "dt": "delta"}

func newNamer(m *machine.Machine) *namer {
	n := &namer{m: m, prefix: words.Lower(m.Name), chosen: map[string]string{}, taken: map[string]bool{"fsm": true}, members: map[string]bool{}, imports: map[string]string{}}
	for _, name := range fixedMembers {
		n.members[name] = true
	}
	for _, path := range slices.Sorted(maps.Keys(m.Names.Imports)) {
		n.importName(path, m.Names.Imports[path].Alias)
	}
	return n
}

func (n *namer) importName(path, wish string) string {
	if n.imports[path] == "" {
		n.imports[path] = n.fresh(n.m.Names.Declared, wish, wish+"pkg")
	}
	return n.imports[path]
}

// fresh takes the first wish that is free, or else the last with a number.
func (n *namer) fresh(avoid map[string]bool, wishes ...string) string {
	return claim(n.taken, wishes, func(name string) bool {
		return avoid[name] || n.m.Names.Used[name] || types.Universe.Lookup(name) != nil
	})
}

func claim(taken map[string]bool, wishes []string, avoid func(string) bool) string {
	for i := 0; ; i++ {
		name := wishes[min(i, len(wishes)-1)]
		if i >= len(wishes) {
			name += strconv.Itoa(i - len(wishes) + 2)
		}
		if !taken[name] && !token.IsKeyword(name) && !avoid(name) {
			taken[name] = true
			return name
		}
	}
}

// local returns the name of a local variable or a parameter.
func (n *namer) local(wish string) string {
	if n.chosen["$"+wish] == "" {
		wishes := []string{wish}
		if second := secondChoices[wish]; second != "" {
			wishes = append(wishes, second)
		}
		n.chosen["$"+wish] = n.fresh(map[string]bool{n.m.Name: true, n.m.StateType.Parse: true}, wishes...)
	}
	return n.chosen["$"+wish]
}

// helper returns the name of a package-level declaration, such as heroArgs for "Args".
func (n *namer) helper(suffix string) string {
	if n.chosen["@"+suffix] == "" {
		n.chosen["@"+suffix] = claim(n.taken, []string{n.prefix + words.Upper(suffix)}, func(name string) bool {
			return n.m.Names.Declared[name] || n.m.Names.Imported[name] || n.m.Names.Used[name]
		})
		n.m.Names.Declared[n.chosen["@"+suffix]] = true // for the package's other machines
	}
	return n.chosen["@"+suffix]
}

// member returns a new name for a field or method of the machine.
func (n *namer) member(parts ...string) string {
	name := words.Lower(parts[0])
	for _, part := range parts[1:] {
		name += words.Upper(part)
	}
	return claim(n.members, []string{name}, token.IsExported)
}

var sigils = regexp.MustCompile(`[$@#][A-Za-z]\w*`)

// expand replaces the sigils in fixed text, as package templates describes them.
func (n *namer) expand(text string) string {
	return sigils.ReplaceAllStringFunc(text, func(name string) string {
		switch name[0] {
		case '$':
			return n.local(name[1:])
		case '@':
			return n.helper(name[1:])
		}
		return machine.Package(standard[name[1:]])
	})
}
