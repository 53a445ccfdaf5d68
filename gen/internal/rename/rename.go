package rename

import (
	"go/token"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/bind"
	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// A Search looks for the renamed names in one package's directives.
type Search struct {
	Program  *load.Program
	Package  *load.Package
	Machines []bind.Outline
	Outputs  []string                   // the texts of the old generated files
	Resolves func(token.Pos) bool       // whether the name that starts there stands for anything
	Generate func([]diag.Edit) []string // returns the texts that would be generated after some edits, or none

	record *record
	stale  []mention
	seen   map[token.Pos]bool
}

// A mention is a name in a directive that the record has another for.
type mention struct {
	pos      token.Position
	old, new string
	reused   bool // the old name now stands for something else, which the directive may mean
	saved    bool // saves hold the name
}

func (m mention) edit() diag.Edit { return diag.Replace(m.pos, len(m.old), m.new) }

// Problems returns one problem for each name that is out of date, and for each that saves would lose.
func (s *Search) Problems() (problems diag.List) {
	s.record, s.seen = read(s.Package, s.Outputs), map[token.Pos]bool{}
	for _, m := range s.Machines {
		s.search(m, m.Decl)
		for _, c := range m.Constants {
			if c.Decl != nil && c.Package.IsEditable() {
				s.search(m, c.Decl)
			}
		}
	}
	doubts := slices.DeleteFunc(slices.Clone(s.stale), func(m mention) bool { return !m.reused })
	if len(doubts) > 0 && s.reproduces() {
		doubts = nil
	}
	for _, m := range s.stale {
		if m.reused && len(doubts) > 0 {
			continue
		}
		problem := problems.Add(m.pos, diag.Renamed, "%s was renamed to %s", m.old, m.new)
		problem.End = m.edit().End
		problem.Offer(problem.Message, m.edit())
		for _, doubt := range doubts {
			problem.See(doubt.pos, "this may mean %s", doubt.new)
		}
		switch {
		case len(doubts) > 0:
			problem.Detail("%s was renamed too, and is now the name of something else: only you can tell which a directive means", doubts[0].old)
			continue
		case m.reused && m.saved:
			problem.Mends[0].Title += ", but saves that hold " + m.old + " will load as what has that name now"
			fallthrough
		case m.reused:
			problem.Detail("if you mean what is called %s now, say so after that", m.old)
		}
		problem.Surely().Message += ": fsmgen -fix mends it"
	}
	for _, m := range s.Machines {
		if m.Save {
			s.keepSaves(m, &problems)
		}
	}
	return problems
}

// reproduces reports whether the directives are untouched since the rename: following it gives the old output, and nothing else does.
func (s *Search) reproduces() bool {
	names := map[string]bool{}
	var edits []diag.Edit
	for _, m := range s.stale {
		names[m.old], names[m.new], edits = true, true, append(edits, m.edit())
	}
	old := traces(s.Outputs, names)
	return slices.Equal(old, traces(s.Generate(edits), names)) && !slices.Equal(old, traces(s.Generate(nil), names))
}

func (s *Search) search(m bind.Outline, decl *parse.Decl) {
	file := s.Program.File(s.position(decl.Name.Pos()).Filename)
	for _, d := range decl.Directives {
		if d.Verb == "was" || s.seen[d.Pos] {
			continue
		}
		s.seen[d.Pos] = true
		for i, name := range d.Mentions {
			isParameter := (d.Verb == "context" || d.Verb == "params") && slices.ContainsFunc(d.Names, func(n parse.Name) bool { return n.Pos == name.Pos })
			if found := s.follow(m, file, d, i); found.new != "" && found.new != name.Name && !isParameter {
				found.pos, found.old = s.position(name.Pos), name.Name
				s.stale = append(s.stale, found)
			}
		}
	}
}

func (s *Search) position(pos token.Pos) token.Position {
	return s.Program.Fset.PositionFor(pos, false)
}

// follow returns what the record says of one of a directive's mentions.
func (s *Search) follow(m bind.Outline, file *load.File, d *parse.Directive, i int) mention {
	r, name := s.record, d.Mentions[i]
	resolves := s.Resolves(name.Pos)
	for _, g := range meanings(m, file, name) {
		switch now := r.globals[g]; {
		case now == "":
		case g.path == s.Package.Path && r.generated[now]: // the directive is what declares it
			return mention{new: now}
		case s.declares(global{g.path, now}):
			return mention{new: now, reused: resolves || s.declares(g), saved: m.Save && slices.ContainsFunc(m.Constants, func(c bind.Member) bool { return c.Name() == now })}
		}
	}
	if now := s.derived(name.Name); now != "" {
		return mention{new: now, reused: resolves}
	}
	code := r.code[m.Decl.Name.Name]
	if code == nil {
		return mention{}
	}
	if now := code.byPlace[place{d.Source, int(name.Pos-d.End) + len(d.Source)}]; now != "" {
		return mention{new: now, reused: resolves}
	}
	if !resolves && m.Root != nil {
		return mention{new: code.byChain[chain(d.Mentions, i)]}
	}
	return mention{}
}

// meanings returns the top-level names that a mention may be.
func meanings(m bind.Outline, file *load.File, name parse.Name) (all []global) {
	qualifier := name.Qualifier
	if qualifier == "" {
		all, qualifier = []global{{file.Package.Path, name.Name}}, "."
	}
	for _, i := range file.DirectiveImports([]*parse.Decl{m.Decl}) {
		if file.Package.NameOf(i) == qualifier {
			all = append(all, global{i.Path, name.Name})
		}
	}
	return all
}

func (s *Search) declares(g global) bool {
	pkg := s.Package
	if g.path != pkg.Path {
		pkg = pkg.Import(g.path)
	}
	return pkg != nil && pkg.Declares(g.name)
}

// derived returns the new name of a generated method or function that is named for an event or a type, or "".
func (s *Search) derived(name string) string {
	for _, prefix := range []string{"Fire", "Can", "Parse", "parse"} {
		rest, found := strings.CutPrefix(name, prefix)
		if !found || !s.record.generated[name] && !s.record.generated["."+name] {
			continue
		}
		for g, now := range s.record.globals {
			if words.Upper(g.name) == rest && now != g.name {
				return prefix + words.Upper(now)
			}
		}
	}
	return ""
}

// keepSaves asks for a was directive on the machine and on each state and event that has a new name.
func (s *Search) keepSaves(m bind.Outline, problems *diag.List) {
	earlier := map[global]string{}
	for g, now := range s.record.globals {
		if now != g.name && !s.record.present[g] && !s.declares(g) {
			earlier[global{g.path, now}] = g.name
		}
	}
	keep := func(old, now string, pos token.Pos, decl *parse.Decl) {
		edit := diag.Above(s.position(pos), "was "+old)
		for _, d := range decl.All("was") {
			for _, name := range d.Names {
				if name.Name == old {
					return
				} else if name.Name == now { // it has got its former name back
					edit = diag.Replace(s.position(name.Pos), len(now), old)
				}
			}
		}
		if old != "" && !s.seen[pos] && (decl == nil || !decl.Broken) {
			s.seen[pos] = true
			problems.Add(s.position(pos), diag.Renamed, "%s was renamed to %s, and saves hold the old name: fsmgen -fix adds //fsm:was %[1]s", old, now).
				Offer(now+" keeps its saves with //fsm:was "+old, edit).Surely()
		}
	}
	for _, c := range m.Constants {
		if c.Package.IsEditable() {
			keep(earlier[global{c.Package.Path, c.Name()}], c.Name(), c.Pos(), c.Decl)
		}
	}
	name := m.Name
	if now := s.record.globals[global{s.Package.Path, name}]; now != "" {
		name = now
	}
	keep(earlier[global{s.Package.Path, name}], name, m.Decl.Name.Pos(), m.Decl)
}
