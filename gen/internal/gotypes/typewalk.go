// Package gotypes answers general questions about type-checked Go. It knows nothing of machines.
package gotypes

import (
	"go/types"
	"iter"
)

// written yields a type and all the types that are written as part of it. It does not look behind names.
func written(typ types.Type) iter.Seq[types.Type] {
	return func(yield func(types.Type) bool) { walkType(typ, yield) }
}

func walkType(typ types.Type, yield func(types.Type) bool) bool {
	var parts []types.Type
	switch typ := typ.(type) {
	case interface{ TypeArgs() *types.TypeList }:
		for arg := range typ.TypeArgs().Types() {
			parts = append(parts, arg)
		}
	case *types.Map:
		parts = []types.Type{typ.Key(), typ.Elem()}
	case interface{ Elem() types.Type }:
		parts = []types.Type{typ.Elem()}
	case *types.Signature:
		parts = []types.Type{typ.Params(), typ.Results()}
	case *types.Tuple:
		for v := range typ.Variables() {
			parts = append(parts, v.Type())
		}
	case *types.Struct:
		for field := range typ.Fields() {
			parts = append(parts, field.Type())
		}
	case *types.Interface:
		for method := range typ.ExplicitMethods() {
			parts = append(parts, method.Type())
		}
		for embedded := range typ.EmbeddedTypes() {
			parts = append(parts, embedded)
		}
	}
	if !yield(typ) {
		return false
	}
	for _, part := range parts {
		if !walkType(part, yield) {
			return false
		}
	}
	return true
}

// NamesIn yields the type names, fields and methods that you need in order to write a type out.
func NamesIn(typ types.Type) iter.Seq[types.Object] {
	return func(yield func(types.Object) bool) {
		for part := range written(typ) {
			var names []types.Object
			switch part := part.(type) {
			case interface{ Obj() *types.TypeName }:
				names = append(names, part.Obj())
			case *types.Struct:
				for field := range part.Fields() {
					names = append(names, field)
				}
			case *types.Interface:
				for method := range part.ExplicitMethods() {
					names = append(names, method)
				}
			}
			for _, name := range names {
				if !yield(name) {
					return
				}
			}
		}
	}
}

// IsInvalid reports whether a type, or part of how it is written, is unknown.
func IsInvalid(typ types.Type) bool {
	if typ == nil {
		return true
	}
	for part := range written(typ) {
		if part.Underlying() == types.Typ[types.Invalid] {
			return true
		}
	}
	return false
}

// Holds reports whether a value of the type contains a value whose type satisfies is. It does not look behind
// pointers. It remembers its answers in known.
func Holds(typ types.Type, is func(types.Type) bool, known map[types.Type]bool) bool {
	found, asked := known[typ]
	if asked || typ == nil {
		return found
	}
	known[typ] = false // This ends a cycle, which only a broken type can have.
	found = is(typ)
	switch under := typ.Underlying().(type) {
	case *types.Array:
		found = found || Holds(under.Elem(), is, known)
	case *types.Struct:
		for field := range under.Fields() {
			found = found || Holds(field.Type(), is, known)
		}
	}
	known[typ] = found
	return found
}

func Deref(typ types.Type) types.Type {
	if pointer, ok := typ.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return typ
}
