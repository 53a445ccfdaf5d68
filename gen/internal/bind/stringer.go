package bind

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// An enumUse is a machine's use of an enum, as its states or its events.
type enumUse struct {
	owner *machineBinder
	enum  *enum
	model *machine.Enum
}

// shareEnumMethods decides which machine generates each enum's String and Parse function:
// one that is in as many builds as possible, and exported if possible.
func (p *pkgBinder) shareEnumMethods() {
	var uses []enumUse
	for _, m := range p.machines {
		if m.states != nil {
			uses = append(uses, enumUse{m, m.states, &m.StateType})
		}
		if m.events != nil {
			uses = append(uses, enumUse{m, m.events, m.EventType})
		}
	}
	rank := func(u enumUse) (rank int) {
		for _, drawback := range []bool{strings.HasSuffix(u.owner.File, "_test.go"), u.owner.Constraint != "" || !strings.HasSuffix(u.owner.File, "_fsm.go"), !token.IsExported(u.owner.Name)} {
			if rank *= 2; drawback {
				rank++
			}
		}
		return rank
	}
	slices.SortStableFunc(uses, func(a, b enumUse) int { return cmp.Compare(rank(a), rank(b)) })
	provided := map[*enum]machine.Stringer{}
	for _, u := range uses {
		stringer, done := provided[u.enum]
		if !done && u.enum.home == p {
			stringer = p.provide(u)
		}
		u.model.Stringer = stringer
		if stringer == machine.OwnStringer {
			stringer = machine.SharedStringer
		}
		provided[u.enum] = stringer
	}
}

// provide declares the String method and the Parse function that the enum lacks.
func (p *pkgBinder) provide(u enumUse) machine.Stringer {
	parseName := "parse" + words.Upper(u.model.Name)
	if token.IsExported(u.owner.Name) {
		parseName = words.Upper(parseName)
	}
	if !p.pkg.Declares(parseName) && p.types.Scope().Lookup(parseName) == nil {
		u.model.Parse = parseName
		p.types.Scope().Insert(p.function(nil, parseName, vars(stringType), u.enum.typ, errorType))
	}
	method, _, _ := types.LookupFieldOrMethod(u.enum.typ, true, p.types, "String")
	if method == nil {
		u.enum.typ.AddMethod(p.function(u.enum.typ, "String", nil, stringType))
		return machine.OwnStringer
	}
	if types.Identical(method.Type(), p.function(nil, "", nil, stringType).Type()) && types.NewMethodSet(u.enum.typ).Lookup(nil, "String") != nil {
		return machine.UsersStringer
	}
	return machine.NoStringer
}
