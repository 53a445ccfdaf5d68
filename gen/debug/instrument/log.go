package instrument

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsmgen/fsmgen/gen/debug/internal/probe"
)

// A Log reads the records that the processes of a run write. Package probe describes the format.
type Log struct {
	Folder  string
	segment int
	file    *os.File
	offset  int    // the position of unread[0] in the file
	unread  []byte // part of a batch
}

// segmentsAhead bounds how far the game can be ahead of the reader.
const segmentsAhead = 32

func NewLog(folder string) (*Log, error) {
	l := &Log{Folder: folder}
	err := os.Mkdir(folder, 0o700)
	for n := range segmentsAhead {
		err = errors.Join(err, os.WriteFile(l.path(n), nil, 0o600))
	}
	if err == nil {
		l.file, err = os.Open(l.path(0))
	}
	return l, err
}

func (l *Log) path(segment int) string { return filepath.Join(l.Folder, fmt.Sprintf("%09d", segment)) }

func (l *Log) Close() { l.file.Close() }

// Follow passes records to take as they come, some at a time, and never half of one. Once ended is closed, it
// passes on the remaining records and returns.
func (l *Log) Follow(ended <-chan struct{}, take func(records []byte) error) error {
	for last := false; ; {
		records, err := l.read()
		if err == nil && len(records) > 0 {
			err = take(records)
		}
		if err != nil || last && len(records) == 0 {
			return err
		}
		if len(records) == 0 {
			select {
			case <-ended:
				last = true
			case <-time.After(5 * time.Millisecond):
			}
		}
	}
}

// read returns some of the records that have come since the last call, or none if there are none.
func (l *Log) read() (records []byte, err error) {
	for len(records) == 0 {
		l.unread = slices.Grow(l.unread, 128<<10)
		n, err := l.file.Read(l.unread[len(l.unread):cap(l.unread)])
		if err == io.EOF {
			break
		} else if err != nil {
			return nil, err
		}
		rest := l.unread[:len(l.unread)+n]
		for l.offset < probe.SegmentSize && len(rest) >= 4 && len(rest)-4 >= int(binary.LittleEndian.Uint32(rest)) {
			size := 4 + int(binary.LittleEndian.Uint32(rest))
			records = append(records, rest[4:size]...)
			rest = rest[size:]
			l.offset = l.offset + size
		}
		l.unread = append(l.unread[:0], rest...)
		if l.offset >= probe.SegmentSize {
			return records, l.next()
		}
	}
	return records, nil
}

func (l *Log) next() (err error) {
	l.file.Close()
	os.Remove(l.path(l.segment)) // on Windows it stays if an idle process has it open
	l.segment = l.segment + 1
	l.offset = 0
	l.unread = l.unread[:0]
	l.file, err = os.Open(l.path(l.segment))
	return errors.Join(err, os.WriteFile(l.path(l.segment+segmentsAhead-1), nil, 0o600))
}
