//go:build unix

package main

import (
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

var passedOn = []os.Signal{unix.SIGINT, unix.SIGQUIT, unix.SIGTERM, unix.SIGHUP, unix.SIGUSR1, unix.SIGUSR2}

// passOn sends a signal to each of the processes that is in our own process group. It does nothing if the
// terminal has sent the signal, because the whole group has then got it already.
func passOn(sig os.Signal, ids []int) {
	own, _ := unix.Getpgid(0)
	terminal, err := os.Open("/dev/tty")
	if err == nil && (sig == unix.SIGINT || sig == unix.SIGQUIT) {
		defer terminal.Close()
		foreground, _ := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
		if foreground == own {
			return
		}
	}
	for _, id := range ids {
		if group, _ := unix.Getpgid(id); group == own && id > 0 {
			_ = unix.Kill(id, sig.(syscall.Signal)) // it may have just ended
		}
	}
}

// repeat ends this process in the same way as the command ended.
func (e exit) repeat() {
	// Any other signal would make Go print its stacks.
	if e.signal == unix.SIGINT || e.signal == unix.SIGTERM || e.signal == unix.SIGHUP || e.signal == unix.SIGKILL {
		signal.Reset(e.signal)
		_ = unix.Kill(os.Getpid(), e.signal.(syscall.Signal)) // If this fails, the exit status is used instead.
		time.Sleep(time.Second)
	}
	os.Exit(e.code)
}
