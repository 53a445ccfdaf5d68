// Package rename finds the names in directives that an editor has renamed.
//
// An editor renames a name in the old output's code, and leaves the comments beside it, which quote the directives.
// So the two together, the record, say what became what. The package offers a rename only after it has made the
// edits in memory, generated again, and seen each directive give the code that the editor left in the old output.
package rename

import (
	"fmt"
	"go/token"
	"path/filepath"
	"slices"

	"github.com/fsmgen/fsmgen/gen/diag"
)

// A Search looks for the renamed names in one package's directives.
type Search struct {
	Now     *Version
	Outputs []string                   // the texts of the old generated files
	Try     func([]diag.Edit) *Version // returns nil if the package cannot be read with the edits

	record   *record
	mentions []mention
	claims   []claim // the earlier names that saves need
}

// An attempt is the package with some of the mentions renamed.
type attempt struct {
	*Version
	mentions []mention
	record   *record // of its output
}

// Problems returns one problem for each name that is out of date, and for each that saves would lose.
// Their fixes are certain if the renames have been checked. Otherwise they have none, and say what is unsure.
func (s *Search) Problems() diag.List {
	s.record = read(s.Now.Package, s.Outputs)
	if !s.mayHaveRenames() || !s.findMentions() {
		return nil
	}
	chosen, sure := s.choose()
	switch {
	case chosen == nil:
		return nil
	case len(chosen.Problems) > 0 && len(chosen.mentions) > 0:
		return s.reportObstacles(chosen)
	case len(chosen.Problems) > 0: // They have nothing to do with a rename, and come first.
		return nil
	case !sure:
		return s.reportDoubts()
	}
	if differing := s.verify(chosen); differing != nil {
		return s.reportUnchecked(chosen, *differing)
	}
	return slices.Concat(s.reportRenames(chosen), s.keepNames(), s.keepRules(chosen))
}

func (s *Search) mayHaveRenames() bool {
	if len(s.record.oldNames) > 0 {
		return true
	}
	for at := range s.Now.sites() {
		if s.record.readerOf(at).mayBeStale() {
			return true
		}
	}
	return false
}

// A line is the place of one directive, which no edit of a version moves.
type line struct {
	path   string
	number int
}

func lineOf(pos token.Position) line { return line{pos.Filename, pos.Line} }

// findMentions reports false if the package could not be read. It begins with the directives that spell
// types, and follows their renames first, because go/types can say nothing about the other directives while
// those are out of date.
func (s *Search) findMentions() bool {
	seen := map[line]bool{}
	collect := func(v *Version, wanted func(site) bool) {
		for at := range v.sites() {
			place := lineOf(v.position(at.directive.Pos))
			if seen[place] || !wanted(at) {
				continue
			}
			seen[place] = true
			for _, m := range s.record.readerOf(at).mentions() {
				m.pos = v.original(m.pos)
				s.mentions = append(s.mentions, m)
			}
		}
	}
	for {
		certain := s.certain()
		v := s.versionWith(certain)
		if v == nil {
			return false
		}
		collect(v, site.declaresAPI)
		if len(s.certain()) == len(certain) {
			collect(v, func(site) bool { return true })
			s.findClaims(v)
			return true
		}
	}
}

// certain returns the mentions whose old names stand for nothing any more.
func (s *Search) certain() []mention {
	return slices.DeleteFunc(slices.Clone(s.mentions), func(m mention) bool { return m.reused })
}

func (s *Search) versionWith(mentions []mention) *Version {
	var edits []diag.Edit
	for _, m := range mentions {
		edits = append(edits, m.edit())
	}
	for _, c := range s.claims {
		if c.replaces {
			edits = append(edits, c.edit)
		}
	}
	v := s.Try(edits)
	if v != nil {
		v.setEdits(edits)
	}
	return v
}

func (s *Search) attempt(mentions []mention) *attempt {
	v := s.versionWith(mentions)
	if v == nil {
		return nil
	}
	return &attempt{Version: v, mentions: mentions, record: read(v.Package, v.Outputs)}
}

// choose decides whether the directives mean a reused name as it was or as it is, and reports whether that is sure.
// They mean it as it was if following the rename gives just the uses that the old output has. They mean it as
// it is if they have all those uses already, as they do once the user has renamed them by hand.
func (s *Search) choose() (chosen *attempt, sure bool) {
	keeping := s.attempt(s.certain())
	if keeping == nil || len(keeping.mentions) == len(s.mentions) {
		return keeping, true
	}
	following := s.attempt(s.mentions)
	if following == nil {
		return nil, false
	}
	names := map[string]bool{}
	for _, m := range s.mentions {
		if m.reused {
			names[m.old] = true
			names[m.new] = true
		}
	}
	machines := keeping.Machines
	old := s.record.uses(machines, names)
	keeps := len(keeping.Problems) == 0 && isSubsequence(old, keeping.record.uses(machines, names))
	follows := len(following.Problems) == 0 && slices.Equal(old, following.record.uses(machines, names))
	switch {
	case len(s.record.machines) == 0: // The user has deleted the machines' files, and so has the last word.
		return keeping, true
	case follows || len(keeping.Problems) > 0 && len(following.Problems) == 0:
		return following, follows && !keeps
	}
	return keeping, keeps
}

