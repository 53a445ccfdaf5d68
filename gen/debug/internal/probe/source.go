package probe

import "embed"

// Source holds the other files of this package, which an instrumented build compiles into the user's module.
//
//go:embed log.go machine.go record.go value.go
var Source embed.FS
