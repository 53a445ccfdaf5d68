//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/fsmgen/fsmgen/gen/debug"
)

const echoGame = `package main

import (
	"fmt"
	"os"
	"os/signal"
)

//fsm:machine Door
type State uint8

//fsm:initial
//fsm:final
const Shut State = 0

func main() {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	var word string
	fmt.Scan(&word)
	new(Door).Start()
	fmt.Println(word, <-interrupts)
	os.Exit(7)
}
`

func TestInputSignalsAndStatusPassThrough(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for name, text := range map[string]string{"go.mod": "module game\n\ngo 1.21\n", "main.go": echoGame} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	// run signals fsmdebug alone, once the game has started its machine.
	run := func(sig syscall.Signal, args ...string) (status, output string) {
		var out strings.Builder
		cmd := exec.Command("fsmdebug", args...)
		cmd.Dir = dir
		cmd.Stdin = strings.NewReader("hello\n")
		cmd.Stdout = &out
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		cmd.Env = append(os.Environ(), "TMPDIR="+t.TempDir()) // a kill leaves files
		trace, _ := cmd.StderrPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		for lines := bufio.NewScanner(trace); lines.Scan() && !strings.Contains(lines.Text(), "Door#1  starts"); {
		}
		if sig == syscall.SIGKILL {
			syscall.Kill(-cmd.Process.Pid, sig)
		} else {
			cmd.Process.Signal(sig)
		}
		io.Copy(io.Discard, trace) // which ends only when the game has, too
		cmd.Wait()
		return cmd.ProcessState.String(), out.String()
	}

	status, out := run(syscall.SIGINT, "trace", "go", "run", ".")
	if status != "exit status 1" || out != "hello interrupt\n" { // go run makes 1 of any failure
		t.Error(status, out)
	}
	if os.Getenv("FSMGEN_TEST_ALL") == "" {
		return
	}
	if status, _ := run(syscall.SIGINT, "trace", "sh", "-c",
		"go build -o game && exec ./game"); status != "exit status 7" {
		t.Error(status)
	}
	if status, _ := run(syscall.SIGTERM, "trace", "go", "run", "."); status != "signal: terminated" {
		t.Error(status)
	}
	run(syscall.SIGKILL, "trace", "-o", "run.rec", "go", "run", ".")
	story, err := debug.Open(debug.Source{Dir: dir}, filepath.Join(dir, "run.rec"))
	if err != nil {
		t.Fatal(err)
	}
	view := story.View(debug.Query{})
	if view.Instance != 1 || !strings.Contains(view.Notes[0], "no end") {
		t.Errorf("%+v", view)
	}
}
