package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os/exec"
	"strings"
	"testing"

	"github.com/fsmgen/fsmgen/gen/assist"
)

func frame(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

// TestBadFramesAndOrder sends frames that are wrong, or come at the wrong time. The server answers each, and goes on.
func TestBadFramesAndOrder(t *testing.T) {
	ours, theirs := net.Pipe()
	defer ours.Close()
	go serve(new(assist.Workspace), theirs)
	replies := &stream{in: bufio.NewReader(ours)}

	open := `{"method": "textDocument/didOpen", "params": {"textDocument": {"uri": "file:///nowhere/a.go", "text": "//fsm:on"}}}`
	hover := `{"id": 3, "method": "textDocument/hover",
		"params": {"textDocument": {"uri": "file:///nowhere/a.go"}, "position": {"line": 0, "character": 7}}}`
	for _, exchange := range [][2]string{
		{frame(`{"id": 1, "method": "shutdown"}`), `"code":-32002`},
		{frame(open) + frame(`{"id": 1, "method": "initialize", "params": {}}`), `"codeActionProvider":true`},
		{frame(`{"id": 2, "method": "initialize", "params": {}}`), `"code":-32600`},
		{frame(hover), `"result":null`}, // The file was opened too early.
		{frame(`{"id": 4, "method":`), `"code":-32700`},
		{frame(`[]`), `"code":-32600`},
		{frame(`null`), `"code":-32600`},
		{frame(`{"id": {}, "method": 5}`), `"code":-32600`},
		{"Content-Type: text\r\n\r\n{}" + frame(`{"id": 5, "method": "none"}`), `"code":-32601`},
		{"Content-Length: many\r\n\r\n" + strings.ToLower(frame(`{"id": 6, "method": "shutdown"}`)), `"result":null`},
	} {
		if _, err := io.WriteString(ours, exchange[0]); err != nil {
			t.Fatal(exchange[0], err)
		}
		reply, err := replies.readFrame()
		if err != nil || !strings.Contains(string(reply), exchange[1]) {
			t.Fatalf("%s\ngets %s %v", exchange[0], reply, err)
		}
	}
}

func openHeroWith(t *testing.T, capabilities string) *client {
	files := map[string]string{"go.mod": "module game\n\ngo 1.22\n", "hero.go": hero, "input/input.go": input}
	c := newClientWith(t, files, json.RawMessage(capabilities))
	c.open("hero.go", hero)
	return c
}

func TestAnEditorThatDeclaresLittle(t *testing.T) {
	c := openHeroWith(t, `{"workspace": {"applyEdit": true}}`)
	var shown hover
	c.call("textDocument/hover", c.at("hero.go", "-> Jum‸ping"), &shown)
	if shown.Contents.Kind != "plaintext" || strings.Contains(shown.Contents.Value, "`") ||
		!strings.HasPrefix(shown.Contents.Value, "Jumping is") {
		t.Errorf("%+v", shown)
	}

	place := c.change("hero.go", "-> Jumping", "-> Jumpnig‸")
	var commands []command[json.RawMessage]
	c.call("textDocument/codeAction", place, &commands)
	if len(commands) != 1 || commands[0].Command != commandApply {
		t.Fatalf("%+v", commands)
	}
	c.call("workspace/executeCommand", commands[0], nil)
	edits := (<-c.asked).Changes[c.uri("hero.go")]
	if len(edits) != 1 || edits[0].NewText != "Jumping" {
		t.Errorf("%+v", edits)
	}

	var list completionList
	c.call("textDocument/completion", c.change("hero.go", "-> Jumpnig", "-> Jump‸"), &list)
	if len(list.Items) == 0 || list.Items[0].Kind != kindValue {
		t.Errorf("%+v", list)
	}
}

func TestEditsHaveVersions(t *testing.T) {
	c := openHeroWith(t,
		`{"workspace": {"workspaceEdit": {"documentChanges": true}},
		"textDocument": {"codeAction": {"codeActionLiteralSupport": {}}}}`)
	var actions []codeAction
	c.call("textDocument/codeAction", c.change("hero.go", "-> Jumping", "-> Jumpnig‸"), &actions)
	if len(actions) != 1 || actions[0].Edit.Changes != nil ||
		*actions[0].Edit.DocumentChanges[0].TextDocument.Version != c.version {
		t.Errorf("%+v", actions)
	}
}

func TestALoneReturnEndsALine(t *testing.T) {
	l := linesOf("a\rb\r\nc\nd")
	for line, want := range []int{0, 2, 5, 7} {
		start := position{Line: line}
		if l.offset(start) != want || l.position(want) != start || l.offset(position{line, 9}) != want+1 {
			t.Errorf("line %d starts at %d", line, l.offset(start))
		}
	}
	edit := replacement("a\rb\nc\nd\n", "a\rb\nx\nd\n")
	if edit != (textEdit{textRange{position{2, 0}, position{3, 0}}, "x\n"}) {
		t.Errorf("%+v", edit)
	}
}

func TestTheEndOfTheEditorIsNoticed(t *testing.T) {
	editor := exec.Command("gofmt") // It waits for its input.
	input, err := editor.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := editor.Start(); err != nil {
		t.Fatal(err)
	}
	gone := make(chan struct{})
	whenGone(editor.Process.Pid, func() { close(gone) })
	input.Close()
	_ = editor.Wait() // Its status does not matter.
	<-gone
}
