package gen

import (
	"flag"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the golden output")

// TestGolden holds the committed output of the examples, and of a machine with every feature, to what is generated now.
func TestGolden(t *testing.T) {
	for _, dir := range []string{"../example", "../example/bench", "../testdata/everything"} {
		result, err := Generate(Config{Dir: dir}, "./...")
		if err != nil {
			t.Fatal(err)
		}
		if *update {
			if _, err := result.Write(); err != nil {
				t.Fatal(err)
			}
		}
		stale, err := result.Stale()
		if err != nil {
			t.Fatal(err)
		}
		for _, problem := range append(result.Problems, stale...) {
			t.Error(problem)
		}
	}
}

// TestEverything runs the tests of the machine with every feature: old saves, bad saves and allocation.
func TestEverything(t *testing.T) {
	goCommand(t, "../testdata/everything", "test", ".")
}
