package gen

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fsmgen/fsmgen/gen/internal/harness"
)

// generateAndCompile generates a package for each source, and compiles those that are accepted.
func generateAndCompile(t *testing.T, sources ...string) (accepted int) {
	dir := t.TempDir()
	files := map[string]string{"go.mod": "module game\n\ngo 1.21\n", "sound/game.go": harness.Samples(t)[2]}
	for i, source := range sources {
		files[fmt.Sprintf("p%d/game.go", i)] = source
	}
	writeFiles(t, dir, files)
	result, err := Generate(Config{Dir: dir}, "./...")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := result.Write(); err != nil {
		t.Fatal(err)
	}
	packages := map[string]bool{}
	for _, f := range result.Files {
		packages[filepath.Dir(f.Path)] = true
	}
	// The user's own Go may be at fault, for instance by using a machine that is gone.
	cmd := exec.Command("go", append([]string{"build", "-gcflags=-e -N -l"}, slices.Collect(maps.Keys(packages))...)...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil && !strings.HasPrefix(string(out), "# game/") {
		t.Fatalf("go build has compiled nothing: %v\n%s", err, out)
	}
	for report := range strings.SplitSeq(string(out), "# game/") {
		name, _, _ := strings.Cut(report, "\n")
		if strings.Contains(report, "_fsm.go") && !strings.Contains(report, "game.go:") {
			t.Errorf("%s\n%s", files[name+"/game.go"], report)
		}
	}
	return len(packages) - 1
}

// FuzzPipeline checks that no directive makes fsmgen panic, and that what it accepts compiles.
func FuzzPipeline(f *testing.F) {
	sources := harness.Samples(f)
	f.Add(uint8(0), uint8(3), "on Next if p.HP > 1 -> push deep history Free do p.note(1)")
	f.Add(uint8(2), uint8(8), "after 1.5 do for range 3 { g.x++ }")
	f.Fuzz(func(t *testing.T, source, line uint8, directive string) {
		parts := strings.SplitAfter(sources[int(source)%len(sources)], "//fsm:")
		at := 1 + int(line)%(len(parts)-1)
		parts[at] = strings.ReplaceAll(directive, "\n", "\n//fsm:") + "\n//fsm:" + parts[at]
		generateAndCompile(t, strings.Join(parts, ""))
	})
}

// TestMutations is the same check on seeded changes, which are far more often accepted than a fuzzer's.
func TestMutations(t *testing.T) {
	seeds := harness.Samples(t)
	var sources []string
	for seed := *firstSeed; seed < *firstSeed+4**machines; seed++ {
		sources = append(sources, harness.Mutate(seeds[seed%len(seeds)], rand.New(rand.NewPCG(uint64(seed), 1))))
	}
	if accepted := generateAndCompile(t, sources...); accepted < len(sources)/20 {
		t.Errorf("only %d of %d changes are accepted, too few to prove much", accepted, len(sources))
	}
}
