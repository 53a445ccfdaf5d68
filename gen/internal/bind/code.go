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
)

// pendingCode is Go that waits for the type checker, with the model's Code to fill in.
type pendingCode struct {
	*fragment
	role role
	code *machine.Code
	rule *machine.Rule
}

func named(name string, typ types.Type) *types.Var { return types.NewParam(0, nil, name, typ) }

// hook returns the code of all the lines with this verb, or nil if there are none.
func (m *machineBinder) hook(decl annotated, verb string) *machine.Code {
	var lines []*parse.Snippet
	for _, d := range decl.All(verb) {
		lines = append(lines, d.Go)
	}
	elapsed := named("elapsed", m.clock)
	scope := map[string][]*types.Var{
		"enter":   {elapsed, named("resumed", boolType)},
		"exit":    {elapsed, named("suspended", boolType)},
		"update":  {elapsed, named("dt", m.clock)},
		"observe": {named("from", m.states.typ), named("to", m.states.typ)},
	}[verb]
	return m.queue(decl.file, statements, nil, scope, lines...)
}

func (m *machineBinder) addRuleCode(r *machine.Rule, d *parse.Directive, file *load.File) {
	var scope []*types.Var
	if r.Kind == machine.On {
		scope = m.commonParams(r.Events)
	}
	scope = append(scope, named("elapsed", m.clock))
	if r.Kind == machine.When || r.Kind == machine.After {
		scope = append(scope, named("dt", m.clock))
	}
	r.Cond = m.queue(file, condition, r, scope, d.Cond)
	r.Time = m.queue(file, period, r, scope, d.Time)
	r.Do = m.queue(file, statements, r, scope, d.Go)
}

// commonParams returns the parameters that all the events have, with one name and type.
func (m *machineBinder) commonParams(events []*machine.Event) []*types.Var {
	common := slices.Clone(m.eventParams[events[0]])
	for _, e := range events[1:] {
		common = slices.DeleteFunc(common, func(v *types.Var) bool {
			return !slices.ContainsFunc(m.eventParams[e], func(w *types.Var) bool { return w.Name() == v.Name() && types.Identical(w.Type(), v.Type()) })
		})
	}
	return common
}

// queue wraps the snippets in a function that has the names in scope as its parameters.
// The Code that it returns is filled in by checkCode.
func (m *machineBinder) queue(file *load.File, role role, rule *machine.Rule, scope []*types.Var, snippets ...*parse.Snippet) *machine.Code {
	if len(snippets) == 0 || snippets[0] == nil || m.unreadable || !m.durationsFit(snippets) {
		return nil
	}
	if m.scratchFor[file] == nil {
		m.scratchFor[file] = m.newScratch(file, m.decl.file, []*parse.Decl{m.decl.Decl})
	}
	var params []string
	seen := map[string]bool{}
	for _, v := range slices.Concat([]*types.Var{named("fsm", m.pointer)}, m.context, scope) {
		if !seen[v.Name()] {
			params = append(params, v.Name()+" "+m.spell(v.Type()))
		}
		seen[v.Name()] = true
	}
	opening := [...]string{statements: "", condition: "var _ = ", period: "var _ " + m.spell(m.clock) + " = "}[role]
	f := m.scratchFor[file].add(m, fmt.Sprintf("func _(%s) {{\n%s", strings.Join(params, ", "), opening), "\n}}", snippets...)
	code := &machine.Code{}
	m.pending = append(m.pending, pendingCode{f, role, code, rule})
	return code
}

func (m *machineBinder) durationsFit(snippets []*parse.Snippet) bool {
	for _, s := range snippets {
		if len(s.Durations) > 0 && !types.Identical(m.clock, m.duration()) {
			d := s.Durations[0]
			m.fail(s.Pos+token.Pos(d.Start), diag.Type, "%s is a time.Duration, but the clock of %s is %s", s.Text[d.Start:d.End], m.Name, m.relative(m.clock)).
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
			if !c.failed {
				c.noteUnread()
				c.vet()
				c.describe()
			}
		}
	}
}

// body returns the block that holds the snippets.
func (c pendingCode) body() *ast.BlockStmt {
	return c.decl.(*ast.FuncDecl).Body.List[0].(*ast.BlockStmt)
}

// expression returns the snippet of a condition or a period.
func (c pendingCode) expression() ast.Expr {
	return c.body().List[0].(*ast.DeclStmt).Decl.(*ast.GenDecl).Specs[0].(*ast.ValueSpec).Values[0]
}

// isGiven reports whether name is in scope as a context parameter, an event parameter or a directive name.
func (c pendingCode) isGiven(name string) bool {
	return slices.ContainsFunc(c.decl.(*ast.FuncDecl).Type.Params.List, func(field *ast.Field) bool { return field.Names[0].Name == name })
}

// given returns the name of the context parameter, event parameter or directive name that x is, or "".
func (c pendingCode) given(x ast.Expr) string {
	id, _ := ast.Unparen(x).(*ast.Ident)
	params := c.decl.(*ast.FuncDecl).Type.Params
	if obj := c.owner.info.Uses[id]; obj != nil && params.Pos() < obj.Pos() && obj.Pos() < params.End() {
		return id.Name
	}
	return ""
}
