package main

import (
	"encoding/json"
	"strings"
	"testing"
)

const hooked = `package game

//fsm:machine Lamp
//fsm:hook Draw canvas *Canvas
//fsm:hook Tick
type State uint8

//fsm:initial
//fsm:final
//fsm:during Draw canvas.pixels++
const Lit State = 0

type Canvas struct{ pixels int }
`

func TestCompletionInHooks(t *testing.T) {
	c := openBoss(t, hooked)
	checkCompletions(c, []completionTest{
		{"during Draw canvas.pixels++", "during ‸", "Draw Tick"},
		{"during Draw canvas.pixels++", "during Draw canvas.‸", "pixels"},
		{"during Draw canvas.pixels++", "during Tick canvas.‸", ""},
		{"hook Tick", "hook ‸", ""},
	})
}

func TestDuringLeadsToItsHook(t *testing.T) {
	c := openBoss(t, hooked)
	var hover json.RawMessage
	c.call("textDocument/hover", c.at("boss.go", "during Dr‸aw"), &hover)
	if !strings.Contains(string(hover), "Draw(canvas *Canvas)") {
		t.Error(string(hover))
	}
	var definition json.RawMessage
	c.call("textDocument/definition", c.at("boss.go", "during Dr‸aw"), &definition)
	if !strings.Contains(string(definition), `"start":{"line":3,"character":11}`) {
		t.Error(string(definition))
	}
}
