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

// passOn sends a signal to those of the processes that are in this one's group, unless the terminal has sent it to them all.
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

// repeat ends this process as the command has ended.
func (e exit) repeat() {
	if e.signal == unix.SIGINT || e.signal == unix.SIGTERM || e.signal == unix.SIGHUP || e.signal == unix.SIGKILL { // the others would print Go's stacks
		signal.Reset(e.signal)
		_ = unix.Kill(os.Getpid(), e.signal.(syscall.Signal)) // else the status will do
		time.Sleep(time.Second)
	}
	os.Exit(e.code)
}
