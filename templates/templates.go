// Package templates holds the parts of fsmgen's output that are the same for every machine.
package templates

import "embed"

// Diagrams holds the text templates of the diagram formats.
//
//go:embed *.tmpl
var Diagrams embed.FS

// Support holds the source of package support, from which the emitter copies what a package needs.
//
//go:embed support/panics.go support/names.go support/queue.go support/buffer.go support/clock.go support/periods.go
//go:embed support/save.go support/saveparser.go support/savetimes.go
var Support embed.FS
