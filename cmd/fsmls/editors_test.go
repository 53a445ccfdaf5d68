package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// setUp returns a game in which to run an editor, with the tools on the PATH and the manual's lines as the
// editor's configuration.
func setUp(t *testing.T, language, configuration string) (run func(name string, args ...string) string) {
	if os.Getenv("FSMGEN_TEST_ALL") == "" {
		t.Skip("it needs the editors that CI installs")
	}
	manual, err := os.ReadFile("../../docs/editors.md")
	if err != nil {
		t.Fatal(err)
	}
	game := &client{TB: t, dir: t.TempDir()}
	game.write("go.mod", "module game\n\ngo 1.22\n")
	game.write("hero.go", hero)
	game.write("input/input.go", input)
	game.write(".config/"+configuration,
		string(regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindSubmatch(manual)[1]))
	bin := filepath.Join(game.dir, ".bin")
	if out, err := exec.Command("go", "build", "-o", bin+"/", ".", "../fsmgen").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	return func(name string, args ...string) string {
		t.Helper()
		cmd := exec.Command(name, args...)
		cmd.Dir = game.dir
		cmd.Env = append(os.Environ(), "XDG_CONFIG_HOME="+game.dir+"/.config", "XDG_STATE_HOME="+game.dir+"/.state")
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", name, err, out)
		}
		return string(out)
	}
}

// TestNeovim has a typo underlined, completed and fixed, and a state renamed by gopls, without leaving the editor.
func TestNeovim(t *testing.T) {
	run := setUp(t, "lua", "nvim/init.lua")
	script, _ := filepath.Abs("../../testdata/neovim.lua")
	run("fsmgen")
	run("nvim", "--headless", "-n", "-u", ".config/nvim/init.lua", "-l", script)
	run("fsmgen", "-check")
	run("go", "vet", "./...")
	directives := run("grep", "fsm:", "hero.go")
	if !strings.Contains(directives, "-> Leaping\n") {
		t.Error(directives)
	}
}

func TestHelixFindsTheServer(t *testing.T) {
	health := setUp(t, "toml", "helix/languages.toml")("hx", "--health", "go")
	if !regexp.MustCompile(`(?s)golangci-lint.*✓\S* fsmls`).MatchString(health) {
		t.Error(health)
	}
}
