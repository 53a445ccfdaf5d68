package gen

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/emit"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/oracle"
)

var (
	firstSeed = flag.Int("seed", 0, "the seed of the first random machine")
	machines  = flag.Int("machines", 150, "how many random machines to try")
)

// TestBehaviour compiles random machines and compares them with the interpreter. It keeps those
// with unreachable states or shadowed rules too: they must behave, and most random machines have some.
func TestBehaviour(t *testing.T) {
	dir := t.TempDir()
	files := map[string]string{"go.mod": "module game\n\ngo 1.26\n"}
	sources, _ := filepath.Glob("internal/oracle/*.go")
	for _, path := range sources {
		files["oracle/"+filepath.Base(path)] = readFile(t, path)
	}
	for seed := *firstSeed; seed < *firstSeed+*machines; seed++ {
		files[fmt.Sprintf("m%d.go", seed)], _ = oracle.Random(seed, sizeFor(seed)).Source(false)
	}
	files["main.go"] = behaviourMain
	writeFiles(t, dir, files)

	units, err := analyze(Config{Dir: dir}, nil, func(*unit) {})
	if err != nil {
		t.Fatal(err)
	}
	if len(units[0].machines) != *machines {
		t.Fatalf("some random machines are malformed: %v", slices.DeleteFunc(units[0].problems, isAboutGraph))
	}
	var args []string
	for _, m := range units[0].machines {
		if m.StackRegion != nil && !m.HasRule(func(r *machine.Rule) bool { return r.Stack != machine.Plain && r.Stack != machine.Pop }) {
			os.Remove(filepath.Join(dir, strings.ToLower(m.Name)+".go")) // it pops what nothing can push
			continue
		}
		m.StackSize = min(m.StackSize, 5) // a leak then soon overflows
		for _, s := range m.States {
			s.DeepestStack = min(s.DeepestStack, m.StackSize)
		}
		source, err := emit.File(m.Machine.Machine)
		if err != nil {
			t.Fatalf("%s: %v", m.Name, err)
		}
		writeFiles(t, dir, map[string]string{m.File: string(source)})
		seed, _ := strconv.Atoi(m.Name[1:])
		args = append(args, fmt.Sprintf("%d,%d,%d", seed, sizeFor(seed), m.StackSize))
	}
	goCommand(t, dir, "vet", ".")
	if out := goCommand(t, dir, append([]string{"run", "-gcflags=-N -l", "."}, args...)...); out != fmt.Sprintln(len(args), "agree") {
		t.Fatal(out)
	}
}

// sizeFor makes a few machines large enough for the emitter to split their lists and methods.
func sizeFor(seed int) int {
	if seed%30 == 29 {
		return 500
	}
	return 16
}

func isAboutGraph(d *diag.Diagnostic) bool {
	return !slices.Contains([]diag.Code{diag.Syntax, diag.Name, diag.Type, diag.Structure}, d.Code)
}

const behaviourMain = `package main

import (
	"fmt"
	"os"
	"time"

	"game/oracle"
)

type (
	World    = oracle.World
	Subject  = oracle.Subject
	Duration = time.Duration
)

var subjects = map[string]func(*World) Subject{}

// among returns a crowd that is large enough to be sorted.
func among[Host any](x *Host, other func() *Host) []*Host {
	crowd := []*Host{x}
	for range 128 {
		crowd = append(crowd, other())
	}
	return crowd
}

func main() {
	agree := 0
	for _, arg := range os.Args[1:] {
		var seed, size, stack int
		fmt.Sscanf(arg, "%d,%d,%d", &seed, &size, &stack)
		chart := oracle.Random(seed, size)
		if err := oracle.Compare(chart, stack, subjects[chart.Name]); err != nil {
			source, _ := chart.Source(true)
			fmt.Printf("%s\n%v\n", source, err)
			return
		}
		agree++
	}
	fmt.Println(agree, "agree")
}
`

func readFile(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func writeFiles(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

func goCommand(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", args[0], err, out)
	}
	return string(out)
}
