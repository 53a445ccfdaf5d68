package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/fsmgen/fsmgen/gen/assist"
)

// A server takes the editor's messages in order. It answers each request concurrently, from the files as they
// were when the request came.
type server struct {
	now         moment
	checks      *checks
	editor      *editor // nil until initialize has come
	wasShutDown atomic.Bool
	cancels     sync.Map      // of the requests under way, by ID
	working     chan struct{} // holds one value for each request that has its turn
}

func newServer(workspace *assist.Workspace) *server {
	return &server{
		now:     moment{assist.Snapshot{Workspace: workspace, Buffers: map[string]string{}}, map[string]document{}},
		checks:  newChecks(),
		working: make(chan struct{}, max(2, runtime.GOMAXPROCS(0))),
	}
}

// A request is one that is being answered.
type request struct {
	context.Context
	locator
	params
	editor *editor
	conn   *jsonrpc2.Conn
	raw    json.RawMessage
	path   string
	checks map[string]*check // the latest of each folder
}

func (r *request) offset() int { return r.lines(r.path).offset(r.Position) }

// answers holds the requests about a document. Each returns what is sent as JSON, which is null where fsmls
// has nothing to say.
var answers = map[string]func(*request) (any, error){
	"textDocument/completion":          (*request).completion,
	"textDocument/hover":               (*request).hover,
	"textDocument/definition":          (*request).definition,
	"textDocument/references":          (*request).references,
	"textDocument/semanticTokens/full": (*request).semanticTokens,
	"textDocument/codeAction":          (*request).codeActions,
	"workspace/executeCommand":         (*request).execute,
}

// Handle implements jsonrpc2.Handler. A reply can fail only once the editor has gone, so those errors are dropped.
func (s *server) Handle(ctx context.Context, conn *jsonrpc2.Conn, req *jsonrpc2.Request) {
	raw := json.RawMessage("null")
	if req.Params != nil {
		raw = *req.Params
	}
	var p params
	malformed := json.Unmarshal(raw, &p)
	fail := func(code int64, text string) {
		_ = conn.ReplyWithError(ctx, req.ID, &jsonrpc2.Error{Code: code, Message: text})
	}
	switch {
	case req.Notif && req.Method == "exit":
		conn.Close()
	case req.Notif:
		if malformed == nil && s.editor != nil && !s.wasShutDown.Load() {
			s.notice(conn, req.Method, p, raw)
		}
	case req.Method == "initialize" && s.editor == nil:
		_ = conn.Reply(ctx, req.ID, s.initialize(raw))
	case req.Method == "initialize":
		fail(jsonrpc2.CodeInvalidRequest, "initialize comes only once")
	case s.editor == nil:
		fail(codeNotInitialized, "initialize comes first")
	case s.wasShutDown.Load():
		fail(jsonrpc2.CodeInvalidRequest, "the server has been shut down")
	case req.Method == "shutdown":
		s.wasShutDown.Store(true)
		s.checks.stop()
		_ = conn.Reply(ctx, req.ID, nil)
	case answers[req.Method] == nil:
		fail(jsonrpc2.CodeMethodNotFound, "fsmls has no method "+req.Method)
	case malformed != nil:
		fail(jsonrpc2.CodeInvalidParams, malformed.Error())
	default:
		asking, cancel := context.WithCancel(ctx)
		s.cancels.Store(req.ID, cancel)
		r := &request{
			Context: asking,
			locator: s.now.locator(),
			params:  p,
			editor:  s.editor,
			conn:    conn,
			raw:     raw,
			path:    pathOf(p.TextDocument.URI),
			checks:  s.checks.latest(),
		}
		go func() {
			defer cancel()
			defer s.cancels.Delete(req.ID)
			result, err := s.answer(r, answers[req.Method])
			switch {
			case errors.Is(err, context.Canceled):
				fail(codeCancelled, "cancelled")
			case err != nil:
				fail(codeFailed, err.Error())
			default:
				_ = conn.Reply(ctx, req.ID, result)
			}
		}()
	}
}

// answer waits for the request's turn before it starts work. So a request that is cancelled during quick
// typing costs nothing.
func (s *server) answer(r *request, answer func(*request) (any, error)) (result any, err error) {
	select {
	case s.working <- struct{}{}:
		defer func() { <-s.working }()
	case <-r.Done():
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error, which is a bug in fsmls: %v", cause)
		}
	}()
	if r.Err() != nil || r.path == "" && r.TextDocument.URI != "" {
		return nil, r.Err()
	}
	return answer(r)
}

