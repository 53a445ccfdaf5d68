package rename

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// A machineRecord is what one machine's own file says.
type machineRecord struct {
	*record
	quotations []*quotation          // in the order of the file
	byText     map[string]*quotation // the first with each text
	byChain    map[string]string     // the present name at the end of each chain; "" where quotations disagree
	aliases    map[string]string     // the path of the package that each qualifier stood for
	hooks      map[string]string     // the present name of each hook's method, by the name that it had
	parents    [][2]string           // each state and its parent or "", by their old names, in the order of the tree
}

// A quotation is a directive that a comment in the output quotes, with what the code beside it has in the
// place of each name.
type quotation struct {
	*written
	readings map[int]reading // by offset; nil if the code could not be found
}

// A reading is what the code has in the place of one name of a directive.
type reading struct {
	name  string
	path  string // of the package, if the name is that of an import
	local bool   // it is a variable of the generated function, or something that the directive is given
}

// A region is the code that one comment is about.
type region struct{ from, to token.Pos }

func (r *record) readMachine(o *output) *machineRecord {
	m := &machineRecord{
		record:  r,
		byText:  map[string]*quotation{},
		byChain: map[string]string{},
		aliases: map[string]string{},
		hooks:   map[string]string{},
	}
	m.readTree(o.machineType().Doc)
	groups := o.Comments
	for _, decl := range o.Decls {
		method, ok := decl.(*ast.FuncDecl)
		if !ok || method.Recv == nil || method.Body == nil { // A crowd's functions only repeat the methods.
			continue
		}
		var notes []*ast.Comment
		for len(groups) > 0 && o.line(groups[0].Pos()) <= o.line(method.End()) {
			if groups[0].Pos() > method.Body.Pos() {
				notes = append(notes, groups[0].List...)
			}
			groups = groups[1:]
		}
		m.readMethod(&function{record: r, output: o, decl: method}, notes)
	}
	for name, path := range o.imports {
		if _, known := m.aliases[name]; !known {
			m.aliases[name] = path
		}
	}
	return m
}

// readTree reads the doc comment of the machine's type, in which each state is indented under its parent.
func (m *machineRecord) readTree(doc *ast.CommentGroup) {
	if doc == nil {
		return
	}
	var path []string
	for _, line := range doc.List {
		indented, isState := strings.CutPrefix(line.Text, "//\t")
		text := strings.TrimLeft(indented, " ")
		depth := (len(indented) - len(text)) / 2
		if !isState || depth > len(path) {
			continue
		}
		name, _, _ := strings.Cut(text, " ")
		path = append(path[:depth], name)
		parent := ""
		if depth > 0 {
			parent = path[depth-1]
		}
		m.parents = append(m.parents, [2]string{name, parent})
	}
}

func (m *machineRecord) readMethod(f *function, notes []*ast.Comment) {
	if len(notes) == 0 {
		return
	}
	heads := f.heads()
	var done token.Pos // how far the lines of a hook have been read
	for i, note := range notes {
		d := parse.Text(strings.TrimSpace(strings.TrimPrefix(note.Text, "//")))
		if d != nil && d.Verb == "hook" {
			m.hooks[d.Hook.Name] = f.decl.Name.Name
			m.noteRename(d.Hook.Name, f.decl.Name.Name)
		}
		if d == nil || !d.IsRule() && d.Go == nil || d.SpellsTypes() {
			continue
		}
		code, isHead := heads[f.line(note.Pos())]
		switch {
		case f.codeBefore(note) == "":
			code = region{max(done, note.End()), f.endOfCode(notes[i:])}
		case note.Pos() >= f.decl.End():
			code = region{f.decl.Body.Pos(), f.decl.End()}
		case !isHead:
			code = region{f.lines.LineStart(f.line(note.Pos())), note.Pos()}
		}
		q := &quotation{written: parseWritten(d)}
		q.readings, done = f.readCode(q.written, code)
		m.add(q)
	}
}

// endOfCode returns where the code ends that follows the first of some comments, which has a line to itself.
// That is at the next comment, apart from those that come directly below it.
func (f *function) endOfCode(notes []*ast.Comment) token.Pos {
	for i := 1; i < len(notes); i++ {
		below := f.line(notes[i].Pos()) == f.line(notes[i-1].Pos())+1
		if !below || f.codeBefore(notes[i]) != "" {
			return notes[i].Pos()
		}
	}
	return f.decl.End()
}

