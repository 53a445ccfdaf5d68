package emit

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/fsmgen/fsmgen/templates"
)

var actionOrSigil = regexp.MustCompile(`(?s)\{\{.*?\}\}|[$@#?][A-Za-z]\w*`)

// fence stands on both sides of a sigil in what a template writes. No Go that a user has written can hold one.
const fence = "\x00"

// goTemplates returns the parsed templates, with fences around the sigils in their own text.
var goTemplates = sync.OnceValue(func() *template.Template {
	all := template.New("")
	entries, _ := templates.Files.ReadDir(".") // they are embedded
	for _, entry := range entries {
		if source, _ := templates.Files.ReadFile(entry.Name()); strings.HasSuffix(entry.Name(), ".go.tmpl") {
			template.Must(all.New(entry.Name()).Parse(actionOrSigil.ReplaceAllStringFunc(string(source), fenceSigil)))
		}
	}
	return all
})

func fenceSigil(match string) string {
	switch sigil, name := match[:1], match[1:]; {
	case sigil == "{":
		return match
	case sigil == "@" && !slices.Contains(sharedHelpers, name) && !slices.Contains(ownHelpers, name),
		sigil == "?" && !slices.Contains(fixedMembers, name),
		sigil == "#" && standard[name] == "":
		panic("the templates have the unknown name " + sigil + name)
	}
	return fence + match + fence
}

// A view is what a template sees.
type view interface {
	// Spell returns the name that a sigil stands for.
	Spell(sigil string) string
}

// fill appends the declarations of a template.
func (f *file) fill(name string, v view) {
	var text strings.Builder
	if err := goTemplates().ExecuteTemplate(&text, name, v); err != nil {
		f.err = err
	}
	for i, part := range strings.Split(text.String(), fence) {
		if i%2 == 1 {
			part = v.Spell(part)
		}
		f.body.WriteString(part)
	}
	f.body.WriteByte('\n')
}
