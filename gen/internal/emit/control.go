package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// This file holds the ways in which generated code branches: ifs, switches and labels.

func ifThen(test jen.Code, body ...jen.Code) *jen.Statement { return jen.If(test).Block(body...) }

// onlyIf returns the statements under a condition, which may be nil.
func onlyIf(test *jen.Statement, body block) block {
	if test == nil || len(body) == 0 {
		return body
	}
	return block{ifThen(test, body...)}
}

// A conditional is an if with no else, which can merge with one around it.
type conditional struct {
	*jen.Statement
	test     *jen.Statement // It can stand beside &&.
	compared []machine.Part // the constants that the test asks for, as far as they come from merging
	note     string
	body     block
}

func newConditional(test *jen.Statement, note string, body block) conditional {
	return conditional{Statement: braced(jen.If(test), note, body), test: test, note: note, body: body}
}

// ifEqual returns the body under the test that value is the constant. If the body is one conditional, the two
// become one.
func ifEqual(value jen.Code, constant machine.Go, note string, body block) jen.Code {
	test := binary(value, "==", named(constant))
	inner, ok := body[0].(conditional)
	if !ok || len(body) > 1 || note != "" && inner.note != "" {
		return braced(jen.If(test), note, body)
	}
	if slices.Contains(inner.compared, constant[0]) { // go vet would report a test that stands twice.
		test = inner.test
	} else {
		test = and(test, inner.test)
	}
	merged := newConditional(test, note+inner.note, inner.body)
	merged.compared = append(slices.Clip(inner.compared), constant[0])
	return merged
}

// A choice is a case of a switch on constants.
type choice struct {
	constants []machine.Go // none for the default
	note      string
	body      block
	test      *jen.Statement // a shorter way to ask for the constants, if there is one
}

// choiceSet collects the choices of a switch, of which there is one for each key.
type choiceSet[Key comparable] struct {
	choices []choice
	places  map[Key]int
}

// add adds a state to the choice for a key. If there is no such choice yet, it calls body for its statements.
func (set *choiceSet[Key]) add(key Key, s *machine.State, body func() block) {
	i, known := set.places[key]
	if !known {
		if set.places == nil {
			set.places = map[Key]int{}
		}
		i = len(set.choices)
		set.places[key] = i
		set.choices = append(set.choices, choice{body: body()})
	}
	set.choices[i].constants = append(set.choices[i].constants, plain(s.Name))
}

// switchOn returns a switch, or an if where the switch would have only one short case.
func switchOn(value jen.Code, choices ...choice) block {
	if len(choices) == 0 {
		return nil
	}
	only := choices[0]
	if len(choices) == 1 {
		switch {
		case only.test != nil:
			return block{braced(jen.If(only.test), only.note, only.body)}
		case len(only.constants) == 1:
			return block{ifEqual(value, only.constants[0], only.note, only.body)}
		case len(only.constants) <= 3:
			return block{braced(jen.If(compare(value, "==", only.constants)), only.note, only.body)}
		}
	}
	var cases block
	for _, c := range choices {
		if c.constants == nil {
			cases = append(cases, withComment(jen.Default(), c.note, onlyIf(c.test, c.body)))
		} else {
			cases = append(cases, withComment(jen.Case(wrapped(c.constants, 0, named)...), c.note, c.body))
		}
	}
	return block{jen.Switch(value).Block(cases...)}
}

// switchOrFirst returns a switch whose first choice stands after it, for all values that no case has. Each
// choice must return.
func switchOrFirst(value jen.Code, choices []choice) block {
	return append(switchOn(value, choices[1:]...), choices[0].body...)
}

// A label is a place to jump to. It gets a name, and is printed, only if something jumps there.
type label struct {
	wish, name string
	statement  jen.Code // If it is set, it jumps there without a label.
}

// labels holds the names of one function's labels.
type labels map[string]bool

func (taken labels) jump(to *label) jen.Code {
	if to.statement != nil {
		return to.statement
	}
	if to.name == "" {
		to.name = claim(taken, []string{to.wish}, isReserved)
	}
	return jen.Goto().Id(to.name)
}

func (to *label) place() block {
	if to == nil || to.name == "" {
		return nil
	}
	return block{jen.Id(to.name).Op(":")}
}

// flags holds the bools that one function declares at its top, where no goto can jump over them.
type flags []string

func (f *flags) use(name string) *jen.Statement {
	if !slices.Contains(*f, name) {
		*f = append(*f, name)
	}
	return jen.Id(name)
}

func (f flags) declaration() block {
	if len(f) == 0 {
		return nil
	}
	names := make([]machine.Go, len(f))
	for i, name := range f {
		names[i] = plain(name)
	}
	return block{jen.Var().List(wrapped(names, 0, named)...).Bool()}
}
