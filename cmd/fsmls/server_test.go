package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"
)

const hero = `package game

import (
	"strings"

	"game/input"
)

//fsm:machine Hero
//fsm:events input.Event
//fsm:context p *Player
//fsm:parallel
type State uint8

const (
	//fsm:on input.Hit do p.hp -= damage
	Legs State = iota

	//fsm:in Legs
	//fsm:initial
	//fsm:enter p.play("😀门"); p.hp++
	//fsm:on input.Jump if p.hp > 0 -> Jumping
	Standing

	//fsm:in Legs
	//fsm:after 400ms -> Standing // a comment
	//fsm:ignore input.Jump
	Jumping

	//fsm:partial
	Arms
)

type Body struct{ speed float64 }

type Player struct {
	Body
	machine Hero
	hp      int
	name    strings.Builder
	allies  []*Player
}

func (p *Player) play(clip string) { _ = input.Jump }

const sample = ` + "`\n//fsm:on Jump -> Nowhere\n`" + `
`

const input = `package input

type Event uint8

const (
	Jump Event = iota
	//fsm:params damage int
	Hit
)
`

// openHero opens the hero with CRLF line ends. The file on disk is another, so every answer comes from the buffer.
func openHero(t *testing.T) *client {
	t.Parallel()
	c := newClient(t,
		map[string]string{"go.mod": "module game\n\ngo 1.22\n", "hero.go": "package game\n", "input/input.go": input})
	c.open("hero.go", strings.ReplaceAll(hero, "\n", "\r\n"))
	if problems := c.diagnostics("hero.go"); len(problems) > 0 {
		t.Fatal(problems)
	}
	return c
}

func TestEachMendClearsItsProblem(t *testing.T) {
	c := openHero(t)
	sound := c.texts["hero.go"]
	for _, test := range []struct{ old, fresh, underlined, action string }{
		{"-> Jumping", "-> Jumpng", "Jumpng", "write Jumping"},
		{"p.hp++", "p.hpp++", "hpp", "write hp"},
		{"-> Jumping", "=> Jumping", "=>", "write -> instead of =>"},
		{"//fsm:enter", "//fsm:entry", "entry", "write enter"},
		{"//fsm:enter", "// fsm:enter", "// fsm:enter", "write //fsm:enter"},
		{"400ms", "400", "400", "write 400ms"},
		{"on input.Jump", "on Jump", "Jump", "write input.Jump"},
		{"-> Jumping", "-> Jumping\r\n\t// do p.hp--", "// do p.hp--", "join the two lines"},
		{"\t//fsm:ignore input.Jump\r\n", "", "Jumping", "add //fsm:ignore input.Jump to Jumping"},
		{"//fsm:partial\r\n", "//fsm:partial\r\n\r\n", "//fsm:partial", "remove the blank line"},
		{"p *Player\r\n", "p Player\r\n", "p.hp", "declare p as a pointer"},
	} {
		c.change("hero.go", test.old, test.fresh)
		problems := c.diagnostics("hero.go")
		if len(problems) == 0 || c.textIn("hero.go", problems[0].Range) != test.underlined {
			t.Fatalf("%q gives %+v", test.fresh, problems)
		}
		c.apply("hero.go", c.place("hero.go", problems[0].Range.Start), test.action)
		if problems := c.diagnostics("hero.go"); len(problems) > 0 ||
			strings.Replace(c.texts["hero.go"], " do p.hp--", "", 1) != sound {
			t.Fatalf("after %q: %+v\n%s", test.action, problems, c.texts["hero.go"])
		}
		c.change("hero.go", c.texts["hero.go"], sound)
	}
}

