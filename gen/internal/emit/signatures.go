package emit

import (
	"go/types"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// signatures holds the pieces that generated signatures and calls are made of.
// Lists end with a comma, which gofmt drops where nothing follows.
type signatures struct {
	State, Event string // the types
	Params, Args string // the context
	EventParams  string // e, and its args if any event has some
	NoArgs       string
	Carriers     []carrier

	contextNames map[string]string // what generated code calls each context parameter
	contextArgs  []string
	argFields    map[machine.Param]string
	argsInOrder  []machine.Param
}

// A carrier is an event with parameters.
type carrier struct {
	*machine.Event
	Method, Params, Fields string
}

func (g *generator) chooseSignatures() {
	g.State = g.StateType.Go
	g.contextNames = map[string]string{}
	for i, p := range g.Context {
		name := p.Name
		if name == "_" || name == g.Name || name == g.StateType.Name || types.Universe.Lookup(name) != nil {
			name = g.local("context" + strconv.Itoa(i+1))
		}
		g.contextNames[p.Name], g.contextArgs = name, append(g.contextArgs, name)
		g.Params += name + " " + p.Type + ", "
		g.Args += name + ", "
	}
	if g.EventType == nil {
		return
	}
	g.Event = g.EventType.Go
	g.EventParams = g.text("$e %s", g.Event)
	g.argFields = map[machine.Param]string{}
	taken := map[string]bool{"_": true}
	for _, e := range g.Events {
		var params, fields []string
		for _, p := range e.Params {
			params = append(params, p.Name+" "+p.Type)
			if p.Name == "_" {
				continue
			}
			typ := p.Type
			if p.Type = ""; g.argFields[p] == "" {
				g.argFields[p] = claim(taken, []string{p.Name}, func(string) bool { return false })
				g.argsInOrder = append(g.argsInOrder, machine.Param{Name: g.argFields[p], Type: typ})
			}
			fields = append(fields, g.argFields[p]+": "+p.Name)
		}
		if len(params) > 0 {
			g.Carriers = append(g.Carriers, carrier{e, words.Upper(e.Name), strings.Join(params, ", "), strings.Join(fields, ", ")})
		}
	}
	if len(g.Carriers) > 0 {
		g.EventParams += g.text(", $args *@Args")
		g.NoArgs = ", nil"
	}
}

func (g *generator) argsType() jen.Code {
	var fields block
	for _, p := range g.argsInOrder {
		fields = append(fields, g.code("%s %s", p.Name, p.Type))
	}
	return documented(g.comment("@Args holds the parameters of an event."), jen.Type().Id(g.helper("Args")).Struct(fields...))
}

// FireName returns the name of the method that runs an event's step.
func (g *generator) FireName() string {
	if g.Filters || len(g.Carriers) > 0 {
		return "fire"
	}
	return "Fire"
}

// Offer returns the call that offers an event, with those of the other arguments that the machine needs. They are fixed text.
func (g *generator) Offer(event, args, waiting string) string {
	if len(g.Carriers) > 0 {
		event += ", " + args
	}
	if g.Expires {
		event += ", " + waiting
	}
	return g.text("fsm.offer(%s"+event+")", g.Args)
}
