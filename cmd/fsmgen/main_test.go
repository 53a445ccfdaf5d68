package main

import (
	"flag"
	"testing"

	"github.com/rogpeppe/go-internal/gotooltest"
	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the golden output")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"fsmgen": main}) }

func params(t *testing.T, dir string) testscript.Params {
	p := testscript.Params{Dir: dir, UpdateScripts: *update}
	if err := gotooltest.Setup(&p); err != nil {
		t.Fatal(err)
	}
	return p
}

func TestScripts(t *testing.T) { testscript.Run(t, params(t, "../../testdata/script")) }
