package assist

import (
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/bind"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
	"github.com/fsmgen/fsmgen/gen/internal/tree"
)

// A half-typed directive does not parse. So completion puts a made-up name at the cursor, ends the line in
// whichever way makes it parse, and binds the package with that line. The parser then says what the name's role is.

// cursor is the made-up name.
const cursor = "_fsmgenCursor"

// A Choice is a word that can stand at the cursor.
type Choice struct {
	Text   string
	Kind   Kind
	Detail string // a type, or a few words
	Help   string // Markdown

	// This computes Detail on demand, since that is too slow for every name of a large package.
	describe func() string
}

// maxChoices is how many choices are given at once.
const maxChoices = 300

// Complete returns what can stand in the place of the word at the offset, the likeliest first.
// If there are too many, it returns some that fit what has been typed, and reports that there are more.
func (s Snapshot) Complete(path string, offset int) (choices []Choice, word Span, more bool) {
	text := s.Text(path)
	word = wordAt(path, text, offset)
	if c, inDirective := commentAt(text, offset); inDirective {
		choices = s.choices(text, c, word)
	}
	more = len(choices) > maxChoices
	if more {
		typed := strings.ToLower(text[word.Start:offset])
		choices = slices.DeleteFunc(choices, func(c Choice) bool {
			return !strings.Contains(strings.ToLower(c.Text), typed)
		})
		choices = choices[:min(len(choices), maxChoices)]
	}
	for i, c := range choices {
		if c.describe != nil {
			choices[i].Detail = c.describe()
		}
	}
	return choices, word, more
}

func (s Snapshot) choices(text string, c comment, word Span) []Choice {
	if word.End <= c.verbEnd() {
		return verbsFor(s.probe(word.Path, c, "was "+cursor), c)
	}
	before := text[c.start+len(parse.Prefix) : word.Start]
	line, parses := finish(before + cursor)
	if !parses {
		return keywordsAfter(before)
	}
	var names []Choice
	if v := s.probe(word.Path, c, line); v != nil {
		names = v.namesAt(v.pos(word.Start))
	}
	return append(names, keywordsAfter(before)...)
}

// finish completes the start of a directive so that it parses, and so that the cursor is a name in it.
func finish(start string) (string, bool) {
	_, closing := parse.Tokens(start)
	// The cursor may be in the head of an if or a for, which needs a block.
	for _, header := range []string{"", " {}"} {
		for split := 0; split <= len(closing); split++ {
			for _, end := range []string{"", " -> pop", " do _ = 0", " of _", " _ = 0"} {
				line := start + closing[:split] + header + closing[split:] + end
				d := parse.Text(line)
				if d != nil && (!strings.Contains(start, cursor) || slices.ContainsFunc(d.Mentions, isCursor)) {
					return line, true
				}
			}
		}
	}
	return "", false
}

func isCursor(name parse.Name) bool { return name.Name == cursor }

// probe binds the package with a directive in place of the comment. It blanks out the file's other broken
// directives.
func (s Snapshot) probe(path string, c comment, directive string) *view {
	text := []byte(s.Text(path))
	for _, other := range commentsIn(string(text)) {
		if parse.Text(other.verb+other.arguments) == nil {
			copy(text[other.start+len("//"):other.end()], strings.Repeat(" ", other.end()-other.start))
		}
	}
	s.Buffers = maps.Collect(maps.All(s.Buffers))
	s.Buffers[path] = string(text[:c.start]) + parse.Prefix + directive + string(text[c.end():])
	return s.view(path)
}

