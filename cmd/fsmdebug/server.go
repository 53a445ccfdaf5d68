package main

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"github.com/fsmgen/fsmgen/gen/debug"
	"github.com/fsmgen/fsmgen/gen/debug/simulate"
)

//go:embed page/*.html page/*.css page/*.js page/*.svg
var pageFiles embed.FS

// A viewer is a story or a simulator.
type viewer interface {
	View(debug.Query) *debug.View
}

// A server serves the page to this computer alone.
type server struct {
	*http.ServeMux
	hosts   []string
	askedAt atomic.Int64 // when the page last asked for a view, in Unix seconds
}

// serve starts a server, and says where it is.
func serve(o options, subject viewer) (*server, error) {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", o.port))
	if err != nil {
		return nil, err
	}
	s := newServer(listener.Addr().(*net.TCPAddr).Port, subject)
	go (&http.Server{Handler: s, ReadHeaderTimeout: 10 * time.Second}).Serve(listener)
	address := "http://" + s.hosts[0] + "/"
	fmt.Fprintln(os.Stderr, "fsmdebug: the page is at", address)
	if !o.noBrowser && atTerminal() {
		go exec.Command(cmp.Or(map[string]string{"darwin": "open", "windows": "explorer"}[runtime.GOOS],
			"xdg-open"), address).Run() // If this fails, the user can still open the address.
	}
	return s, nil
}

func atTerminal() bool { return term.IsTerminal(int(os.Stderr.Fd())) }

func newServer(port int, subject viewer) *server {
	s := &server{
		ServeMux: http.NewServeMux(),
		hosts:    []string{fmt.Sprint("127.0.0.1:", port), fmt.Sprint("localhost:", port)},
	}
	page, _ := fs.Sub(pageFiles, "page") // it is embedded
	s.Handle("GET /", http.FileServerFS(page))
	s.HandleFunc("POST /view", answer(func(q debug.Query) (*debug.View, error) {
		s.askedAt.Store(time.Now().Unix())
		return subject.View(q), nil
	}))
	if simulator, ok := subject.(*simulate.Simulator); ok {
		s.HandleFunc("POST /act", answer(func(a simulate.Action) (struct{}, error) {
			return struct{}{}, simulator.Do(a)
		}))
	}
	return s
}

// answer returns a handler that takes and gives JSON.
func answer[In, Out any](do func(In) (Out, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var in In
		var out Out
		var text []byte
		err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<20)).Decode(&in)
		if err == nil {
			out, err = do(in)
		}
		if err == nil {
			text, err = json.Marshal(out)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.Write(text)
	}
}

// ServeHTTP refuses a request for another host name, since an attacker may have pointed that name here. It
// also refuses every request that comes from another site's page.
func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	origin := r.Header.Get("Origin")
	site := r.Header.Get("Sec-Fetch-Site")
	// A link to the page may come from elsewhere, such as an editor's terminal.
	isLink := r.Method == http.MethodGet && r.URL.Path == "/" && r.Header.Get("Sec-Fetch-Dest") == "document"
	isOtherOrigin := origin != "" && origin != "http://"+r.Host
	isOtherSite := !slices.Contains([]string{"", "none", "same-origin"}, site)
	if !slices.Contains(s.hosts, r.Host) || isOtherOrigin || isOtherSite && !isLink {
		http.Error(w, "fsmdebug answers only its own page, at http://"+s.hosts[0], http.StatusForbidden)
		return
	}
	w.Header().Set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	s.ServeMux.ServeHTTP(w, r)
}

// linger keeps the page up after the game has ended. On a terminal, it waits until the user interrupts.
// Otherwise it waits until nobody has looked at the page for a while.
func (s *server) linger() {
	ctx, stop := untilInterrupt()
	defer stop()
	fmt.Fprintln(os.Stderr, "fsmdebug: the game has ended, and the page stays up; interrupt to quit")
	s.askedAt.Store(time.Now().Unix())
	for ctx.Err() == nil && (atTerminal() || time.Now().Unix()-s.askedAt.Load() < 10) {
		time.Sleep(50 * time.Millisecond)
	}
}
