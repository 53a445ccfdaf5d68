package main

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"sync"
	"syscall"

	"github.com/fsmgen/fsmgen/gen/debug"
	"github.com/fsmgen/fsmgen/gen/debug/instrument"
)

// An exit is how a command has ended.
type exit struct {
	code        int
	signal      os.Signal // the signal that killed it, if any
	interrupted bool      // whether fsmdebug got a signal while it ran
}

func (e exit) String() string {
	if e.signal != nil {
		return "the signal " + e.signal.String()
	}
	return "status " + strconv.Itoa(e.code)
}

// execute runs the user's command with the instrumented machines, and passes their records to take and to any
// recording.
func execute(o options, build *instrument.Build, take func(records []byte) error) (status exit, err error) {
	record := func([]byte) error { return nil }
	if o.output != "" {
		var recorder *debug.Recorder
		recorder, err = debug.NewRecorder(o.output, build.Source, build.Machines)
		if err != nil {
			return status, err
		}
		record = recorder.Add
		defer func() { err = errors.Join(err, recorder.Close()) }()
	}

	signals := make(chan os.Signal, 8)
	signal.Notify(signals, passedOn...)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a closed pipe must not end fsmdebug before its command
	defer signal.Stop(signals)
	cmd := exec.Command(o.args[0], o.args[1:]...)
	cmd.Stdin = os.Stdin
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	cmd.Env = append(os.Environ(), build.Env...)
	if err := cmd.Start(); err != nil {
		return status, err
	}

	var games sync.Map // the IDs of the instrumented processes
	ended := make(chan struct{})
	followed := make(chan error)
	go func() {
		followed <- build.Log.Follow(ended, func(records []byte) error {
			for _, id := range debug.Processes(records) {
				games.Store(id, true)
			}
			return errors.Join(record(records), take(records))
		})
	}()
	go func() {
		_ = cmd.Wait() // Its ProcessState has all that we need.
		close(ended)
	}()
	for {
		select {
		case sig := <-signals:
			status.interrupted = true
			ids := []int{cmd.Process.Pid}
			for id := range games.Range { // go run does not pass signals on to the game.
				if id != cmd.Process.Pid {
					ids = append(ids, id.(int))
				}
			}
			passOn(sig, ids)
		case <-ended:
			status.code = cmd.ProcessState.ExitCode()
			state, ok := cmd.ProcessState.Sys().(syscall.WaitStatus)
			if ok && state.Signaled() {
				status.code = 128 + int(state.Signal())
				status.signal = state.Signal()
			}
			signal.Stop(signals)
			if len(signals) > 0 {
				status.interrupted = true
			}
			return status, <-followed
		}
	}
}
