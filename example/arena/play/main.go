// Play puts arena on screen with Ebitengine, and shows each entity's state beside it.
//
//	go run -C example/arena/play .
//
// docs/examples.md has the steps for a browser.
package main

import (
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/fsmgen/fsmgen/example/arena"
)

const screenWidth, screenHeight = 680, 360

type app struct {
	game   arena.Game
	save   []byte
	notice string
}

func (a *app) Update() error {
	held := ebiten.IsKeyPressed
	pressed := inpututil.IsKeyJustPressed
	var err error
	switch {
	case pressed(ebiten.KeyN):
		a.game = arena.Game{World: arena.NewWorld(a.game.Seed)}
		a.notice = ""
	case pressed(ebiten.KeyS):
		a.save, err = a.game.Save()
		a.notice = "saved"
	case pressed(ebiten.KeyL) && a.save != nil:
		a.notice = "loaded"
		err = a.game.Load(a.save)
	}
	pad := arena.Pad{
		Jump:   pressed(ebiten.KeySpace),
		Slash:  pressed(ebiten.KeyX),
		Pause:  pressed(ebiten.KeyP),
		Rewind: held(ebiten.KeyR),
	}
	if held(ebiten.KeyArrowLeft) {
		pad.Move--
	}
	if held(ebiten.KeyArrowRight) {
		pad.Move++
	}
	a.game.Step(pad)
	return err
}

func (*app) Layout(int, int) (int, int) { return screenWidth, screenHeight }

func main() {
	ebiten.SetWindowTitle("arena")
	ebiten.SetWindowSize(2*screenWidth, 2*screenHeight)
	if err := ebiten.RunGame(&app{game: arena.Game{World: arena.NewWorld(1)}}); err != nil {
		log.Fatal(err)
	}
}
