package emit

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/printer"
	"go/scanner"
	"go/token"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// tidy formats declarations, and gives them a blank line in front. It also drops each test that a chain of && or ||
// repeats, which go vet would report: a rule's condition may say again what the code around it has just asked.
func tidy(declarations string) ([]byte, error) {
	const clause = "package p\n" // with imports here, format.Node would print everything twice
	positions, source := token.NewFileSet(), clause+"\n"+declarations
	tree, err := parser.ParseFile(positions, "", source, parser.ParseComments|parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		return nil, fmt.Errorf("%s, in: %s", list[0].Msg, strings.Split(source, "\n")[list[0].Pos.Line-1])
	}
	astutil.Apply(tree, func(c *astutil.Cursor) bool {
		if chain, ok := c.Node().(*ast.BinaryExpr); ok && (chain.Op == token.LAND || chain.Op == token.LOR) {
			if outer, ok := c.Parent().(*ast.BinaryExpr); !ok || outer.Op != chain.Op {
				c.Replace(withoutRepeats(chain, chain.Op, map[string]bool{}))
			}
		}
		return true
	}, nil)
	var text bytes.Buffer
	err = format.Node(&text, positions, tree)
	return bytes.TrimPrefix(text.Bytes(), []byte(clause)), err
}

// withoutRepeats returns a chain without the tests that are in seen, or nil if none is left. A call may change what a test gives.
func withoutRepeats(x ast.Expr, op token.Token, seen map[string]bool) ast.Expr {
	if chain, ok := ast.Unparen(x).(*ast.BinaryExpr); ok && chain.Op == op {
		left, right := withoutRepeats(chain.X, op, seen), withoutRepeats(chain.Y, op, seen)
		if left == nil {
			return right
		} else if right == nil {
			return left
		}
		chain.X, chain.Y = left, right
		return x
	}
	if hasEffect(x) {
		clear(seen)
		return x
	}
	var text strings.Builder
	if printer.Fprint(&text, token.NewFileSet(), x) == nil && seen[text.String()] {
		return nil
	}
	seen[text.String()] = true
	return x
}

func hasEffect(x ast.Expr) bool {
	for n := range ast.Preorder(x) {
		unary, _ := n.(*ast.UnaryExpr)
		if _, isCall := n.(*ast.CallExpr); isCall || unary != nil && unary.Op == token.ARROW {
			return true
		}
	}
	return false
}