func TestCompletion(t *testing.T) {
	c := openHero(t)
	sound := c.texts["hero.go"]
	const rule, hook = "on input.Jump if p.hp > 0 -> Jumping", `enter p.play("😀门"); p.hp++`
	for _, test := range []struct{ old, fresh, want string }{
		{rule, "on ‸", "input.Jump input.Hit"},
		{rule, "on input.Jump, input.‸", "Hit"},
		{rule, "buffer ‸", "input.Jump"},
		{rule, "on input.Jump ‸", "-> if do"},
		{rule, "on input.Jump -> Ju‸mp do p.hp++", "Legs Standing Jumping next push clear pop history deep history"},
		{rule, "on input.Jump -> history ‸", "Legs"},
		{rule, "on input.Jump -> p.pick() of Jumping, ‸", "Legs Standing"},
		{rule, "on input.Jump if p.‸", "Body machine hp name allies play speed"},
		{rule, "on input.Hit if p.hp > (1 + ‸", "damage elapsed fsm p …"},
		{rule, "when p.name.‸ -> Jumping", "String Len Cap Reset Grow Write WriteByte WriteRune WriteString"},
		{hook, `enter p.play("😀"); for _, ally := range p.allies { ally.h‸`, "Body machine hp name allies play speed"},
		{hook, "enter if n := 1; ‸", "n elapsed fsm p resumed State Legs …"},
		{hook, "update strings.‸", "…HasPrefix"},
		{hook, "enter fsm.‸", "…ElapsedIn"},
		{hook, `enter p.play("‸`, ""},
		{"in Legs", "in ‸", "Legs Jumping Arms"},
		{
			"//fsm:initial",
			"//fsm:i‸",
			"after buffer done during enter every exit external final ignore initial on parallel " +
				"partial regions skip states update was when",
		},
		{"//fsm:parallel", "//fsm:parallel\r\n//fsm:never Legs, ‸", "Standing Jumping Arms"},
		{"p *Player", "p *‸", "State Body Player Hero strings input time …"},
		{"// a comment", "// a ‸", ""},
		{"_ = input.Jump", "p.‸", ""},
		{"-> Nowhere", "-> ‸", ""},
	} {
		got := strings.Join(c.labels(c.change("hero.go", test.old, test.fresh)), " ")
		start, isStart := strings.CutSuffix(test.want, "…")
		part, isPart := strings.CutPrefix(test.want, "…")
		if got != test.want && !(isStart && strings.HasPrefix(got, start)) && !(isPart && strings.Contains(got, part)) {
			t.Errorf("%s\n got: %s\nwant: %s", test.fresh, got, test.want)
		}
		c.change("hero.go", c.texts["hero.go"], sound)
	}
}

func TestHover(t *testing.T) {
	c := openHero(t)
	for place, want := range map[string]string{
		"//fsm:af‸ter": "(?s)after TIME.*at most once.*For example",
		"-> Stan‸ding": "(?s)in `Legs`. It is initial.*own rules.*enter p.play.*From `Legs`.*on " +
			"input.Hit.*leads into.*entering Legs\nJumping: after 400ms -> Standing\n",
		"\tJump‸ing\r":    "(?s)own rules.*ignore input.Jump.*leads into.*Standing: on input.Jump",
		"input.H‸it":      "(?s)damage int.*Legs: on input.Hit",
		"门\"); p.h‸p":     "field hp int",
		"p.pl‸ay":         `func \(\*Player\).play\(clip string\)`,
		"-= dam‸age":      "(?s)damage int.*of the event",
		"Player) pl‸ay":   "^$",
		"const sam‸ple":   "^$",
		"_ = input.Ju‸mp": "^$",
	} {
		var got hover
		c.call("textDocument/hover", c.at("hero.go", place), &got)
		if !regexp.MustCompile(want).MatchString(got.Contents.Value) {
			t.Errorf("%s gives:\n%s", place, got.Contents.Value)
		}
	}
}

func TestNavigation(t *testing.T) {
	c := openHero(t)
	c.open("input/input.go", input)
	for _, test := range []struct{ method, file, place, want string }{
		{"definition", "hero.go", "-> Jump‸ing", "hero.go:27 Jumping"},
		{"definition", "hero.go", "门\"); p.‸hp", "hero.go:38 hp"},
		{"definition", "hero.go", "enter ‸p", "hero.go:10 p"},
		{"definition", "hero.go", "-= damage‸", "input/input.go:6 damage"},
		{"definition", "hero.go", "on input.H‸it", "input/input.go:7 Hit"},
		{"definition", "hero.go", "p *Pla‸yer", "hero.go:35 Player"},
		{"definition", "hero.go", "machine He‸ro\r\n\thp", ""},
		{"references", "hero.go", "Le‸gs State", "hero.go:18 Legs, hero.go:24 Legs"},
		{"references", "input/input.go", "Ju‸mp", "hero.go:21 Jump, hero.go:26 Jump"},
		{"references", "hero.go", "Player) pl‸ay", ""},
	} {
		var locations []location
		c.call("textDocument/"+test.method, c.at(test.file, test.place), &locations)
		var got []string
		for _, l := range locations {
			name := strings.TrimPrefix(l.URI, c.uri("")+"/")
			got = append(got, fmt.Sprintf("%s:%d %s", name, l.Range.Start.Line, c.textIn(name, l.Range)))
		}
		if strings.Join(got, ", ") != test.want {
			t.Errorf("the %s of %s: %q", test.method, test.place, got)
		}
	}
}

func TestSemanticTokens(t *testing.T) {
	c := openHero(t)
	var tokens semanticTokens
	c.call("textDocument/semanticTokens/full", c.place("hero.go", position{}), &tokens)
	var at position
	var got []string
	for token := range slices.Chunk(tokens.Data, 5) {
		if token[0] > 0 {
			at.Character = 0
		}
		at = position{at.Line + token[0], at.Character + token[1]}
		got = append(got,
			c.textIn("hero.go", textRange{at, position{at.Line, at.Character + token[2]}})+"="+tokenTypes[token[3]])
	}
	all := strings.Join(got, " ")
	for _, want := range []string{
		`fsm:enter=keyword p=parameter .=operator play=method (=operator "😀门"=string )=operator ` +
			`;=operator p=parameter .=operator hp=property`,
		"Jump=event if=keyword", "400ms=number ->=operator Standing=enumMember fsm:ignore=keyword",
	} {
		if !strings.Contains(all, want) || strings.Contains(all, "Nowhere") {
			t.Errorf("want %s in\n%s", want, all)
		}
	}
}

