package main

import (
	"errors"
	"os"
	"runtime"
	"syscall"
	"time"
)

// whenGone calls then once a process has ended. One that cannot be seen at all, as from inside a container, is not watched.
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
		if runtime.GOOS == "windows" { // There any process can be waited for, and none can be asked.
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
