package emit

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template"

	"github.com/fsmgen/fsmgen/templates"
)

var actionOrSigil = regexp.MustCompile(`(?s)\{\{.*?\}\}|(\{?)([$@#?])([A-Za-z]\w*)`)

// goTemplates returns the parsed templates, in which each sigil has become a call of the view's Spell.
var goTemplates = sync.OnceValue(func() *template.Template {
	all := template.New("")
	entries, _ := templates.Files.ReadDir(".") // they are embedded
	for _, entry := range entries {
		if source, _ := templates.Files.ReadFile(entry.Name()); strings.HasSuffix(entry.Name(), ".go.tmpl") {
			template.Must(all.New(entry.Name()).Parse(actionOrSigil.ReplaceAllStringFunc(string(source), rewriteSigil)))
		}
	}
	return all
})

func rewriteSigil(match string) string {
	parts := actionOrSigil.FindStringSubmatch(match)
	brace, sigil, name := parts[1], parts[2], parts[3]
	switch {
	case sigil == "":
		return match
	case sigil == "@" && !slices.Contains(sharedHelpers, name) && !slices.Contains(ownHelpers, name),
		sigil == "?" && !slices.Contains(fixedMembers, name),
		sigil == "#" && standard[name] == "":
		panic("the templates have the unknown name " + sigil + name)
	case brace != "":
		brace = `{{"{"}}` // three braces in a row would not parse
	}
	return brace + "{{$.Spell " + strconv.Quote(sigil+name) + "}}"
}

// A view is what a template sees.
type view interface {
	// Spell returns the name that a sigil stands for.
	Spell(sigil string) string
}

// fill appends the declarations of a template.
func (f *file) fill(name string, v view) {
	if err := goTemplates().ExecuteTemplate(&f.body, name, v); err != nil {
		f.err = err
	}
	f.body.WriteByte('\n')
}
