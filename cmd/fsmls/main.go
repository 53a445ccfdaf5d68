// Fsmls is a language server for fsmgen's directives. An editor starts it beside gopls,
// and talks to it on standard input and output. It answers only about directives and machines.
//
// It takes the flags -tags and -target, as fsmgen does. docs/editors.md shows how to set up an editor.
package main

import (
	"context"
	"flag"
	"io"
	"os"
	"runtime/debug"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/fsmgen/fsmgen/gen/assist"
)

func main() {
	workspace := new(assist.Workspace)
	flag.StringVar(&workspace.Tags, "tags", "", "build tags, separated by commas")
	flag.StringVar(&workspace.Target, "target", "", "read the build for this GOOS/GOARCH")
	flag.Bool("stdio", true, "talk on standard input and output, which is the only way")
	editorID := flag.Int("clientProcessId", 0, "exit when the process with this ID has ended")
	flag.Parse()
	whenGone(*editorID, leave)
	os.Exit(serve(workspace, struct {
		io.ReadCloser
		io.Writer
	}{os.Stdin, os.Stdout}))
}

// leave ends the server when its editor has gone without saying so.
func leave() { os.Exit(1) }

// serve talks to one editor until that leaves, and returns the exit status.
func serve(workspace *assist.Workspace, pipe io.ReadWriteCloser) int {
	debug.SetGCPercent(300) // Most of the heap is cached syntax, which each collection marks again.
	s := newServer(workspace)
	conn := jsonrpc2.NewConn(context.Background(), newStream(pipe), s)
	<-conn.DisconnectNotify()
	s.checks.stop()
	if s.wasShutDown.Load() {
		return 0
	}
	return 1
}
