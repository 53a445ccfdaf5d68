// Package harness is for tests only. It compiles the oracle's random machines, in a module that has a copy of
// the oracle. It also makes random changes to sample sources.
package harness

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/emit"
	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/oracle"
	"github.com/fsmgen/fsmgen/gen/internal/pipeline"
)

// Agree compiles some random machines, and fails the test unless each behaves as the interpreter does. It
// returns the folder of their module. If probe is not nil, the probes that it returns can use the package
// game/probe. The program is run with env added to its environment.
func Agree(t testing.TB, firstSeed, count int, probe func(pipeline.Machine) *emit.Probe, env []string) (dir string) {
	var charts []*oracle.Chart
	for seed := firstSeed; seed < firstSeed+count; seed++ {
		charts = append(charts, oracle.Random(seed, sizeFor(seed)))
	}
	dir = Module(t, behaviourMain)
	stackSizes := Generate(t, filepath.Join(dir, "before"), charts, probe)
	var args []string
	for i, chart := range charts {
		if size, ok := stackSizes[chart.Name]; ok {
			args = append(args, fmt.Sprintf("%d,%d,%d", firstSeed+i, sizeFor(firstSeed+i), size))
		}
	}
	out := Go(t, dir, env, append([]string{"run", "-gcflags=game/before=-N -l", "."}, args...)...)
	if out != fmt.Sprintln(len(args), "agree") {
		t.Fatal(out)
	}
	return dir
}

// sizeFor makes a few machines large enough for the emitter to split their lists and methods.
func sizeFor(seed int) int {
	if seed%30 == 29 {
		return 700
	}
	return 16
}

// Module returns a new module with copies of the packages oracle and probe, and the given main file.
func Module(t testing.TB, main string) string {
	dir := t.TempDir()
	files := map[string]string{"go.mod": "module game\n\ngo 1.26\n", "main.go": main}
	_, here, _, _ := runtime.Caller(0)
	for _, folder := range []string{"../oracle", "../../debug/internal/probe"} {
		sources, _ := filepath.Glob(filepath.Join(filepath.Dir(here), folder, "*.go"))
		for _, path := range sources {
			files[filepath.Join(filepath.Base(folder), filepath.Base(path))] = ReadFile(t, path)
		}
	}
	WriteFiles(t, dir, files)
	return dir
}

// Bind writes a package of the charts' machines, and returns them validated. It keeps those with unreachable
// states or shadowed rules too: they must behave, and most random machines have some.
func Bind(t testing.TB, dir string, charts []*oracle.Chart) *pipeline.Unit {
	files := map[string]string{"world.go": worldFile}
	for _, chart := range charts {
		files[chart.Name+".go"], _ = chart.Source(false)
	}
	WriteFiles(t, dir, files)
	units, err := pipeline.Run(load.Config{Dir: dir}, nil, func(u *pipeline.Unit) { u.Validate(t.Context()) })
	if err != nil {
		t.Fatal(err)
	}
	u := units[0]
	if len(u.Machines) != len(charts) {
		t.Fatalf("some random machines are malformed: %v", slices.DeleteFunc(u.Problems, isAboutGraph))
	}
	u.Machines = slices.DeleteFunc(u.Machines, func(m pipeline.Machine) bool {
		// Its done rules never end.
		endless := slices.ContainsFunc(m.Problems, func(d *diag.Diagnostic) bool { return d.Code == diag.Structure })
		return endless && os.Remove(filepath.Join(dir, m.Name+".go")) == nil
	})
	return u
}

// Generate is like Bind, but also writes the machines' generated files. It returns the size of each machine's
// stack. The probe may be nil.
func Generate(
	t testing.TB, dir string, charts []*oracle.Chart, probe func(pipeline.Machine) *emit.Probe,
) map[string]int {
	u := Bind(t, dir, charts)
	sizes := map[string]int{}
	for i, m := range u.Machines {
		size := min(m.Stack.Size, 5) // With a small stack, a leak soon overflows.
		for leaf, depth := range m.Stack.Deepest {
			m.Stack.Deepest[leaf] = min(depth, size)
		}
		u.Machines[i].Stack.Size = size
		sizes[m.Name] = size
	}
	generated, err := u.Print(probe)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range generated {
		WriteFiles(t, dir, map[string]string{f.Name: string(f.Content)})
	}
	return sizes
}

func isAboutGraph(d *diag.Diagnostic) bool {
	return !slices.Contains([]diag.Code{diag.Syntax, diag.Name, diag.Type, diag.Structure}, d.Code) ||
		strings.Contains(d.Message, "without end")
}

const worldFile = `package game

import (
	"time"

	"game/oracle"
)

type (
	World    = oracle.World
	Subject  = oracle.Subject
	Duration = time.Duration
)

var Subjects = map[string]func(*World) Subject{}

// among returns a crowd that is large enough to be sorted, or x alone if the others' update would loop until it panics.
func among[Host any](x *Host, other func() *Host, update func(*Host)) (crowd []*Host) {
	crowd = []*Host{x}
	defer func() { recover() }()
	update(other())
	for range 128 {
		crowd = append(crowd, other())
	}
	return crowd
}
`

const behaviourMain = `package main

import (
	"fmt"
	"os"

	before "game/before"
	"game/oracle"
)

func main() {
	for _, arg := range os.Args[1:] {
		var seed, size, stack int
		fmt.Sscanf(arg, "%d,%d,%d", &seed, &size, &stack)
		chart := oracle.Random(seed, size)
		if err := oracle.Compare(chart, stack, before.Subjects[chart.Name]); err != nil {
			source, _ := chart.Source(true)
			fmt.Printf("%s\n%v\n", source, err)
			return
		}
	}
	fmt.Println(len(os.Args)-1, "agree")
}
`

// ReadFile returns a file's text.
func ReadFile(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// WriteFiles writes texts, by their paths from dir.
func WriteFiles(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666))
		if err != nil {
			t.Fatal(err)
		}
	}
}

// Go runs the go command with more in its environment, and returns what it prints.
func Go(t testing.TB, dir string, env []string, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", args[0], err, out)
	}
	return string(out)
}
