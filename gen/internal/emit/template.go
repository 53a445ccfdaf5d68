package emit

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"text/template"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/templates"
)

// goTemplates returns the parsed templates. Each sigil in their fixed text has become a call of expand.
var goTemplates = sync.OnceValue(func() *template.Template {
	actionOrSigil := regexp.MustCompile(`(?s)\{\{.*?\}\}|\{?` + sigils.String())
	all := template.New("").Funcs(template.FuncMap{"expand": new(namer).expand})
	for _, name := range []string{"api", "buffer", "clock", "crowd", "queue", "save"} {
		source, _ := templates.Files.ReadFile(name + ".go.tmpl") // it is embedded
		template.Must(all.New(name).Parse(actionOrSigil.ReplaceAllStringFunc(string(source), func(match string) string {
			if strings.HasPrefix(match, "{{") {
				return match
			}
			return "{{expand " + strconv.Quote(match) + "}}"
		})))
	}
	return all
})

// An inset is statements that a template places. It prints as a marker, which fill swaps for them.
type inset string

const insetMark = "\x01"

// inset returns the inset for some statements. It is empty if there are none.
func (g *generator) inset(statements block) inset {
	if len(statements) == 0 {
		return ""
	}
	g.insets = append(g.insets, statements)
	return inset(insetMark + strconv.Itoa(len(g.insets)-1) + insetMark)
}

// fixed returns the text of a template that needs nothing but the generator.
func (g *generator) fixed(name string) *jen.Statement { return fill(g, name, g) }

func fill[View any](g *generator, name string, view View) *jen.Statement {
	var text strings.Builder
	if err := g.templates.ExecuteTemplate(&text, name, view); err != nil {
		panic(err) // the templates are fixed, so this is a bug
	}
	s := jen.Null()
	for i, part := range strings.Split(text.String(), insetMark) {
		if i%2 == 0 {
			s.Add(g.splice(part))
			continue
		}
		n, _ := strconv.Atoi(part)
		for j, statement := range g.insets[n] {
			if j > 0 {
				s.Line()
			}
			s.Add(statement)
		}
	}
	return s
}
