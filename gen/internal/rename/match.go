package rename

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// A matcher lays the syntax tree of a directive's Go over generated code. Where the two have the same
// shape, each name in the directive lies on the name that its field, function or constant has now.
type matcher struct {
	*function
	snippet  *snippet
	strict   bool // no name may differ
	readings map[int]reading
}

// readCode finds a directive's Go in a region. It returns what stands in the place of each name, and where the Go ends.
// If the Go is not there, it returns no readings.
func (f *function) readCode(w *written, code region) (map[int]reading, token.Pos) {
	orders := [][]*snippet{{w.time, w.cond, w.pick, w.body}}
	if w.Verb == "every" { // A time that is no constant is evaluated after the action.
		orders = append(orders, []*snippet{w.cond, w.body, w.time})
	}
	nodes := f.nodesIn(code)
	for _, strict := range []bool{true, false} {
		for _, order := range orders {
			m := &matcher{function: f, strict: strict, readings: map[int]reading{}}
			end, found := m.findAll(order, nodes)
			if found {
				return m.readings, max(end, code.from)
			}
		}
	}
	return nil, code.from
}

// findAll finds the parts of some snippets, one after the other.
func (m *matcher) findAll(snippets []*snippet, nodes []ast.Node) (end token.Pos, found bool) {
	for _, s := range snippets {
		if s == nil {
			continue
		}
		m.snippet = s
		for _, part := range s.parts {
			for _, term := range terms(part) {
				if !hasNames(term) || m.asksForState(term) {
					continue
				}
				i := slices.IndexFunc(nodes, func(n ast.Node) bool { return n.Pos() >= end && m.try(term, n) })
				switch {
				case i >= 0:
					end = nodes[i].End()
					nodes = nodes[i:]
				case !isInCall(term):
					return end, false
				}
			}
		}
	}
	return end, true
}

// try is match, but keeps no readings if that fails.
func (m *matcher) try(pattern, code ast.Node) bool {
	if isInCall(pattern) && m.hasStateTest(code) {
		return false // The emitter spells these in many ways, and its own tests look the same.
	}
	var added []int
	if m.match(pattern, code, &added) {
		return true
	}
	for _, offset := range added {
		delete(m.readings, offset)
	}
	return false
}

// match reports whether the code is what the emitter makes of the pattern. It lists the offsets of the
// readings that it adds.
func (m *matcher) match(pattern, code ast.Node, added *[]int) bool {
	pattern = unparen(pattern)
	code = unparen(code)
	if isLogical(pattern) || isInCall(pattern) && m.hasStateTest(code) {
		return m.matchTerms(terms(pattern), slices.DeleteFunc(terms(code), m.isStateTest), added)
	}
	if isStringLiteral(pattern) && m.isDuration(code) { // A string stands in for a literal such as 400ms.
		return true
	}
	if id, ok := pattern.(*ast.Ident); ok {
		found, fits := m.readName(id.Name, code)
		return fits && m.note(id, found, added)
	}
	if reflect.TypeOf(pattern) != reflect.TypeOf(code) || signOf(pattern) != signOf(code) {
		return false
	}

	written := children(pattern)
	generated := children(code)
	if len(written) != len(generated) {
		return false
	}
	for i := range written {
		if m.isMember(code, generated[i]) && nameOf(written[i]) != "" && nameOf(generated[i]) != "" {
			found, fits := m.readMember(nameOf(written[i]), code, generated[i].(*ast.Ident))
			if !fits || !m.note(written[i], found, added) {
				return false
			}
		} else if !m.match(written[i], generated[i], added) {
			return false
		}
	}
	return true
}

// matchTerms matches the operands of a condition. The code may lack those that ask for a state.
func (m *matcher) matchTerms(written, generated []ast.Node, added *[]int) bool {
	for _, term := range written {
		if m.asksForState(term) || isInCall(term) && (len(generated) == 0 || !isInCall(generated[0])) {
			continue
		}
		if len(generated) == 0 {
			return false
		}
		switch {
		case m.match(term, generated[0], added):
			generated = generated[1:]
		case !isInCall(term):
			return false
		}
	}
	return len(generated) == 0
}

func (m *matcher) note(written ast.Node, found reading, added *[]int) bool {
	if m.strict && !found.local && found.name != nameOf(written) {
		return false
	}
	offset := m.snippet.offsetOf(written)
	m.readings[offset] = found
	*added = append(*added, offset)
	return true
}

// isMember reports whether a child of some code can be a field or a method, which no scope declares.
func (m *matcher) isMember(parent, child ast.Node) bool {
	switch parent := parent.(type) {
	case *ast.SelectorExpr:
		return parent.Sel == child
	case *ast.KeyValueExpr:
		return parent.Key == child
	case *ast.Field:
		return parent.Type != child
	}
	return false
}

// readMember reads a field or a method. The emitter's own code selects only from the machine and from packages.
func (m *matcher) readMember(written string, parent ast.Node, code *ast.Ident) (reading, bool) {
	found := reading{name: code.Name}
	if written == code.Name {
		return found, true
	}
	selector, isSelector := parent.(*ast.SelectorExpr)
	if !isSelector {
		if m.isGiven(written, code) {
			return reading{local: true}, true
		}
		return found, true
	}
	if path := m.importOf(selector.X); path != "" {
		return found, m.mayBeRenamed(written, global{path, code.Name})
	}
	return found, !m.isMachineMember(selector)
}

