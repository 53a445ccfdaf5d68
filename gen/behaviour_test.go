package gen

import (
	"flag"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/fsmgen/fsmgen/gen/internal/harness"
	"github.com/fsmgen/fsmgen/gen/internal/oracle"
)

var (
	firstSeed = flag.Int("seed", 0, "the seed of the first random machine")
	machines  = flag.Int("machines", 12, "how many random machines to try")
)

// TestBehaviour compiles random machines and compares them with the interpreter.
func TestBehaviour(t *testing.T) {
	t.Parallel()
	dir := harness.Agree(t, *firstSeed, *machines, nil, nil)
	harness.Go(t, dir, nil, "vet", "./before")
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
			seeds = append(seeds, seed)
			before = append(before, edit.Before)
			after = append(after, edit.After)
		}
	}
	dir := harness.Module(t, editsMain)
	sizesBefore := harness.Generate(t, filepath.Join(dir, "before"), before, nil)
	sizesAfter := harness.Generate(t, filepath.Join(dir, "after"), after, nil)
	var args []string
	for i, seed := range seeds {
		old, ok := sizesBefore[before[i].Name]
		if size, still := sizesAfter[after[i].Name]; ok && still {
			args = append(args, fmt.Sprintf("%d,%d,%d", seed, old, size))
		}
	}
	out := goCommand(t, dir,
		append([]string{"run", "-gcflags=game/before=-N -l", "-gcflags=game/after=-N -l", "."}, args...)...)
	var loaded int
	if _, err := fmt.Sscanf(out, "%d loaded", &loaded); err != nil || loaded < 20*len(args) {
		t.Fatal(out)
	}
}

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

var readFile, writeFiles = harness.ReadFile, harness.WriteFiles

func goCommand(t testing.TB, dir string, args ...string) string {
	return harness.Go(t, dir, nil, args...)
}
