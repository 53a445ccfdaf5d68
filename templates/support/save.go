package support

// The manual's page on saving defines the formats. What any release has written must load for ever.

import (
	"errors"
	"hash/crc32"
	"strconv"
)

// Save is a saved machine of any format, split into its names and times.
type Save struct {
	Machine  Word // the machine's own timer, if it has one
	Active   []Word
	Previous string
	History  [][]Word // each a state with history, and then the leaves that it remembers
	Stack    [][]Word // the states of each push, oldest first
	Buffer   []Word
}

// Word is a state or an event in a save.
type Word struct {
	Name      string
	Timer     string // of a state, or the time that a buffered event has left
	marks     string // what the state's timed rules remember
	leaf      bool   // whether the state was a leaf when it was saved
	mayBeLeaf bool   // Format 1 does not say.
}

// Memory points at the leaf that a state with history remembers, for itself or for one of its regions.
type Memory[S interface{}] struct {
	Owner, Region S
	Leaf          *S
}

// Seal ends a save with its checksum.
func Seal(text []byte) []byte {
	sum := crc32.ChecksumIEEE(text)
	text = append(text, "; crc "...)
	return strconv.AppendUint(text, uint64(sum), 16)
}

// Load parses a save and passes it to load, unless the machine had not started.
// The names are the machine's own, and then its earlier ones.
func Load(data []byte, load func(Save) error, clock string, names ...string) error {
	saved, err := parseSave(data, clock, names)
	if err == nil && saved.Active != nil {
		err = load(saved)
	}
	if err != nil {
		return errors.New("cannot load " + names[0] + ": " + err.Error())
	}
	return nil
}

// LoadStates makes the saved states active, and restores the timer of each. Where the save does not agree with
// the tree of states, its leaves decide. A flat machine has no firstLeaf, and one without a clock has no restore.
func LoadStates[S comparable](
	words []Word,
	parse func(string) (S, error),
	firstLeaf func(S) S,
	activate func(S),
	in func(S) bool,
	restore func(S, Word) error,
) error {
	states := make([]S, 0, 16)
	for i, word := range words {
		s, err := parse(word.Name)
		if err != nil {
			return errors.New("there is no state " + strconv.Quote(word.Name) +
				": if it was renamed or removed, put //fsm:was " + word.Name + " on the state that takes its place")
		}
		states = append(states, s)
		if word.mayBeLeaf && (firstLeaf == nil || firstLeaf(s) == s) {
			words[i].leaf = true
		}
	}
	for _, leaves := range [...]bool{false, true} { // The leaves come last, and so have the last word.
		for i, s := range states {
			if words[i].leaf == leaves {
				activate(s)
			}
		}
	}
	for i := len(states) - 1; i >= 0; i-- { // If two states have become one, the outer one's timer wins.
		active := in(states[i])
		if !active && words[i].leaf {
			return errors.New(words[i].Name + " cannot be active together with " + words[len(words)-1].Name)
		}
		if !active || restore == nil {
			continue
		}
		if err := restore(states[i], words[i]); err != nil {
			return err
		}
	}
	return nil
}