// verbsFor returns the verbs that the comment's declaration can have, or all if it has none yet.
func verbsFor(v *view, c comment) (choices []Choice) {
	place := parse.OnType | parse.OnState | parse.OnEvent
	decl := (*parse.Decl)(nil)
	if v != nil {
		_, decl = v.directiveAt(v.pos(c.start))
	}
	if decl != nil {
		_, member := v.member(decl.Name.Pos())
		switch {
		case decl.IsType:
			place = parse.OnType
		case member == nil:
			place = parse.OnState | parse.OnEvent
		case member.Event != nil:
			place = parse.OnEvent
		default:
			place = parse.OnState
		}
	}
	for _, verb := range parse.Verbs() {
		d, _ := parse.Verb(verb)
		if d.Fits(place) && (!d.IsSingle() || decl.First(verb) == nil) {
			choices = append(choices,
				Choice{Text: verb, Kind: Keyword, Detail: help[verb].arguments, Help: explainVerb(verb)})
		}
	}
	return choices
}

// modifier matches the start of a directive that ends in a word such as push. A state must follow, although
// that word could itself be the name of a state.
var modifier = regexp.MustCompile(`\b(?:push|clear|deep|history)\s+$`)

// keywordsAfter returns the words of the grammar that can follow the start of a directive.
func keywordsAfter(start string) (choices []Choice) {
	for _, k := range []struct{ word, rest, detail string }{
		{"->", " _", "a target"},
		{"if", " " + cursor, "a condition"},
		{"do", " " + cursor, "an action"},
		{"for", " " + cursor, "a time"},
		{"of", " _", "the states that it can be"},
		{"push", " _", "remembers where it came from"},
		{"clear", " _", "empties the stack"},
		{"pop", "", "returns to what push remembered"},
		{"history", " _", "the child that was last active"}, {"deep history", " _", "the leaves that were last active"},
	} {
		line, parses := finish(start + k.word + k.rest)
		if !parses || modifier.MatchString(start) && (k.word == "do" || k.word == "of") {
			continue
		}
		d := parse.Text(line)
		at := token.Pos(1 + len(start))
		isName := slices.ContainsFunc(slices.Concat(d.Names, targetsOf(d)),
			func(n parse.Name) bool { return n.Start() == at })
		snippets := []*parse.Snippet{d.Go, d.Cond, d.Time, d.Picks()}
		isGo := slices.ContainsFunc(snippets, func(s *parse.Snippet) bool { return s.Holds(at) })
		isName = isName || d.Hook.Pos == at
		if !isName && !isGo && d.Path == "" && at < d.End {
			choices = append(choices, Choice{Text: k.word, Kind: Keyword, Detail: k.detail})
		}
	}
	return choices
}

func targetsOf(d *parse.Directive) []parse.Name {
	if d.Target == nil {
		return nil
	}
	return d.Target.States
}

// namesAt returns the names that can stand where the cursor is.
func (v *view) namesAt(pos token.Pos) []Choice {
	d, decl := v.directiveAt(pos)
	if d == nil {
		return nil
	}
	m := v.machineOf(decl)
	listed := slices.IndexFunc(d.Names, isCursor)
	switch {
	case isCursor(d.Hook):
		return hooks(m, d)
	case listed < 0 && !slices.ContainsFunc(targetsOf(d), isCursor):
		return v.goNames(pos, d, m)
	case m == nil:
		return nil
	case listed < 0:
		return append(states(m, targetsOf(d), v.canLeadTo(m, d)), v.nextChoice(m, d, decl)...)
	case d.IsList():
		return v.unlisted(m, decl)
	case d.IsRule():
		return events(m, d, decl, d.Names[listed].Qualifier != "")
	case d.Verb == "in":
		_, child := v.member(decl.Name.Pos())
		return states(m, nil, func(s *machine.State) bool {
			return !s.Final && !isWithin(s, child.State)
		})
	case d.Verb == "never" || d.Verb == "home":
		return states(m, d.Names, func(*machine.State) bool { return true })
	}
	return nil
}

// hooks returns the names that can follow during. After hook, the name is a new one.
func hooks(m *bind.Outline, d *parse.Directive) (choices []Choice) {
	if m == nil || d.Verb != "during" {
		return nil
	}
	for _, hook := range m.Hooks {
		choices = append(choices, Choice{Text: hook.Name, Kind: Method, Detail: "hook"})
	}
	return choices
}

