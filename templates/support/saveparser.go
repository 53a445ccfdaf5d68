package support

import (
	"errors"
	"hash/crc32"
	"strconv"
	"strings"
)

// newestFormat is the version of the format that this code writes.
const newestFormat = 2

// parseSave checks a save against a machine's clock and names, and splits it. If the machine had not started,
// it has no active states.
func parseSave(data []byte, clock string, names []string) (Save, error) {
	var saved Save
	text := strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff"))
	body, sum, _ := strings.Cut(text, "; crc ")
	head, clauses, _ := strings.Cut(body, "; ")
	version, name, err := parseHead(head)
	if err != nil {
		return saved, err
	}
	var room [8]byte // With this, the digits need no allocation.
	digits := strconv.AppendUint(room[:0], uint64(crc32.ChecksumIEEE([]byte(body))), 16)
	if sum != string(digits) {
		return saved, errors.New("the save is damaged or cut short: its checksum does not match")
	}
	for len(names) > 0 && names[0] != name {
		names = names[1:]
	}
	if len(names) == 0 {
		return saved, errors.New("the save is of another machine, " + strconv.Quote(name) +
			": if that was renamed, put //fsm:was " + name + " on the state type")
	}

	more := clauses != "unstarted"
	for more && err == nil {
		var clause string
		clause, clauses, more = strings.Cut(clauses, "; ")
		savedClock, isClock := strings.CutPrefix(clause, "clock ")
		if !isClock || saved.Active != nil || !more {
			err = saved.add(clause, name, version)
		} else if clock != "" && savedClock != clock {
			err = errors.New("the save's clock is of the kind " + savedClock + ", and the machine's of the kind " +
				clock)
		}
	}
	return saved, err
}

// parseHead reads the first clause of a save, which has the format's version and the machine's name.
func parseHead(head string) (version int, name string, err error) {
	head, isOurs := strings.CutPrefix(head, "fsmgen ")
	format, name, _ := strings.Cut(head, " ")
	version, err = strconv.Atoi(format)
	if !isOurs || err != nil || version < 1 {
		return 0, "", errors.New("the text is not a saved machine")
	}
	if version > newestFormat {
		return 0, "", errors.New("the save has format version " + format + ", which is newer than this program")
	}
	return version, name, nil
}

// add adds one clause to the save. The active states must come first, and only once.
func (saved *Save) add(clause, machine string, version int) error {
	kind, rest, _ := strings.Cut(clause, " ")
	started := saved.Active != nil
	if kind == "previous" && started {
		saved.Previous = rest
		return nil
	}
	words, err := parseWords(rest, version)
	if err != nil {
		return err
	}
	if kind == "active" && len(words) > 1 && words[0].Name == machine {
		saved.Machine = words[0]
		words = words[1:]
	}
	hasWords := len(words) > 0
	switch {
	case hasWords && !started && kind == "active":
		saved.Active = words
	case hasWords && started && kind == "history":
		saved.History = append(saved.History, words)
	case hasWords && started && kind == "stack":
		saved.Stack = append(saved.Stack, words)
	case hasWords && started && kind == "buffer":
		saved.Buffer = append(saved.Buffer, words...)
	default:
		return errors.New("unexpected " + strconv.Quote(clause))
	}
	return nil
}

// parseWords splits a clause at each space and slash.
// In format 1, what a rule remembers is a word of its own. Here it joins the word of the rule's state.
func parseWords(text string, version int) ([]Word, error) {
	words := make([]Word, 0, 1+strings.Count(text, " ")+strings.Count(text, "/"))
	for start := 0; start < len(text); {
		end := start
		for end < len(text) && text[end] != ' ' && text[end] != '/' {
			end++
		}
		written := text[start:end]
		start = end + 1

		word := Word{leaf: end == len(text) || text[end] == ' ' && version > 1, mayBeLeaf: version == 1}
		word.Name, word.marks, _ = strings.Cut(written, "#")
		word.Name, word.Timer, _ = strings.Cut(word.Name, "=")
		if version > 1 || word.marks == "" {
			words = append(words, word)
			continue
		}
		owner := len(words) - 1
		for owner >= 0 && words[owner].Name != word.Name {
			owner--
		}
		if owner < 0 {
			return nil, errors.New("the owner of " + strconv.Quote(written) + " is not active")
		}
		words[owner].marks = strings.TrimPrefix(words[owner].marks+"#"+word.marks, "#")
		words[len(words)-1].leaf = word.leaf
	}
	return words, nil
}
