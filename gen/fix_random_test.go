package gen

import (
	"fmt"
	"go/types"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestFixKeepsBehaviour renames things in programs whose states, events, fields, keys, locals and parameters
// share their spellings, and makes unrelated edits too. Each program must then behave as it did before.
// It must also go on alike from a game that was saved before, unless names have been swapped.
func TestFixKeepsBehaviour(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	var imports, calls strings.Builder
	files := map[string]string{"go.mod": "module game\n\ngo 1.26\n"}
	games := map[string]*namesakes{}
	for seed := *firstSeed; seed < *firstSeed+*machines; seed++ {
		g := &namesakes{Rand: rand.New(rand.NewPCG(uint64(seed), 17)), swaps: seed%3 == 2}
		name := fmt.Sprint("p", seed)
		games[name] = g
		files[name+"/game.go"] = "package " + name + g.source()
		fmt.Fprintf(&imports, "import %q\n", "game/"+name)
		fmt.Fprintf(&calls, "%s.Play(%[1]q, %v)\n", name, !g.swaps)
	}
	files["main.go"] = fmt.Sprintf("package main\n%sfunc main() {\n%s}\n", &imports, &calls)
	writeFiles(t, dir, files)
	fixAndWrite(t, dir)
	want := goCommand(t, dir, "run", ".")

	renameAsEditor(t, dir, func(obj types.Object) string {
		if g := games[obj.Pkg().Name()]; g != nil {
			return g.newName(obj)
		}
		return ""
	})
	for name, g := range games {
		path := filepath.Join(dir, name, "game.go")
		writeFiles(t, "", map[string]string{path: g.edit(readFile(t, path))})
	}
	fixAndWrite(t, dir)
	if got := goCommand(t, dir, "run", "."); got != want {
		t.Errorf("before the renames:\n%s\nand after them:\n%s", want, got)
	}
	if saves, _ := filepath.Glob(filepath.Join(dir, "*.save")); len(saves) == 0 {
		t.Error("no game was saved")
	}
	for name := range games {
		source, err := os.ReadFile(filepath.Join(dir, name, "game.go"))
		if err != nil || t.Failed() {
			t.Logf("%s %v", source, err)
		}
	}
}

// namesakes makes a random program, and chooses what to rename in it.
type namesakes struct {
	*rand.Rand
	swaps   bool // names change places, and no new ones are made up
	renamed map[types.Object]string
	choices map[string]bool // whether each kind of name is swapped
}

func (g *namesakes) oneOf(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *namesakes) number() string {
	return g.oneOf(
		"player.x", "player.y", "x", "y", "player.pos.x", "player.pos.y", "player.Walk", "player.keys.Jump",
		"player.keys.Air",
		"up(player.x)", "down(y)", "vec{x: y, y: x}.x", "Keys{Jump: x, Air: 3, Duck: 5}.Air", "int(Air)", "int(Duck)",
		"map[Event]int{Jump: 7, Duck: x}[Jump]", "struct{ x score }{x: score(y)}.x.twice()", "calc.OnesCount(uint(x))",
		"int(elapsed/100ms)", "func(x int) int { return x + y }(player.x)",
	)
}

func (g *namesakes) condition() string {
	test := fmt.Sprintf("(%s+player.sum)%%3 > 0", g.number())
	return g.oneOf(test, test, "ready", "!fsm.In(Low) && "+test, "(fsm.In(Air) || "+test+")", test+" || player.ready")
}

func (g *namesakes) statements() string {
	return g.oneOf(
		"player.heal("+g.number()+")",
		"player.save("+g.number()+"); player.heal(1)",
		"{ x := "+g.number()+"; player.pos = vec{x: x, y: y}; player.save(x) }",
		"for y := range 2 { player.pos = vec{y: y}; player.heal(x + y) }",
		"if "+g.condition()+" { player.keys = Keys{Jump: "+g.number()+"}; player.save(2) }",
		"player.x, player.y = player.y+1, ("+g.number()+")%9",
	)
}

func (g *namesakes) rules(others ...string) string {
	var lines []string
	for range g.IntN(3) {
		lines = append(lines, g.oneOf("enter ", "exit ", "update ")+g.statements())
	}
	lines = append(lines,
		"on Jump if "+g.condition()+" -> "+others[0]+" do "+g.statements(),
		"on Duck -> "+others[1],
		"on Hit do player.heal(power + "+g.number()+")",
		"after "+g.oneOf("player.delay", "player.pause", "short", "300ms")+" do "+g.statements(),
		"after "+g.oneOf("player.delay*2", "player.pause*3")+" if "+g.condition()+" do "+g.statements(),
		"every "+g.oneOf("player.delay", "short", "long")+g.oneOf("", " if "+g.condition())+" do "+g.statements(),
		"when player.sum%17 == 0 && ("+g.condition()+") -> player.pick("+others[0]+") of "+others[0]+", "+others[1],
	)
	return "//fsm:" + strings.Join(lines, "\n\t//fsm:")
}

func (g *namesakes) source() string {
	return fmt.Sprintf(namesakesSource, g.rules("Air", "Low"), g.rules("Low", "Walk"), g.rules("Walk", "Air"))
}

// partners holds the names that can change places, both ways round.
var partners = map[string]string{
	"x": "y", "y": "x", "heal": "save", "save": "heal", "up": "down", "down": "up", "short": "long", "long": "short",
	"delay": "pause", "pause": "delay", "Air": "Low", "Low": "Air", "Jump": "Duck", "Duck": "Jump",
}

// newName returns what an editor calls an object, or "" if it keeps its name.
func (g *namesakes) newName(obj types.Object) string {
	if g.renamed == nil {
		g.renamed = map[types.Object]string{}
		g.choices = map[string]bool{}
	}
	name, known := g.renamed[obj]
	if known || obj.Name() == "Play" || obj.Name() == "Hit" { // The game calls Play, and FireHit.
		return name
	}
	partner := partners[obj.Name()]
	switch {
	case !g.swaps && g.IntN(2) == 0:
		name = fmt.Sprint(obj.Name(), len(g.renamed))
	case g.swaps && len(partner) == 1 && obj.Parent() != nil: // An editor would refuse, since locals have these names too.
	case g.swaps && partner != "":
		kind := fmt.Sprint(min(obj.Name(), partner), obj.Parent() == nil)
		if _, chosen := g.choices[kind]; !chosen {
			g.choices[kind] = g.IntN(2) == 0
		}
		if g.choices[kind] {
			name = partner
		}
	}
	g.renamed[obj] = name
	return name
}

var importAlias = regexp.MustCompile(`calc( "math/bits"|\.UintSize)`)

// edit makes changes that have no effect, and may rename an import.
func (g *namesakes) edit(source string) string {
	if g.IntN(2) == 0 {
		source = importAlias.ReplaceAllString(source, "binary$1")
	}
	for _, line := range []string{"enter _ = 0", "update _ = dt", "after 1000h do println()", "exit _ = elapsed"} {
		if g.IntN(2) == 0 {
			source = strings.Replace(source, "\n\n\t//fsm:", "\n\n\t//fsm:"+line+"\n\t//fsm:", 1+g.IntN(2))
		}
	}
	return source
}

const namesakesSource = `

import (
	"fmt"
	calc "math/bits"
	"os"
	"time"
)

//fsm:machine Body
//fsm:events Event
//fsm:context player *player
//fsm:save
type State uint8

const (
	//fsm:initial
	%s
	Walk State = iota

	%s
	Air

	%s
	Low
)

type Event uint8

const (
	Jump Event = iota
	Duck
	//fsm:params power int
	Hit
)

const (
	short = 200 * time.Millisecond
	long  = 500 * time.Millisecond
)

var (
	x, y  = 2, calc.UintSize %% 7
	ready = true
)

type (
	score int
	vec   struct{ x, y int }
	Keys  struct{ Jump, Duck, Air, Low int }
)

type player struct {
	body         Body
	x, y, Walk   int
	sum, power   int
	ready        bool
	pos          vec
	keys         Keys
	delay, pause time.Duration
}

func (s score) twice() int { return 2 * int(s) }
func up(n int) int         { return n + 1 }
func down(n int) int       { return n + 4 }

func (p *player) heal(n int)         { p.sum = (31*p.sum + n + p.pos.x + p.keys.Jump) %% 65521 }
func (p *player) save(n int)         { p.sum = (37*p.sum + n + p.pos.y + p.keys.Duck) %% 65521 }
func (p *player) pick(s State) State { return s }

func Play(name string, loads bool) {
	p := &player{x: 1, y: 5, Walk: 3, delay: 100 * time.Millisecond, pause: 350 * time.Millisecond}
	for frame := range 300 {
		p.body.Update(p, 100*time.Millisecond)
		switch {
		case frame%%13 == 0:
			p.body.Fire(p, Event(frame%%2))
		case frame%%7 == 0:
			p.body.FireHit(p, frame)
		case frame%%10 == 9 && loads:
			path := fmt.Sprint(name, "-", frame, ".save")
			text, err := os.ReadFile(path)
			if err != nil { // This is the first run.
				text, _ = p.body.MarshalText()
				os.WriteFile(path, text, 0o666)
			}
			if err := p.body.UnmarshalText(text); err != nil {
				panic(err)
			}
		}
	}
	fmt.Println(name, p.sum, int(p.body.State()))
}
`
