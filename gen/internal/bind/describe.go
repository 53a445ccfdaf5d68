package bind

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"time"

	"github.com/fsmgen/fsmgen/gen/internal/gotypes"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// An edit replaces a node of a snippet with what it stands for, such as a name from another package.
type edit struct {
	node  ast.Node
	parts machine.Go
}

// describe fills in the model's Code, once the Go has been type-checked.
func (c pendingCode) describe() {
	m := c.owner
	code := c.code
	for n := range ast.Preorder(c.body()) {
		_, labelled := n.(*ast.LabeledStmt)
		code.Reenters = code.Reenters || c.reenters(n)
		code.Acts = code.Acts || code.Reenters || c.role == statements || c.acts(n)
		code.Copies = code.Copies || c.needsVariables(n)
		code.Isolate = code.Isolate || labelled
	}
	c.noteEvident()
	if c.role == statements {
		for _, stmt := range c.body().List {
			assign, isAssign := stmt.(*ast.AssignStmt)
			_, isDecl := stmt.(*ast.DeclStmt)
			code.Declares = code.Declares || isDecl || isAssign && assign.Tok == token.DEFINE
			code.Isolate = code.Isolate || mayNeverEnd(stmt)
		}
		return
	}
	x := c.expression()
	code.Value = m.info.Types[x].Value
	if binary, ok := x.(*ast.BinaryExpr); ok {
		code.Loose = binary.Op == token.LOR
		code.Sum = binary.Op.Precedence() < token.MUL.Precedence()
	}
	enclose := func(opening string) {
		code.Go = slices.Concat(machine.Go{{Text: opening}}, code.Go, machine.Go{{Text: ")"}})
		code.Loose = false
		code.Sum = false
	}
	_, defined := types.Unalias(m.info.TypeOf(x)).(*types.Named)
	if c.role == condition && defined {
		enclose("bool(")
	} else if c.pieces[0].Braces {
		enclose("(")
	}
}

// sketch fills in as much as can be known about code that does not type-check, or does not even parse. The
// simulator uses this.
func (c pendingCode) sketch() {
	if c.decl != nil {
		c.noteEvident()
	} else {
		c.rewrite(nil)
		if c.role == condition {
			c.rule.Formula = eitherWay
			c.rule.NotBefore = machine.AtOnce
		}
	}
}

// noteEvident fills in the code's text, the Fire and Force calls in it, and its condition. These can be found
// even if parts of the code do not type-check.
func (c pendingCode) noteEvident() {
	var edits []edit
	ast.PreorderStack(c.body(), nil, func(n ast.Node, around []ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			c.noteMoves(n, around)
			edits = append(edits, c.stateTest(n, around)...)
		case *ast.Ident:
			edits = append(edits, c.reference(n, around)...)
		}
		return true
	})
	c.rewrite(edits)
	if c.role == condition {
		c.rule.Formula = c.formula(c.expression())
		c.rule.NotBefore = c.earliest(c.expression(), true)
	}
}

// needsVariables reports whether n would mean something else if a name that the code is given were replaced
// by its value.
func (c pendingCode) needsVariables(n ast.Node) bool {
	isValue := func(x ast.Expr) bool {
		role := c.variable(gotypes.VariableOf(c.owner.info, x)).role
		return role != 0 && role != machine.ContextParam
	}
	switch n := n.(type) {
	case *ast.FuncLit:
		return true
	case *ast.UnaryExpr:
		return n.Op == token.AND && isValue(n.X)
	case *ast.SliceExpr:
		return isValue(n.X)
	case *ast.SelectorExpr:
		return gotypes.TakesAddress(c.owner.info, n) && isValue(n.X)
	case *ast.Ident: // A new variable may hide fsm, a state or the clock's type.
		obj := c.owner.info.Defs[n]
		if obj == nil || n.Name == "_" {
			return false
		}
		return n.Name == "fsm" || c.owner.types.Scope().Lookup(n.Name) != nil || types.Universe.Lookup(n.Name) != nil
	}
	return false
}

