package main

import (
	"testing"
	"time"
)

func FuzzHero(f *testing.F) {
	f.Add([]byte{0, 200, 1, 3, 2, 255})
	f.Fuzz(func(t *testing.T, input []byte) {
		p := &Player{stamina: 2}
		events := InputValues()
		for _, b := range input {
			if b < 128 {
				p.body.Fire(p, events[int(b)%len(events)])
			} else {
				p.body.Update(p, time.Duration(b)*time.Millisecond)
			}
			if p.stamina < 0 {
				t.Fatal("the hero has jumped without stamina, and is in", p.body)
			}
		}
	})
}
