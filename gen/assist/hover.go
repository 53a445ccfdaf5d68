package assist

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/bind"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
	"github.com/fsmgen/fsmgen/gen/internal/words"
)

// Hover returns Markdown about a word in a directive, or about the declaration of a state or an event.
// Elsewhere it returns "".
func (s Snapshot) Hover(path string, offset int) (string, Span) {
	text := s.Text(path)
	word := wordAt(path, text, offset)
	c, inDirective := commentAt(text, offset)
	switch {
	case word.Start == word.End || !inDirective && !declaresConstant(text, word):
		return "", word
	case inDirective && offset <= c.verbEnd():
		return explainVerb(c.verb), word
	}
	v := s.view(path)
	if v == nil {
		return "", word
	}
	ref := bind.Ref{Declared: v.pos(word.Start)}
	if inDirective {
		ref = v.refs[v.pos(word.Start)]
	}
	m, member := v.member(ref.Declared)
	switch {
	case member != nil && member.State != nil:
		return describeState(m, member.State), word
	case member != nil && member.Event != nil:
		return v.describeEvent(member), word
	case ref.Object == nil:
		return "", word
	}
	return fenced("go", types.ObjectString(ref.Object, v.qualifier)) + givenHelp[ref.Given], word
}

func (v *view) qualifier(pkg *types.Package) string {
	if pkg == v.Index.Types() {
		return ""
	}
	return pkg.Name()
}

// fenced returns lines as a Markdown code block. Its fence is long enough that nothing in the lines can close
// it.
func fenced(language string, lines ...string) string {
	code := strings.TrimSpace(strings.Join(lines, "\n"))
	fence := "```"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	return fence + language + "\n" + code + "\n" + fence + "\n"
}

// maxLines is how long a list in a hover can be.
const maxLines = 30

func section(title string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	if more := len(lines) - maxLines; more > 0 {
		lines = append(lines[:maxLines:maxLines], fmt.Sprintf("and %d more", more))
	}
	return "\n" + title + ":\n" + fenced("text", lines...)
}

// isWithin reports whether s is outer or lies inside it. Unlike Contains, it works in a machine that is not linked.
func isWithin(s, outer *machine.State) bool {
	return slices.Contains(slices.Collect(s.Outward()), outer)
}

func describeState(m *bind.Outline, s *machine.State) string {
	decls := map[*machine.State]*parse.Decl{m.Root: m.Decl}
	for _, c := range m.Constants {
		decls[c.State] = c.Decl
	}
	written := func(owner *machine.State, verbs ...string) (lines []string) {
		for i := 0; decls[owner] != nil && i < len(decls[owner].Directives); i++ {
			d := decls[owner].Directives[i]
			if slices.Contains(verbs, d.Verb) || d.IsRule() && (owner == s || d.Verb != "done") {
				lines = append(lines, d.Source)
			}
		}
		return lines
	}

	text := fmt.Sprintf("`%s` is a state of `%s`", s.Name, m.Name)
	if s.Parent != nil && s.Parent != m.Root {
		text += fmt.Sprintf(", in `%s`", s.Parent.Name)
	}
	if marks := s.Marks(); len(marks) > 0 {
		text += ". It is " + words.List(marks, "and")
	}
	text += ".\n" + section("Its own rules", written(s, "enter", "exit", "update", "during"))
	for outer := range s.Parent.Outward() {
		if !s.Final || outer != s.Parent { // A final child switches off its parent's rules.
			text += section(fmt.Sprintf("From `%s`", outer.Name), written(outer, "update", "during"))
		}
	}
	return text + section("What leads into it", waysInto(m.Machine, s))
}

func waysInto(m *machine.Machine, s *machine.State) (ways []string) {
	parent := s.Parent
	switch {
	case parent == nil || !parent.Parallel && parent.Initial != s:
	case parent == m.Root:
		ways = []string{"the start"}
	default:
		ways = []string{"entering " + parent.Name}
	}
	for _, owner := range append([]*machine.State{m.Root}, m.States...) {
		fromOutside := !isWithin(owner, s)
		for _, r := range owner.Rules {
			enters := func(target *machine.State) bool { return target == s || fromOutside && isWithin(target, s) }
			if slices.ContainsFunc(r.Targets, enters) {
				ways = append(ways, owner.Name+": "+r.Source)
			}
		}
	}
	forces := func(other *machine.State) bool { return other.Forces(s) }
	if s.External || s.Forced || forces(m.Root) || slices.ContainsFunc(m.States, forces) {
		ways = append(ways, "Force")
	}
	return ways
}

func (v *view) describeEvent(event *bind.Member) string {
	text := fmt.Sprintf("`%s` is an event.\n", event.Name())
	if params := event.Decl.First("params"); params != nil {
		text += section("It carries", []string{params.Go.Text})
	}
	for _, m := range v.Outlines {
		i := slices.IndexFunc(m.Constants, func(c bind.Member) bool { return c.Const == event.Const })
		if i < 0 || m.Root == nil {
			continue
		}
		var rules []string
		for _, owner := range append([]*machine.State{m.Root}, m.States...) {
			for _, r := range owner.Rules {
				if slices.Contains(r.Events, m.Constants[i].Event) {
					rules = append(rules, owner.Name+": "+r.Source)
				}
			}
		}
		text += section(fmt.Sprintf("In `%s`", m.Name), rules)
	}
	return text
}