// readName reads a name that is not selected from anything.
func (m *matcher) readName(written string, code ast.Node) (reading, bool) {
	if m.isGiven(written, code) {
		return reading{local: true}, true
	}
	if path := m.importOf(code); path != "" {
		return reading{name: nameOf(code), path: path}, true
	}
	g := global{m.pkg.Path, nameOf(code)}
	switch code := code.(type) {
	case *ast.Ident:
		if m.isLocal(code) {
			return reading{local: true}, written == code.Name
		}
	case *ast.SelectorExpr: // The directive may have the name from a dot import.
		g = global{m.importOf(code.X), code.Sel.Name}
		if g.path == "" {
			return reading{}, false
		}
	default:
		return reading{}, false
	}
	return reading{name: g.name}, written == g.name || m.mayBeRenamed(written, g)
}

// mayBeRenamed reports whether an editor can have given a top-level name to what a directive calls otherwise.
// All names that the emitter uses by itself are pinned, generated, predeclared or of package time.
func (m *matcher) mayBeRenamed(written string, now global) bool {
	switch {
	case m.isPinned[now]:
		return m.globals[global{now.path, written}] == now.name
	case now.path != m.pkg.Path:
		return now.path != "time"
	case m.generated[now.name]:
		return false
	}
	return types.Universe.Lookup(now.name) == nil || m.pkg.Declares(now.name)
}

// isGiven reports whether the code is what the emitter puts in the place of a name that directives are given.
func (m *matcher) isGiven(written string, code ast.Node) bool {
	switch code := code.(type) {
	case *ast.Ident:
		if written == code.Name {
			return false
		}
		if written == "suspended" || written == "resumed" {
			return code.Name == "false" || m.isLocal(code)
		}
		respelt := written == "dt" || written == "from" || written == "to" || strings.HasPrefix(code.Name, "context")
		return respelt && m.isLocal(code)
	case *ast.SelectorExpr:
		if written == "elapsed" && m.isMachineMember(code) {
			return true
		}
		return nameOf(code.X) == m.arguments() && nameOf(code.X) != "" && strings.HasPrefix(code.Sel.Name, written)
	case *ast.CallExpr: // It is a timer, perhaps converted to the clock's type.
		inner := code.Fun
		if len(code.Args) == 1 {
			inner = code.Args[0]
		}
		return written == "elapsed" && m.isGiven(written, inner)
	}
	return false
}

func (m *matcher) isMachineMember(n ast.Node) bool {
	selector, ok := n.(*ast.SelectorExpr)
	return ok && nameOf(selector.X) == "fsm" && m.generated["."+selector.Sel.Name]
}

// isStateTest reports whether the code is one of the ways in which the emitter asks whether a state is active.
func (m *matcher) isStateTest(code ast.Node) bool {
	isState := func(x ast.Expr) bool { return m.isPinned[global{m.pkg.Path, nameOf(x)}] }
	switch code := code.(type) {
	case *ast.BinaryExpr:
		return m.isMachineMember(code.X) && isState(code.Y)
	case *ast.CallExpr:
		if isInCall(code) {
			return isState(code.Args[0])
		}
		return m.isMachineMember(code.Fun) && strings.HasPrefix(code.Fun.(*ast.SelectorExpr).Sel.Name, "in")
	}
	return false
}

// asksForState reports whether a directive's term is fsm.In of a state. The pins follow that name.
func (m *matcher) asksForState(term ast.Node) bool {
	return isInCall(term) && m.globals[global{m.pkg.Path, nameOf(term.(*ast.CallExpr).Args[0])}] != ""
}

func (m *matcher) hasStateTest(code ast.Node) bool {
	return slices.ContainsFunc(terms(code), m.isStateTest)
}

// isDuration reports whether the code is a unit of package time, or a multiple of one.
func (m *matcher) isDuration(code ast.Node) bool {
	if product, ok := code.(*ast.BinaryExpr); ok && product.Op == token.MUL && !hasNames(product.X) {
		code = product.Y
	}
	if negated, ok := code.(*ast.UnaryExpr); ok {
		code = negated.X
	}
	unit, ok := code.(*ast.SelectorExpr)
	return ok && m.importOf(unit.X) == "time"
}

// terms returns the operands of a chain of &&, || and !, or else the node itself.
func terms(n ast.Node) []ast.Node {
	n = unparen(n)
	if !isLogical(n) {
		return []ast.Node{n}
	}
	var all []ast.Node
	for _, operand := range children(n) {
		all = append(all, terms(operand)...)
	}
	return all
}

func isLogical(n ast.Node) bool {
	sign := signOf(n)
	return sign == "&&" || sign == "||" || sign == "!"
}

// isInCall reports whether n is fsm.In of a plain name.
func isInCall(n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	return ok && len(call.Args) == 1 && nameOf(call.Args[0]) != "" && types.ExprString(call.Fun) == "fsm.In"
}

func isStringLiteral(n ast.Node) bool {
	if negated, ok := n.(*ast.UnaryExpr); ok {
		n = negated.X
	}
	literal, ok := n.(*ast.BasicLit)
	return ok && literal.Kind == token.STRING
}

func hasNames(n ast.Node) bool {
	for inner := range ast.Preorder(n) {
		if nameOf(inner) != "" {
			return true
		}
	}
	return false
}

// signOf returns what tells apart two nodes of one type that have the same children.
func signOf(n ast.Node) string {
	switch n := n.(type) {
	case *ast.BasicLit:
		return strings.ToLower(n.Value) // gofmt writes 0X1 as 0x1.
	case *ast.BinaryExpr:
		return n.Op.String()
	case *ast.UnaryExpr:
		return n.Op.String()
	case *ast.AssignStmt:
		return n.Tok.String()
	case *ast.IncDecStmt:
		return n.Tok.String()
	}
	return ""
}

func unparen(n ast.Node) ast.Node {
	if x, ok := n.(ast.Expr); ok {
		return ast.Unparen(x)
	}
	return n
}
