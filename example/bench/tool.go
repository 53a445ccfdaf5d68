package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// stringer is built from the golang.org/x/tools that fsmgen itself uses.
const stringer = "golang.org/x/tools/cmd/stringer"

// A workshop is a temporary folder with fsmgen and stringer built in it.
type workshop struct{ dir, fsmgen, stringer string }

// inWorkshop returns a section that runs in a new workshop.
func inWorkshop(section func(workshop)) func() {
	return func() {
		dir, err := os.MkdirTemp("", "fsmgen-bench")
		check(err)
		defer os.RemoveAll(dir)
		run("../..", nil, "go", "build", "-o", dir+string(filepath.Separator), "./cmd/fsmgen", stringer)
		section(workshop{dir, filepath.Join(dir, "fsmgen"), filepath.Join(dir, "stringer")})
	}
}

func (w workshop) tool() {
	fmt.Println("| Work, in ms | fsmgen | the other | ratio |\n|---|---|---|---|")
	w.againstGoList()
	w.againstStringer("imports net/http", "var _ = http.Get")
	w.againstStringer("has an `*http.Client` in its context", "type Net struct{ client *http.Client }")
	fmt.Println("\n| Generating | ms | peak MB | lines | compiling, in s |\n|---|---|---|---|---|")
	for _, states := range []int{500, 5000} {
		w.generate(states)
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func run(dir string, env []string, name string, args ...string) *os.ProcessState {
	cmd := exec.Command(name, args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		log.Fatalf("%s %s: %v\n%s", name, args, err, out)
	}
	return cmd.ProcessState
}

// module writes a module of the given files, and returns its folder.
func (w workshop) module(files map[string]string) string {
	dir, err := os.MkdirTemp(w.dir, "game")
	check(err)
	files["go.mod"] = "module game\n\ngo 1.26\n"
	for name, content := range files {
		path := filepath.Join(dir, name)
		check(os.MkdirAll(filepath.Dir(path), 0o777))
		check(os.WriteFile(path, []byte(content), 0o666))
	}
	return dir
}

// ring returns a machine whose states each have a hook, two rules and a timer.
func ring(states int) string {
	var source strings.Builder
	source.WriteString(`package game

type Player struct {
	hp  int
	net Net
}

func (p *Player) play(int) {}

type Event uint8

const (
	Next Event = iota
	Back
	Hit
)

//fsm:machine Ring
//fsm:events Event
//fsm:context p *Player
//fsm:on Hit do p.hp--
type State uint16

const (
	//fsm:initial
`)
	for i := range states {
		fmt.Fprintf(&source,
			"\t//fsm:enter p.play(%[1]d)\n\t//fsm:on Next if p.hp > %[1]d -> S%[2]d\n\t//fsm:on Back -> "+
				"S%[3]d\n\t//fsm:after 1s -> S0\n\tS%[1]d State = iota\n",
			i, (i+1)%states, i/2)
	}
	return source.String() + ")\n"
}

const noNet = "package game\n\ntype Net struct{}\n"

func (w workshop) againstStringer(what, declaration string) {
	if !strings.HasPrefix(declaration, "type Net") {
		declaration += "\n\ntype Net struct{}"
	}
	dir := w.module(map[string]string{
		"ring.go": ring(20),
		"net.go":  "package game\n\nimport \"net/http\"\n\n" + declaration + "\n",
	})
	run(dir, nil, w.fsmgen)
	compare := func(work string, rounds int, env func() []string) {
		times := race(rounds,
			contender{1e6, func() { run(dir, env(), w.fsmgen, "-check") }},
			contender{
				1e6,
				func() { run(dir, env(), w.stringer, "-type=State", "-output="+filepath.Join(w.dir, "unused.go")) },
			})
		fmt.Printf("| `-check` against stringer: the package %s%s | %.0f | %.0f | %.1fx faster |\n",
			what, work, times[0], times[1], times[1]/times[0])
	}
	compare("", 21, func() []string { return nil })
	compare(", and the build cache is empty", 1, func() []string {
		cache, err := os.MkdirTemp(w.dir, "cache")
		check(err)
		return []string{"GOCACHE=" + cache}
	})
}

func (w workshop) againstGoList() {
	files := map[string]string{}
	for i := range 500 {
		for j := range 4 {
			files[fmt.Sprintf("p%d/f%d.go", i, j)] = fmt.Sprintf(
				"package game\n\nimport \"strings\"\n\n// F%[1]d shouts.\nfunc F%[1]d(s "+
					"string) string { return strings.ToUpper(s) }\n", j)
		}
		if i%25 == 0 {
			files[fmt.Sprintf("p%d/ring.go", i)] = ring(20)
			files[fmt.Sprintf("p%d/net.go", i)] = noNet
		}
	}
	dir := w.module(files)
	run(dir, nil, w.fsmgen, "./...")
	time.Sleep(3 * time.Second) // the go command does not index files that are newer than this
	times := race(21,
		contender{1e6, func() { run(dir, nil, w.fsmgen, "-check", "./...") }},
		contender{1e6, func() { run(dir, nil, "go", "list", "./...") }})
	fmt.Printf("| `-check ./...` against `go list ./...`: 500 packages, 20 with a "+
		"machine | %.0f | %.0f | %.2fx the time |\n", times[0], times[1], times[0]/times[1])
}

func (w workshop) generate(states int) {
	dir := w.module(map[string]string{"ring.go": ring(states), "net.go": noNet})
	var process *os.ProcessState
	generating := race(5, contender{1e6, func() { process = run(dir, nil, w.fsmgen) }})
	compiling := race(1, contender{1e9, func() { run(dir, nil, "go", "build") }})
	lines := 0
	for _, name := range []string{"ring_fsm.go", "fsmgen_fsm.go"} {
		output, err := os.ReadFile(filepath.Join(dir, name))
		check(err)
		lines += strings.Count(string(output), "\n")
	}
	fmt.Printf("| %d states | %.0f | %.0f | %d | %.1f |\n",
		states, generating[0], peakMegabytes(process), lines, compiling[0])
}
