// Swarm is 1,000 entities that change state about once a second, for measuring fsmdebug.
// It plays a number of frames, at 60 a second or as fast as it can, and prints how long they took.
package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"
)

//fsm:machine Brain
//fsm:events Event
//fsm:context b *Bee
//fsm:crowd updateBees []Bee
//fsm:on Stamp do b.stamp = at
//fsm:partial
type State uint8

const (
	//fsm:initial
	//fsm:after b.dither() -> Flying
	Resting State = iota

	//fsm:update b.x += 7
	//fsm:when b.x > 400 -> Feeding
	Flying

	//fsm:after 900ms -> Resting do b.x = 0
	Feeding
)

type Event uint8

// Stamp carries the wall clock, so that a page can tell how far behind it is.
//
//fsm:params at int64
const Stamp Event = 0

type Bee struct {
	brain Brain
	x     int
	stamp int64
}

func (*Bee) dither() time.Duration { return rand.N(2 * time.Second) }

func main() {
	frames := flag.Int("frames", 600, "")
	paced := flag.Bool("paced", true, "")
	flag.Parse()
	const frame = time.Second / 60
	bees := make([]Bee, 1000)
	work := make([]time.Duration, *frames)
	start := time.Now()
	for i := range work {
		began := time.Now()
		if i%6 == 0 {
			bees[0].brain.FireStamp(&bees[0], began.UnixMilli())
		}
		updateBees(bees, frame)
		work[i] = time.Since(began)
		if *paced {
			time.Sleep(time.Until(start.Add(time.Duration(i+1) * frame)))
		}
	}
	slices.Sort(work)
	fmt.Printf("%.1f frames a second; a frame's work takes %v, and %v at the 99th percentile\n",
		float64(*frames)/time.Since(start).Seconds(), work[*frames/2].Round(time.Microsecond),
		work[*frames*99/100].Round(time.Microsecond))
}
