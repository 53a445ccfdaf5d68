package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const sound = `package game

//fsm:machine Hero
//fsm:events Input
//fsm:context p *Player
//fsm:partial
type State uint8

const (
	//fsm:initial
	//fsm:enter p.play("idle")
	//fsm:on Jump if p.hp > 0 -> Jumping
	Standing State = iota

	//fsm:after 400ms -> Standing
	//fsm:on Hit do p.hp -= damage
	Jumping
)

type Input uint8

const (
	Jump Input = iota
	//fsm:params damage int
	Hit
)

type Player struct {
	body Hero
	hp   int
}

func (p *Player) play(string) {}
func (p *Player) dead() bool  { return p.hp <= 0 }
`

// mistakes holds what newcomers get wrong, as replacements in the sound machine.
var mistakes = [][2]string{
	{"Standing State = iota", "Standing = iota"},
	{"Jump Input = iota", "Jump = iota"},
	{"\tJumping\n", "\tJumping = 1\n"},
	{"\t//fsm:initial\n", ""},
	{"\t//fsm:after", "\t//fsm:initial\n\t//fsm:after"},
	{"//fsm:initial", "//fsm:initial Standing"},
	{"//fsm:partial", "//fsm:initial"},
	{"//fsm:machine Hero\n", ""},
	{"//fsm:machine Hero", "//fsm:machine"},
	{"//fsm:machine Hero", "//fsm:machine State"},
	{"//fsm:machine Hero", "//fsm:machine Player"},
	{"//fsm:machine Hero", "// fsm:machine Hero"},
	{"//fsm:partial\n", "//fsm:partial\n\n"},
	{"//fsm:events Input\n", ""},
	{"//fsm:events Input", "//fsm:events Inptu"},
	{"//fsm:events Input", "//fsm:events Jump, Hit"},
	{"//fsm:context p *Player\n", ""},
	{"p *Player\n", "*Player\n"},
	{"p *Player\n", "p: *Player\n"},
	{"p *Player\n", "p Player\n"},
	{"p *Player\n", "p *Player, dt int\n"},
	{"type State uint8", "type State struct{}"},
	{"type State uint8", "type State = uint8"},
	{"const (\n\t//fsm:initial", "//fsm:initial\nconst ("},
	{"const (\n\t//fsm:initial", "var (\n\t//fsm:initial"},
	{"-> Jumping", "=> Jumping"},
	{"-> Jumping", "→ Jumping"},
	{"-> Jumping", "--> Jumping"},
	{"if p.hp > 0 -> Jumping", "Jumping"},
	{"if p.hp > 0 -> Jumping", "-> Jumping if p.hp > 0"},
	{"if p.hp > 0 -> Jumping", "do p.hp-- -> Jumping"},
	{"-> Jumping", "-> Jumping p.hp--"},
	{"-> Jumping", "-> Jump"},
	{"-> Jumping", "-> jumping"},
	{"-> Jumping", "-> history Jumping"},
	{"on Jump if", "on Jumping if"},
	{"on Jump if", "on Jump when"},
	{"on Jump if", "on Jump，Hit if"},
	{"on Jump if", "on\u3000Jump if"},
	{"on Hit do", "on Hit(damage) do"},
	{"on Hit do", "on Hit, Jump do"},
	{"p.hp > 0", "p.hp = 0"},
	{"p.hp > 0", "p.dead"},
	{"p.hp > 0", "Standing"},
	{"p.hp > 0", "p.hp > 0 and true"},
	{"p.hp > 0", "elapsed > 100"},
	{"p.hp > 0", "dt > 0"},
	{"p.hp > 0", "rand.Intn(2) == 0"},
	{"p.hp > 0", "fsm.In(Standng)"},
	{"400ms", "400"},
	{"400ms", "0.4"},
	{"400ms", "400 ms"},
	{"400ms", "2sec"},
	{"//fsm:partial", "//fsm:partial\n//fsm:clock int32"},
	{"//fsm:partial", "//fsm:partial\n//fsm:clock uint8"},
	{`p.play("idle")`, "p.play"},
	{`p.play("idle")`, "p.play(“idle”)"},
	{`p.play("idle")`, `p.play("idle"`},
	{`p.play("idle")`, "if p.dead() { return }"},
	{`p.play("idle")`, "fsm.Fire(Jump)"},
	{`p.play("idle")`, "elapsed = 0"},
	{"//fsm:enter", "//fsm:entry"},
	{"//fsm:enter", "//fsm: enter"},
	{"//fsm:enter", "//fsm：enter"},
	{"//fsm:enter", "//fsm enter"},
	{"//fsm:initial", "//fsm:initial //fsm:ignore Hit"},
	{"//fsm:params damage int", "//fsm:params int"},
	{"//fsm:params damage int", "//fsm:params damage int, by Player"},
	{"//fsm:params damage int", "//fsm:params damage int, p int"},
	{"//fsm:params damage int", "//fsm:params damage int\n\t//fsm:on Jump -> Standing"},
	{"//fsm:on Hit do p.hp -= damage", "//fsm:buffer Hit"},
	{"//fsm:on Hit do p.hp -= damage", "//fsm:ignore Hit Jump"},
	{"//fsm:on Hit do p.hp -= damage", "//fsm:final"},
	{"//fsm:on Hit do p.hp -= damage", "//fsm:in Jumping"},
	{"//fsm:on Hit do p.hp -= damage", "//fsm:when p.dead() do p.hp = 1"},
	{"-> Standing", "-> pop"},
	{"\tJumping\n", "\tJumping\n\tnumStates\n"},
	{"body Hero", "Hero"},
	{"hp   int", "hp   Health"},
	{"p.hp -= damage", "var n int; var n int; p.hp -= n"},
	{"//fsm:after 400ms -> Standing", "//fsm:every 400ms -> Standing"},
	{"//fsm:after 400ms -> Standing", "//fsm:done -> Standing"},
	{"-> Jumping", "-> p.next()"},
	{"-> Jumping", "-> p.dead() of Jumping, Standing"},
	{"//fsm:after", "//fsm:was Standing\n\t//fsm:after"},
	{"func (p *Player) dead", "func (h *Hero) Fire() {}\nfunc (p *Player) dead"},
}

