package bind

import (
	"go/types"
	"slices"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// earlierNames returns the names that //fsm:was gives to owner, and adds them to claimed. It reports an error
// for a name that is in use, or that is in claimed already.
func (m *machineBinder) earlierNames(
	decl *parse.Decl, owner string, claimed map[string]string, inUse func(string) bool,
) []string {
	var names []string
	for _, d := range decl.All("was") {
		for _, name := range d.Names {
			switch {
			case name.Qualifier != "":
				m.fail(name.Pos, diag.Syntax, "write an earlier name without its package: %s", name.Name)
			case name.Name == owner || inUse(name.Name):
				m.fail(name.Pos, diag.Name, "%s is in use, so it cannot also be an earlier name of %s", name, owner)
			case claimed[name.Name] != "":
				m.fail(name.Pos, diag.Name, "%s is an earlier name of %s already", name, claimed[name.Name])
			default:
				claimed[name.Name] = owner
				names = append(names, name.Name)
			}
		}
	}
	return names
}

// bindEarlierNames reads the was directives of the machine, its states and its events.
func (m *machineBinder) bindEarlierNames() {
	ofStates := map[string]string{}
	ofEvents := map[string]string{}
	// An old name may live on as another name for the same constant.
	namesOther := func(e *enum, c *types.Const) func(string) bool {
		return func(name string) bool {
			member := e.member(e.source.types.Scope().Lookup(name))
			return member != nil && member != c || e == m.states && name == m.Name
		}
	}
	for _, c := range m.states.members {
		m.stateOf[c].Was = m.earlierNames(m.decls[c.Name()].Decl, c.Name(), ofStates, namesOther(m.states, c))
	}
	for _, e := range m.Events {
		c := m.events.members[e.Index]
		decl, _ := m.events.declOf(c)
		e.Was = m.earlierNames(decl, c.Name(), ofEvents, namesOther(m.events, c))
	}
	m.Root.Was = m.earlierNames(m.decl.Decl, m.Name, m.earlierMachines, func(name string) bool {
		return m.generated[name].IsValid() || ofStates[name] != "" || namesOther(m.states, nil)(name)
	})
}

// saveKeys returns the keys by which saves know a timed rule. The first is its present key, and the others
// are those of its earlier forms.
func saveKeys(d *parse.Directive) []string {
	var keys []string
	for _, form := range append([]*parse.Directive{d}, d.Earlier...) {
		key := machine.SaveKey(machine.RuleKind(form.Verb), form.TimeWords, form.OtherWords)
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// checkSaveKeys reports a rule whose was directive gives it the same key as an earlier rule of the same
// state.
func (m *machineBinder) checkSaveKeys(r *machine.Rule, d *parse.Directive) {
	if m.declOf[r.Owner].First("was") == nil {
		return
	}
	for _, other := range r.Owner.Rules {
		shared := slices.ContainsFunc(other.SaveKeys, func(key string) bool { return slices.Contains(r.SaveKeys, key) })
		if shared && other.SaveKeys[0] != r.SaveKeys[0] {
			m.fail(d.Pos, diag.Name,
				"//fsm:was gives this rule and the one on line %d the same form, so saves cannot tell them apart",
				other.Pos.Line).
				See(other.Pos, "the other rule")
		}
	}
}
