package main

import (
	"fmt"

	"github.com/fsmgen/fsmgen/gen/assist"
)

// tokenTypes and completionKinds hold what the protocol calls each kind of word.
var (
	tokenTypes = []string{
		assist.Keyword:   "keyword",
		assist.Operator:  "operator",
		assist.Number:    "number",
		assist.String:    "string",
		assist.State:     "enumMember",
		assist.Event:     "event",
		assist.Constant:  "macro",
		assist.Variable:  "variable",
		assist.Parameter: "parameter",
		assist.Field:     "property",
		assist.Function:  "function", assist.Method: "method", assist.Type: "type", assist.Package: "namespace",
	}
	completionKinds = map[assist.Kind]int{
		assist.Method:    2,
		assist.Function:  3,
		assist.Field:     5,
		assist.Variable:  6,
		assist.Parameter: 6,
		assist.Type:      7,
		assist.Package:   9,
		assist.Keyword:   14, assist.State: 20, assist.Constant: 21, assist.Event: 23,
	}
)

func (r *request) completion() (any, error) {
	choices, word, more := r.Complete(r.path, r.offset())
	if len(choices) == 0 && !more {
		return nil, nil
	}
	list := completionList{more, []completionItem{}}
	replaced := r.locate(word).Range
	for i, c := range choices {
		item := completionItem{
			Label:    c.Text,
			Kind:     r.editor.completionKind(completionKinds[c.Kind]),
			Detail:   c.Detail,
			SortText: fmt.Sprintf("%06d", i),
			TextEdit: textEdit{replaced, c.Text},
		}
		if c.Help != "" {
			item.Documentation = new(formatted(c.Help,
				r.editor.TextDocument.Completion.CompletionItem.DocumentationFormat))
		}
		list.Items = append(list.Items, item)
	}
	return list, nil
}

func (r *request) hover() (any, error) {
	if text, word := r.Hover(r.path, r.offset()); text != "" {
		return hover{formatted(text, r.editor.TextDocument.Hover.ContentFormat), r.locate(word).Range}, nil
	}
	return nil, nil
}

func (r *request) definition() (any, error) {
	if declared, found := r.Definition(r.path, r.offset()); found {
		return []location{r.locate(declared)}, nil
	}
	return nil, nil
}

func (r *request) references() (any, error) {
	declared, uses := r.References(r, r.path, r.offset())
	var locations []location
	at := r.offset()
	isAtDeclaration := declared.Path == r.path && declared.Start <= at && at <= declared.End
	if r.params.Context.IncludeDeclaration && len(uses) > 0 && !isAtDeclaration {
		// If the user asked at the declaration, gopls returns it instead.
		locations = append(locations, r.locate(declared))
	}
	for _, use := range uses {
		locations = append(locations, r.locate(use))
	}
	return locations, r.Err()
}

func (r *request) semanticTokens() (any, error) {
	var data []int
	var last position
	for _, t := range r.Tokens(r.path) {
		at := r.locate(t.Span).Range
		if at.Start.Line != last.Line {
			last.Character = 0
		}
		data = append(data, at.Start.Line-last.Line, at.Start.Character-last.Character,
			at.End.Character-at.Start.Character, int(t.Kind), 0)
		last = at.Start
	}
	if data == nil {
		return nil, nil
	}
	return semanticTokens{data}, nil
}
