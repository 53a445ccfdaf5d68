package gen

import (
	"fmt"
	"go/token"
	"maps"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func seedSources(t testing.TB) []string {
	var sources []string
	for _, path := range []string{"../testdata/everything/game.go", "../example/turret/turret.go", "../example/guard/guard.go", "../example/fighter/fighter.go"} {
		source := regexp.MustCompile(`(?m)^//(fsm:diagram|go:generate).*\n`).ReplaceAllString(readFile(t, path), "")
		sources = append(sources, regexp.MustCompile(`(?m)^package .*`).ReplaceAllString(source, "package game"))
	}
	return sources
}

// generateAndCompile generates a package for each source, and compiles those that are accepted.
func generateAndCompile(t *testing.T, sources ...string) (accepted int) {
	dir := t.TempDir()
	files := map[string]string{"go.mod": "module game\n\ngo 1.21\n", "sound/game.go": seedSources(t)[2]}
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
		if name, _, _ := strings.Cut(report, "\n"); strings.Contains(report, "_fsm.go") && !strings.Contains(report, "game.go:") {
			t.Errorf("%s\n%s", files[name+"/game.go"], report)
		}
	}
	return len(packages) - 1
}

// FuzzPipeline checks that no directive makes fsmgen panic, and that what it accepts compiles.
func FuzzPipeline(f *testing.F) {
	sources := seedSources(f)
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
	seeds := seedSources(t)
	words := regexp.MustCompile(`\w+|->|\S`)
	extra := strings.Fields(`e s i _ nil len fsm dt elapsed from to time args state leaf outcome slack text name err resumed suspended
		push pop clear history deep if do for -> * , ; ( ) { } := = 0 1 1s true false return break func() int32 float32 string [] any`)
	var sources []string
	for seed := *firstSeed; seed < *firstSeed+4**machines; seed++ {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		source := seeds[seed%len(seeds)]
		vocabulary := append(words.FindAllString(source, -1), extra...)
		word := func() string {
			if random.IntN(3) == 0 {
				return extra[random.IntN(len(extra))]
			}
			return vocabulary[random.IntN(len(vocabulary))]
		}
		lines := strings.Split(source, "\n")
		directive := func() int {
			for {
				if i := random.IntN(len(lines)); strings.Contains(lines[i], "//fsm:") {
					return i
				}
			}
		}
		switch at := directive(); random.IntN(5) {
		case 0:
			lines = slices.Delete(lines, at, at+1)
		case 1:
			lines = slices.Insert(lines, at, lines[directive()])
		case 2: // give something one of the names that generated code likes
			if old := word(); token.IsIdentifier(old) && old != "fsm" {
				lines = strings.Split(regexp.MustCompile(`\b`+old+`\b`).ReplaceAllString(source, extra[random.IntN(21)]), "\n")
			}
		default:
			spans := words.FindAllStringIndex(lines[at], -1)[4:]
			span := spans[random.IntN(len(spans))]
			lines[at] = lines[at][:span[0]] + word() + " " + lines[at][span[random.IntN(2)]:]
		}
		sources = append(sources, strings.Join(lines, "\n"))
	}
	if accepted := generateAndCompile(t, sources...); accepted < len(sources)/20 {
		t.Errorf("only %d of %d changes are accepted, too few to prove much", accepted, len(sources))
	}
}
