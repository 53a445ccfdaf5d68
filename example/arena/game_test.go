package arena

import (
	"math/rand/v2"
	"testing"
)

func randomPads(n int) []Pad {
	random := rand.New(rand.NewPCG(1, 1))
	pads := make([]Pad, n)
	for i := range pads {
		pads[i] = Pad{Move: 1 - min(1, i/90%4), Jump: random.IntN(150) == 0, Slash: random.IntN(40) == 0}
	}
	return pads
}

func play(g *Game, pads []Pad) {
	for _, pad := range pads {
		g.Step(pad)
	}
}

func TestRewindAndSaveChangeNothing(t *testing.T) {
	pads := randomPads(400)
	straight := Game{World: NewWorld(7)}
	play(&straight, pads)
	if straight.Score == 0 || straight.Hero.Health == 5 || straight.Match.Done() {
		t.Fatalf("the match is too dull to prove anything: %+v", straight.World)
	}

	for cut := 60; cut < len(pads); cut += 20 {
		g := Game{World: NewWorld(7)}
		play(&g, pads[:cut])
		for range 60 {
			g.Step(Pad{Rewind: true})
		}
		save, err := g.Save()
		if err != nil {
			t.Fatal(err)
		}
		var loaded Game
		if err := loaded.Load(save); err != nil {
			t.Fatal(err)
		}
		play(&loaded, pads[cut-60:])
		if loaded.World != straight.World {
			t.Errorf("a rewind and a save at frame %d change the match", cut)
		}
	}
}

func TestPauseStopsTheWorld(t *testing.T) {
	g := Game{World: NewWorld(7)}
	play(&g, append(randomPads(100), Pad{Pause: true}))
	hero := g.Hero
	enemies := g.Enemies
	play(&g, randomPads(100))
	if !g.Match.In(Paused) || g.Hero != hero || g.Enemies != enemies {
		t.Error("the world moves during a pause")
	}
}

func TestAnIdleHeroLoses(t *testing.T) {
	g := Game{World: NewWorld(7)}
	g.Hero.Y = 0
	play(&g, make([]Pad, 60*60))
	if !g.Match.In(Lost) {
		t.Errorf("after a minute the match is %v, with health %d", g.Match, g.Hero.Health)
	}
}

func TestABigEnemySplits(t *testing.T) {
	g := Game{World: NewWorld(7)}
	big := &g.Enemies[0]
	big.Brain.Fire(big, &g.World, Struck)
	big.Brain.Fire(big, &g.World, Struck)
	play(&g, make([]Pad, 2))
	halves := g.Crowd()[firstEnemies:]
	if len(halves) != 2 || !halves[0].Brain.In(Panting) || halves[0].X >= halves[1].X || halves[0].Big {
		t.Errorf("the halves are %+v", halves)
	}
}
