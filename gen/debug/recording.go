package debug

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/debug/internal/model"
)

// A recording begins with the line in magic, and goes on with chunks. Each chunk has a length and a CRC-32,
// of four bytes each, and then that many bytes of data. The first chunk is a heading in JSON, the last is
// empty, and the others hold records. The names of states and rules are not recorded, but come from the
// source.
const magic = "fsmdebug recording 1\n"

type heading struct {
	Tags, Target string
	Machines     []recorded
}

type recorded struct {
	Package, Name string
	ID            uint32
}

// A Recorder writes a recording. It writes each chunk in one call, so the chunks stay whole if it is killed.
type Recorder struct{ file *os.File }

// NewRecorder starts a recording of a run of the machines. It overwrites only a file that is empty, or
// another recording.
func NewRecorder(path string, source model.Source, machines []*model.Machine) (*Recorder, error) {
	if old, err := os.Open(path); err == nil {
		start, _ := io.ReadAll(io.LimitReader(old, int64(len(magic)))) // If it cannot be read, Create fails too.
		old.Close()
		if len(start) > 0 && !strings.HasPrefix(string(start), "fsmdebug recording") {
			return nil, fmt.Errorf("%s exists, and is no recording: choose another name", path)
		}
	}
	h := heading{Tags: source.Tags, Target: source.Target}
	for _, m := range machines {
		h.Machines = append(h.Machines, recorded{m.PackagePath, m.Name, m.ID})
	}
	text, _ := json.Marshal(h)
	file, err := os.Create(path)
	if err == nil {
		_, err = file.Write(append([]byte(magic), chunk(text)...))
	}
	return &Recorder{file}, err
}

func chunk(data []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, uint32(len(data))),
		crc32.Checksum(data, crc32.IEEETable)^chunkSalt), data...)
}

// chunkSalt keeps a run of zeros from passing for the last chunk.
const chunkSalt = 0x66736d21

// Add records what a Log has read.
func (r *Recorder) Add(records []byte) error {
	_, err := r.file.Write(chunk(records))
	return err
}

// Close ends the recording.
func (r *Recorder) Close() error { return errors.Join(r.Add(nil), r.file.Close()) }

// maxChunk is far more than a Log reads at once.
const maxChunk = 64 << 20

// nextChunk reads one chunk. It returns io.EOF only if the file ends between two chunks.
func nextChunk(from io.Reader) ([]byte, error) {
	var head [8]byte
	if _, err := io.ReadFull(from, head[:]); err != nil {
		return nil, err
	}
	size := binary.LittleEndian.Uint32(head[:])
	data, err := io.ReadAll(io.LimitReader(from, int64(min(size, maxChunk))))
	switch {
	case err == nil && len(data) < int(size):
		err = io.ErrUnexpectedEOF
	case err == nil && !bytes.Equal(chunk(data)[:8], head[:]):
		err = errors.New("a checksum is wrong")
	}
	return data, err
}

// Open reads a recording into a story, given where its source is.
func Open(source model.Source, path string) (*Story, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	from := bufio.NewReader(file)
	if start, _ := from.Peek(len(magic)); string(start) != magic {
		return nil, fmt.Errorf("%s is no recording that this fsmdebug can read: make one with fsmdebug trace -o", path)
	}
	from.Discard(len(magic))
	damaged := func(cause error) error {
		if errors.Is(cause, io.ErrUnexpectedEOF) || cause == io.EOF {
			cause = errors.New("it is cut off")
		}
		return fmt.Errorf("%s is damaged: %w", path, cause)
	}

	var h heading
	text, err := nextChunk(from)
	err = cmp.Or(err, json.Unmarshal(text, &h))
	if err != nil {
		return nil, damaged(err)
	}
	machines, err := h.load(source)
	if err != nil {
		return nil,
			fmt.Errorf("%s was made from other source: %w\n\trun this in the game's "+
				"module, as it was then, or record again", path, err)
	}
	story := NewStory(machines, true, nil)
	for {
		records, err := nextChunk(from)
		if err == io.EOF {
			story.Note("The recording has no end, as when fsmdebug is killed. This is all that it has.")
		} else {
			err = cmp.Or(err, story.Add(records))
			if err != nil {
				return nil, damaged(err)
			}
		}
		if len(records) == 0 {
			story.End("A recording")
			return story, nil
		}
	}
}

// load returns the recorded machines, if the source still has them as they were.
func (h heading) load(source model.Source) ([]*model.Machine, error) {
	var paths []string
	for _, r := range h.Machines {
		if r.Package == "" || strings.HasPrefix(r.Package, "-") {
			return nil, fmt.Errorf("%q is no package", r.Package)
		}
		paths = append(paths, strings.TrimSuffix(r.Package, "_test"))
	}
	only := source.Only
	source.Tags = h.Tags
	source.Target = h.Target
	source.Only = nil
	units, all, err := source.Load(false, slices.Compact(paths))
	if err != nil {
		return nil, err
	}
	var machines []*model.Machine
	for _, r := range h.Machines {
		i := slices.IndexFunc(all, func(m *model.Machine) bool {
			return m.PackagePath == r.Package && m.Name == r.Name
		})
		switch {
		case only != nil && !slices.Contains(only, r.Name):
		case i < 0:
			return nil, fmt.Errorf("%s has no sound machine %s", r.Package, r.Name)
		case all[i].ID != r.ID:
			return nil, fmt.Errorf("the directives of %s, at %s, have changed", r.Name, model.Place(all[i].Pos))
		default:
			machines = append(machines, all[i])
		}
	}
	source.Only = only
	return machines, source.CheckNames(units)
}
