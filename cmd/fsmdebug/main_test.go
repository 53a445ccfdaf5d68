package main

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/gotooltest"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/fsmgen/fsmgen/gen"
	"github.com/fsmgen/fsmgen/gen/debug"
)

var update = flag.Bool("update", false, "rewrite the golden output")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"fsmdebug": main, "fsmgen": generate})
}

// generate stands for the command.
func generate() {
	result, err := gen.Generate(gen.Config{}, os.Args[1:]...)
	if err == nil {
		_, err = result.Write()
	}
	if err != nil || len(result.Problems) > 0 {
		fmt.Println(err, result)
		os.Exit(1)
	}
}

func TestScripts(t *testing.T) {
	p := testscript.Params{Dir: "../../testdata/debug", UpdateScripts: *update, Cmds: map[string]func(*testscript.TestScript, bool, []string){
		// cut copies the first half of a file.
		"cut": func(ts *testscript.TestScript, _ bool, args []string) {
			text := ts.ReadFile(args[0])
			ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(text[:len(text)/2]), 0o666))
		},
	}}
	p.Condition = func(name string) (bool, error) { return name == "ci" && os.Getenv("FSMGEN_TEST_ALL") != "", nil }
	if err := gotooltest.Setup(&p); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, p)
}

func TestServerAnswersOnlyItsOwnPage(t *testing.T) {
	s := newServer(8123, debug.NewStory(nil, true, nil))
	for _, test := range []struct {
		request string
		headers []string
		want    int
	}{
		{"GET http://127.0.0.1:8123/", nil, http.StatusOK},
		{"POST http://localhost:8123/view", []string{"Origin", "http://localhost:8123", "Sec-Fetch-Site", "same-origin"}, http.StatusOK},
		{"GET http://127.0.0.1:8123/", []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"}, http.StatusOK},
		{"GET http://game.example:8123/", nil, http.StatusForbidden},
		{"POST http://127.0.0.1:8123/view", []string{"Origin", "http://game.example"}, http.StatusForbidden},
		{"POST http://127.0.0.1:8123/view", []string{"Origin", "http://127.0.0.1:9000"}, http.StatusForbidden},
		{"GET http://127.0.0.1:8123/main.js", []string{"Sec-Fetch-Site", "same-site"}, http.StatusForbidden},
		{"POST http://127.0.0.1:8123/act", nil, http.StatusMethodNotAllowed},
	} {
		method, url, _ := strings.Cut(test.request, " ")
		request, response := httptest.NewRequest(method, url, strings.NewReader("{}")), httptest.NewRecorder()
		for i := 0; i < len(test.headers); i += 2 {
			request.Header.Set(test.headers[i], test.headers[i+1])
		}
		if s.ServeHTTP(response, request); response.Code != test.want {
			t.Error(test, response.Code)
		}
	}
}
