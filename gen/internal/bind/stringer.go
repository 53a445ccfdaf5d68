package bind

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/builds"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// planNames decides who provides the String method and the Parse and Values functions of one of the
// machine's enums, and declares them.
func (m *machineBinder) planNames(e *enum, model *machine.Enum) {
	if e.home != m.pkgBinder {
		return
	}
	// Several machines may share the enum. In each build, exactly one of them must provide these: the first
	// one that the build has.
	first := m.decl
	provides := true
	model.Builds = m.Builds
	for _, other := range m.usersOf(e) {
		theirs := other.file.Builds()
		if other.Decl == m.decl.Decl {
			break
		}
		if !provides || !model.Builds.Overlaps(theirs) {
			continue
		}
		if first == m.decl {
			first = other
		}
		provides = !model.Builds.Within(theirs)
		if provides {
			model.Builds = model.Builds.Without(theirs)
		}
	}

	parseName := "parse" + words.Upper(model.Name)
	valuesName := words.Lower(model.Name) + "Values"
	if token.IsExported(first.machineName()) {
		parseName = words.Upper(parseName)
		valuesName = words.Upper(valuesName)
	}
	if m.declareUnlessTaken(parseName, vars(stringType), vars(e.typ, errorType)) && provides {
		model.Parse = parseName
	}
	if m.declareUnlessTaken(valuesName, nil, vars(types.NewArray(e.typ, int64(len(e.members))))) && provides {
		model.Values = valuesName
	}

	method, _, _ := types.LookupFieldOrMethod(e.typ, true, m.types, "String")
	var written []builds.Set
	for _, d := range m.declarations(model.Name + ".String") {
		written = append(written, d.File.Builds())
	}
	switch {
	case len(written) == 0 && (method == nil || !method.Pos().IsValid()):
		e.typ.AddMethod(m.function(e.typ, "String", nil, vars(stringType)))
		model.Stringer = machine.SharedStringer
		if provides {
			model.Stringer = machine.OwnStringer
		}
	case method != nil && (len(written) == 0 || m.Builds.Within(written...)) &&
		types.NewMethodSet(e.typ).Lookup(nil, "String") != nil &&
		types.Identical(method.Type(), m.function(nil, "", nil, vars(stringType)).Type()):
		model.Stringer = machine.UsersStringer
	}
}

// declareUnlessTaken declares a generated function, and reports true, unless the user has a use for its name.
func (m *machineBinder) declareUnlessTaken(name string, params, results []*types.Var) bool {
	if m.declaration(name).IsValid() || m.generated[name].IsValid() || slices.Contains(m.pkg.ImportNames(), name) {
		return false
	}
	m.types.Scope().Insert(m.function(nil, name, params, results))
	return true
}

// usersOf returns the package's machines, in any build, that use the enum. Those in the most builds come
// first, and then exported ones.
func (m *machineBinder) usersOf(e *enum) []annotated {
	isEnum := func(name string) bool {
		obj := m.types.Scope().Lookup(name)
		return obj != nil && types.Identical(obj.Type(), e.typ)
	}
	var users []annotated
	for _, decl := range m.folderTypes() {
		events := decl.First("events")
		usesEnum := isEnum(decl.Name.Name) || events != nil && isEnum(events.Mentions[0].String())
		if decl.file.AST.Name.Name == m.pkg.Name && usesEnum {
			users = append(users, decl)
		}
	}
	rank := func(u annotated) (rank int) {
		set := u.file.Builds()
		drawbacks := []bool{set.Test, set.Tags != nil || set.System != nil, !token.IsExported(u.machineName())}
		for _, drawback := range drawbacks {
			rank *= 2
			if drawback {
				rank++
			}
		}
		return rank
	}
	slices.SortStableFunc(users, func(a, b annotated) int { return cmp.Compare(rank(a), rank(b)) })
	return users
}
