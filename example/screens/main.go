// Screens opens menus over a game, saves there, and carries on from the save.
package main

import (
	"encoding/json"
	"fmt"
	"log"
)

func main() {
	var game Game
	game.press(Confirm)
	game.press(Menu)
	game.press(Menu)

	save, err := json.Marshal(game)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", save)

	var loaded Game
	if err := json.Unmarshal(save, &loaded); err != nil {
		log.Fatal(err)
	}
	loaded.press(Back)
	loaded.press(Back)
}
