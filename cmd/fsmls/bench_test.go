package main

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// openGame opens a package of 50,000 lines in some files, whose machine has 40 states and uses Ebitengine.
func openGame(b *testing.B, files int) *client {
	read := func(name string) string {
		text, err := os.ReadFile("../../example/arena/play/" + name)
		if err != nil {
			b.Fatal(err)
		}
		return string(text)
	}
	requires := slices.DeleteFunc(strings.SplitAfter(read("go.mod"), "\n"), func(line string) bool {
		return strings.Contains(line, "fsmgen")
	})
	all := map[string]string{"go.mod": "module game\n" + strings.Join(requires, ""), "go.sum": read("go.sum")}
	const header = "package game\n\nimport \"github.com/hajimehoshi/ebiten/v2\"\n\n"
	game := header + `//fsm:machine Hero
//fsm:events Input
//fsm:context p *Player
//fsm:partial
type State uint8

type Input uint8

const Jump Input = 0

type Player struct {
	hp     int
	sprite *ebiten.Image
	first  Thing0
}

const (
	//fsm:initial
`
	for i := range 40 {
		game += fmt.Sprintf("\t//fsm:enter p.sprite.Clear(); p.hp += %d\n\t//fsm:when "+
			"ebiten.IsKeyPressed(ebiten.KeyA) -> S%d\n\t//fsm:on Jump if p.hp > 1 -> S0\n\tS%[1]d State = %[1]d\n", i, (i+1)%40)
	}
	all["f0.go"] = game + ")\n"
	for i := range 5000 {
		name := fmt.Sprintf("f%d.go", i%files)
		all[name] = cmp.Or(all[name], header) + fmt.Sprintf(`
// Thing%[1]d is in the game.
type Thing%[1]d struct{ image *ebiten.Image }

func (p *Player) draw%[1]d(t *Thing%[1]d, screen *ebiten.Image) {
	for i := range p.hp {
		screen.DrawImage(t.image, &ebiten.DrawImageOptions{Filter: ebiten.Filter(i %% 2)})
	}
	p.hp = max(p.hp-%[1]d, 0)
}
`, i)
	}
	c := newClient(b, all)
	c.open("f0.go", all["f0.go"])
	if problems := c.diagnostics("f0.go"); len(problems) > 0 {
		b.Fatal(problems)
	}
	c.call("workspace/executeCommand", generateCommand(), nil)
	return c
}

// edits is a round of typing that goes through each kind of problem, and ends where it began.
var edits = []string{
	"p.hp > 1 -> S0", "p. -> S0", "p.h -> S0", "p.hp -> S0", "p.hp > -> S0", "p.hp > 2 -> S", "p.hp > 2 -> S1",
}

// BenchmarkEdit times an edit until its diagnostics and its completions have both come. Run it with
// -benchtime 10000x to see that memory is flat.
func BenchmarkEdit(b *testing.B) {
	for _, files := range []int{50, 1} {
		b.Run(fmt.Sprint(files, "_files"), func(b *testing.B) {
			c := openGame(b, files)
			var times []time.Duration
			var early float64
			for i := 0; b.Loop(); i++ {
				start := time.Now()
				place := c.change("f0.go", "if "+edits[i%len(edits)],
					"if "+strings.Replace(edits[(i+1)%len(edits)], "p.", "p.‸", 1))
				if len(c.labels(place)) == 0 {
					b.Fatal("there are no completions")
				}
				c.diagnostics("f0.go")
				times = append(times, time.Since(start))
				if i == 2*len(edits) {
					early = heap()
				}
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
			b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
			b.ReportMetric(early, "MB-at-first")
			b.ReportMetric(heap(), "MB-at-last")
		})
	}
}

func heap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / 1e6
}
