package diagram

import (
	"fmt"
	"html"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// escape writes control characters as Go escapes. It passes every other character that is not a letter or a
// digit to symbol.
func escape(text string, symbol func(rune) string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			out.WriteRune(r)
		case !unicode.IsPrint(r):
			out.WriteString(escape(strings.Trim(strconv.QuoteRune(r), "'"), symbol))
		default:
			out.WriteString(symbol(r))
		}
	}
	return out.String()
}

// Mermaid takes these for syntax wherever they stand: a direction, a link, or the start of a list.
var mermaidTraps = regexp.MustCompile(`(?i)direction( |$)|www\.|^\d+[.)]|^[-+=]`)

func mermaidText(text string) string {
	code := func(r rune) string { return fmt.Sprintf("#%d;", r) }
	text = escape(text, func(r rune) string {
		if strings.ContainsRune(" .,()!=+-/'?", r) {
			return string(r)
		}
		return code(r)
	})
	return mermaidTraps.ReplaceAllStringFunc(text, func(trap string) string {
		return trap[:len(trap)-1] + code(rune(trap[len(trap)-1]))
	})
}

// dotText escapes text for an HTML-like label, in which Graphviz still expands \N and its like.
func dotText(text string) string {
	return escape(text, func(r rune) string {
		if r == '\\' {
			return `\\`
		}
		if r == '[' || r == ']' { // a lone ] trips its parser
			return fmt.Sprintf("&#%d;", r)
		}
		return html.EscapeString(string(r))
	})
}

func markdownText(text string) string {
	return strings.ReplaceAll(escape(text, func(r rune) string {
		switch {
		case strings.ContainsRune("<>&|@:", r):
			return fmt.Sprintf("&#%d;", r)
		case strings.ContainsRune("\\`*_[]~$#", r):
			return `\` + string(r)
		}
		return string(r)
	}), "www.", "www&#46;")
}