// TestMistakes keeps each message in a golden file, to be read whenever it changes.
func TestMistakes(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "go.mod"), "module game\n\ngo 1.21\n")
	for i, m := range mistakes {
		if !strings.Contains(sound, m[0]) {
			t.Fatalf("the sound machine has no %q", m[0])
		}
		write(t, filepath.Join(dir, fmt.Sprintf("%02d/hero.go", i)), strings.Replace(sound, m[0], m[1], 1))
	}
	cmd := exec.Command("fsmgen", "./...")
	cmd.Dir = dir
	out, _ := cmd.CombinedOutput()

	messages := make([]string, len(mistakes))
	at := 0
	for line := range strings.Lines(string(out)) {
		folder, rest, _ := strings.Cut(line, string(filepath.Separator))
		if len(folder) == 2 {
			fmt.Sscanf(folder, "%d", &at)
			line = rest
		}
		messages[at] += line
	}
	var report strings.Builder
	for i, m := range mistakes {
		if messages[i] == "" {
			t.Errorf("%q for %q is accepted", m[1], m[0])
		}
		fmt.Fprintf(&report, "# %q for %q\n%s\n", m[1], m[0], messages[i])
	}
	compareGolden(t, "../../testdata/mistakes.golden", report.String())
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func compareGolden(t *testing.T, path, got string) {
	t.Helper()
	if old, _ := os.ReadFile(path); *update && string(old) != got {
		write(t, path, got)
	}
	if want, _ := os.ReadFile(path); string(want) != got {
		t.Errorf("%s differs: run go test ./cmd/fsmgen -update, and read the change", path)
	}
}
