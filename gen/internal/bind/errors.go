package bind

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/gotypes"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// Fail reports a type error at a place in the fragment.
func (f *fragment) Fail(pos token.Pos, format string, args ...any) *diag.Diagnostic {
	f.failed = true
	if f.scratch.binder.prog.Sketch && !f.essential {
		return new(diag.Diagnostic)
	}
	if f.owner != nil {
		f.owner.unsound = true
	}
	// The type may be wrong only because the type of one of its fields was not read.
	if f.scope == nil && !strings.Contains(fmt.Sprintf(format, args...), phraseUndefined) {
		f.scratch.binder.usesUnread = true
	}
	problem := f.scratch.binder.report(f.origin(pos), diag.Type, format, args...)
	if f.decl != nil { // Underline the largest piece of Go that starts there and that the message quotes.
		for n := range ast.Preorder(f.decl) {
			if n.Pos() == pos && strings.Contains(problem.Message, f.Source(n)) {
				problem.End = f.scratch.binder.position(f.origin(n.End()))
				break
			}
		}
	}
	return problem
}

// Offer offers to replace a node of the fragment.
func (f *fragment) Offer(problem *diag.Diagnostic, n ast.Node, text string) {
	problem.Offer("write "+text, diag.Replace(f.scratch.binder.position(f.origin(n.Pos())), len(f.Source(n)), text))
}

// typeError reports an error of go/types if it lies in a directive.
func (p *pkgBinder) typeError(err error) {
	e := err.(types.Error)
	if strings.HasPrefix(e.Msg, phraseContinues) {
		return
	}
	f, inScratch := p.fragmentAt(e.Pos)
	if f == nil {
		if !e.Soft && (!inScratch || strings.Contains(e.Msg, phraseNoImport)) {
			p.broken = append(p.broken, e)
		}
		return
	}
	message := strings.Replace(e.Msg, phraseDeclaration, "", 1)
	lines := strings.Split(strings.ReplaceAll(message, "\t", ""), "\n")
	problem := f.Fail(e.Pos, "%s", lines[0])
	problem.Details = append(lines[1:], p.tooNew()...)
	p.hints = append(p.hints, func() { f.hint(problem, e.Pos) })
}

// hint adds a way to fix a type error, once the checker has recorded the types around it.
func (f *fragment) hint(problem *diag.Diagnostic, pos token.Pos) {
	info := f.scratch.binder.info
	qualifiers := map[*ast.Ident]bool{}
	for n := range ast.Preorder(f.decl) {
		switch n := n.(type) {
		case *ast.ExprStmt:
			_, isFunc := info.TypeOf(n.X).(*types.Signature)
			if isFunc && n.Pos() == pos && strings.HasSuffix(problem.Message, phraseUnused) {
				f.Offer(problem.Detail("to call it, write %s()", f.Source(n.X)), n.X, f.Source(n.X)+"()")
			}
		case *ast.BasicLit:
			if n.Pos() == pos && strings.HasSuffix(problem.Message, phraseTruncated) {
				f.Offer(problem.Detail("give it a unit, as in %ss; to count seconds, add //fsm:clock float64",
					n.Value), n, n.Value+"s")
			}
		case *ast.SelectorExpr:
			if x, ok := n.X.(*ast.Ident); ok {
				qualifiers[x] = true
			}
			if n.Sel.Pos() == pos && strings.Contains(problem.Message, phraseUndefined) {
				f.scratch.binder.suggest(problem, n.Sel.Name, func() []string { return f.selectable(n.X) })
			}
		case *ast.Ident:
			if n.Pos() == pos && problem.Message == phraseUndefined+": "+n.Name {
				f.hintUndefined(problem, n, qualifiers[n])
			}
		}
	}
}

