package main

import (
	"errors"
	"os"
	"runtime"
	"syscall"
	"time"
)

// whenGone calls then once a process has ended. It does not watch a process that it cannot see at all, as
// from inside a container.
func whenGone(pid int, then func()) {
	if pid <= 0 {
		return
	}
	process, err := os.FindProcess(pid)
	if err != nil || hasEnded(process) {
		return
	}
	go func() {
		defer then()
		if runtime.GOOS == "windows" { // Windows lets us wait for any process, but not send it a test signal.
			_, _ = process.Wait()
			return
		}
		for !hasEnded(process) {
			time.Sleep(time.Second)
		}
	}()
}

func hasEnded(process *os.Process) bool {
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
