package load

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestNewerGo plays an fsmgen that was built with an older Go than the code needs.
func TestNewerGo(t *testing.T) {
	defer func(real string) { builtWith = real }(builtWith)
	builtWith = "go1.21.3"
	read := func(goLine, source string) (*Program, error) {
		dir := t.TempDir()
		for name, text := range map[string]string{"go.mod": "module game\n\ngo " + goLine + "\n", "m.go": source} {
			err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666)
			if err != nil {
				t.Fatal(err)
			}
		}
		return Load(Config{Dir: dir}, []string{"."})
	}
	const machine = "package game\n\n//fsm:machine M\ntype State int\n"
	_, err := read("1.22", machine)
	if err == nil || !strings.Contains(err.Error(), "needs go1.22, but fsmgen was built with go1.21.3") {
		t.Errorf("a newer module gives %v", err)
	}
	for source, blamed := range map[string]bool{machine: false, "//go:build go1.23\n\n" + machine: true} {
		prog, err := read("1.21", source)
		if err != nil {
			t.Fatal(err)
		}
		cause := prog.Roots[0].Files[0].TooNew()
		if strings.Contains(cause, "install fsmgen again") != blamed {
			t.Errorf("%q gives %q", source, cause)
		}
	}
}
