package emit

import (
	"strings"
	"testing"
)

func TestRepeatedTests(t *testing.T) {
	for test, want := range map[string]string{
		"a && b && a":                    "a && b",
		"a && (b && a)":                  "a && b",
		"a && b || a && b":               "a && b",
		"c && (a || a || b)":             "c && (a || b)",
		"c && (a || b || a)":             "c && (a || b)",
		"a && b || a && c":               "a && b || a && c",
		"a && f() && a":                  "a && f() && a",
		"<-c || <-c":                     "<-c || <-c",
		"p == (P{1}) || p == (P{2})":     "p == (P{1}) || p == (P{2})",
		"c && ((a || b) && (a || b))":    "c && (a || b)",
		"c && ((a || b) || (a || b))":    "c && (a || b)",
		"c && (a || f() || b || b) || c": "c && (a || f() || b) || c",
	} {
		got, err := tidy("func f() bool { return " + test + " }")
		if err != nil || !strings.Contains(string(got), "return "+want+" }") {
			t.Errorf("%s becomes %s, with error %v", test, got, err)
		}
	}
}
