// Package templates holds the parts of fsmgen's output whose shape is the same for every machine.
//
// The Go templates hold whole declarations. They spell the names that they make up with a sigil, so that the emitter
// can keep those clear of the user's own: $e is a local variable, ?busy is a field or method of the machine,
// @Frame is a package-level helper such as heroFrame, and #errors is an imported package. A name that the emitter
// does not know is an error. The shared_*.go.tmpl files name nothing of the user's, so their locals need no sigil.
package templates

import "embed"

// Files holds the templates: *.go.tmpl for generated Go, and the rest for diagrams.
//
//go:embed *.tmpl
var Files embed.FS
