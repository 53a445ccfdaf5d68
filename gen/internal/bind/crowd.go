package bind

import (
	"go/types"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// addCrowd adds the batch update that d asks for, and reports whether it can be generated.
func (m *machineBinder) addCrowd(d *parse.Directive, typ types.Type) bool {
	slice, ok := typ.Underlying().(*types.Slice)
	if !ok {
		m.fail(d.Go.Pos, diag.Type, "a crowd is a slice, such as []%s", d.Go.Text)
		return false
	}
	element := slice.Elem()
	pointer, pointers := types.Unalias(element).(*types.Pointer)
	if pointers {
		element = pointer.Elem()
	}
	if len(m.context) == 0 || !types.Identical(m.context[0].Type(), types.NewPointer(element)) {
		m.fail(d.Go.Pos, diag.Type,
			"each element of a crowd is passed as the first context parameter, which must be a *%s",
			m.relative(element))
		return false
	}
	var fields []string
	if s, ok := element.Underlying().(*types.Struct); ok {
		for field := range s.Fields() {
			if types.Identical(field.Type(), m.typ) && field.Name() != "_" {
				fields = append(fields, field.Name())
			}
		}
	}
	if len(fields) != 1 {
		m.fail(d.Go.Pos, diag.Type, "%s needs exactly one field of type %s for a crowd, and has %d",
			m.relative(element), m.Name, len(fields))
		return false
	}
	m.Crowds = append(m.Crowds,
		machine.Crowd{Name: d.Names[0].Name, Slice: m.typeString(typ), Pointers: pointers, Field: fields[0]})
	return true
}
