package bind

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

var (
	boolType   = types.Typ[types.Bool]
	stringType = types.Typ[types.String]
	bytesType  = types.NewSlice(types.Universe.Lookup("byte").Type())
	errorType  = types.Universe.Lookup("error").Type()
)

// declareAPI adds the generated methods and functions to the package, so that directives can call them before they exist.
func (m *machineBinder) declareAPI() {
	m.typ = m.types.Scope().Lookup(m.Name).Type().(*types.Named)
	m.pointer = types.NewPointer(m.typ)
	m.methods = map[string]token.Position{}
	for method := range m.typ.Methods() {
		m.methods[method.Name()] = m.position(method.Pos())
	}
	for name := range m.pkg.Folder().Declarations() {
		if method, ok := strings.CutPrefix(name, m.Name+"."); ok && m.declaration(name).IsValid() {
			m.methods[method] = m.position(m.declaration(name))
		}
	}
	state := m.states.typ
	method := func(name string, params []*types.Var, results ...types.Type) {
		method := m.function(m.pointer, name, params, results...)
		m.typ.AddMethod(method)
		m.generators[method] = m
	}
	withContext := func(params ...*types.Var) []*types.Var { return slices.Concat(m.context, params) }

	method("Start", m.context)
	method("Stop", m.context)
	method("Force", withContext(vars(state)...))
	method("State", nil, state)
	method("Previous", nil, state)
	method("In", vars(state), boolType)
	method("Done", nil, boolType)
	m.typ.AddMethod(m.function(m.typ, "String", nil, stringType))
	for _, format := range []string{"Text", "Binary"} {
		m.typ.AddMethod(m.function(m.typ, "Marshal"+format, nil, bytesType, errorType))
		if m.Save {
			method("Unmarshal"+format, vars(bytesType), errorType)
		}
	}
	if m.events != nil {
		for _, verb := range []string{"Fire", "Can"} {
			method(verb, withContext(vars(m.events.typ)...), boolType)
			for _, e := range m.Events {
				if len(e.Params) > 0 {
					method(verb+words.Upper(e.Name), withContext(m.eventParams[e]...), boolType)
				}
			}
		}
	}
	if m.Clock != nil {
		method("Update", withContext(vars(m.clock)...))
		method("Elapsed", nil, m.clock)
		method("ElapsedIn", vars(state), m.clock)
	}
	if m.hasVerb("parallel") {
		method("Leaf", vars(state), state)
	}
	if m.pushes() {
		method("Suspended", vars(state), boolType)
	}
	for _, d := range m.decl.All("crowd") {
		if slice := m.spelt[d].typ(); slice != nil && m.claimName(d.Names[0]) && m.addCrowd(d, slice) {
			m.types.Scope().Insert(m.function(nil, d.Names[0].Name, slices.Concat(vars(slice), m.context[1:], vars(m.clock))))
		}
	}
	for _, derived := range m.pkg.Derivations(m.Name) {
		if derived.Embedded {
			m.fail(derived.Pos, diag.Structure, "embedding %s would make its MarshalText stand for the whole struct, and saves would lose the other fields", m.Name).
				Detail("give the field a name, such as: Machine %s", m.Name)
		} else {
			m.fail(derived.Pos, diag.Structure, "a type defined from %s has none of its methods, so encoders would drop it in silence", m.Name).
				Detail("make it an alias with =, or a struct with a field of type %s", m.Name)
		}
	}
}

func (p *pkgBinder) function(receiver types.Type, name string, params []*types.Var, results ...types.Type) *types.Func {
	var recv *types.Var
	if receiver != nil {
		recv = vars(receiver)[0]
	}
	return types.NewFunc(token.NoPos, p.types, name, types.NewSignatureType(recv, nil, nil, types.NewTuple(params...), types.NewTuple(vars(results...)...), false))
}

func vars(typs ...types.Type) []*types.Var {
	list := make([]*types.Var, len(typs))
	for i, typ := range typs {
		list[i] = types.NewParam(token.NoPos, nil, "", typ)
	}
	return list
}
