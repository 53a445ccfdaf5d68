package main

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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
	p := testscript.Params{Dir: "../../testdata/debug", UpdateScripts: *update,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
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

// TestManual runs the game in docs/debugging.md before and after its fix, and compares what the page says is printed.
func TestManual(t *testing.T) {
	t.Parallel()
	page, _ := os.ReadFile("../../docs/debugging.md")
	blocks := regexp.MustCompile("(?s)```(?:go file=main.go|console)\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(blocks) != 4 {
		t.Fatal("the page has", len(blocks), "blocks")
	}
	dir := t.TempDir()
	game := blocks[0][1]
	for i, block := range blocks[1:] {
		if i == 1 {
			game = strings.Replace(game, "//fsm:ignore Spoke", "//fsm:buffer Spoke", 1)
		}
		for name, text := range map[string]string{"go.mod": "module game\n\ngo 1.22\n", "main.go": game} {
			err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666)
			if err != nil {
				t.Fatal(err)
			}
		}
		command, want, _ := strings.Cut(block[1], "\n")
		words := strings.Fields(command)
		generate := exec.Command("fsmgen")
		debug := exec.Command(words[1], words[2:]...)
		generate.Dir = dir
		debug.Dir = dir
		err := generate.Run()
		if got, _ := debug.CombinedOutput(); err != nil || string(got) != want {
			t.Errorf("%s prints:\n%s%v", command, got, err)
		}
	}
}

func TestServerAnswersOnlyItsOwnPage(t *testing.T) {
	s := newServer(8123, debug.NewStory(nil, true, nil))
	for _, test := range []struct {
		request string
		headers []string
		want    int
	}{
		{"GET http://127.0.0.1:8123/", nil, http.StatusOK},
		{
			"POST http://localhost:8123/view",
			[]string{"Origin", "http://localhost:8123", "Sec-Fetch-Site", "same-origin"},
			http.StatusOK,
		},
		{
			"GET http://127.0.0.1:8123/",
			[]string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"},
			http.StatusOK,
		},
		{"GET http://game.example:8123/", nil, http.StatusForbidden},
		{"POST http://127.0.0.1:8123/view", []string{"Origin", "http://game.example"}, http.StatusForbidden},
		{"POST http://127.0.0.1:8123/view", []string{"Origin", "http://127.0.0.1:9000"}, http.StatusForbidden},
		{"GET http://127.0.0.1:8123/main.js", []string{"Sec-Fetch-Site", "same-site"}, http.StatusForbidden},
		{"POST http://127.0.0.1:8123/act", nil, http.StatusMethodNotAllowed},
	} {
		method, url, _ := strings.Cut(test.request, " ")
		request := httptest.NewRequest(method, url, strings.NewReader("{}"))
		response := httptest.NewRecorder()
		for i := 0; i < len(test.headers); i += 2 {
			request.Header.Set(test.headers[i], test.headers[i+1])
		}
		s.ServeHTTP(response, request)
		if response.Code != test.want {
			t.Error(test, response.Code)
		}
	}
}
