package gen

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fsmgen/fsmgen/gen/internal/harness"
)

// TestInlining guards the speed of an ignored event, and of a machine that only waits.
func TestInlining(t *testing.T) {
	t.Parallel()
	report := goCommand(t, "../example", "build", "-gcflags=-m", "./hero", "./boss", "./turret", "./arena")
	for _, method := range []string{
		"(*Hero).Fire", "(*Hero).Update", "(*Brain).Fire", "(*Brain).Update", "(*Gun).Fire", "(*HeroBody).Fire",
	} {
		if !strings.Contains(report, "can inline "+method+"\n") {
			t.Errorf("%s is not inlined", method)
		}
	}
}

// TestOutputIsShort holds the examples to what a reviewer can be asked to read.
func TestOutputIsShort(t *testing.T) {
	for pattern, most := range map[string]int{"hero/hero_fsm.go": 220, "arena/herobody_fsm.go": 500} {
		paths, _ := filepath.Glob("../example/" + pattern)
		lines := 0
		for _, path := range paths {
			lines += strings.Count(readFile(t, path), "\n")
		}
		if lines == 0 || lines > most {
			t.Errorf("%s has %d lines, and may have %d", pattern, lines, most)
		}
	}
}

func TestARuleChangesOneFile(t *testing.T) {
	t.Parallel()
	source := harness.Samples(t)[0]
	edits := [][2]string{
		{"", ""},
		{"on Next -> Play", "on Next if p.HP > 0 -> Play do p.note(9)"},
		{"on Jump -> Idle", "on Jump -> Hiding\n//fsm:on Quit -> Shop"},
		{"after 50ms do p.note(4)", "after 60ms do p.note(4)\n//fsm:after time.Duration(p.HP) do p.note(6)"},
		{"update p.Walked += dt", "when p.HP == 3 -> Hiding\n//fsm:every 1s do p.HP++"},
		{"buffer Jump for 200ms", "buffer Jump, Next for 1s"},
		{"done if p.HP < 0 -> Over", "done if p.HP < 0 -> deep history Play"},
	}
	var first []File
	for _, edit := range edits {
		dir := t.TempDir()
		writeFiles(t, dir, map[string]string{
			"go.mod":  "module game\n\ngo 1.21\n",
			"game.go": strings.Replace(source, edit[0], edit[1], 1),
		})
		result, err := Generate(Config{Dir: dir})
		if err != nil || len(result.Problems) > 0 {
			t.Fatal(edit, err, result)
		}
		if first == nil {
			first = result.Files
			continue
		}
		for i, f := range result.Files {
			name := filepath.Base(f.Path)
			if bytes.Equal(f.Content, first[i].Content) == (name == "game_fsm.go") {
				t.Errorf("%q should change game_fsm.go alone, and %s says otherwise", edit[1], name)
			}
		}
	}
}

// TestTimersAgreeAcrossArchitectures runs one program on amd64 and on arm64, which fuses a product with a sum
// if it may.
func TestTimersAgreeAcrossArchitectures(t *testing.T) {
	t.Parallel()
	emulators := map[string]string{"amd64": need(t, "qemu-x86_64"), "arm64": need(t, "qemu-aarch64")}
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"go.mod": "module game\n\ngo 1.21\n", "main.go": floatClocks})
	result, err := Generate(Config{Dir: dir})
	if err != nil || len(result.Problems) > 0 {
		t.Fatal(err, result)
	}
	if _, err := result.Write(); err != nil {
		t.Fatal(err)
	}
	timers := map[string]string{}
	controls := map[string]string{}
	for arch, emulator := range emulators {
		build := exec.Command("go", "build", "-o", arch)
		build.Dir = dir
		build.Env = append(os.Environ(), "GOOS=linux", "GOARCH="+arch, "GOAMD64=v1")
		if out, err := build.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		out, err := exec.Command(emulator, filepath.Join(dir, arch)).CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		timers[arch], controls[arch], _ = strings.Cut(string(out), "\n")
	}
	if timers["amd64"] != timers["arm64"] {
		t.Errorf("the timers differ: %v", timers)
	}
	if controls["amd64"] == controls["arm64"] {
		t.Error("a plain sum agrees too, so this proves nothing")
	}
}

const floatClocks = `package main

import "math"

//fsm:machine Wide
//fsm:clock float64
type WideState int

//fsm:machine Narrow
//fsm:clock float32
//fsm:context ticks *int
type NarrowState int

const (
	//fsm:initial
	//fsm:after 1.1 -> Waiting
	//fsm:external
	Waiting WideState = 0

	//fsm:initial
	//fsm:every 0.3 do *ticks++
	//fsm:external
	Outer NarrowState = 0

	//fsm:in Outer
	//fsm:initial
	//fsm:after 1.1 -> Inner
	Inner NarrowState = 1
)

var scale = 1.0 / 3000

func main() {
	var wide Wide
	var narrow Narrow
	var ticks int
	var plain float64
	var timers, control uint64
	for frame := 0; frame < 100_000; frame++ {
		step := float64(40 + frame%23)
		wide.Update(step * scale)
		narrow.Update(&ticks, float32(step)*float32(scale))
		timers = (timers*31+math.Float64bits(wide.Elapsed()))*31 + uint64(math.Float32bits(narrow.Elapsed())) + uint64(ticks)
		if plain += float64(41+frame%19) * scale; plain > 1.1 {
			plain = 0
		}
		control = control*31 + math.Float64bits(plain)
	}
	println(timers)
	println(control)
}
`
