package bind

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"time"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// An edit replaces a node of a snippet on its way to the generated file.
type edit struct {
	node ast.Node
	text string
}

// describe fills in the model's view of checked code.
func (c pendingCode) describe() {
	m, code := c.owner, c.code
	var edits []edit
	ast.PreorderStack(c.body(), nil, func(n ast.Node, around []ast.Node) bool {
		code.Reenters = code.Reenters || c.reenters(n)
		switch n := n.(type) {
		case *ast.LabeledStmt:
			code.Isolate = true
		case *ast.CallExpr:
			c.noteMoves(n, around)
		case *ast.Ident:
			if e := c.reference(n, around); e.node != nil {
				edits = append(edits, e)
			}
		}
		return true
	})
	c.rewrite(edits)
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
	if c.role == condition {
		c.rule.Formula, c.rule.NotBefore = c.formula(x), c.earliest(x, true)
		binary, _ := x.(*ast.BinaryExpr)
		code.Loose = binary != nil && binary.Op == token.LOR
		if _, defined := types.Unalias(m.info.TypeOf(x)).(*types.Named); defined {
			code.Go, code.Loose = "bool("+code.Go+")", false
		} else if c.pieces[0].Braces {
			code.Go, code.Loose = "("+code.Go+")", false
		}
	}
}

// reference notes what an identifier refers to, and returns the edit that it needs, if any.
func (c pendingCode) reference(id *ast.Ident, around []ast.Node) edit {
	m := c.owner
	selector, _ := around[len(around)-1].(*ast.SelectorExpr)
	if selector != nil && selector.Sel == id {
		return edit{}
	}
	obj := m.info.Uses[id]
	if name, ok := obj.(*types.PkgName); ok && selector != nil {
		m.noteImport(name.Imported(), id.Name)
		return edit{selector, machine.Package(name.Imported().Path()) + "." + selector.Sel.Name}
	}
	if obj != nil && obj.Pkg() != nil && obj.Pkg() != m.types && obj.Pkg().Scope().Lookup(id.Name) == obj {
		return edit{id, m.qualifier(obj.Pkg()) + "." + id.Name} // from a dot import
	}
	if value, err := time.ParseDuration(id.Name); err == nil {
		return edit{id, m.durationText(value, id, around)}
	}
	if c.given(id) == "" {
		m.Names.Used[id.Name] = true
		c.code.Shadows = c.code.Shadows || obj == nil && c.isGiven(id.Name)
	} else if !c.code.Reads(id.Name) {
		c.code.Uses = append(c.code.Uses, id.Name)
	}
	return edit{}
}

// durationText spells a duration in the largest unit that divides it.
func (m *machineBinder) durationText(value time.Duration, id *ast.Ident, around []ast.Node) string {
	unit, name := time.Hour, "Hour"
	for _, smaller := range []struct {
		unit time.Duration
		name string
	}{{time.Minute, "Minute"}, {time.Second, "Second"}, {time.Millisecond, "Millisecond"}, {time.Microsecond, "Microsecond"}, {1, "Nanosecond"}} {
		if value%unit != 0 || value == 0 && unit > time.Second {
			unit, name = smaller.unit, smaller.name
		}
	}
	text := m.qualifier(m.duration().(*types.Named).Obj().Pkg()) + "." + name
	if value == unit {
		return text
	}
	if text = fmt.Sprintf("%d*%s", value/unit, text); !fitsProduct(id, around) {
		return "(" + text + ")"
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

// rewrite sets the code's text, as written and with the edits made.
func (c pendingCode) rewrite(edits []edit) {
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Compare(a.node.Pos(), b.node.Pos()) })
	var lines []string
	for _, piece := range c.pieces {
		offset := func(pos token.Pos) int { return c.scratch.file.Offset(pos) - piece.offset }
		var line strings.Builder
		done := 0
		for ; len(edits) > 0 && offset(edits[0].node.Pos()) < len(piece.Text); edits = edits[1:] {
			if start := offset(edits[0].node.Pos()); start >= done {
				line.WriteString(piece.Text[done:start] + edits[0].text)
				done = offset(edits[0].node.End())
			}
		}
		lines = append(lines, line.String()+piece.Text[done:])
		c.code.Source = append(c.code.Source, piece.Text)
	}
	c.code.Go = strings.Join(lines, "\n")
}
