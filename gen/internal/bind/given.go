package bind

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// A given is a name that some directives can use without declaring it, such as elapsed.
type given struct {
	name  string
	role  machine.Given
	verbs []string // the directives that can use it
	typ   func(*machineBinder) types.Type
	needs func(*machineBinder) bool // If this is false, a parameter may hide the name.
}

var givens = []given{
	{
		"elapsed",
		machine.Elapsed,
		[]string{"enter", "exit", "update", "on", "when", "after", "every", "done", "buffer", "during"},
		clockType,
		(*machineBinder).hasClock,
	},
	{"dt", machine.Step, []string{"update", "when", "after", "every"}, clockType, always},
	{"suspended", machine.Suspended, []string{"exit"}, flagType, (*machineBinder).pushes},
	{"resumed", machine.Resumed, []string{"enter"}, flagType, (*machineBinder).pushes},
	{"from", machine.From, []string{"observe"}, stateType, always},
	{"to", machine.To, []string{"observe"}, stateType, always},
	{"rule", machine.RuleText, []string{"observe"}, textType, never},
}

func clockType(m *machineBinder) types.Type { return m.clock }
func stateType(m *machineBinder) types.Type { return m.states.typ }
func flagType(*machineBinder) types.Type    { return boolType }
func textType(*machineBinder) types.Type    { return stringType }
func never(*machineBinder) bool             { return false }
func always(*machineBinder) bool            { return true }

func (m *machineBinder) hasClock() bool { return m.Clock != nil }

// A variable is a name in scope in a directive.
type variable struct {
	name string
	role machine.Given
	typ  types.Type
	pos  token.Pos // where a parameter is declared in its directive
}

// scope returns the names that a directive with the verb can use, given the parameters of its event or hook. If a name
// occurs twice, the first one hides the second.
func (m *machineBinder) scope(verb string, params []*types.Var) []variable {
	var all []variable
	add := func(v variable) {
		if !slices.ContainsFunc(all, func(other variable) bool { return other.name == v.name }) {
			all = append(all, v)
		}
	}
	add(variable{"fsm", machine.Self, m.pointer, token.NoPos})
	for _, v := range m.context {
		add(variable{v.Name(), machine.ContextParam, v.Type(), v.Pos()})
	}
	role := machine.EventParam
	if verb == "during" {
		role = machine.HookParam
	}
	for _, v := range params {
		add(variable{v.Name(), role, v.Type(), v.Pos()})
	}
	for _, g := range givens {
		givesWay := g.role == machine.RuleText && m.packageUses(g.name)
		if slices.Contains(g.verbs, verb) && !givesWay {
			add(variable{g.name, g.role, g.typ(m), token.NoPos})
		}
	}
	return all
}

// packageUses reports whether a name already stands for something in the machine's package or in its imports.
func (m *machineBinder) packageUses(name string) bool {
	for _, i := range m.decl.file.DirectiveImports([]*parse.Decl{m.decl.Decl}) {
		if m.pkg.NameOf(i) == name {
			return true
		}
	}
	return m.declaration(name).IsValid() || m.lookup(m.decl.file, parse.Name{Name: name}) != nil
}

// needsName reports whether a parameter must not have this name. That is so if the parameter would hide a
// name that its directives need.
func (m *machineBinder) needsName(name string, ofEvent bool) bool {
	if slices.Contains([]string{"fsm", "true", "false", "nil"}, name) {
		return true
	}
	return slices.ContainsFunc(givens, func(g given) bool {
		return g.name == name && g.needs(m) && (slices.Contains(g.verbs, "on") || !ofEvent && m.hasVerb(g.verbs...))
	})
}

// whereGiven returns a sentence that says which directives can use a name, or "" if none can.
func whereGiven(name string) string {
	i := slices.IndexFunc(givens, func(g given) bool { return g.name == name })
	switch {
	case i < 0:
		return ""
	case slices.Contains(givens[i].verbs, "on"):
		return name + " is not in scope in observe"
	default:
		return name + " is in scope only in " + words.List(givens[i].verbs, "and")
	}
}
