package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// show generates a module's machines, runs it, and passes on what it prints.
func (w workshop) show(files map[string]string) {
	dir := w.module(files)
	run(dir, nil, w.fsmgen, "./...")
	cmd := exec.Command("go", "run", ".")
	cmd.Dir = dir
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	check(cmd.Run())
}

// operations times the rest of the API on a small and a large machine of one shape.
func (w workshop) operations() {
	names := []string{"`Can`", "`In`, of a parent", "`Force`, to another group",
		"a queued event, and the one that fires it",
		"100 queued events, most on the heap",
		"a push, a buffered event and a pop",
		"a push and a pop",
		"`Due`",
		"copying",
		"`MarshalText`", "`UnmarshalText`", "`UnmarshalText`, format 1"}
	fmt.Printf("| In ns | %s |\n|---|%s\n", strings.Join(names, " | "), strings.Repeat("---|", len(names)))
	for _, groups := range []int{2, 100} {
		w.show(map[string]string{"machine.go": grouped(groups), "main.go": operationsMain})
	}
}

// grouped returns a machine with two regions, of which the first has a stack and groups of ten states.
func grouped(groups int) string {
	var source strings.Builder
	source.WriteString(`package main

type Event uint8

const (
	Next Event = iota
	Leave
	Echo
	Poke
	Menu
	Flood
)

//fsm:machine M
//fsm:events Event
//fsm:parallel
//fsm:partial
//fsm:save
type State uint16

const (
	Body State = iota

	//fsm:in Body
	//fsm:on Menu -> pop
	//fsm:buffer Poke for 1s
	Paused

	Skin

	//fsm:in Skin
	//fsm:initial
	//fsm:external
	//fsm:on Echo do fsm.Fire(Poke)
	//fsm:on Flood do for range 100 { fsm.Fire(Poke) }
	Bare

	//fsm:initial
`)
	for g := range groups {
		fmt.Fprintf(&source,
			"\t//fsm:in Body\n\t//fsm:on Menu -> push Paused\n\t//fsm:on Poke do "+
				"pokes++\n\t//fsm:on Leave -> G%d\n\tG%d\n\t//fsm:initial\n", (g+1)%groups, g)
		for s := range 10 {
			fmt.Fprintf(&source,
				"\t//fsm:in G%d\n\t//fsm:enter pokes++\n\t//fsm:on Next if pokes > 0 -> "+
					"G%[1]dS%d\n\t//fsm:after 1s do pokes++\n\tG%[1]dS%[3]d\n", g, (s+1)%10, s)
		}
	}
	fmt.Fprintf(&source, ")\n\nconst last, lastGroup = G%dS9, G%[1]d\n\nvar pokes int\n", groups-1)
	return source.String()
}

const operationsMain = `package main

import (
	"fmt"
	"hash/crc32"
	"testing"
)

var m, other M

func main() {
	m.Force(last)
	m.Update(1e9)
	saved, _ := m.MarshalText()
	old := fmt.Appendf(nil, "fsmgen 1 M; active Body=1s %v=1s %v=1s Skin=1s Bare=1s %[2]v#1=spent; previous G0S0",
lastGroup, last)
	old = fmt.Appendf(old, "; crc %x", crc32.ChecksumIEEE(old))
	load := func(text []byte) {
		if err := other.UnmarshalText(text); err != nil {
			panic(err)
		}
	}
	var holds bool
	fmt.Printf("| %d states |", last+1)
	for _, operation := range []func(){
		func() { holds = m.Can(Next) },
		func() { holds = m.In(lastGroup) },
		func() { if holds = !holds; holds { m.Force(G0S5) } else { m.Force(last) } },
		func() { m.Fire(Echo) },
		func() { m.Fire(Flood) },
		func() { m.Fire(Menu); m.Fire(Poke); m.Fire(Menu) },
		func() { m.Fire(Menu); m.Fire(Menu) },
		func() { _, holds = m.Due() },
		func() { other = m },
		func() { m.MarshalText() },
		func() { load(saved) },
		func() { load(old) },
	} {
		result := testing.Benchmark(func(b *testing.B) {
			for b.Loop() {
				operation()
			}
		})
		fmt.Printf(" %.0f |", float64(result.T)/float64(result.N))
	}
	fmt.Println()
}
`

// A sample is the directives of a machine with the states A, B and C, which by default are a ring on the event One.
type sample struct{ name, onType, a, b, c, onTwo string }

func (s sample) source() string {
	directives := func(lines ...string) string {
		return strings.ReplaceAll(strings.TrimRight("\n"+strings.Join(lines, "\n"), "\n"), "\n", "\n//fsm:") + "\n"
	}
	return "package machine\n\nimport \"time\"\n\nvar n int\nvar wait time.Duration\n\nfunc f() {}\n" +
		directives("machine M", "events Event", "partial", s.onType) + "type State uint8\n\nconst (" +
		directives(cmp.Or(s.a, start)) + "A State = iota" + directives(cmp.Or(s.b, "on One -> C")) + "B" +
		directives(cmp.Or(s.c, "on One -> A")) + "C\n)\n" +
		"type Event uint8\n\nconst (\nOne Event = iota" + directives(s.onTwo) + "Two\n)\n"
}

const (
	start = "initial\non One -> B\n" // A
	group = "partial"                // B, with nothing to do but hold C
	child = "in B\ninitial\non One -> A"
	timed = "clock time.Duration"
)

var samples = []sample{
	{name: "three `uint8` states and no Go"},
	{name: "a condition or a hook that calls nothing", a: start + "enter n++"},
	{name: "a hook that calls something, and so a queue of 8", a: start + "enter f()"},
	{name: "the same with `queue 1`", onType: "queue 1", a: start + "enter f()"},
	{name: "the queue of 8, and an event with an `int`", a: start + "enter f()", onTwo: "params damage int"},
	{name: "an `int32` clock", onType: "clock int32"},
	{name: "the default clock", onType: timed},
	{name: "the clock, and an `after` with no target", a: start + "after 1s do n++"},
	{name: "the clock, and an `after` whose time is no constant", a: start + "after wait -> B"},
	{name: "one level of nesting", b: group, c: child},
	{name: "the clock, and one level of nesting", onType: timed, b: group, c: child},
	{name: "`history` or `deep history`", a: start + "on Two -> history B", b: group, c: child},
	{name: "a second region", onType: "parallel", a: "partial", b: group, c: "in B\ninitial\nexternal"},
	{name: "a stack one deep", a: start + "on Two -> push B", b: "on One -> clear C\non Two -> pop"},
	{name: "one event that can be buffered", a: start + "buffer Two"},
	{name: "the clock, and a buffer with `for`", a: start + "buffer Two for 1s"},
	{name: "`save`", onType: "save"},
}

// sizes prints the size of each sample, which has a package to itself.
func (w workshop) sizes() {
	files := map[string]string{}
	var imports, prints string
	for i, s := range samples {
		files[fmt.Sprintf("m%d/m.go", i)] = s.source()
		imports += fmt.Sprintf("import m%d \"game/m%[1]d\"\n", i)
		prints += fmt.Sprintf("fmt.Println(%q, unsafe.Sizeof(m%d.M{}), \"|\")\n", "| "+s.name+" |", i)
	}
	files["main.go"] = "package main\nimport (\"fmt\"; \"unsafe\")\n" + imports + "func main() {\n" + prints + "}\n"
	fmt.Println("| A machine with | bytes |\n|---|---|")
	w.show(files)
}
