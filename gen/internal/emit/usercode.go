package emit

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// names gives the value of each name that a directive sees. A name that is its own value needs no declaration.
type names func(name string) string

// namesIn returns the names for the directives of a state, or for one of its rules.
func (g *generator) namesIn(owner *machine.State, r *machine.Rule) names {
	return func(name string) string {
		if value, ok := g.contextNames[name]; ok {
			return value
		}
		if r != nil && r.Kind == machine.On {
			params := r.Events[0].Params
			if i := slices.IndexFunc(params, func(p machine.Param) bool { return p.Name == name }); i >= 0 {
				return g.text("$args.%s", g.argFields[machine.Param{Name: name, Variant: params[i].Variant}])
			}
		}
		switch name {
		case "elapsed":
			return g.timer(owner)
		case "dt":
			return g.local("dt")
		case "suspended", "resumed":
			if !g.Stacks {
				return "false"
			}
			return g.local(name)
		}
		return name
	}
}

// without returns the names as they are once code has had its own declared.
func (value names) without(code *machine.Code) names {
	return func(name string) string {
		if code.Reads(name) {
			return name
		}
		return value(name)
	}
}

// declare returns the statement that declares the names that code uses, or "".
func (value names) declare(code *machine.Code) string {
	var left, right []string
	if code != nil {
		for _, name := range code.Uses {
			if value(name) != name {
				left, right = append(left, name), append(right, value(name))
			}
		}
	}
	if len(left) == 0 {
		return ""
	}
	return strings.Join(left, ", ") + " := " + strings.Join(right, ", ")
}

// statements returns the user's statements. Unless they are last in their block, what they declare is kept from what follows.
func (g *generator) statements(code *machine.Code, value names, last bool) block {
	if code == nil {
		return nil
	}
	var b block
	if declaration := value.declare(code); declaration != "" {
		b = append(b, g.splice(declaration))
	}
	body := g.splice(code.Go)
	switch {
	case code.Isolate:
		body = jen.Func().Params().Block(body).Call()
	case code.Declares && (!last || len(b) > 0 || code.Shadows):
		body = jen.Block(body)
	}
	if b = append(b, body); len(b) > 1 && !last {
		return block{jen.Block(b...)}
	}
	return b
}

// test returns the header of an if: generated guards, and then the user's condition, which may be nil.
func (g *generator) test(guards []string, cond *machine.Code, value names) string {
	if cond != nil && cond.Loose && len(guards) > 0 {
		guards = append(slices.Clip(guards), "("+cond.Go+")")
	} else if cond != nil {
		guards = append(slices.Clip(guards), cond.Go)
	}
	test := strings.Join(guards, " && ")
	if declaration := value.declare(cond); declaration != "" {
		return declaration + "; " + test
	}
	return test
}

func (g *generator) observer() block {
	if g.Observe == nil {
		return nil
	}
	return block{g.method(g.comment("observe runs after each transition."), "observe",
		g.text("(%sfrom, to %s)", g.Params, g.State), g.statements(g.Observe, g.namesIn(g.Root, nil), true)...)}
}
