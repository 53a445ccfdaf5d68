package rename

import (
	"go/token"
	"go/types"
	"iter"
	"slices"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/bind"
	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// A mention is a name in a directive for which the record has another.
type mention struct {
	pos      token.Position // in the text as it stands
	old, new string
	reused   bool // the old name now stands for something else, which the directive may mean
	global   bool // the new name must turn out to be a top-level one
	saved    bool // saves hold the name
}

func (m mention) edit() diag.Edit { return diag.Replace(m.pos, len(m.old), m.new) }

// A site is one directive of one machine.
type site struct {
	*Version
	machine   bind.Outline
	file      *load.File
	directive *parse.Directive
}

// sites yields the directives of the machines, and of their states and events, as far as they are the user's to edit.
func (v *Version) sites() iter.Seq[site] {
	return func(yield func(site) bool) {
		for _, m := range v.Machines {
			decls := []*parse.Decl{m.Decl}
			for _, c := range m.Constants {
				if c.Decl != nil && c.Package.IsEditable() {
					decls = append(decls, c.Decl)
				}
			}
			for _, decl := range decls {
				file := v.Program.File(v.position(decl.Name.Pos()).Filename)
				for _, d := range decl.Directives {
					if !yield(site{v, m, file, d}) {
						return
					}
				}
			}
		}
	}
}

// declaresAPI reports whether the directive must be right before any other of its machine can be understood.
func (at site) declaresAPI() bool {
	return at.directive.SpellsTypes() || at.directive.Verb == "machine"
}

// importOf returns the path of the package that a name stands for in the directive, or "".
func (at site) importOf(name string) string {
	for _, i := range at.file.DirectiveImports([]*parse.Decl{at.machine.Decl}) {
		if at.file.Package.NameOf(i) == name {
			return i.Path
		}
	}
	return ""
}

// nameOfImport returns the name by which the directive can refer to a package, or "".
func (at site) nameOfImport(path string) string {
	for _, i := range at.file.DirectiveImports([]*parse.Decl{at.machine.Decl}) {
		if name := at.file.Package.NameOf(i); i.Path == path && name != "." {
			return name
		}
	}
	return ""
}

// declares reports whether a package has a top-level name now.
func (v *Version) declares(g global) bool {
	pkg := v.Package
	if g.path != pkg.Path {
		pkg = pkg.Import(g.path)
	}
	return pkg != nil && pkg.Declares(g.name)
}

// A reader finds the mentions in one directive.
type reader struct {
	site
	*machineRecord
	*written
	quoted *quotation // nil unless the directive is as it was when the output was generated
}

func (r *record) readerOf(at site) *reader {
	m := r.machines[at.machine.Decl.Name.Name]
	if m == nil { // Its own file is gone, but the support file still has the pins.
		m = &machineRecord{record: r}
	}
	return &reader{site: at, machineRecord: m, quoted: m.byText[at.directive.Source]}
}

// mayBeStale is a quick test, which needs neither types nor the directive's syntax tree.
func (r *reader) mayBeStale() bool {
	return slices.ContainsFunc(r.directive.Mentions, func(name parse.Name) bool {
		if r.oldNames[name.Name] || len(r.oldNames) > 0 && r.derived(name.Name) != name.Name {
			return true
		}
		if name.Qualifier == "" || name.Qualifier == parse.Operand {
			return false
		}
		path := r.aliases[name.Qualifier]
		if path == "" && r.isListed(name) && r.importOf(name.Qualifier) == "" {
			path = r.onlyHomeOf(name.Name)
		}
		return path != "" && path != r.importOf(name.Qualifier) && r.nameOfImport(path) != ""
	})
}

func (r *reader) isListed(name parse.Name) bool {
	isName := func(listed parse.Name) bool { return listed.End == name.End }
	return r.directive.SpellsTypes() || slices.ContainsFunc(r.directive.Names, isName)
}

// mentions returns the names in the directive for which the record has others. Their positions are those of
// this version.
func (r *reader) mentions() []mention {
	if !r.mayBeStale() {
		return nil
	}
	r.written = parseWritten(r.directive)
	var all []mention
	for _, w := range r.words {
		found := r.follow(w)
		if found.new != "" && found.new != w.name {
			found.pos = r.position(r.posOf(w.offset))
			found.old = w.name
			found.reused = found.reused || r.newNames[w.name] && r.quoted != nil && !w.listed
			all = append(all, found)
		}
	}
	return all
}

// follow returns what the record says about one word.
func (r *reader) follow(w word) mention {
	if w.role == hookName {
		return mention{new: r.hooks[w.name], reused: r.newNames[w.name]}
	}
	ref := r.Refs[r.posOf(w.offset)]
	resolves := ref.Object != nil
	isGenerated := resolves && !ref.Declared.IsValid() && ref.Given == 0
	if name := r.derived(w.name); name != w.name && (!resolves || isGenerated) {
		return mention{new: name, reused: resolves}
	}
	if r.quoted != nil {
		if found, known := r.quoted.readings[w.offset]; known {
			return r.followCode(w, found, resolves)
		}
	}
	if !w.listed && r.machine.Root == nil {
		return mention{} // The machine's Go has not been checked, so nothing is known about this word.
	}

	// The output does not show this very word, so go/types must say what kind of name it is.
	_, isImport := ref.Object.(*types.PkgName)
	if w.selected != "" && (!resolves || isImport) {
		if name := r.movedImport(w); name != "" {
			return mention{new: name, reused: resolves}
		}
	}
	if !resolves && w.role == key && r.byChain[w.chain] != "" {
		return mention{new: r.byChain[w.chain]}
	}
	if !resolves || isTopLevel(ref.Object) {
		if found := r.followPin(w); found.new != "" {
			found.reused = found.reused || resolves
			return found
		}
	}
	if isImport || resolves && !isTopLevel(ref.Object) && !isMember(ref.Object) {
		return mention{}
	}
	return mention{new: r.byChain[w.chain], reused: resolves}
}

// followCode returns what a word of a quoted directive has become, given what the code has in its place.
func (r *reader) followCode(w word, found reading, resolves bool) mention {
	switch {
	case found.local:
		return mention{}
	case found.path != "":
		if r.importOf(w.name) == found.path {
			return mention{}
		}
		return mention{new: r.nameOfImport(found.path), reused: resolves}
	}
	return mention{new: found.name, reused: resolves, saved: r.isSaved(found.name)}
}

// movedImport returns the name that the file has now for the package that a qualifier stood for, or "" if
// that is no other.
func (r *reader) movedImport(qualifier word) string {
	path := r.homeOf(qualifier.name, word{name: qualifier.selected, listed: qualifier.listed})
	now := r.importOf(qualifier.name)
	if path == "" || path == now || now != "" && r.declares(global{now, qualifier.selected}) && r.quoted == nil {
		return ""
	}
	return r.nameOfImport(path)
}

// followPin returns what a pinned constant, type or crowd has become.
func (r *reader) followPin(w word) mention {
	paths := []string{r.file.Package.Path, r.importOf(".")}
	if w.role == selected {
		paths = []string{r.importOf(w.qualifier), r.homeOf(w.qualifier, w)}
	}
	if w.role == declared || w.role == selected && w.qualifier == "" {
		return mention{}
	}
	for _, path := range paths {
		old := global{path, w.name}
		name := r.globals[old]
		switch {
		case name == "":
		case path == r.pkg.Path && r.generated[name]: // The directive is what declares it.
			return mention{new: name}
		case r.declares(global{path, name}):
			return mention{new: name, reused: r.declares(old), global: !w.listed, saved: r.isSaved(name)}
		}
	}
	return mention{}
}

func (r *reader) isSaved(name string) bool {
	hasName := func(c bind.Member) bool { return c.Name() == name }
	return r.machine.Save && slices.ContainsFunc(r.machine.Constants, hasName)
}

func isTopLevel(obj types.Object) bool {
	return obj != nil && obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope()
}

// isMember reports whether an object is a field or a method, which belong to no scope.
func isMember(obj types.Object) bool { return obj.Parent() == nil }