func (s *server) initialize(raw json.RawMessage) json.RawMessage {
	var p struct {
		ProcessID             int
		InitializationOptions struct{ Tags, Target *string }
		Capabilities          editor
	}
	p.InitializationOptions.Tags = &s.now.Tags
	p.InitializationOptions.Target = &s.now.Target
	_ = json.Unmarshal(raw, &p) // What does not fit is left as it is.
	s.editor = &p.Capabilities
	whenGone(p.ProcessID, leave)

	legend, _ := json.Marshal(tokenTypes)
	codeActions := "true"
	if s.editor.takesActions() {
		codeActions = fmt.Sprintf(`{"codeActionKinds": [%q, %q, %q, %q]}`,
			kindQuickFix, kindRewrite, kindFixAll, kindGenerate)
	}
	return fmt.Appendf(nil, `{"serverInfo": {"name": "fsmls"}, "capabilities": {
		"textDocumentSync": {"openClose": true, "change": 2, "save": true},
		"completionProvider": {"triggerCharacters": [":", "."]},
		"hoverProvider": true, "definitionProvider": true, "referencesProvider": true,
		"semanticTokensProvider": {"full": true, "legend": {"tokenTypes": %s, "tokenModifiers": []}},
		"codeActionProvider": %s,
		"executeCommandProvider": {"commands": [%q, %q]}
	}}`, legend, codeActions, commandGenerate, commandApply)
}

// watchDisk asks to be told when a file that is not open changes, as after go generate or a checkout.
var watchDisk = json.RawMessage(`{"registrations": [{"id": "files", "method": "workspace/didChangeWatchedFiles",
	"registerOptions": {"watchers": [{"globPattern": "**/*.{go,mod,sum,work}"}]}}]}`)

func (s *server) notice(conn *jsonrpc2.Conn, method string, p params, raw json.RawMessage) {
	path := pathOf(p.TextDocument.URI)
	switch method {
	case "initialized":
		if s.editor.Workspace.DidChangeWatchedFiles.DynamicRegistration {
			go conn.Call(context.Background(), "client/registerCapability", watchDisk, nil)
		}
	case "$/cancelRequest":
		var which struct{ ID jsonrpc2.ID }
		_ = json.Unmarshal(raw, &which) // then it cancels nothing
		if cancel, found := s.cancels.Load(which.ID); found {
			cancel.(context.CancelFunc)()
		}
	case "textDocument/didOpen", "textDocument/didChange", "textDocument/didClose":
		if path != "" {
			s.edit(path, method, p)
			s.checks.start(conn, s.now, path)
		}
	case "textDocument/didSave":
		if d, open := s.now.documents[path]; open {
			d.unsaved = false
			s.now.documents = maps.Clone(s.now.documents)
			s.now.documents[path] = d
		}
		s.checks.start(conn, s.now, path)
	case "workspace/didChangeWatchedFiles":
		s.checks.start(conn, s.now, path)
	}
}

// edit makes a new moment, in which a document has been opened, changed or closed.
func (s *server) edit(path, method string, p params) {
	text := p.TextDocument.Text
	if method == "textDocument/didChange" {
		text = s.now.Text(path)
	}
	for _, change := range p.ContentChanges {
		if change.Range == nil {
			text = change.Text
			continue
		}
		l := linesOf(text)
		start := l.offset(change.Range.Start)
		text = text[:start] + change.Text + text[max(start, l.offset(change.Range.End)):]
	}
	s.now.Buffers = maps.Clone(s.now.Buffers)
	s.now.Buffers[path] = text
	s.now.documents = maps.Clone(s.now.documents)
	s.now.documents[path] = document{
		uri:     p.TextDocument.URI,
		version: p.TextDocument.Version,
		unsaved: isUnsavedOutput(path, text),
	}
	if method == "textDocument/didClose" {
		delete(s.now.Buffers, path)
		delete(s.now.documents, path)
	}
}

// folders returns the folders that have an open file.
func (m moment) folders() map[string]bool {
	dirs := map[string]bool{}
	for path := range m.documents {
		dirs[filepath.Dir(path)] = true
	}
	return dirs
}
