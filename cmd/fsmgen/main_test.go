package main

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/gotooltest"
	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the golden output")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"fsmgen": main}) }

func params(t *testing.T, dir string) testscript.Params {
	p := testscript.Params{Dir: dir, UpdateScripts: *update, Cmds: commands}
	p.Condition = func(name string) (bool, error) { return name == "ci" && os.Getenv("FSMGEN_TEST_ALL") != "", nil }
	p.Setup = func(env *testscript.Env) error {
		env.Setenv("GOPLSCACHE", filepath.Join(env.WorkDir, ".gopls"))
		return nil
	}
	if err := gotooltest.Setup(&p); err != nil {
		t.Fatal(err)
	}
	return p
}

var commands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	// swap exchanges two identifiers in all Go files, as three renames in an editor do.
	"swap": func(ts *testscript.TestScript, _ bool, args []string) {
		paths, _ := filepath.Glob(ts.MkAbs("*.go"))
		for _, path := range paths {
			text := regexp.MustCompile(`//.*|"[^"]*"|\w+`).
				ReplaceAllStringFunc(ts.ReadFile(path), func(word string) string {
					if i := slices.Index(args, word); i >= 0 {
						return args[1-i]
					}
					return word
				})
			ts.Check(os.WriteFile(path, []byte(text), 0o666))
		}
	},
	// windows gives a file a byte order mark and CRLF line ends.
	"windows": func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(os.WriteFile(ts.MkAbs(args[0]),
			[]byte("\ufeff"+strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n")), 0o666))
	},
}

// TestScripts runs the scripts in testdata/script, where each feature has a folder.
func TestScripts(t *testing.T) {
	const root = "../../testdata/script"
	features, err := os.ReadDir(root)
	if err != nil {
		t.Fatal(err)
	}
	common := params(t, root)
	for _, feature := range features {
		t.Run(feature.Name(), func(t *testing.T) {
			t.Parallel()
			own := common
			own.Dir = filepath.Join(root, feature.Name())
			testscript.Run(t, own)
		})
	}
}
