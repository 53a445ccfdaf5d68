package main

import (
	"os"
	"syscall"
)

func peakMegabytes(process *os.ProcessState) float64 {
	return float64(process.SysUsage().(*syscall.Rusage).Maxrss) / 1024
}
