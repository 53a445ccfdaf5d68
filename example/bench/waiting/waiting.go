// Package waiting is entities that spend most frames waiting on timers, generated and hand-written.
package waiting

// A World is the same entities twice. Generated and Hand each play one frame.
type World struct {
	Generated, Hand func()
	Equal           func() bool
}

// Cases are the worlds to time.
var Cases = []struct {
	Name     string
	Entities int
	New      func(entities int) World
}{
	{"`Update` on one machine with regions, by frames", 600, oneTower},
	{"`Update` on regions", 20_000, towers(towerLoop)},
	{"`crowd` on regions", 20_000, towers(func(all []Tower) { UpdateTowers(all, frame) })},
	{"`Update` on a flat machine", 100_000, sentries(sentryLoop)},
	{"`crowd` on a flat machine", 100_000, sentries(func(all []Sentry) { UpdateSentries(all, 1) })},
	{"`Update` with a float clock", 100, lamps},
	{"`Update` with a float clock", 20_000, lamps},
}

// equal reports whether same holds for the entities at each index.
func equal[G, H any](generated []G, hand []H, same func(*G, *H) bool) func() bool {
	return func() bool {
		for i := range generated {
			if !same(&generated[i], &hand[i]) {
				return false
			}
		}
		return true
	}
}