// stateOf returns the state that a declaration stands for. For the state type, that is the machine's root.
func (v *view) stateOf(m *bind.Outline, decl *parse.Decl) *machine.State {
	if _, member := v.member(decl.Name.Pos()); member != nil {
		return member.State
	}
	return m.Root
}

// nextChoice returns the target next, if the rule can have it.
func (v *view) nextChoice(m *bind.Outline, d *parse.Directive, decl *parse.Decl) []Choice {
	owner := v.stateOf(m, decl)
	isTaken := slices.ContainsFunc(m.States, func(s *machine.State) bool { return s.Name == "next" })
	if owner == nil || isTaken || d.Picks() != nil {
		return nil
	}
	next, _ := tree.Next(owner)
	if next == nil || !v.canLeadTo(m, d)(next) {
		return nil
	}
	return []Choice{{Text: "next", Kind: Keyword, Detail: next.Name}}
}

// unlisted returns the states that can be added to a parent's list, because they have no place yet.
func (v *view) unlisted(m *bind.Outline, decl *parse.Decl) []Choice {
	parent := v.stateOf(m, decl)
	if parent == nil {
		return nil
	}
	var atTop []parse.Name
	for _, list := range slices.Concat(m.Decl.All("states"), m.Decl.All("regions")) {
		atTop = append(atTop, list.Names...)
	}
	return states(m, atTop, func(s *machine.State) bool { return s.Parent == m.Root && !isWithin(parent, s) })
}

// canLeadTo returns the test of whether a rule may have a state as its target.
func (v *view) canLeadTo(m *bind.Outline, d *parse.Directive) func(*machine.State) bool {
	if m.Lanes != nil { // The machine has been linked, so its rules can be checked.
		for owner := range m.Root.Tree() {
			i := slices.IndexFunc(owner.Rules, func(r *machine.Rule) bool {
				return r.Pos == v.Program.Fset.PositionFor(d.Pos, false)
			})
			if i >= 0 {
				return func(s *machine.State) bool { return tree.TargetFault(owner.Rules[i], s) == nil }
			}
		}
	}
	return func(*machine.State) bool { return true }
}

func isListed(names []parse.Name, c bind.Member) bool {
	return slices.ContainsFunc(names, func(n parse.Name) bool { return n.Name == c.Name() })
}

func states(m *bind.Outline, listed []parse.Name, fits func(*machine.State) bool) (choices []Choice) {
	for _, c := range m.Constants {
		if c.Event != nil || isListed(listed, c) || c.State != nil && !fits(c.State) {
			continue
		}
		choice := Choice{Text: c.Name(), Kind: State, Detail: "state"}
		if c.State != nil && c.State.Parent != m.Root {
			choice.Detail += " in " + c.State.Parent.Name
		}
		choices = append(choices, choice)
	}
	return choices
}

// events returns the events that the rule can still list. Those that its state does not mention yet come
// first.
func events(m *bind.Outline, d *parse.Directive, decl *parse.Decl, qualified bool) []Choice {
	var fresh, mentioned []Choice
	for _, c := range m.Constants {
		lists := func(verb string) bool {
			return slices.ContainsFunc(decl.All(verb), func(rule *parse.Directive) bool {
				return isListed(rule.Names, c)
			})
		}
		if c.Event == nil || isListed(d.Names, c) {
			continue
		}
		isDecided := d.Verb != "on" && (lists("ignore") || lists("buffer"))
		cannotBuffer := d.Verb == "buffer" && len(c.Event.Params) > 0
		if isDecided || cannotBuffer {
			continue
		}
		choice := Choice{Text: c.Event.Source, Kind: Event, Detail: "event"}
		if qualified {
			choice.Text = c.Name()
		}
		if params := c.Decl.First("params"); params != nil {
			choice.Detail += " with " + params.Go.Text
		}
		if lists("on") || lists("ignore") || lists("buffer") {
			mentioned = append(mentioned, choice)
		} else {
			fresh = append(fresh, choice)
		}
	}
	return append(fresh, mentioned...)
}
