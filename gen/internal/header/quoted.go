package header

import (
	"go/scanner"
	"go/token"
	"go/types"
)

// NamesIn returns the names in a line of Go, each with its qualifier if it has one. It leaves out Go's own
// names, and the one that it is given. A generated file repeats these names in a comment. When an editor
// renames one, the comment keeps the old name.
func NamesIn(line, except string) []string {
	var names []string
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(line)), []byte(line), nil, 0)
	for last := token.ILLEGAL; last != token.EOF; {
		_, kind, text := s.Scan()
		switch {
		case kind != token.IDENT:
		case last == token.PERIOD && len(names) > 0:
			names[len(names)-1] += "." + text
		case text != "_" && text != except && types.Universe.Lookup(text) == nil:
			names = append(names, text)
		}
		last = kind
	}
	return names
}
