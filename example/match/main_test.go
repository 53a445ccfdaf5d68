package main

import (
	"fmt"
	"hash/crc32"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// play serves a room in fake time. Each line of the script is a command, or a time to wait.
func play(t *testing.T, r *Room, keep func(*Room) error, script ...string) string {
	commands := make(chan string)
	served := make(chan error)
	var out strings.Builder
	go func() { served <- serve(r, commands, &out, keep) }()
	for _, line := range script {
		if pause, err := time.ParseDuration(line); err == nil {
			time.Sleep(pause)
		} else {
			commands <- line
		}
	}
	synctest.Wait()
	close(commands)
	if err := <-served; err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func forget(*Room) error { return nil }

func TestAMatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		got := play(t, NewRoom(time.Now()), forget,
			"ann join", "ann take 1", "10s", "bob join", "cat join", "bob take 1", "ann take 4", "ann take 3",
			"50s", "ann take 1", "bob take 3")
		want := `0s ann take 1: not now
10s ann to take from 7
10s cat join: not now
10s bob take 1: not your turn
10s ann take 4: take one to three stones, and no more than there are
10s bob to take from 4
30s bob, hurry up
50s bob, hurry up
55s bob misses a turn
55s ann to take from 4
1m0s bob to take from 3
1m0s bob wins
`
		if got != want {
			t.Errorf("got\n%s", got)
		}
	})
}

func TestDowntimeChangesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		want := play(t, NewRoom(time.Now()), forget, "ann join", "bob join", "1h")

		file := filepath.Join(t.TempDir(), "room.json")
		got := play(t, NewRoom(time.Now()), func(r *Room) error { return save(file, r) }, "ann join", "bob join", "25s")
		time.Sleep(time.Hour)
		var r Room
		if err := load(file, &r); err != nil {
			t.Fatal(err)
		}
		got += play(t, &r, forget)
		if got != want || !strings.HasSuffix(got, "2m15s bob wins\n") {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	})
}

func TestASaveSurvivesARename(t *testing.T) {
	saved := "fsmgen 2 Flow; clock duration; active Gathering=4m0s; previous Gathering"
	var flow Flow
	err := flow.UnmarshalText(fmt.Appendf(nil, "%s; crc %x", saved, crc32.ChecksumIEEE([]byte(saved))))
	if left, _ := flow.Due(); err != nil || !flow.In(Lobby) || left != time.Minute {
		t.Errorf("got %v with %v left, and error %v", flow, left, err)
	}
}
