package emit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"strings"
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
	ast.Inspect(tree, func(n ast.Node) bool {
		switch n := n.(type) { // these are where the emitter joins tests
		case *ast.IfStmt:
			n.Cond = withoutRepeats(n.Cond, token.ILLEGAL, nil)
		case *ast.ForStmt:
			n.Cond = withoutRepeats(n.Cond, token.ILLEGAL, nil)
		case *ast.ReturnStmt:
			for i, x := range n.Results {
				n.Results[i] = withoutRepeats(x, token.ILLEGAL, nil)
			}
		}
		return true
	})
	var text bytes.Buffer
	err = format.Node(&text, positions, tree)
	return bytes.TrimPrefix(text.Bytes(), []byte(clause)), err
}

// withoutRepeats simplifies x, a term of a chain of op in which some tests have been seen. It returns nil if that leaves nothing.
func withoutRepeats(x ast.Expr, op token.Token, seen map[string]bool) ast.Expr {
	if chain, ok := ast.Unparen(x).(*ast.BinaryExpr); ok && (chain.Op == token.LAND || chain.Op == token.LOR) {
		inner := seen
		if chain.Op != op {
			inner = map[string]bool{}
		}
		left, right := withoutRepeats(chain.X, chain.Op, inner), withoutRepeats(chain.Y, chain.Op, inner)
		if left == nil || right == nil {
			x = cmp.Or(left, right)
		} else {
			chain.X, chain.Y = left, right
		}
		if chain.Op == op {
			return x
		}
	}
	if seen == nil {
		return x
	}
	if hasEffect(x) { // it may change what a test gives
		clear(seen)
		return x
	}
	text := types.ExprString(x)
	if seen[text] {
		return nil
	}
	seen[text] = true
	return x
}

func hasEffect(x ast.Expr) bool {
	for n := range ast.Preorder(x) {
		unary, _ := n.(*ast.UnaryExpr)
		_, isCall := n.(*ast.CallExpr)
		_, isLiteral := n.(*ast.CompositeLit) // whose elements ExprString leaves out
		if isCall || isLiteral || unary != nil && unary.Op == token.ARROW {
			return true
		}
	}
	return false
}
