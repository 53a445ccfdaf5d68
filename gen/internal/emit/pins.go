package emit

import (
	"go/constant"
	"maps"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/header"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// pins collects a function that stops compiling once a constant has another value. It also names each constant, type
// and crowd that directives depend on, both in code and in a comment. That is how package rename follows them.
type pins struct {
	list    []pin
	covered map[string]bool
}

// A pin is an expression that uses one constant, type or function.
type pin struct {
	subject machine.Go
	value   constant.Value // nil unless the subject is a constant
	isType  bool
}

func (p *pins) add(g *generator) {
	add := func(key string, pinned pin) {
		if !p.covered[key] && len(header.NamesIn(key, "")) > 0 {
			p.covered[key] = true
			p.list = append(p.list, pinned)
		}
	}
	for _, e := range g.enums() {
		for _, m := range e.members {
			add(g.file.spell(m.code), pin{subject: m.code, value: m.value})
		}
	}
	for _, crowd := range g.Crowds {
		add(crowd.Name, pin{subject: plain(crowd.Name)})
	}
	for _, typ := range g.namedTypes() {
		element := strings.TrimLeft(g.file.spell(typ), "*[]0123456789")
		add(element, pin{subject: typ, isType: true})
	}
}

// namedTypes returns the machine's type, and those that its directives spell.
func (d *design) namedTypes() []machine.Go {
	all := []machine.Go{plain(d.Name), d.StateType.Go}
	if d.EventType != nil {
		all = append(all, d.EventType.Go)
	}
	for _, param := range d.Context {
		all = append(all, param.Type)
	}
	for _, e := range d.Events {
		for _, param := range e.Params {
			all = append(all, param.Type)
		}
	}
	for _, hook := range d.Hooks {
		for _, param := range hook.Params {
			all = append(all, param.Type)
		}
	}
	if d.Timed && !d.Clock.Duration {
		all = append(all, d.Clock.Go)
	}
	for _, crowd := range d.Crowds {
		all = append(all, crowd.Slice)
	}
	return all
}

func (p *pins) declaration(f *file) jen.Code {
	taken := maps.Clone(f.isImport)
	notes := make([]string, len(p.list))
	for i, pinned := range p.list {
		names := header.NamesIn(f.spell(pinned.subject), "")
		notes[i] = strings.Join(names, " ")
		for _, name := range names {
			taken[name] = true
		}
	}
	x := jen.Id(claim(taken, []string{"x"}, isReserved))

	var body block
	for i, pinned := range p.list {
		body = append(body, withComment(set(jen.Id("_"), pinned.expression(x)), notes[i], nil))
	}
	doc := comment("This function is never called. It stops compiling when a constant gets " +
		"a new value: then run go generate. " +
		"An editor renames the names in its code and not those in its comments, " +
		"which tells fsmgen -fix what they were.")
	return function(doc, "_", typed(x, jen.Index(jen.Lit(1)).Struct())).Block(body...)
}

// expression returns the pin as Go, given an array of length 1.
func (p pin) expression(array jen.Code) jen.Code {
	subject := named(p.subject)
	switch {
	case p.isType:
		return jen.Index().Add(subject).Values()
	case p.value == nil:
		return subject
	}
	value := jen.Id(p.value.ExactString())
	if p.value.Kind() == constant.String { // A map cannot have the key false twice.
		zero := jen.Lit(0)
		return jen.Map(jen.Bool()).Int().Values(binary(jen.False(), ":", zero),
			binary(binary(subject, "==", value), ":", zero))
	}
	if constant.Sign(p.value) < 0 {
		value = jen.Parens(value)
	}
	return index(array, binary(subject, "-", value))
}
