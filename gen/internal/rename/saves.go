package rename

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

// A claim is an earlier name that a machine, a state or an event needs, because saves hold it.
type claim struct {
	pos      token.Position
	old, new string
	edit     diag.Edit
	replaces bool // it has got a former name back, so the edit changes its was directive
	crowded  bool // its line declares other constants too, so it can have no directive
}

// findClaims finds the machines, states and events that have a new name, and no was directive for the old one.
func (s *Search) findClaims(v *Version) {
	earlier := map[global]string{}
	for g, name := range s.record.globals {
		if name != g.name && !s.record.isPinned[g] && !v.declares(g) {
			earlier[global{g.path, name}] = g.name
		}
	}
	add := func(g global, pos token.Pos, decl *parse.Decl) {
		old := earlier[g]
		delete(earlier, g) // Machines can share their events.
		if old != "" && (decl == nil || !decl.Broken) {
			s.addClaim(v, claim{old: old, new: g.name}, pos, decl)
		}
	}
	for _, m := range v.Machines {
		if !m.Save {
			continue
		}
		for _, c := range m.Constants {
			if c.Package.IsEditable() {
				add(global{c.Package.Path, c.Name()}, c.Pos(), c.Decl)
			}
		}
		add(global{v.Package.Path, m.Name}, m.Decl.Name.Pos(), m.Decl)
	}
}

func (s *Search) addClaim(v *Version, c claim, pos token.Pos, decl *parse.Decl) {
	c.pos = v.original(v.position(pos))
	c.edit = diag.Above(c.pos, "was "+c.old)
	c.crowded = sharesItsLine(v.Program.File(c.pos.Filename).AST, pos)
	for _, d := range decl.All("was") {
		for _, name := range d.Names {
			switch name.Name {
			case c.old:
				return
			case c.new:
				c.edit = diag.Replace(v.original(v.position(name.Pos)), len(c.new), c.old)
				c.replaces = true
			}
		}
	}
	s.claims = append(s.claims, c)
}

// sharesItsLine reports whether the constant at pos is declared together with others.
func sharesItsLine(file *ast.File, pos token.Pos) bool {
	shares := false
	ast.Inspect(file, func(n ast.Node) bool {
		if n == nil || pos < n.Pos() || pos >= n.End() {
			return false
		}
		if spec, ok := n.(*ast.ValueSpec); ok {
			shares = len(spec.Names) > 1
		}
		return true
	})
	return shares
}

// keepNames asks for a was directive for each claim.
func (s *Search) keepNames() diag.List {
	var problems diag.List
	for _, c := range s.claims {
		problem := problems.Add(c.pos, diag.Renamed, "%s was renamed to %s, and saves hold the old name", c.old, c.new)
		if c.crowded {
			problem.Detail("give %s a line of its own, and put //fsm:was %s above it", c.new, c.old)
			continue
		}
		problem.Message += ": fsmgen -fix adds //fsm:was " + c.old
		problem.Offer(c.new+" keeps its saves with //fsm:was "+c.old, c.edit).Surely()
	}
	return problems
}

// keepRules asks for a was directive above each timed rule that a save could not find again after the renames.
func (s *Search) keepRules(a *attempt) diag.List {
	rules := map[line]*plan.Rule{}
	plans := map[*plan.Rule]*plan.Plan{}
	for _, p := range a.Plans {
		for _, r := range p.Rules {
			if p.Save && r.Marks != (plan.Marks{}) {
				rules[lineOf(r.Pos)] = r
				plans[r] = p
			}
		}
	}
	var problems diag.List
	formsOf := map[*machineRecord]map[string]*quotation{}
	for at := range a.sites() {
		r := rules[lineOf(a.position(at.directive.Pos))]
		now := a.record.readerOf(at)
		before := s.record.machines[at.machine.Decl.Name.Name]
		if r == nil || now.quoted == nil || before == nil {
			continue
		}
		if formsOf[before] == nil {
			formsOf[before] = before.timedForms()
		}
		old := formsOf[before][now.now(now.quoted)]
		if old == nil || !needsEarlierForm(plans[r], r, at.directive, old.Directive) {
			continue
		}
		pos := a.original(r.Pos)
		problems.Add(pos, diag.Renamed,
			"a rename has changed this rule, and saves know it by its old form: fsmgen -fix adds //fsm:was %s",
			old.Source).
			Offer("the rule keeps its saves with //fsm:was "+old.Source,
				diag.Above(a.original(at.lineStart()), "was "+old.Source)).Surely()
	}
	return problems
}

// timedForms returns the quotations of timed rules, by what they say now.
func (m *machineRecord) timedForms() map[string]*quotation {
	forms := map[string]*quotation{}
	for _, q := range m.quotations {
		if q.IsTimed() {
			forms[m.now(q)] = q
		}
	}
	return forms
}

// lineStart returns the position of the directive or, if that is a trailing comment, of the name that it follows.
func (at site) lineStart() token.Position {
	pos := at.position(at.directive.Pos)
	for _, decl := range at.file.Directives.Decls {
		if name := at.position(decl.Name.Pos()); name.Line == pos.Line {
			return name
		}
	}
	return pos
}

// needsEarlierForm reports whether loading could fail to find a rule by the key of its old form.
// With an unchanged time it cannot, unless the rest could pass for that of another rule, now or after more renames.
func needsEarlierForm(p *plan.Plan, r *plan.Rule, now, old *parse.Directive) bool {
	oldKey := machine.SaveKey(r.Kind, old.TimeWords, old.OtherWords)
	rivals := false
	for _, other := range p.Of(r.Owner).UpdateRules() {
		if slices.Contains(other.SaveKeys, oldKey) {
			return false // Either the rule has that form already, or it has passed to another, as in a swap.
		}
		if other != r && other.Marks != (plan.Marks{}) {
			rivals = rivals || shapeOf(parse.Text(other.Source)) == shapeOf(now)
		}
	}
	return rivals || old.TimeWords != now.TimeWords
}

var identifier = regexp.MustCompile(`[\pL_][\pL\pN_]*`)

// shapeOf returns the rest of a timed rule without its names.
func shapeOf(d *parse.Directive) string {
	return strings.Join(identifier.Split(d.OtherWords, -1), "_")
}
