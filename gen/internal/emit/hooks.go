package emit

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// A hookList collects the methods of hooks. Short ones stand together, one to a line.
type hookList struct {
	*generator
	methods block
	short   block // those that are not yet in methods
}

// hooks returns a method for each enter and exit hook, and for the observer.
func (g *generator) hooks() block {
	l := &hookList{generator: g}
	for s := range g.Root.Tree() {
		if s.Enter != nil {
			l.add(g.enter.methods[s], g.walkParams(g.enter), "enter", s, s.Enter)
		}
		if s.Exit != nil {
			l.add(g.exit.methods[s], g.walkParams(g.exit), "exit", s, s.Exit)
		}
	}
	if g.Observe != nil {
		params := g.params(typed(jen.List(g.variable("from"), g.variable("to")), g.stateType()))
		if g.Observe.Reads(machine.RuleText) {
			params = append(params, g.variable("rule").String())
		}
		l.add(g.member("observe"), params, "observe", g.Root, g.Observe)
	}
	return append(l.methods, oneLiners(l.short)...)
}

func (l *hookList) add(name string, params block, verb string, owner *machine.State, code *machine.Code) {
	head := l.method(nil, name, params...)
	body := site{generator: l.generator, owner: owner}.statements(code, true)
	if len(body) == 1 && isOneStatement(code) && l.fitsOnOneLine(name, len(params), code) {
		l.short = append(l.short, head.Values(body...).Comment("// "+verb+" "+code.Source[0]))
		return
	}
	l.methods = append(l.methods, oneLiners(l.short)...)
	l.methods = append(l.methods, head.Block(append(quoted(verb, code), body...)...))
	l.short = nil
}

// fitsOnOneLine reports whether gofmt is sure to leave a hook's method on one line.
func (l *hookList) fitsOnOneLine(name string, params int, code *machine.Code) bool {
	const (
		gofmtsLimit = 100
		longParam   = len(", from, to ") // beside the name of its type
		longValue   = len("float32(fsm.timeIn())")
	)
	length := len("func (fsm *) ()") + len(l.Name) + len(name) + len(l.file.spell(code.Go))
	for _, p := range l.Context {
		length += len(p.Name+" , ") + len(l.file.spell(p.Type))
	}
	if params > len(l.Context) {
		length += (params - len(l.Context)) * (longParam + len(l.StateType.Name))
	}
	if code.Reads(machine.Elapsed) {
		length += longValue + len(name)
	}
	return length <= gofmtsLimit && len(code.Source[0]) <= lineWidth/3
}

// isOneStatement reports whether a hook is one line with one simple statement.
func isOneStatement(code *machine.Code) bool {
	return len(code.Source) == 1 && !code.Declares && !strings.ContainsAny(code.Source[0], "{;")
}

// quoted returns a comment for each line of a hook.
func quoted(verb string, code *machine.Code) block {
	var notes block
	for _, line := range code.Source {
		notes = append(notes, jen.Comment("// "+verb+" "+line))
	}
	return notes
}
