package probe

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"strings"
)

// describe takes names and values in turn, and returns them as name=value.
func describe(params []any) string {
	var parts []string
	for i := 0; i < len(params); i += 2 {
		parts = append(parts, fmt.Sprint(params[i], "=", brief(reflect.ValueOf(params[i+1]), 2)))
	}
	return strings.Join(parts, ", ")
}

// brief returns a short text for a value. It follows no pointers. The only code of the game's that it calls
// is the String method of an enum.
func brief(v reflect.Value, depth int) string {
	var parts []string
	switch v.Kind() {
	case reflect.Invalid:
		return "nil"
	case reflect.String:
		if runes := []rune(v.String()[:min(v.Len(), 200)]); len(runes) > 40 {
			return fmt.Sprintf("%q…", string(runes[:40]))
		}
		return fmt.Sprintf("%q", v.String())
	case reflect.Interface:
		return brief(v.Elem(), depth)
	case reflect.Pointer, reflect.Map, reflect.Chan, reflect.Func, reflect.UnsafePointer:
		if v.IsNil() {
			return "nil"
		}
		return fmt.Sprintf("(%s)(%#x)", v.Type(), v.Pointer())
	case reflect.Struct:
		for i := 0; i < v.NumField(); i++ {
			if i == 4 || depth == 0 {
				return "{" + strings.Join(append(parts, "…"), " ") + "}"
			}
			parts = append(parts, v.Type().Field(i).Name+":"+brief(v.Field(i), depth-1))
		}
		return "{" + strings.Join(parts, " ") + "}"
	case reflect.Slice, reflect.Array:
		for i := 0; i < v.Len(); i++ {
			if i == 4 || depth == 0 {
				return "[" + strings.Join(append(parts, "…"), " ") + "]"
			}
			parts = append(parts, brief(v.Index(i), depth-1))
		}
		return "[" + strings.Join(parts, " ") + "]"
	}
	return fmt.Sprint(v)
}

// same reports whether a hook could not tell two context arguments apart.
func same(a, b any) bool { return sameValue(reflect.ValueOf(a), reflect.ValueOf(b)) }

func sameValue(a, b reflect.Value) bool {
	if !a.IsValid() || !b.IsValid() || a.Type() != b.Type() {
		return !a.IsValid() && !b.IsValid()
	}
	parts := 0
	part := reflect.Value.Index
	switch a.Kind() {
	case reflect.Interface:
		return sameValue(a.Elem(), b.Elem())
	case reflect.Map, reflect.Func:
		return a.Pointer() == b.Pointer()
	case reflect.Slice:
		return a.Len() == b.Len() && (a.Len() == 0 || a.Pointer() == b.Pointer())
	case reflect.Struct:
		parts = a.NumField()
		part = reflect.Value.Field
	case reflect.Array:
		parts = a.Len()
	default:
		return a.Equal(b) || !a.Equal(a) && !b.Equal(b) // or both are NaN
	}
	for i := 0; i < parts; i++ {
		if !sameValue(part(a, i), part(b, i)) {
			return false
		}
	}
	return true
}

// caller returns the file and line of the nearest of the game's own code on the call stack.
func caller() string {
	var calls [64]uintptr
	frames := runtime.CallersFrames(calls[:runtime.Callers(1, calls[:])])
	own := ""
	for frame, more := frames.Next(); ; frame, more = frames.Next() {
		folder, name := path.Split(frame.File)
		if own == "" {
			own = folder
		}
		isGenerated := strings.HasSuffix(name, "_fsm.go") || strings.Contains(name, "_fsm_")
		if folder != own && !isGenerated && !strings.HasPrefix(frame.Function, "runtime.") || !more {
			return fmt.Sprint(frame.File, ":", frame.Line)
		}
	}
}
