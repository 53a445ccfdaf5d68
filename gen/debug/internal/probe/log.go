package probe

import (
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"
)

// All processes of a run append to one log, so that it has their records in order and outlives a crash or a
// kill. The log is numbered files in a folder. fsmdebug makes some ahead, and removes each that it has read,
// so it stays small. A write is a batch: its length in four bytes, and then whole records. A batch that
// starts at or past SegmentSize does not count, and its writer repeats it in the next file. So nobody needs a
// lock.

const (
	SegmentSize = 4 << 20
	FolderVar   = "FSMDEBUG_LOG"
	TickVar     = "FSMDEBUG_TICK" // how often to tell the clocks, as a time.Duration
)

// A Sink takes records. One that is urgent must not be lost if the process ends now.
type Sink interface {
	Add(r *Record, urgent bool)
}

// mu guards the log and all machines.
var mu sync.Mutex

// shared is nil if fsmdebug has not started this process.
var shared, tickEvery = openLog()

type log struct {
	folder  string
	process uint32
	segment int
	file    *os.File // nil if the next segment is still to be found
	batch   []byte
	records int   // in it
	flushed int64 // when, as in Record.Wall
	dropped int
}

func openLog() (Sink, int64) {
	l := &log{
		folder:  os.Getenv(FolderVar),
		process: uint32(time.Now().UnixMicro()) ^ uint32(os.Getpid())<<16,
		segment: -1,
	}
	if l.folder == "" {
		return nil, 0
	}
	l.Add(&Record{Kind: Hello, Index: os.Getpid()}, true)
	tick, _ := time.ParseDuration(os.Getenv(TickVar)) // without one, each frame tells
	return l, tick.Milliseconds()
}

func (l *log) Add(r *Record, urgent bool) {
	if l.records == 0 {
		l.batch = append(l.batch[:0], 0, 0, 0, 0)
		if l.dropped > 0 {
			l.batch = (&Record{Kind: Dropped, Index: l.dropped}).Append(l.batch)
		}
	}
	r.Process = l.process
	l.batch = r.Append(l.batch)
	l.records = l.records + 1
	if urgent || r.Kind == Ticked && r.Wall-l.flushed > 25 || len(l.batch) > 64<<10 {
		binary.LittleEndian.PutUint32(l.batch, uint32(len(l.batch)-4))
		if l.write() {
			l.dropped = 0
		} else {
			l.dropped += l.records
		}
		l.records = 0
		l.flushed = r.Wall
	}
}

func (l *log) write() bool {
	for l.file != nil || l.findSegment() {
		_, err := l.file.Write(l.batch)
		end, _ := l.file.Seek(0, io.SeekCurrent)
		if err != nil || end-int64(len(l.batch)) < SegmentSize {
			return err == nil
		}
		l.file.Close()
		l.file = nil
	}
	return false
}

// findSegment opens the first file after the full one. If fsmdebug has fallen that far behind, it waits for a
// while, and then gives up until there is room.
func (l *log) findSegment() bool {
	for tries := 0; tries < 500; tries++ {
		entries, err := os.ReadDir(l.folder)
		for _, entry := range entries {
			if n, err := strconv.Atoi(entry.Name()); err == nil && n > l.segment {
				l.file, err = os.OpenFile(filepath.Join(l.folder, entry.Name()), os.O_WRONLY|os.O_APPEND, 0)
				if err == nil {
					l.segment = n
					return true
				}
			}
		}
		if err != nil || l.dropped > 0 {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	return false
}