func TestRenameAndGenerate(t *testing.T) {
	c := openHero(t)
	c.call("workspace/executeCommand", generateCommand(c.uri("hero.go")), nil)
	inCode := regexp.MustCompile(`//.*|"[^"]*"|\bJumping\b`)
	rename := func(text string) string {
		return inCode.ReplaceAllStringFunc(text, func(word string) string {
			return cmp.Or(map[string]string{"Jumping": "Leaping"}[word], word)
		})
	}
	for _, name := range []string{"hero_fsm.go", "fsmgen_fsm.go"} {
		text, err := os.ReadFile(filepath.Join(c.dir, name))
		if err != nil {
			t.Fatal(err)
		}
		c.write(name, rename(string(text)))
	}
	c.change("hero.go", c.texts["hero.go"], rename(c.texts["hero.go"]))
	problems := c.diagnostics("hero.go")
	if len(problems) != 1 || !strings.Contains(problems[0].Message, "renamed to Leaping") {
		t.Fatal(problems)
	}
	action := c.apply("hero.go", c.place("hero.go", problems[0].Range.Start),
		"finish the rename in all directives, and generate")
	c.call("workspace/executeCommand", action.Command, nil)
	text, _ := os.ReadFile(filepath.Join(c.dir, "hero_fsm.go"))
	if len(c.diagnostics("hero.go")) > 0 || !strings.Contains(string(text), "-> Leaping") {
		t.Errorf("%s\n%s", c.texts["hero.go"], text)
	}
}

// TestTyping types the file's directives and constants again, and asks everything after each key.
func TestTyping(t *testing.T) {
	c := openHero(t)
	start := strings.Index(hero, "//fsm:machine")
	end := strings.Index(hero, "type Body")
	stride := 7
	if os.Getenv("FSMGEN_TEST_ALL") != "" {
		stride = 1
	}
	for i := range hero[start:end] {
		if i%stride != 0 {
			continue
		}
		rest := hero[start+i:]
		place := c.change("hero.go", c.texts["hero.go"], hero[:start+i]+"‸"+rest[strings.IndexByte(rest, '\n'):])
		for method := range answers {
			if strings.HasPrefix(method, "textDocument/") {
				c.call(method, place, new(json.RawMessage))
			}
		}
		for _, problem := range c.diagnostics("hero.go") {
			if problem.Code == "" {
				t.Fatal(c.texts["hero.go"], problem)
			}
		}
	}
}

func TestNewFilesAndConstraints(t *testing.T) {
	c := openHero(t)
	c.change("hero.go", "p.hp++", "p.rest()")
	c.diagnostics("hero.go")
	c.open("rest.go", "package game\n\nfunc (*Player) rest() {}\n") // which is not saved
	c.change("hero.go", "", "")
	if problems := c.diagnostics("hero.go"); len(problems) > 0 {
		t.Error(problems)
	}
	c.change("rest.go", "package", "//go:build never\n\npackage")
	c.change("hero.go", "", "")
	if problems := c.diagnostics("hero.go"); len(problems) != 1 {
		t.Error(problems)
	}
}

func TestLifeCycle(t *testing.T) {
	c := openHero(t)
	var waits []jsonrpc2.Waiter
	for i := range uint64(200) {
		id := jsonrpc2.ID{Num: 1000 + i}
		wait, err := c.conn.DispatchCall(t.Context(), "textDocument/completion", c.at("hero.go", "p.‸hp"),
			jsonrpc2.PickID(id))
		waits = append(waits, wait)
		if err != nil {
			t.Fatal(err)
		}
	}
	for i := range 200 {
		c.notify("$/cancelRequest", object{"id": 1199 - i})
	}
	for _, wait := range waits { // each is answered, one way or the other
		if err := wait.Wait(t.Context(), nil); err != nil {
			failure, ok := errors.AsType[*jsonrpc2.Error](err)
			if !ok || failure.Code != codeCancelled {
				t.Fatal(err)
			}
		}
	}
	c.call("textDocument/hover", c.place("hero.go", position{9999, 9999}), nil)
	c.call("textDocument/hover", object{"textDocument": object{"uri": "untitled:1"}}, nil)
	if err := c.conn.Call(t.Context(), "textDocument/rename", object{}, nil); err == nil {
		t.Error("an unknown method has an answer")
	}
	c.call("shutdown", nil, nil)
	_ = c.conn.Notify(t.Context(), "exit", nil) // the server may hang up before this returns
	if status := <-c.exited; status != 0 {
		t.Error("the status is", status)
	}
}
