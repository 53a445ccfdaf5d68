package main

import (
	"slices"
	"testing"
	"time"
)

func Example() {
	main()
	// Output:
	// (the knight walks up to the gate)
	// (knock)
	// (knock)
	// (knock)
	// Who goes there?
	// saved in Answer
	// A friend.
	// (chains rattle)
	// Then come in, friend.
	// (the knight walks in)
	// (the gate slams shut)
	// (the guard laughs)
	// inside: true
}

func TestTimingIsTheSameAtAnyFrameRate(t *testing.T) {
	const total = 6 * time.Second
	var once Stage
	once.Scene.Update(&once, total)
	if !once.Scene.In(Challenge) || once.Scene.Elapsed() != 300*time.Millisecond {
		t.Fatal(once.Scene, once.Scene.Elapsed())
	}
	for _, rate := range []time.Duration{7, 60, 144} {
		var s Stage
		for left := total; left > 0; left -= time.Second / rate {
			s.Scene.Update(&s, min(left, time.Second/rate))
		}
		if s.Scene != once.Scene || !slices.Equal(s.cues, once.cues) {
			t.Error(rate, s.Scene, s.Scene.Elapsed(), s.cues)
		}
	}
}

func TestEveryStepCanBeSkipped(t *testing.T) {
	for _, step := range StepValues() {
		var s Stage
		s.Scene.StartIn(&s, step)
		s.Scene.Fire(&s, Skip)
		if !s.Scene.Done() || !s.KnightIsInside {
			t.Error(step, "leads to", s.Scene)
		}
	}
}

// BenchmarkFrame times the two calls of a frame in which the scene waits for the player.
func BenchmarkFrame(b *testing.B) {
	var s Stage
	s.Scene.StartIn(&s, Challenge)
	b.Run("Update", func(b *testing.B) {
		for b.Loop() {
			s.Scene.Update(&s, time.Second/60)
		}
	})
	b.Run("Draw", func(b *testing.B) {
		var frame Frame
		for b.Loop() {
			s.Scene.Draw(&s, &frame)
		}
	})
}
