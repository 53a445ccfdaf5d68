package main

import (
	"fmt"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/fsmgen/fsmgen/example/arena"
)

const (
	margin, groundLevel     = 20, 240 // in pixels
	letterWidth, lineHeight = 6, 13
)

var (
	sky, stone   = color.RGBA{24, 28, 44, 255}, color.RGBA{90, 96, 120, 255}
	tunic, steel = color.RGBA{90, 170, 255, 255}, color.RGBA{240, 240, 240, 255}

	moods = map[arena.EnemyState]color.RGBA{
		arena.Wandering: {110, 190, 110, 255}, arena.Hunting: {240, 170, 60, 255},
		arena.Rearing: {255, 70, 70, 255}, arena.Panting: {170, 130, 200, 255}, arena.Dying: {70, 70, 70, 255},
	}
)

func pixel(x, y int) (int, int) { return margin + x/10, groundLevel - y/10 }

// box draws a rectangle that stands on a point of the world, centred on it.
func box(screen *ebiten.Image, x, y, width, height int, fill color.Color) {
	left, top := pixel(x-width/2, y+height)
	vector.DrawFilledRect(screen, float32(left), float32(top), float32(width)/10, float32(height)/10, fill, false)
}

// caption centres text on a column of the screen, as far as it fits.
func caption(screen *ebiten.Image, text string, x, y int) {
	width := letterWidth * len(text)
	ebitenutil.DebugPrintAt(screen, text, min(max(x-width/2, 0), screenWidth-width), y)
}

func (a *app) Draw(screen *ebiten.Image) {
	w := &a.game.World
	screen.Fill(sky)
	box(screen, arena.Width/2, -40, arena.Width+400, 40, stone)
	for _, ledge := range arena.Ledges {
		box(screen, (ledge.Left+ledge.Right)/2, ledge.Y-50, ledge.Right-ledge.Left, 50, stone)
	}
	for i := range w.Crowd() {
		if e := &w.Enemies[i]; !e.Brain.Done() {
			size := 140
			if e.Big {
				size = 220
			}
			box(screen, e.X, 0, size, size, moods[e.Brain.State()])
			x, y := pixel(e.X, 0)
			caption(screen, e.Brain.String(), x, y+4+i%8*lineHeight)
		}
	}
	drawHero(screen, w)
	ebitenutil.DebugPrint(screen, fmt.Sprintf("%v   health %d   score %d/%d   %s\n"+
		"arrows move, space jumps, X slashes, P pauses, hold R to rewind, S saves, L loads, N starts again",
		w.Match, w.Hero.Health, w.Score, len(w.Crowd()), a.notice))
}

// drawHero lets the hero's machine say which parts to draw.
func drawHero(screen *ebiten.Image, w *arena.World) {
	h := &w.Hero
	h.Body.Draw(h, w, artist{screen})
	x, y := pixel(h.X, h.Y+260)
	caption(screen, h.Body.String(), x, y-lineHeight-4)
}

// An artist draws the parts of the hero on a screen.
type artist struct{ screen *ebiten.Image }

func (a artist) Body(h *arena.Hero) { box(a.screen, h.X, h.Y, 140, 260, tunic) }

func (a artist) Sword(h *arena.Hero) {
	box(a.screen, h.X+h.Facing*arena.SwordReach/2, h.Y+100, arena.SwordReach, 30, steel)
}
