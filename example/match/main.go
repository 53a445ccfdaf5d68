// Match serves one match to commands from standard input, such as "ann join" and "ann take 2".
//
//	go run ./example/match [FILE]
//
// It keeps the room in FILE. Stop it and start it again later, and it catches up on the timeouts in between.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"time"
)

func main() {
	room := NewRoom(time.Now())
	keep := func(*Room) error { return nil }
	if len(os.Args) > 1 {
		file := os.Args[1]
		keep = func(r *Room) error { return save(file, r) }
		if err := load(file, room); err != nil {
			log.Fatal(err)
		}
	}
	commands := make(chan string)
	go func() {
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			commands <- lines.Text()
		}
		close(commands)
	}()
	fmt.Println(`two players each type "NAME join", and then "NAME take 2" in turn`)
	if err := serve(room, commands, os.Stdout, keep); err != nil {
		log.Fatal(err)
	}
}

// serve sleeps until a command comes or a timeout is due. It has no frames.
func serve(r *Room, commands <-chan string, out io.Writer, keep func(*Room) error) error {
	for {
		r.CatchUp(time.Now())
		for _, line := range r.News() {
			fmt.Fprintln(out, line)
		}
		if err := keep(r); err != nil || r.Flow.Done() {
			return err
		}
		var timeout <-chan time.Time
		if left, ok := r.Due(); ok {
			timeout = time.After(left)
		}
		select {
		case <-timeout:
		case command, ok := <-commands:
			if !ok {
				return nil
			}
			r.CatchUp(time.Now())
			if err := obey(r, command); err != nil {
				r.say("%s: %v", command, err)
			}
		}
	}
}

func obey(r *Room, command string) error {
	var name, verb string
	var stones int
	n, _ := fmt.Sscan(command, &name, &verb, &stones)
	switch {
	case n == 2 && verb == "join":
		return r.Join(name)
	case n == 3 && verb == "take":
		return r.Take(name, stones)
	}
	return errors.New("unknown command")
}

func save(file string, r *Room) error {
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	if err := os.WriteFile(file+".new", text, 0o644); err != nil {
		return err
	}
	return os.Rename(file+".new", file)
}

// load leaves the room as it is if there is no such file.
func load(file string, r *Room) error {
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return json.Unmarshal(text, r)
}
