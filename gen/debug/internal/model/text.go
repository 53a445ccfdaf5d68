package model

import (
	"go/token"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"github.com/fsmgen/fsmgen/gen/diag"
)

var workingDir, _ = os.Getwd() // without one, paths stay absolute

// Relative returns a path, or text that starts with one, as seen from the working directory.
func Relative(path string) string {
	if short, err := filepath.Rel(workingDir, path); err == nil && len(short) < len(path) {
		return short
	}
	return path
}

func Place(pos token.Position) string { return Relative(pos.Filename) + ":" + strconv.Itoa(pos.Line) }

// Describe returns a problem as the command prints it.
func Describe(problem *diag.Diagnostic) string {
	return Relative(problem.Pos.Filename) + strings.TrimPrefix(problem.String(), problem.Pos.Filename)
}

// Printable replaces control characters, so that the user's text cannot send commands to a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\t' {
			return ' '
		} else if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
