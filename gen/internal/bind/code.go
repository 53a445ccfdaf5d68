package bind

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// A role is what a piece of Go in a directive is for.
type role uint8

const (
	statements role = iota
	condition
	period
	choice // an expression that picks a target
)

// A pendingCode is Go from a directive that is waiting to be type-checked. Its code is filled in afterwards.
type pendingCode struct {
	*fragment
	role role
	code *machine.Code
	rule *machine.Rule
}

// hook returns the code of all the lines with this verb, or nil if there are none.
func (m *machineBinder) hook(decl annotated, verb string) *machine.Code {
	var lines []*parse.Snippet
	for _, d := range decl.All(verb) {
		lines = append(lines, d.Go)
	}
	if len(lines) == 0 {
		return nil
	}
	return m.queue(decl.file, statements, nil, m.scope(verb, nil), lines...)
}

func (m *machineBinder) addRuleCode(r *machine.Rule, d *parse.Directive, file *load.File) {
	var params []*types.Var
	if r.Kind == machine.On {
		params = m.commonParams(r.Events)
	}
	scope := m.scope(d.Verb, params)
	r.Cond = m.queue(file, condition, r, scope, d.Cond)
	r.Time = m.queue(file, period, r, scope, d.Time)
	r.Do = m.queue(file, statements, r, scope, d.Go)
	r.Pick = m.queue(file, choice, r, scope, d.Picks())
}

// commonParams returns the parameters that every one of the events has, with the same name and the same type.
func (m *machineBinder) commonParams(events []*machine.Event) []*types.Var {
	common := slices.Clone(m.eventParams[events[0]])
	for _, e := range events[1:] {
		common = slices.DeleteFunc(common, func(v *types.Var) bool {
			return !slices.ContainsFunc(m.eventParams[e], func(w *types.Var) bool {
				return w.Name() == v.Name() && types.Identical(w.Type(), v.Type())
			})
		})
	}
	return common
}

// queue wraps the snippets in a function that has the names in scope as its parameters.
// The Code that it returns is filled in by checkCode.
func (m *machineBinder) queue(
	file *load.File, role role, rule *machine.Rule, scope []variable, snippets ...*parse.Snippet,
) *machine.Code {
	if snippets[0] == nil || m.unreadable || !m.durationsFit(snippets) {
		return nil
	}
	if m.scratchFor[file] == nil {
		m.scratchFor[file] = m.newScratch(file, m.decl.file, []*parse.Decl{m.decl.Decl})
	}
	var params []string
	for _, v := range scope {
		params = append(params, v.name+" "+m.spell(v.typ))
	}
	opening := [...]string{
		statements: "",
		condition:  "var _ = ",
		period:     "var _ " + m.spell(m.clock) + " = ",
		choice:     "var _ " + m.spell(m.states.typ) + " = ",
	}[role]
	f := m.scratchFor[file].add(m, fmt.Sprintf("func _(%s) {{\n%s", strings.Join(params, ", "), opening),
		"\n}}", snippets...)
	code := &machine.Code{}
	f.scope = scope
	m.pending = append(m.pending, pendingCode{f, role, code, rule})
	return code
}

func (m *machineBinder) durationsFit(snippets []*parse.Snippet) bool {
	for _, s := range snippets {
		if len(s.Durations) > 0 && !types.Identical(m.clock, m.duration()) {
			d := s.Durations[0]
			m.fail(s.Pos+token.Pos(d.Start), diag.Type, "%s is a time.Duration, but the clock of %s is %s",
				s.Text[d.Start:d.End], m.Name, m.relative(m.clock)).
				Detail("write a plain number, in the unit that you pass to Update")
			return false
		}
	}
	return true
}

// checkCode type-checks all the queued Go of the package, and completes the models with it.
func (p *pkgBinder) checkCode() {
	p.check(nil)
	for _, m := range p.machines {
		for _, c := range m.pending {
			if !c.failed {
				c.checkValid(c.body())
				c.checkVisible(c.body())
			}
			if c.decl != nil {
				c.noteUnread()
			}
			if !c.failed {
				c.vet()
				c.describe()
			} else if p.prog.Sketch {
				c.sketch()
			}
		}
	}
}

// body returns the block that holds the snippets.
func (c pendingCode) body() *ast.BlockStmt {
	return c.decl.(*ast.FuncDecl).Body.List[0].(*ast.BlockStmt)
}

// expression returns the code's expression. It must not be called if the role is statements.
func (c pendingCode) expression() ast.Expr {
	return c.body().List[0].(*ast.DeclStmt).Decl.(*ast.GenDecl).Specs[0].(*ast.ValueSpec).Values[0]
}

// variable returns the name in scope that x refers to: a context parameter, an event parameter, or a name
// such as elapsed. If x is anything else, it returns the zero value.
func (c pendingCode) variable(x ast.Expr) variable {
	id, _ := ast.Unparen(x).(*ast.Ident)
	params := c.decl.(*ast.FuncDecl).Type.Params
	obj := c.owner.info.Uses[id]
	if obj != nil && params.Pos() < obj.Pos() && obj.Pos() < params.End() {
		return c.scope[slices.IndexFunc(c.scope, func(v variable) bool { return v.name == id.Name })]
	}
	return variable{}
}

// given returns the name of the variable that x refers to, or "" if the directive is not given it.
func (c pendingCode) given(x ast.Expr) string { return c.variable(x).name }
