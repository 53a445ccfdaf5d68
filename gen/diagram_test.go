package gen

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// hostile holds text that means something to Graphviz, Mermaid, Markdown or HTML.
var hostile = []string{
	`<b>a|b</b>`, `x --> y %% z`, `&amp; #35; ;`, `\N \G \l`, `**bold** _it_`, `]]> [*] {}`, `direction LR`,
	`style a:#f;`, `$$x$$ fa:fa-car`, "`tick` 'q'", `<script>`, `%%{init:{}}%%`, `www.a.b`,
}

var hostileNames = []string{
	"state", "end", "note", "class", "node", "edge", "graph", "root", "as", "Direction", "s_1", "待机", "constructor",
}

// traps has a label that ends in "direction" above a line that starts with LR, and a state that every
// JavaScript object has.
const traps = `package game

var direction bool

//fsm:machine N
type Trap int

const (
	//fsm:initial
	//fsm:when direction -> LR
	hasOwnProperty Trap = iota
	//fsm:when !direction -> hasOwnProperty
	LR
)
`

// drawAll draws a faulty machine full of hostile text, then the traps, and then the examples.
func drawAll(t *testing.T, format string) [][]byte {
	source := "package game\n\nfunc say(string) bool\n\n//fsm:machine M\ntype State int\n\nconst (\n//fsm:initial\n"
	for i, text := range hostile {
		if i%4 > 0 {
			source += fmt.Sprintf("//fsm:in %s\n", hostileNames[i/4*4]) + when(i%4 == 1, "//fsm:initial")
		}
		literal := strings.ReplaceAll(strconv.Quote(text), `\\`, `\`)
		if strings.Contains(text, `\`) {
			literal = "`" + text + "`"
		}
		source += fmt.Sprintf("//fsm:enter say(%s)\n//fsm:when say(%[1]s) -> %s\n%s State = iota\n",
			literal, hostileNames[i*5%11], hostileNames[i])
	}
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"go.mod": "module game\n\ngo 1.21\n", "m.go": source + ")\n", "n.go": traps})
	var all [][]byte
	for _, dir := range []string{dir, "../example", "../example/bench", "../testdata/everything"} {
		diagrams, problems, err := Draw(Config{Dir: dir}, format, "", "./...")
		if len(diagrams) == 0 {
			t.Fatal(problems, err)
		}
		all = append(all, diagrams...)
	}
	return all
}

// checkShown checks that each hostile text is shown twice, in a state and on an arrow, and that each name is.
func checkShown(t *testing.T, shown string) {
	t.Helper()
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	for _, text := range hostile {
		if n := strings.Count(squeeze(shown), squeeze(text)); n != 2 {
			t.Errorf("%s is shown %d times in %s", text, n, shown)
		}
	}
	for _, name := range append(hostileNames, "unreachable") {
		if !strings.Contains(shown, name) {
			t.Errorf("%s is not shown", name)
		}
	}
}

// need returns a program's path. Without it the test is skipped, except in CI, which installs it.
func need(t *testing.T, program string) string {
	path, err := exec.LookPath(program)
	if err != nil {
		missing(t, program+" is not installed")
	}
	return path
}

// testsAll reports whether this is CI's run, which skips nothing.
func testsAll() bool { return os.Getenv("FSMGEN_TEST_ALL") != "" }

func missing(t *testing.T, reason string) {
	if testsAll() {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

var tags = regexp.MustCompile(`(?s)<style.*?</style>|<title>.*?</title>|<!--.*?-->|<[^>]*>`)

func TestGraphviz(t *testing.T) {
	dot := need(t, "dot")
	for i, diagram := range drawAll(t, "dot") {
		var svg, complaints bytes.Buffer
		cmd := exec.Command(dot, "-Tsvg")
		cmd.Stdin = bytes.NewReader(diagram)
		cmd.Stdout = &svg
		cmd.Stderr = &complaints
		if err := cmd.Run(); err != nil || complaints.Len() > 0 {
			t.Fatalf("%s\n%v %s", diagram, err, &complaints)
		}
		if i == 0 {
			checkShown(t, html.UnescapeString(tags.ReplaceAllString(svg.String(), "")))
		}
	}
}

func TestMermaid(t *testing.T) {
	chromium := need(t, "chromium")
	library := os.Getenv("MERMAID_JS")
	if library == "" {
		missing(t, "set MERMAID_JS to the mermaid.min.js of npm's mermaid")
	}
	var diagrams []string
	for _, diagram := range drawAll(t, "mermaid") {
		diagrams = append(diagrams, string(diagram))
	}
	sources, _ := json.Marshal(diagrams) // strings always encode
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"mermaid.js": readFile(t, library),
		"page.html": `<meta charset="utf-8"><body><script src="mermaid.js"></script><script>
		(async () => {
			const shown = [];
			for (const [i, source] of ` + string(sources) + `.entries()) {
				const picture = document.createElement("div");
				picture.innerHTML = await mermaid.render("g" + i, source).then((r) => r.svg, (e) => "FAILED " + source + e);
				picture.querySelector("style")?.remove();
				shown.push(picture.textContent);
			}
			document.body.textContent = "RESULT" + JSON.stringify(shown) + "RESULT";
		})();
	</script>`})
	args := []string{
		"--headless",
		"--disable-gpu",
		"--no-first-run",
		"--disable-background-networking",
		"--disable-component-update",
		"--disable-sync",
		"--user-data-dir=" + filepath.Join(dir, "profile"),
		"--virtual-time-budget=600000",
		"--dump-dom",
		"file://" + filepath.Join(dir, "page.html"),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it will not start as root otherwise
	}
	page, err := exec.Command(chromium, args...).Output()
	var shown []string
	parts := strings.Split(string(page), "RESULT")
	if len(parts) != 3 || json.Unmarshal([]byte(html.UnescapeString(parts[1])), &shown) != nil {
		t.Fatalf("%v %.2000s", err, page)
	}
	for _, text := range shown {
		if strings.Contains(text, "FAILED") {
			t.Fatal(text)
		}
	}
	checkShown(t, shown[0])
	if !strings.Contains(shown[1], "when direction") || !strings.Contains(shown[1], "when !direction") ||
		!strings.Contains(shown[1], "hasOwnProperty") {
		t.Errorf("the traps are shown as %s", shown[1])
	}
}

func TestMarkdownAndJSON(t *testing.T) {
	page := string(drawAll(t, "md")[0])
	if strings.Count(page, "```") != 2 || regexp.MustCompile(`<(b|script)>`).MatchString(page) {
		t.Errorf("text has become markup:\n%s", page)
	}
	_, table, _ := strings.Cut(page, "| State |")
	for _, row := range strings.Split(table, "\n")[1:] {
		if cells := strings.Count(row, "|") - 1; cells > 0 && cells != 2 {
			t.Errorf("%s has %d cells", row, cells)
		}
	}
	var machine struct {
		States []struct{ Enter []string }
	}
	err := json.Unmarshal(drawAll(t, "json")[0], &machine)
	if err != nil || machine.States[0].Enter[0] != `say("`+hostile[0]+`")` {
		t.Errorf("got %v, %v", machine, err)
	}
}

func TestMermaidLimit(t *testing.T) {
	for diagram, want := range map[string]int{"m.md": 1, "m.mmd": 1, "m.dot": 0} {
		dir := t.TempDir()
		source := strings.Replace(ring(2500, 1), "//fsm:partial", "//fsm:partial\n//fsm:diagram "+diagram, 1)
		writeFiles(t, dir, map[string]string{"go.mod": "module game\n\ngo 1.21\n", "m.go": source})
		result, err := Generate(Config{Dir: dir})
		if err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprint(result.Problems)
		if len(result.Problems) != want || want > 0 && !strings.Contains(got, ".dot") {
			t.Errorf("%s gives %s", diagram, got)
		}
	}
}
