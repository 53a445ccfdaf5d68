package gen

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/emit"
	"github.com/fsmgen/fsmgen/gen/internal/oracle"
)

var (
	firstSeed = flag.Int("seed", 0, "the seed of the first random machine")
	machines  = flag.Int("machines", 16, "how many random machines to try")
)

// TestBehaviour compiles random machines and compares them with the interpreter.
func TestBehaviour(t *testing.T) {
	t.Parallel()
	var charts []*oracle.Chart
	for seed := *firstSeed; seed < *firstSeed+*machines; seed++ {
		charts = append(charts, oracle.Random(seed, sizeFor(seed)))
	}
	dir := oracleModule(t, behaviourMain)
	stackSizes := generateCharts(t, filepath.Join(dir, "before"), charts)
	var args []string
	for i, chart := range charts {
		if size, ok := stackSizes[chart.Name]; ok {
			args = append(args, fmt.Sprintf("%d,%d,%d", *firstSeed+i, sizeFor(*firstSeed+i), size))
		}
	}
	goCommand(t, dir, "vet", "./before")
	if out := goCommand(t, dir, append([]string{"run", "-gcflags=game/before=-N -l", "."}, args...)...); out != fmt.Sprintln(len(args), "agree") {
		t.Fatal(out)
	}
}

// sizeFor makes a few machines large enough for the emitter to split their lists and methods.
func sizeFor(seed int) int {
	if seed%30 == 29 {
		return 700
	}
	return 16
}

// TestSavesSurviveEdits saves random machines, edits them in each way that docs/saving.md lists, and loads the saves.
func TestSavesSurviveEdits(t *testing.T) {
	t.Parallel()
	var before, after []*oracle.Chart
	var seeds []int
	each := max(1, *machines/len(oracle.EditKinds))
	counts := map[string]int{}
	for seed := *firstSeed; len(seeds) < each*len(oracle.EditKinds); seed++ {
		if edit := oracle.RandomEdit(seed); edit != nil && counts[edit.Kind] < each {
			counts[edit.Kind]++
			seeds, before, after = append(seeds, seed), append(before, edit.Before), append(after, edit.After)
		}
	}
	dir := oracleModule(t, editsMain)
	sizesBefore, sizesAfter := generateCharts(t, filepath.Join(dir, "before"), before), generateCharts(t, filepath.Join(dir, "after"), after)
	var args []string
	for i, seed := range seeds {
		old, ok := sizesBefore[before[i].Name]
		if size, still := sizesAfter[after[i].Name]; ok && still {
			args = append(args, fmt.Sprintf("%d,%d,%d", seed, old, size))
		}
	}
	out := goCommand(t, dir, append([]string{"run", "-gcflags=game/before=-N -l", "-gcflags=game/after=-N -l", "."}, args...)...)
	var loaded int
	if _, err := fmt.Sscanf(out, "%d loaded", &loaded); err != nil || loaded < 20*len(args) {
		t.Fatal(out)
	}
}

// oracleModule returns a new module with a copy of package oracle, and the given main file.
func oracleModule(t *testing.T, main string) string {
	dir := t.TempDir()
	files := map[string]string{"go.mod": "module game\n\ngo 1.26\n", "main.go": main}
	sources, _ := filepath.Glob("internal/oracle/*.go")
	for _, path := range sources {
		files["oracle/"+filepath.Base(path)] = readFile(t, path)
	}
	writeFiles(t, dir, files)
	return dir
}

// generateCharts writes a package of the charts' machines, and returns the size of each one's stack. It keeps those with
// unreachable states or shadowed rules too: they must behave, and most random machines have some.
func generateCharts(t *testing.T, dir string, charts []*oracle.Chart) map[string]int {
	files := map[string]string{"world.go": worldFile}
	for _, chart := range charts {
		files[chart.Name+".go"], _ = chart.Source(false)
	}
	writeFiles(t, dir, files)
	units, err := analyze(Config{Dir: dir}, nil, func(*unit, context.Context) {})
	if err != nil {
		t.Fatal(err)
	}
	if len(units[0].Machines) != len(charts) {
		t.Fatalf("some random machines are malformed: %v", slices.DeleteFunc(units[0].Problems, isAboutGraph))
	}
	var sized []emit.Machine
	sizes := map[string]int{}
	for _, m := range units[0].Machines {
		if slices.ContainsFunc(m.Problems, func(d *diag.Diagnostic) bool { return d.Code == diag.Structure }) { // its done rules never end
			os.Remove(filepath.Join(dir, m.Name+".go"))
			continue
		}
		m.Stack.Size = min(m.Stack.Size, 5) // a leak then soon overflows
		for leaf, depth := range m.Stack.Deepest {
			m.Stack.Deepest[leaf] = min(depth, m.Stack.Size)
		}
		sized, sizes[m.Name] = append(sized, emit.Machine{Plan: m.Plan, Stack: m.Stack}), m.Stack.Size
	}
	generated, err := emit.Package(sized)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range generated {
		writeFiles(t, dir, map[string]string{f.Name: string(f.Content)})
	}
	return sizes
}

func isAboutGraph(d *diag.Diagnostic) bool {
	return !slices.Contains([]diag.Code{diag.Syntax, diag.Name, diag.Type, diag.Structure}, d.Code) || strings.Contains(d.Message, "without end")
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

const editsMain = `package main

import (
	"fmt"
	"os"

	after "game/after"
	before "game/before"
	"game/oracle"
)

func main() {
	total := 0
	for _, arg := range os.Args[1:] {
		var seed int
		var stacks [2]int
		fmt.Sscanf(arg, "%d,%d,%d", &seed, &stacks[0], &stacks[1])
		edit := oracle.RandomEdit(seed)
		loaded, err := edit.Check(stacks, before.Subjects[edit.Before.Prefix], after.Subjects[edit.After.Prefix])
		if total += loaded; err != nil {
			source, _ := edit.After.Source(true)
			fmt.Printf("%s\nafter the edit %q: %v\n", source, edit.Kind, err)
			return
		}
	}
	fmt.Println(total, "loaded")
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
