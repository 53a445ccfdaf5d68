package main

import (
	"fmt"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var fence = regexp.MustCompile("(?ms)^```(\\w*) ?([^\n]*)\n(.*?)^```\n")

// TestDocs runs the code in the manual, as docs/architecture.md describes.
func TestDocs(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	recipes, _ := filepath.Glob("../../docs/recipes/*.md")
	for _, page := range slices.Concat(pages, recipes, []string{"../../README.md"}) {
		t.Run(strings.TrimPrefix(page, "../../"), func(t *testing.T) {
			t.Parallel()
			text := read(t, page)
			checkLinks(t, page, text)
			compareGolden(t, page, runBlocks(t, text, filepath.Base(page) == "tutorial.md"))
		})
	}
}

// runBlocks returns the page with each text block replaced by what the block before it prints.
func runBlocks(t *testing.T, page string, runsShell bool) string {
	folder := t.TempDir()
	var printed string
	checkSilent := func() {
		if printed != "" {
			t.Errorf("the page does not show this output:\n%s", printed)
		}
	}
	defer checkSilent()
	return fence.ReplaceAllStringFunc(page, func(block string) string {
		parts := fence.FindStringSubmatch(block)
		language := parts[1]
		code := parts[3]
		if language == "text" {
			block = "```text\n" + printed + "```\n"
			printed = ""
			return block
		}
		checkSilent()
		mark, name, _ := strings.Cut(parts[2], "=")
		switch {
		case mark == "from":
			if !strings.Contains(read(t, "../../"+name), code) {
				t.Errorf("%s does not have this:\n%s", name, code)
			}
		case language == "mermaid":
			if !strings.Contains(read(t, "../../example/hero/hero.md"), block) {
				t.Errorf("this is not the hero's diagram:\n%s", code)
			}
		case mark == "file":
			write(t, filepath.Join(folder, name), code)
		case language == "sh" && runsShell:
			printed = runCommands(folder, strings.Split(strings.TrimSpace(code), "\n")...)
		case language == "go":
			printed = runProgram(t, code)
		}
		return block
	})
}

func runProgram(t *testing.T, source string) string {
	formatted, err := format.Source([]byte(source))
	if err != nil || string(formatted) != source {
		t.Errorf("gofmt would make this of a block: %v\n%s", err, formatted)
	}
	dir := t.TempDir()
	write(t, filepath.Join(dir, "go.mod"), "module game\n\ngo 1.21\n")
	write(t, filepath.Join(dir, "game.go"), source)
	if strings.HasPrefix(source, "package main") {
		return runCommands(dir, "fsmgen", "go vet", "go run .")
	}
	return runCommands(dir, "fsmgen", "go vet")
}

// runCommands returns what the commands print, up to the first that fails.
func runCommands(dir string, commands ...string) string {
	var printed strings.Builder
	for _, command := range commands {
		words := strings.Fields(command)
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		if err != nil || !strings.HasPrefix(command, "go mod") {
			fmt.Fprintf(&printed, "%s", out)
		}
		if err != nil {
			break
		}
	}
	return printed.String()
}

func checkLinks(t *testing.T, page, text string) {
	for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).
		FindAllStringSubmatch(fence.ReplaceAllString(text, ""), -1) {
		target := page
		if link[1] != "" {
			target = filepath.Join(filepath.Dir(page), link[1])
		}
		if _, err := os.Stat(target); err != nil {
			t.Error(err)
		} else if link[2] != "" && !regexp.MustCompile(`(?mi)^#+ `+strings.ReplaceAll(link[2], "-", ".")+`$`).
			MatchString(read(t, target)) {
			t.Errorf("%s has no heading %s", target, link[2])
		}
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
