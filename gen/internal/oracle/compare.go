package oracle

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"
)

// Compare drives a generated machine and the interpreter through the same random calls,
// saving and loading between them, and returns the first difference.
func Compare(c *Chart, stackSize int, subject func(*World) Subject) error {
	for run := range 4 {
		got := NewWorld(c, run)
		want := NewWorld(c, run)
		got.Subject = subject(got)
		interpreter := NewInterpreter(c, want, stackSize)
		want.Subject = interpreter
		saver := got.Subject.(Saver)
		var saves []string
		for range 120 {
			if err := callBoth(got, want); err != nil {
				return err
			}
			if err := saver.Reload(); err != nil {
				return err
			}
			saves = append(saves, saver.Save())
			if interpreter.runaways > 1 { // Its done rules go round without end, which is slow and shows nothing new.
				break
			}
		}
		if err := loadForgeries(got, saves, run); err != nil {
			return err
		}
	}
	return nil
}

// callBoth makes the same random call in two worlds, and returns the first difference.
func callBoth(got, want *World) error {
	before := got.Subject.(Saver).Save()
	got.Log = nil
	want.Log = nil
	got.Call()
	want.Call()
	for i := range min(len(got.Log), len(want.Log)) { // the last line of each is the call's own
		if got.Log[i] != want.Log[i] {
			return fmt.Errorf("from %s\nafter %q\ngenerated:   %s\ninterpreted: %s",
				before, got.Log[max(0, i-1):i], got.Log[i], want.Log[i])
		}
	}
	return nil
}

// loadForgeries shuffles words between saves, gives the results valid checksums, and loads them. Whatever is
// accepted must be a machine that can be saved, loaded and run.
func loadForgeries(w *World, saves []string, seed int) error {
	random := rand.New(rand.NewPCG(uint64(seed), 11))
	wordsOfAny := func() []string {
		body, _, _ := strings.Cut(saves[random.IntN(len(saves))], "; crc ")
		return strings.Fields(strings.ReplaceAll(body, "/", "/ "))
	}
	saver := w.Subject.(Saver)
	for range min(100, len(saves)) {
		w.Log = nil
		words := wordsOfAny()
		others := wordsOfAny()
		at := 3 + random.IntN(len(words)-3)
		from := 3 + random.IntN(len(others)-3)
		words = slices.Replace(words, at, min(len(words), at+random.IntN(3)),
			others[from:min(len(others), from+random.IntN(4))]...)
		if saver.Load(Seal(strings.ReplaceAll(strings.Join(words, " "), "/ ", "/"))) != nil {
			continue
		}
		for range 3 {
			if err := saver.Reload(); err != nil {
				return fmt.Errorf("after loading %s: %w", words, err)
			}
			w.Call()
			if w.Panicked {
				break
			}
		}
	}
	return nil
}

// Seal ends the text of a save with its checksum.
func Seal(text string) string {
	return fmt.Sprintf("%s; crc %x", text, crc32.ChecksumIEEE([]byte(text)))
}
