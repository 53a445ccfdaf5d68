// Package help lets a command's package comment serve as its -h text.
package help

import "strings"

// Text returns the comment at the head of a main package's file, as plain text.
func Text(source string) string {
	comment, _, _ := strings.Cut(source, "package main")
	return strings.NewReplacer("\n// # ", "\n", "\n// ", "\n", "\n//", "\n").Replace("\n" + comment)[1:]
}
