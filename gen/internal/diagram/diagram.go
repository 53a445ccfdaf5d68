// Package diagram prints a machine as a picture, a table or data.
package diagram

import (
	"bytes"
	"sync"
	"text/template"
	"unicode/utf16"

	"github.com/fsmgen/fsmgen/gen/internal/header"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
	"github.com/fsmgen/fsmgen/templates"
)

// A Drawing is a machine with the faults to mark on it.
type Drawing struct {
	*plan.Plan
	StackSize            int
	Unreachable, DeadEnd map[*machine.State]bool
	Missing              map[*machine.State][]*machine.Event
}

// A Format is one way to print a machine.
type Format struct {
	Name, Extension string
	Draw            func(Drawing) []byte
}

// Formats lists every format.
var Formats = []Format{
	{"mermaid", ".mmd", fromTemplate("mermaid")},
	{"dot", ".dot", fromTemplate("dot")},
	{"md", ".md", fromTemplate("markdown")},
	{"json", ".json", toJSON},
}

// MaxMermaidSize is the longest text that Mermaid renders unless it is configured otherwise.
const MaxMermaidSize = 50_000

// MermaidSize returns the length of the Mermaid text in a diagram of this format, as JavaScript counts it.
func (f Format) MermaidSize(content []byte) int {
	switch f.Name {
	case "md":
		content = bytes.Split(content, []byte("```"))[1][len("mermaid\n"):]
	case "dot", "json":
		return 0
	}
	return len(utf16.Encode(bytes.Runes(content)))
}

var parsed = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"header":   func() string { return header.Text },
		"mermaid":  mermaidText,
		"dot":      dotText,
		"markdown": markdownText,
	}).ParseFS(templates.Diagrams, "mermaid.tmpl", "dot.tmpl", "markdown.tmpl"))
})

func fromTemplate(name string) func(Drawing) []byte {
	return func(d Drawing) []byte {
		var out bytes.Buffer
		err := parsed().ExecuteTemplate(&out, name, newPicture(d, name != "dot"))
		if err != nil {
			panic(err) // the templates are fixed, so this is a bug
		}
		return out.Bytes()
	}
}

// faults returns the marks for a state's faults.
func (d Drawing) faults(s *machine.State) []string {
	var faults []string
	if d.Unreachable[s] {
		faults = append(faults, "unreachable")
	}
	if d.DeadEnd[s] {
		faults = append(faults, "dead end")
	}
	if events := d.Missing[s]; len(events) > 0 {
		faults = append(faults, "missing "+machine.Spell(events))
	}
	return faults
}
