// Package templates holds the fixed text of fsmgen's output.
//
// The Go templates spell three kinds of name with a sigil, so that the emitter
// can keep them clear of the user's own: $e is a local variable, @Args is a
// package-level helper such as heroArgs, and #errors is an imported package.
package templates

import "embed"

// Files holds the templates: *.go.tmpl for generated Go, and the rest for diagrams.
//
//go:embed *.tmpl
var Files embed.FS