// heads returns the code of each if and each case, by the line on which a comment about it would stand.
func (f *function) heads() map[int]region {
	heads := map[int]region{}
	var draw ast.Stmt // the latest statement that evaluates the time of an after rule, whose if comes next
	for n := range ast.Preorder(f.decl.Body) {
		var line int
		var code region
		switch n := n.(type) {
		case *ast.CaseClause:
			line = f.line(n.Colon)
			code = region{n.Colon, n.End()}
		case *ast.IfStmt:
			line = f.line(n.Body.Lbrace)
			code = region{n.Pos(), n.Body.End()}
			if draw != nil && f.line(draw.End())+1 == f.line(n.Pos()) {
				code.from = draw.Pos()
			}
			if isDraw(n) {
				draw = n
			}
		default:
			continue
		}
		heads[line] = code
	}
	return heads
}

// isDraw reports whether an if evaluates a rule's time: it tests that a field is false, and then sets it to true.
func isDraw(n *ast.IfStmt) bool {
	if len(n.Body.List) != 2 {
		return false
	}
	assign, ok := n.Body.List[1].(*ast.AssignStmt)
	if !ok || nameOf(assign.Rhs[0]) != "true" {
		return false
	}
	field := types.ExprString(assign.Lhs[0])
	return strings.HasPrefix(field, "fsm.") && strings.Contains(types.ExprString(n.Cond), "!"+field)
}

func (m *machineRecord) add(q *quotation) {
	m.quotations = append(m.quotations, q)
	if m.byText[q.Source] == nil {
		m.byText[q.Source] = q
	}
	for _, w := range q.words {
		found, known := q.readings[w.offset]
		switch {
		case !known || found.local:
		case found.path != "":
			learn(m.aliases, w.name, found.path)
		default:
			m.noteRename(w.name, found.name)
			if w.chain != "" {
				learn(m.byChain, w.chain, found.name)
			}
		}
	}
}

// learn adds an entry to a map, or makes it "" if the map has another value.
func learn(values map[string]string, key, value string) {
	if known, found := values[key]; found && known != value {
		value = ""
	}
	values[key] = value
}

// now returns what a quoted directive says, in the names that things have now. A package stands as its path,
// and a local name has a $ before it. So it is the same in two outputs if the directive has given the same
// code in both.
func (m *machineRecord) now(q *quotation) string {
	return q.respell(func(w word) string {
		found, known := q.readings[w.offset]
		switch {
		case w.role == hookName:
			return cmp.Or(m.hooks[w.name], w.name)
		case found.local:
			return "$" + w.name
		case found.path != "":
			return found.path
		case known:
			return m.derived(found.name)
		case w.selected != "" && w.listed:
			return "" // It is the package of the events, of which there is only one.
		}
		return m.presentName(w)
	})
}

// presentName returns the name that a pinned constant has now, and any other word as it is.
func (m *machineRecord) presentName(w word) string {
	path := m.pkg.Path
	if w.role == selected || w.listed && m.globals[global{path, w.name}] == "" {
		path = m.homeOf(w.qualifier, w)
	}
	if name := m.globals[global{path, w.name}]; name != "" {
		return name
	}
	return w.name
}

// homeOf returns the path of the package that a word was selected from, or "".
func (m *machineRecord) homeOf(qualifier string, w word) string {
	path := m.aliases[qualifier]
	if w.listed && m.globals[global{path, w.name}] == "" {
		return m.onlyHomeOf(w.name)
	}
	return path
}

// uses lists, in order and in present names, how the machine's directives use some names.
func (m *machineRecord) uses(names map[string]bool) []string {
	var all, listed []string
	for _, pair := range m.parents {
		child := m.presentName(word{name: pair[0]})
		parent := m.presentName(word{name: pair[1]})
		if names[parent] {
			all = append(all, child+" in "+parent)
		}
		if names[child] { // A parent's list decides where such a state is, and which of two comes first.
			listed = append(listed, child+" in "+parent)
		}
	}
	slices.Sort(all)
	all = append(all, listed...)
	for _, q := range m.quotations {
		involved := slices.ContainsFunc(q.words, func(w word) bool {
			return names[w.name] && !q.readings[w.offset].local
		})
		if involved {
			all = append(all, m.now(q))
		}
	}
	return all
}