func (f *fragment) hintUndefined(problem *diag.Diagnostic, id *ast.Ident, qualifies bool) {
	p := f.scratch.binder
	carrier := f.owner.eventWith(id.Name)
	switch {
	case carrier != "":
		problem.Detail("%s is a parameter of %s: only a rule all of whose events have it, with one type, sees it",
			id.Name, carrier)
	case whereGiven(id.Name) != "":
		problem.Detail("%s", whereGiven(id.Name))
	case p.suggest(problem, id.Name, f.namesInScope):
	case qualifies:
		p.reportOnce(problem)
		problem.Detail("on the state type, declare a variable with //fsm:context %s "+
			"*T, or a package with //fsm:import", id.Name)
	}
}

func (f *fragment) namesInScope() []string {
	pkg := f.scratch.binder.pkg
	names := slices.Concat(pkg.Declared(), pkg.ImportNames())
	if fn, ok := f.decl.(*ast.FuncDecl); ok {
		for _, field := range fn.Type.Params.List {
			names = append(names, field.Names[0].Name)
		}
	}
	return names
}

// reportOnce hides a problem if an earlier one has the same message. One missing declaration is one mistake,
// however many directives use it.
func (p *pkgBinder) reportOnce(problem *diag.Diagnostic) {
	if p.said[problem.Message] {
		p.echoes[problem] = true
	}
	p.said[problem.Message] = true
}

// selectable lists the names that can follow x and a dot.
func (f *fragment) selectable(x ast.Expr) []string {
	p := f.scratch.binder
	if id, ok := x.(*ast.Ident); ok {
		if name, ok := p.info.Uses[id].(*types.PkgName); ok {
			return slices.DeleteFunc(p.pkg.Import(name.Imported().Path()).Declared(), func(s string) bool {
				return !token.IsExported(s)
			})
		}
	}
	typ := p.info.TypeOf(x)
	if typ == nil {
		return nil
	}
	var names []string
	for _, member := range p.membersOf(typ) {
		names = append(names, member.Name())
	}
	return names
}

// membersOf returns the fields and methods that can be selected from a variable of the type, including
// promoted ones. A method that no directive selects has not been type-checked, so it gets a stand-in that has
// no parameters.
func (p *pkgBinder) membersOf(typ types.Type) []types.Object {
	var members []types.Object
	seen := map[string]bool{"_": true}
	visited := map[types.Type]bool{}
	add := func(obj types.Object) {
		if !seen[obj.Name()] && (obj.Exported() || obj.Pkg() == p.types) {
			members = append(members, obj)
			seen[obj.Name()] = true
		}
	}
	for parts := []types.Type{typ}; len(parts) > 0; parts = parts[1:] {
		part := types.Unalias(gotypes.Deref(parts[0]))
		if visited[part] {
			continue
		}
		visited[part] = true
		switch under := part.Underlying().(type) {
		case *types.Interface:
			for method := range under.Methods() {
				add(method)
			}
		case *types.Struct:
			for field := range under.Fields() {
				add(field)
				if field.Embedded() {
					parts = append(parts, field.Type())
				}
			}
		}
		if named, ok := part.(*types.Named); ok && named.Obj().Pkg() != nil {
			for method := range named.Methods() {
				add(method)
			}
			home := p.homeOf(named.Obj())
			blank := types.NewSignatureType(vars(named)[0], nil, nil, nil, nil, false)
			for _, name := range home.pkg.MethodsOf(named.Obj().Name()) {
				add(types.NewFunc(name.Pos(), home.types, name.Name, blank))
			}
		}
	}
	return members
}

// homeOf returns the binder of the package that declares an object.
func (p *pkgBinder) homeOf(obj types.Object) *pkgBinder { return cmp.Or(p.byTypes[obj.Pkg()], p) }

// maxSuggestions limits how often we search for a similar name, since each search goes through all names.
const maxSuggestions = 100

// suggest adds the candidate that is nearest to the typo, and reports whether there is one.
func (p *pkgBinder) suggest(problem *diag.Diagnostic, typo string, candidates func() []string) bool {
	p.suggestions++
	if p.suggestions > maxSuggestions {
		return false
	}
	nearest := words.Nearest(typo, candidates())
	if nearest != "" {
		problem.Detail("did you mean %s?", nearest).OfferText(len(typo), nearest)
	}
	return nearest != ""
}
