// Package words spells names and lists for messages and generated code.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Upper returns name with its first letter in upper case.
func Upper(name string) string { return mapFirst(name, unicode.ToUpper) }

// Lower returns name with its first letter in lower case.
func Lower(name string) string { return mapFirst(name, unicode.ToLower) }

func mapFirst(name string, to func(rune) rune) string {
	first, size := utf8.DecodeRuneInString(name)
	return string(to(first)) + name[size:]
}

// List joins items as prose: "a, b and c".
func List(items []string, conjunction string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

// Nearest returns the candidate that typo most likely stands for, or "" if none is close.
func Nearest(typo string, candidates []string) string {
	want := []rune(strings.ToLower(typo))
	best := ""
	bestDistance := max(1, (len(want)+1)/3) + 1
	for _, candidate := range candidates {
		have := []rune(strings.ToLower(candidate))
		if candidate == typo || max(len(have)-len(want), len(want)-len(have)) >= bestDistance {
			continue
		}
		if d := distance(want, have); d < bestDistance && d < len(want) {
			best = candidate
			bestDistance = d
		}
	}
	return best
}

// distance counts the insertions, deletions, changes and swaps that turn a into b.
func distance(a, b []rune) int {
	older := make([]int, len(b)+1)
	above := make([]int, len(b)+1)
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, above, row = above, row, older
		row[0] = i + 1
		for j := range b {
			change := above[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}

// IsSlip reports whether typed differs from meant by at most one insertion, deletion, change or swap, in any case.
func IsSlip(typed, meant string) bool {
	return distance([]rune(strings.ToLower(typed)), []rune(meant)) <= 1
}
