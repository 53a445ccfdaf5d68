package harness

import (
	"go/token"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// Samples returns some sound files of a package game.
func Samples(t testing.TB) []string {
	var sources []string
	_, here, _, _ := runtime.Caller(0)
	paths := []string{
		"testdata/everything/game.go",
		"example/turret/turret.go",
		"example/guard/guard.go",
		"example/fighter/fighter.go",
		"example/cutscene/cutscene.go",
	}
	for _, path := range paths {
		source := ReadFile(t, filepath.Join(filepath.Dir(here), "../../..", path))
		source = regexp.MustCompile(`(?m)^//(fsm:diagram|go:generate).*\n`).ReplaceAllString(source, "")
		sources = append(sources, regexp.MustCompile(`(?m)^package .*`).ReplaceAllString(source, "package game"))
	}
	return sources
}

var (
	words = regexp.MustCompile(`\w+|->|\S`)
	extra = strings.Fields(`
		e s i _ nil len fsm dt elapsed from to time args state leaf outcome slack text name err resumed
		suspended push pop clear history deep if do for -> * , ; ( ) { } := = 0 1 1s true false return break
		func() int32 float32 string [] any`)
)

// Mutate returns the source with one small change to its directives.
func Mutate(source string, random *rand.Rand) string {
	vocabulary := append(words.FindAllString(source, -1), extra...)
	word := func() string {
		if random.IntN(3) == 0 {
			return extra[random.IntN(len(extra))]
		}
		return vocabulary[random.IntN(len(vocabulary))]
	}
	lines := strings.Split(source, "\n")
	directive := func() int {
		for {
			if i := random.IntN(len(lines)); strings.Contains(lines[i], "//fsm:") {
				return i
			}
		}
	}
	at := directive()
	switch random.IntN(5) {
	case 0:
		lines = slices.Delete(lines, at, at+1)
	case 1:
		lines = slices.Insert(lines, at, lines[directive()])
	case 2: // give something one of the names that generated code likes
		if old := word(); token.IsIdentifier(old) && old != "fsm" {
			return regexp.MustCompile(`\b`+old+`\b`).ReplaceAllString(source, extra[random.IntN(21)])
		}
	default:
		spans := words.FindAllStringIndex(lines[at], -1)[4:]
		span := spans[random.IntN(len(spans))]
		lines[at] = lines[at][:span[0]] + word() + " " + lines[at][span[random.IntN(2)]:]
	}
	return strings.Join(lines, "\n")
}
