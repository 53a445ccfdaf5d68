package emit

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/header"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// pins collects a function that does not compile once a constant has another value. It also names each constant,
// type and crowd that directives depend on, both in code and in a remark, which is how package rename follows them.
type pins struct {
	numbers []string // differences that must be 0
	others  []string // expressions
	covered map[string]bool
}

func (p *pins) add(g *generator) {
	pin := func(list *[]string, name, expression string) {
		if !p.covered[name] {
			*list, p.covered[name] = append(*list, expression), true
		}
	}
	types := []machine.Go{{{Text: g.Name}}}
	for _, e := range g.enums() {
		types = append(types, e.Go)
		for _, m := range e.members {
			switch name, value := g.spell(m.code), m.value.ExactString(); {
			case e.Kind == machine.String:
				pin(&p.others, name, "map[bool]int{false: 0, "+name+" == "+value+": 0}")
			case strings.HasPrefix(value, "-"):
				pin(&p.numbers, name, name+" - ("+value+")")
			default:
				pin(&p.numbers, name, name+"-"+value)
			}
		}
	}
	params := slices.Clone(g.Context)
	for _, e := range g.Events {
		params = append(params, e.Params...)
	}
	for _, param := range params {
		types = append(types, param.Type)
	}
	if g.Timed && !g.Clock.Duration {
		types = append(types, g.Clock.Go)
	}
	for _, crowd := range g.Crowds {
		types = append(types, crowd.Slice)
		pin(&p.others, crowd.Name, crowd.Name)
	}
	for _, typ := range types {
		if name := strings.TrimLeft(g.spell(typ), "*[]"); len(header.NamesIn(name, "")) > 0 {
			pin(&p.others, strings.TrimLeft(name, "0123456789]"), "[]"+g.spell(typ)+"{}")
		}
	}
}

func (p *pins) declaration(f *file) jen.Code {
	named := map[string]bool{}
	for _, name := range header.NamesIn(strings.Join(slices.Concat(p.numbers, p.others), ", "), "") {
		named[name] = true
	}
	x := claim(named, []string{"x"}, func(name string) bool { return f.taken[name] })
	var items []string
	for _, difference := range p.numbers {
		items = append(items, x+"["+difference+"]")
	}
	var body block
	line := "_ = []interface{}{"
	for items = append(items, p.others...); len(items) > 0; items = items[1:] {
		if line += items[0]; len(items) == 1 {
			line += "}"
		} else if line += ", "; utf8.RuneCountInString(line+items[1]) <= lineWidth {
			continue
		}
		body, line = append(body, remarked(jen.Id(line), strings.Join(header.NamesIn(line, x), " "), nil)), ""
	}
	doc := jen.Comment("A compile error here means that a constant has a new value: run go generate. The remarks are for fsmgen -fix.")
	return function(doc, "_", jen.Id(x).Index(jen.Lit(1)).Struct()).Block(body...)
}
