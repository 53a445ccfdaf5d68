package parse

import (
	"fmt"
	"go/parser"
	"go/token"
	"strings"
	"testing"
)

// parseLine returns the directives of a file in which line stands above a constant.
func parseLine(line string) (*File, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "a.go", "package p\n"+line+"\nconst A = 0\n", parser.ParseComments)
	if err != nil {
		return nil, err
	}
	return Directives(fset, file), nil
}

func TestClauses(t *testing.T) {
	text := func(s *Snippet) string {
		if s == nil {
			return ""
		}
		return s.Text
	}
	for line, want := range map[string]string{ // time, condition, target and action
		"on Go if p.do do f()":                            "|p.do||f()",
		"on do if do -> do do do()":                       "|do|do|do()",
		"on Go if f(func() { if x {} }) -> B // why":      "|f(func() { if x {} })|B|",
		`on Go if s == "// -> do" ->B`:                    `|s == "// -> do"|B|`,
		"on Go -> push":                                   "||push|",
		"on Go -> push history do if a { b() }":           "||push history|if a { b() }",
		"on Go -> clear deep history deep":                "||clear deep history deep|",
		"on Go -> push pop":                               "||push pop|",
		"after 1h1.5m+.5s if x[0] -> pop do n--; n--":     "1h1.5m+.5s|x[0]|pop|n--; n--",
		"on Go -> push history b.pick(of) of A, B do f()": "||push history b.pick(of)A B|f()",
		"on Go -> history.last of of":                     "||history.lastof|",
		"on Go -> pop() of A":                             "||pop()A|",
		"on Go -> push of do f()":                         "||push of|f()",
		"every 1s if x do f()":                            "1s|x||f()",
		"done if x -> pop":                                "|x|pop|",
		"when a-1 > b -> B":                               "|a-1 > b|B|",
		"buffer A, in.B for 08ms":                         "08ms|||",
	} {
		file, err := parseLine(Prefix + line)
		if err != nil || len(file.Problems) > 0 {
			t.Errorf("%s: %v %v", line, err, file.Problems)
			continue
		}
		d := file.Decls[0].Directives[0]
		target := ""
		if d.Target != nil {
			target = strings.Join(
				strings.Fields(d.Target.Stack+" "+d.Target.History+" "+text(d.Target.Pick)+
					fmt.Sprint(d.Target.States)), " ")
			target = strings.NewReplacer("[", "", "]", "").Replace(target)
			target = strings.TrimSpace(target)
		}
		got := strings.Join([]string{text(d.Time), text(d.Cond), target, text(d.Go)}, "|")
		if got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestProseIsNoDirective(t *testing.T) {
	for _, line := range []string{
		"// fsm: a word in prose", "// fsm on its own", "// FSMs are handy", "// See //fsm:on.",
		"// //fsm:initial", "//\t//fsm:initial", "//fsm.Fire(e)",
	} {
		if file, _ := parseLine(line); len(file.Decls)+len(file.Problems) > 0 {
			t.Errorf("%q is taken for a directive", line)
		}
	}
}

// FuzzDirective checks that a directive is either understood or reported on its own line, and never passed over.
func FuzzDirective(f *testing.F) {
	for _, verb := range verbs {
		f.Add(verb.example)
	}
	f.Fuzz(func(t *testing.T, text string) {
		line := Prefix + text
		file, err := parseLine(line)
		if err != nil || strings.ContainsAny(text, "\r\n") {
			return
		}
		if !Likely(line) || len(file.Decls) != 1 || len(file.Decls[0].Directives)+len(file.Problems) != 1 {
			t.Fatalf("got %v and %v", file.Decls, file.Problems)
		}
		for _, problem := range file.Problems {
			if problem.Pos.Line != 2 {
				t.Fatal(problem)
			}
		}
	})
}
