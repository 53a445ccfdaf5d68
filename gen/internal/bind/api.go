package bind

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

var (
	boolType   = types.Typ[types.Bool]
	stringType = types.Typ[types.String]
	bytesType  = types.NewSlice(types.Universe.Lookup("byte").Type())
	errorType  = types.Universe.Lookup("error").Type()
)

// A method is one method of the generated API.
type method struct {
	name    string
	needed  bool
	params  []*types.Var
	results []*types.Var
	traits  trait
}

type trait uint8

const (
	query    trait = 1 << iota // It only reads the machine.
	queued                     // During a step it waits in the queue, and then runs with that step's context.
	byValue                    // Its receiver is not a pointer.
	optional                   // It is left out if the user has written a method of that name.
)

// api lists the exported methods that a machine can have.
func (m *machineBinder) api() []method {
	state := vars(m.states.typ)
	event := vars()
	if m.events != nil {
		event = vars(m.events.typ)
	}
	clock := vars(m.clock)
	flag := vars(boolType)
	timed := m.Clock != nil
	withContext := func(params []*types.Var) []*types.Var { return slices.Concat(m.context, params) }
	var loading trait
	if !m.Save {
		loading = optional // These methods then only return an error.
	}
	all := []method{
		{"Fire", m.events != nil, withContext(event), flag, queued},
		{"Can", m.events != nil, withContext(event), flag, 0},
		{"Update", timed, withContext(clock), nil, 0},
		{"Start", true, m.context, nil, 0},
		{"StartIn", true, withContext(state), nil, optional},
		{"Stop", true, m.context, nil, 0},
		{"Force", true, withContext(state), nil, queued},
		{"State", true, nil, state, query},
		{"Previous", true, nil, state, query},
		{"In", true, state, flag, query},
		{"Done", true, nil, flag, query},
		{"Elapsed", timed, nil, clock, query},
		{"ElapsedIn", timed, state, clock, query},
		{"Due", timed, nil, vars(m.clock, boolType), query | optional},
		{"Leaf", m.hasVerb("parallel", "regions"), state, state, query},
		{"Suspended", m.pushes(), state, flag, query},
		{"IsZero", true, nil, flag, query | byValue | optional},
		{"String", true, nil, vars(stringType), byValue},
		{"MarshalText", true, nil, vars(bytesType, errorType), byValue},
		{"MarshalBinary", true, nil, vars(bytesType, errorType), byValue},
		{"UnmarshalText", true, vars(bytesType), vars(errorType), loading},
		{"UnmarshalBinary", true, vars(bytesType), vars(errorType), loading},
	}
	for _, e := range m.Events {
		name := words.Upper(e.Name)
		params := withContext(m.eventParams[e])
		all = append(all, method{"Fire" + name, len(e.Params) > 0, params, flag, queued},
			method{"Can" + name, len(e.Params) > 0, params, flag, 0})
	}
	return append(all, m.hookMethods(all)...)
}

// A generatedMethod is a method of the API of some machine.
type generatedMethod struct {
	machine *machineBinder
	method
}

// declareAPI adds the generated methods and functions to the package, so that directives can call them before
// they exist.
func (m *machineBinder) declareAPI() {
	m.typ = m.types.Scope().Lookup(m.Name).Type().(*types.Named)
	m.pointer = types.NewPointer(m.typ)
	written := m.usersMethods()
	for _, generated := range m.api() {
		pos := written[generated.name]
		switch {
		case !generated.needed || pos.IsValid() && generated.traits&optional != 0:
		case pos.IsValid():
			m.fail(pos, diag.Name, "fsmgen generates %s.%s, so this method needs another name", m.Name, generated.name)
		default:
			receiver := m.pointer
			if generated.traits&byValue != 0 {
				receiver = m.typ
			}
			f := m.function(receiver, generated.name, generated.params, generated.results)
			m.typ.AddMethod(f)
			m.generators[f] = generatedMethod{m, generated}
			m.API[generated.name] = true
		}
	}
	for _, d := range m.decl.All("crowd") {
		slice := m.spelt[d].typ()
		if slice != nil && !m.prog.Sketch && m.claimName(d.Names[0]) && m.addCrowd(d, slice) {
			m.types.Scope().Insert(m.function(nil, d.Names[0].Name,
				slices.Concat(vars(slice), m.context[1:], vars(m.clock)), nil))
		}
	}
	for _, derived := range m.pkg.Derivations(m.Name) {
		if derived.Embedded {
			m.fail(derived.Pos, diag.Structure,
				"embedding %s would make its MarshalText stand for the whole struct, "+
					"and saves would lose the other fields", m.Name).
				Detail("give the field a name, such as: Machine %s", m.Name)
		} else {
			m.fail(derived.Pos, diag.Structure,
				"a type defined from %s has none of its methods, so encoders would drop it in silence", m.Name).
				Detail("make it an alias with =, or a struct with a field of type %s", m.Name)
		}
	}
}

// usersMethods returns where the user has declared methods on the machine's type, in any of its builds. It
// also records their names, so that generated code avoids them.
func (m *machineBinder) usersMethods() map[string]token.Pos {
	written := map[string]token.Pos{}
	for method := range m.typ.Methods() {
		written[method.Name()] = method.Pos()
	}
	for _, method := range m.pkg.Folder().MethodsOf(m.Name) {
		if pos := m.declaration(m.Name + "." + method); pos.IsValid() {
			written[method] = pos
		}
	}
	for name := range written {
		m.Names.Methods[name] = true
	}
	return written
}

func (p *pkgBinder) function(receiver types.Type, name string, params, results []*types.Var) *types.Func {
	var recv *types.Var
	if receiver != nil {
		recv = vars(receiver)[0]
	}
	return types.NewFunc(token.NoPos, p.types, name,
		types.NewSignatureType(recv, nil, nil, types.NewTuple(params...), types.NewTuple(results...), false))
}

func vars(typs ...types.Type) []*types.Var {
	list := make([]*types.Var, len(typs))
	for i, typ := range typs {
		list[i] = types.NewParam(token.NoPos, nil, "", typ)
	}
	return list
}
