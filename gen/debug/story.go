package debug

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/fsmgen/fsmgen/gen/debug/internal/model"

	"github.com/fsmgen/fsmgen/gen/debug/internal/probe"
)

// A Story is what has happened to the machines of a run. It is safe for concurrent use.
type Story struct {
	mu      sync.Mutex
	casts   []*cast
	actors  map[actorKey]*actor
	print   Printer // may be nil
	keeps   bool    // whether it keeps earlier moments, and not only the latest
	steps   int     // how many moments there have been, counting the end of a machine as one
	moments int     // how many are kept
	status  string
	edition int // counts how often the source has been read again
	ended   bool
	notes   []string
	dropped int // how many records were lost
	evicted int // how many actors were dropped to save memory
}

// A Printer is given each line of a story as it happens. An urgent line reports a fault, or dropped records.
type Printer func(line string, urgent bool)

// These bound a story's memory.
const (
	maxMoments = 200_000
	maxActors  = 100_000
	maxNotes   = 20
)

// A cast is all machines of one type.
type cast struct {
	*model.Machine
	actors []*actor // by number
	count  int
	latest int64 // when the latest record of any of them was written
}

type actorKey struct {
	machine, process uint32
	instance         int
}

// An actor is one machine.
type actor struct {
	*cast
	identity actorKey
	number   int
	clock    float64
	wall     int64
	past     []*moment // its moments, ending with the present one
	first    int       // how many earlier ones have been dropped
	goneAt   int       // the story's steps when it was stopped, or 0 if it is still there
	step     *step     // the step that is running, if any
	lines    []line    // what has been said for the next moment
	results  []result
}

// A moment is a machine between two steps.
type moment struct {
	probe.Snapshot
	order   int     // its place among all moments of the story
	clock   float64 // the machine's clock when the moment began
	read    float64 // the machine's clock when the snapshot's timers were read
	results []result
	lines   []line // about the step that led to it
	moves   []move // the latest transitions
}

var beforeStart moment

func (a *actor) now() *moment {
	if len(a.past) == 0 {
		return &beforeStart
	}
	return a.past[len(a.past)-1]
}

// NewStory returns an empty story. If it keeps the past, it can be viewed. print may be nil.
func NewStory(machines []*model.Machine, keepsPast bool, print Printer) *Story {
	s := &Story{actors: map[actorKey]*actor{}, keeps: keepsPast, print: print, status: "Running"}
	for _, m := range machines {
		s.casts = append(s.casts, &cast{Machine: m})
	}
	return s
}

// Add takes what a Log has read.
func (s *Story) Add(records []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return eachRecord(records, s.add)
}

// Note adds a notice for the page.
func (s *Story) Note(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.note(text)
}

func (s *Story) note(text string) {
	if len(s.notes) < maxNotes && !slices.Contains(s.notes, text) {
		s.notes = append(s.notes, text)
	}
}

// Begin sets the status that the page shows until the story ends, and the edition of the source.
// A page asks for the chart again when the edition changes.
func (s *Story) Begin(status string, edition int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.status = status
	s.edition = edition
}

// End says that no more will come, and why.
func (s *Story) End(status string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.status = status
	s.ended = true
	for _, c := range s.casts {
		for _, a := range c.actors {
			if a.step != nil {
				s.say(a, line{Tone: alarming, Text: "the program ended during this step"})
				s.commit(a, nil)
			}
		}
	}
}

func (s *Story) add(r *probe.Record) bool {
	if r.Kind == probe.Dropped {
		s.dropped += r.Index
		if s.print != nil {
			s.print(fmt.Sprintf("fsmdebug: %d records were dropped here, because the game was too far ahead",
				r.Index), true)
		}
		for _, a := range s.actors {
			a.step = nil
		}
	}
	i := slices.IndexFunc(s.casts, func(c *cast) bool { return c.ID == r.Machine })
	if i < 0 {
		return true
	} else if !fits(s.casts[i].Machine, r) || !(math.Abs(r.Clock) <= math.MaxFloat64) {
		return false
	}
	key := actorKey{r.Machine, r.Process, r.Instance}
	a := s.actors[key]
	if a == nil {
		if len(s.actors) >= maxActors {
			s.evict()
		}
		s.casts[i].count++
		a = &actor{cast: s.casts[i], identity: key, number: s.casts[i].count}
		s.actors[key] = a
		a.actors = append(a.actors, a)
	}
	a.clock = r.Clock
	a.wall = r.Wall
	a.latest = max(a.latest, r.Wall)
	s.narrate(a, r)
	return true
}

// commit makes a new moment from all that has been said since the last one. If there is no snapshot, the
// machine is unchanged.
func (s *Story) commit(a *actor, snapshot *probe.Snapshot) {
	s.steps++
	m := &moment{Snapshot: a.now().Snapshot, order: s.steps, clock: a.clock, read: a.now().read, moves: a.now().moves}
	if snapshot != nil {
		m.Snapshot = *snapshot
		m.read = a.clock
	}
	if a.step != nil && (a.step.moves != nil || !slices.Equal(m.Leaves, a.now().Leaves)) {
		m.moves = a.step.moves
	}
	if s.keeps {
		m.lines = a.lines
		m.results = slices.Clone(a.results)
		s.moments++
	} else {
		a.past = a.past[:0]
	}
	a.past = append(a.past, m)
	a.step = nil
	a.lines = nil
	if s.moments > maxMoments {
		s.trim()
	}
}

// trim drops the oldest moments of the machines that have the most, so that a quiet one keeps its past beside
// a busy crowd.
func (s *Story) trim() {
	for allowed := maxMoments; s.moments > maxMoments*3/4; allowed = max(1, allowed*3/4) {
		for _, a := range s.actors {
			if extra := len(a.past) - allowed; extra > 0 {
				a.past = slices.Clone(a.past[extra:])
				a.first = a.first + extra
				s.moments = s.moments - extra
			}
		}
	}
}

// evict forgets a quarter of the machines. Those that are gone go first, and then those that have been silent
// longest.
func (s *Story) evict() {
	oldest := slices.SortedFunc(maps.Values(s.actors), func(a, b *actor) int {
		return cmp.Or(min(b.goneAt, 1)-min(a.goneAt, 1), cmp.Compare(a.wall, b.wall))
	})
	for _, a := range oldest[:len(oldest)/4] {
		delete(s.actors, a.identity)
		if s.keeps {
			s.moments -= len(a.past)
		}
		s.evicted++
	}
	for _, c := range s.casts {
		c.actors = slices.DeleteFunc(c.actors, func(a *actor) bool { return s.actors[a.identity] != a })
	}
}