// verify returns a mention whose directive does not give the code that the old output has for it, or nil.
func (s *Search) verify(a *attempt) *mention {
	changed := map[line][]mention{}
	for _, m := range a.mentions {
		changed[lineOf(m.pos)] = append(changed[lineOf(m.pos)], m)
	}
	before := map[line]*reader{}
	for at := range s.Now.sites() {
		before[lineOf(s.Now.position(at.directive.Pos))] = s.record.readerOf(at)
	}
	for at := range a.sites() {
		place := lineOf(a.position(at.directive.Pos))
		mentions := changed[place]
		if len(mentions) == 0 {
			continue
		}
		old := before[place]
		now := a.record.readerOf(at)
		isRecorded := old != nil && old.quoted != nil && old.quoted.readings != nil
		if isRecorded && now.quoted != nil && old.now(old.quoted) != now.now(now.quoted) {
			return &mentions[0]
		}
		for _, name := range at.directive.Mentions {
			offset := a.original(a.position(name.Start())).Offset
			i := slices.IndexFunc(mentions, func(m mention) bool { return m.pos.Offset == offset })
			if i >= 0 && mentions[i].global && !isTopLevel(a.Refs[name.Start()].Object) {
				return &mentions[i]
			}
		}
	}
	return nil
}

func report(problems *diag.List, m mention) *diag.Diagnostic {
	problem := problems.Add(m.pos, diag.Renamed, "%s was renamed to %s", m.old, m.new)
	problem.End = m.edit().End
	return problem
}

func (s *Search) reportRenames(a *attempt) diag.List {
	var problems diag.List
	for _, m := range a.mentions {
		problem := report(&problems, m)
		title := problem.Message
		if m.reused {
			problem.Detail("%s is now the name of something else; if you mean that, say "+
				"so once the rename is finished", m.old)
		}
		if m.reused && m.saved {
			title += ", but saves that hold " + m.old + " will load as what has that name now"
		}
		problem.Offer(title, m.edit()).Surely()
		problem.Message += ": run fsmgen -fix"
	}
	return problems
}

// reportObstacles reports the renames, and the problems that would remain after them.
func (s *Search) reportObstacles(a *attempt) diag.List {
	var problems diag.List
	for _, remaining := range a.Problems {
		problem := problems.Add(a.original(remaining.Pos), remaining.Code, "%s", remaining.Message)
		problem.Details = remaining.Details
	}
	first := problems[0].Pos
	for _, m := range a.mentions {
		report(&problems,
			m).Detail("fsmgen -fix cannot check the rename until the problem at %s is dealt with", brief(first))
	}
	return problems
}

// reportDoubts reports the renames when it is not clear what directives mean by a reused name.
func (s *Search) reportDoubts() diag.List {
	var problems diag.List
	doubt := s.mentions[slices.IndexFunc(s.mentions, func(m mention) bool { return m.reused })]
	for _, m := range s.mentions {
		problem := report(&problems, m)
		if !m.reused {
			problem.Detail("fsmgen -fix changes nothing while it is unsure of %s at %s", doubt.old, brief(doubt.pos)).
				See(doubt.pos, "this may mean %s", doubt.new)
			continue
		}
		problem.Message += fmt.Sprintf(
			", and something else is called %s now: fsmgen is unsure which of them this means", m.old)
		problem.Detail("directives that use these names have changed since the files were generated").
			Detail("make each one say what you mean, and then delete the generated files to confirm that")
	}
	return problems
}

// reportUnchecked reports the renames when one of them would change what its directive does.
func (s *Search) reportUnchecked(a *attempt, differing mention) diag.List {
	var problems diag.List
	for _, m := range a.mentions {
		report(&problems,
			m).Detail("fsmgen -fix changes nothing, because it is unsure that %s would "+
			"mean the same at %s: rename it by hand",
			differing.new, brief(differing.pos))
	}
	return problems
}

// brief returns a position as its file's name and its line.
func brief(pos token.Position) string {
	return fmt.Sprintf("%s:%d", filepath.Base(pos.Filename), pos.Line)
}