// stateTest marks a call of fsm.In with a constant, if the emitter can print a comparison in its place.
func (c pendingCode) stateTest(x *ast.CallExpr, around []ast.Node) []edit {
	call := c.machineCall(x)
	if call.name != "In" || len(x.Args) != 1 || c.given(call.receiver) != "fsm" {
		return nil
	}
	name, _ := x.Args[0].(*ast.Ident)
	state := c.owner.stateOf[c.owner.states.member(c.owner.info.Uses[name])]
	var node ast.Node = x
	parent := around[len(around)-1]
	if not, ok := parent.(*ast.UnaryExpr); ok && not.Op == token.NOT {
		node = not
		parent = around[len(around)-2]
	}
	switch parent := parent.(type) {
	case *ast.BinaryExpr:
		if parent.Op != token.LAND && parent.Op != token.LOR {
			return nil
		}
	case *ast.IfStmt, *ast.ParenExpr, *ast.ValueSpec:
	default:
		return nil
	}
	if state == nil {
		return nil
	}
	return []edit{{node, machine.Go{{Text: c.Source(node), In: state, Not: node != x}}}}
}

// reference notes what an identifier refers to, and returns the edit that it needs, if any.
func (c pendingCode) reference(id *ast.Ident, around []ast.Node) []edit {
	m := c.owner
	selector, _ := around[len(around)-1].(*ast.SelectorExpr)
	if selector != nil && selector.Sel == id {
		return nil
	}
	obj := m.info.Uses[id]
	if name, ok := obj.(*types.PkgName); ok && selector != nil {
		m.noteImport(name.Imported(), id.Name)
		return []edit{{selector, machine.Go{{Package: name.Imported().Path(), Text: selector.Sel.Name}}}}
	}
	if obj != nil && obj.Pkg() != nil && obj.Pkg() != m.types && obj.Pkg().Scope().Lookup(id.Name) == obj {
		return []edit{{id, m.qualified(obj.Pkg(), id.Name)}} // It comes from a dot import.
	}
	if value, err := time.ParseDuration(id.Name); err == nil {
		return []edit{{id, m.durationText(value, id, around)}}
	}
	if v := c.variable(id); v.role != 0 {
		return []edit{{id, machine.Go{{Text: id.Name, Given: v.role}}}}
	}
	m.Names.InCode[id.Name] = true
	c.code.Shadows = c.code.Shadows ||
		obj == nil && slices.ContainsFunc(c.scope, func(v variable) bool { return v.name == id.Name })
	return nil
}

// durationText spells a duration in the largest unit that divides it.
func (m *machineBinder) durationText(value time.Duration, id *ast.Ident, around []ast.Node) machine.Go {
	unit := time.Hour
	name := "Hour"
	for _, smaller := range []struct {
		unit time.Duration
		name string
	}{
		{time.Minute, "Minute"},
		{time.Second, "Second"},
		{time.Millisecond, "Millisecond"},
		{time.Microsecond, "Microsecond"},
		{1, "Nanosecond"},
	} {
		if value%unit != 0 || value == 0 && unit > time.Second {
			unit = smaller.unit
			name = smaller.name
		}
	}
	text := m.qualified(m.duration().(*types.Named).Obj().Pkg(), name)
	if value == unit {
		return text
	}
	text = slices.Insert(text, 0, machine.Part{Text: fmt.Sprintf("%d*", value/unit)})
	if !fitsProduct(id, around) {
		return slices.Concat(machine.Go{{Text: "("}}, text, machine.Go{{Text: ")"}})
	}
	return text
}

// fitsProduct reports whether a product can stand in the place of n without parentheses.
func fitsProduct(n ast.Node, around []ast.Node) bool {
	switch parent := around[len(around)-1].(type) {
	case *ast.BinaryExpr:
		return parent.X == n || parent.Op.Precedence() < token.MUL.Precedence()
	case *ast.UnaryExpr:
		return parent.Op == token.SUB && fitsProduct(parent, around[:len(around)-1])
	case *ast.SelectorExpr:
		return false
	}
	return true
}

// rewrite sets the code's text, both as it was written and with the edits made. It drops an edit that lies
// within another.
func (c pendingCode) rewrite(edits []edit) {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.node.Pos(), b.node.Pos()) })
	code := c.code
	for i, piece := range c.pieces {
		if i > 0 {
			code.Go = append(code.Go, machine.Part{Text: "\n"})
		}
		offset := func(pos token.Pos) int { return c.scratch.file.Offset(pos) - piece.offset }
		done := 0
		for ; len(edits) > 0 && offset(edits[0].node.Pos()) < len(piece.Text); edits = edits[1:] {
			if start := offset(edits[0].node.Pos()); start >= done {
				code.Go = append(append(code.Go, machine.Part{Text: piece.Text[done:start]}), edits[0].parts...)
				done = offset(edits[0].node.End())
			}
		}
		code.Go = append(code.Go, machine.Part{Text: piece.Text[done:]})
		code.Source = append(code.Source, piece.Text)
	}
}
