package main

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/fsmgen/fsmgen/gen/assist"
)

type object = map[string]any

// A client is an editor with one server.
type client struct {
	testing.TB
	dir       string
	conn      *jsonrpc2.Conn
	texts     map[string]string // of the open files, by name
	version   int
	published chan publication
	exited    chan int
	shown     chan string         // the messages for the user
	asked     chan *workspaceEdit // the edits that the server has asked for
	refuses   atomic.Bool         // it makes none of those
}

// capable is what an editor of today declares.
var capable = json.RawMessage(`{
	"workspace": {"applyEdit": true},
	"textDocument": {
		"hover": {"contentFormat": ["markdown"]},
		"completion": {"completionItem": {"documentationFormat": ["markdown"]}, "completionItemKind": {"valueSet": []}},
		"codeAction": {"codeActionLiteralSupport": {}}
	}
}`)

func newClient(t testing.TB, files map[string]string) *client {
	return newClientWith(t, files, capable)
}

func newClientWith(t testing.TB, files map[string]string, capabilities json.RawMessage) *client {
	c := &client{
		TB:        t,
		dir:       filepath.Join(t.TempDir(), "my game"),
		texts:     map[string]string{},
		published: make(chan publication, 1000),
		exited:    make(chan int, 1),
	}
	c.shown = make(chan string, 100)
	c.asked = make(chan *workspaceEdit, 100)
	for name, text := range files {
		c.write(name, text)
	}
	ours, theirs := net.Pipe()
	go func() { c.exited <- serve(new(assist.Workspace), theirs) }()
	handler := jsonrpc2.HandlerWithError(c.handle)
	c.conn = jsonrpc2.NewConn(context.Background(),
		jsonrpc2.NewBufferedStream(ours, jsonrpc2.VSCodeObjectCodec{}), handler)
	t.Cleanup(func() { c.conn.Close() })
	c.call("initialize", object{"capabilities": capabilities}, nil)
	return c
}

func (c *client) handle(_ context.Context, _ *jsonrpc2.Conn, req *jsonrpc2.Request) (any, error) {
	var p struct {
		publication
		Message string
		Edit    *workspaceEdit
	}
	if err := json.Unmarshal(*req.Params, &p); err != nil {
		return nil, err
	}
	switch req.Method {
	case "textDocument/publishDiagnostics":
		c.published <- p.publication
	case "window/showMessage":
		c.shown <- p.Message
	case "workspace/applyEdit":
		c.asked <- p.Edit
		return editOutcome{Applied: !c.refuses.Load()}, nil
	}
	return nil, nil
}

// generate runs that command, and returns what the user is told.
func (c *client) generate(name string) string {
	c.call("workspace/executeCommand", generateCommand(c.uri(name)), nil)
	return <-c.shown
}

func (c *client) read(name string) string {
	text, err := os.ReadFile(filepath.Join(c.dir, name))
	if err != nil {
		c.Fatal(err)
	}
	return string(text)
}

func (c *client) write(name, text string) {
	path := filepath.Join(c.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		c.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		c.Fatal(err)
	}
}

func (c *client) uri(name string) string { return moment{}.uriOf(filepath.Join(c.dir, name)) }

func (c *client) call(method string, params, result any) {
	c.Helper()
	if err := c.conn.Call(c.Context(), method, params, result); err != nil {
		c.Fatal(method, err)
	}
}

func (c *client) notify(method string, params object) {
	if err := c.conn.Notify(c.Context(), method, params); err != nil {
		c.Fatal(err)
	}
}

// positionOf is written apart from the server's own conversion.
func positionOf(before string) position {
	rows := strings.Split(before, "\n")
	return position{len(rows) - 1, len(utf16.Encode([]rune(rows[len(rows)-1])))}
}

func (c *client) offsetOf(name string, p position) (offset int) {
	rows := strings.SplitAfter(c.texts[name], "\n")
	if p.Line >= len(rows) {
		return len(c.texts[name])
	}
	return len(strings.Join(rows[:p.Line], "")) +
		len(string(utf16.Decode(utf16.Encode([]rune(rows[p.Line]))[:p.Character])))
}

func (c *client) textIn(name string, r textRange) string {
	return c.texts[name][c.offsetOf(name, r.Start):c.offsetOf(name, r.End)]
}

func (c *client) open(name, text string) {
	c.version++
	c.texts[name] = text
	c.notify("textDocument/didOpen",
		object{"textDocument": object{"uri": c.uri(name), "version": c.version, "text": text}})
}

// change replaces the first old by fresh, and returns the place of the cursor, which fresh marks with ‸.
func (c *client) change(name, old, fresh string) object {
	c.Helper()
	before, after, found := strings.Cut(c.texts[name], old)
	if !found {
		c.Fatalf("%s lacks %q", name, old)
	}
	typed, rest, _ := strings.Cut(fresh, "‸")
	c.version++
	c.texts[name] = before + typed + rest + after
	c.notify("textDocument/didChange", object{
		"textDocument": object{"uri": c.uri(name), "version": c.version},
		"contentChanges": []object{
			{"range": textRange{positionOf(before), positionOf(before + old)}, "text": typed + rest},
		},
	})
	return c.place(name, positionOf(before+typed))
}

func (c *client) place(name string, p position) object {
	return object{"textDocument": object{"uri": c.uri(name)}, "position": p, "range": textRange{p, p}}
}

// at returns the place that some text in the file marks with ‸.
func (c *client) at(name, marked string) object {
	c.Helper()
	left, right, _ := strings.Cut(marked, "‸")
	before, _, found := strings.Cut(c.texts[name], left+right)
	if !found {
		c.Fatalf("%s lacks %q", name, marked)
	}
	return c.place(name, positionOf(before+left))
}

// diagnostics waits for those of the latest version.
func (c *client) diagnostics(name string) []diagnostic {
	c.Helper()
	for {
		select {
		case p := <-c.published:
			if p.URI == c.uri(name) && p.Version != nil && *p.Version == c.version {
				return p.Diagnostics
			}
		case <-time.After(time.Minute):
			c.Fatal("no diagnostics came for", name)
		}
	}
}

func (c *client) labels(place object) (labels []string) {
	var list completionList
	c.call("textDocument/completion", place, &list)
	for _, item := range list.Items {
		labels = append(labels, item.Label)
	}
	return labels
}

// apply makes the edits of the code action with this title, in one open file.
func (c *client) apply(name string, place object, title string) codeAction {
	c.Helper()
	var actions []codeAction
	c.call("textDocument/codeAction", place, &actions)
	i := slices.IndexFunc(actions, func(a codeAction) bool { return a.Title == title })
	if i < 0 {
		c.Fatalf("no action %q in %+v", title, actions)
	}
	text := c.texts[name]
	for _, e := range slices.Backward(actions[i].Edit.Changes[c.uri(name)]) {
		text = text[:c.offsetOf(name, e.Range.Start)] + e.NewText + text[c.offsetOf(name, e.Range.End):]
	}
	c.change(name, c.texts[name], text)
	return actions[i]
}
