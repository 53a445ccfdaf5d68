package main

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// An editor is what the client has said that it can do. The zero value can do the least that the protocol allows.
type editor struct {
	Workspace struct {
		ApplyEdit             bool
		WorkspaceEdit         struct{ DocumentChanges bool }
		DidChangeWatchedFiles struct{ DynamicRegistration bool }
	}
	TextDocument struct {
		Hover      struct{ ContentFormat []string }
		Completion struct {
			CompletionItem     struct{ DocumentationFormat []string }
			CompletionItemKind struct{ ValueSet []int }
		}
		CodeAction struct{ CodeActionLiteralSupport *json.RawMessage }
	}
}

// takesActions reports whether the editor takes code actions. If not, it takes only commands.
func (e *editor) takesActions() bool {
	return e.TextDocument.CodeAction.CodeActionLiteralSupport != nil
}

// The protocol's first version had the kinds of completion up to lastFirstKind.
const (
	kindValue     = 12
	lastFirstKind = 18
)

// completionKind returns the kind if the editor knows it, and else a plainer one.
func (e *editor) completionKind(kind int) int {
	if kind > lastFirstKind && e.TextDocument.Completion.CompletionItemKind.ValueSet == nil {
		return kindValue
	}
	return kind
}

// formatted returns Markdown in the first of the editor's formats that fsmls can write.
func formatted(markdown string, formats []string) markup {
	i := slices.IndexFunc(formats, func(format string) bool { return format == "markdown" || format == "plaintext" })
	if i >= 0 && formats[i] == "markdown" {
		return markup{"markdown", markdown}
	}
	return markup{"plaintext", plainText(markdown)}
}

var fenceStart = regexp.MustCompile("^```+")

// plainText takes the marks out of the little Markdown that package assist writes. Blocks of code stay as they are.
func plainText(markdown string) string {
	var text strings.Builder
	fence := "" // that ends the present block of code
	for line := range strings.Lines(markdown) {
		switch {
		case fence != "" && strings.TrimSpace(line) == fence:
			fence = ""
		case fence != "":
			text.WriteString(line)
		case fenceStart.MatchString(line):
			fence = fenceStart.FindString(line)
		default:
			text.WriteString(strings.ReplaceAll(line, "`", ""))
		}
	}
	return text.String()
}
