package builds

import (
	"go/parser"
	"go/token"
	"strings"
	"testing"
)

// set reads "name" or "name;first line".
func set(t *testing.T, text string) Set {
	name, line, _ := strings.Cut(text, ";")
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, name, line+"\n\npackage p", parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	s := Of(fset, name, file)
	s.Since = "go1.22"
	return s
}

func TestSuffix(t *testing.T) {
	for name, want := range map[string]string{
		"linux.go":           "",
		"a_linux.go":         "_linux",
		"a_js_wasm_test.go":  "_js_wasm_test",
		"a_amd64_linux.go":   "_linux",
		"a_unix.go":          "",
		"a.states_test.go":   "_test",
		"a_test.v2.go":       "",
		"a_linux_test.v2.go": "_linux",
		"a_linux.b_test.go":  "_linux_test",
		"a.b_linux.go":       "",
	} {
		if got := OfName(name).Suffix(); got != want {
			t.Errorf("%s has the suffix %q, want %q", name, got, want)
		}
	}
}

func TestComparisons(t *testing.T) {
	for _, c := range []struct {
		a, b             string
		within, overlaps bool
	}{
		{"a.go", "b_linux.go", false, true},
		{"a_linux.go", "b.go;//go:build unix", true, true},
		{"a_linux.go", "b.go;//go:build !windows", true, true},
		{"a_android.go", "b_linux.go", true, true},
		{"a_linux.go", "b.go;//go:build !android", false, true},
		{"a_linux.go", "b_windows.go", false, false},
		{"a.go;//go:build x && y", "b.go;// +build x z", true, true},
		{"a.go;//go:build x", "b.go;//go:build !x", false, false},
		{"a.go", "b.go;//go:build go1.21", true, true},
		{"a.go", "b.go;//go:build go1.23", false, true},
		{"a.go;//go:build go1.24", "b.go;//go:build go1.23", true, true},
		{"a.go", "b.go;//go:build ignore", false, false},
		{"a.go", "b_test.go", false, true},
		{"a_test.go", "b.go", true, true},
	} {
		a := set(t, c.a)
		b := set(t, c.b)
		if a.Within(b) != c.within || a.Overlaps(b) != c.overlaps {
			t.Errorf("%s and %s: within is %v, and overlaps %v", c.a, c.b, a.Within(b), a.Overlaps(b))
		}
	}
	if !set(t, "a.go").Within(set(t, "b_js.go"), set(t, "b.go;//go:build !js")) {
		t.Error("js and !js do not make up every build")
	}
}
