package gen

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/pipeline"
)

// TestPruningChangesNothing reads each fixture as usual, and then with all its declarations and dependencies.
func TestPruningChangesNothing(t *testing.T) {
	t.Parallel()
	scripts, _ := filepath.Glob("../testdata/script/*/*.txtar")
	if len(scripts) == 0 {
		t.Fatal("there are no fixtures")
	}
	for i, path := range scripts {
		if i%8 > 0 && !testsAll() {
			continue // checking the standard library whole is slow
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive := txtar.Parse([]byte(readFile(t, path)))
			dir := t.TempDir()
			var modules []string
			for _, f := range archive.Files {
				writeFiles(t, dir, map[string]string{f.Name: string(f.Data)})
				if filepath.Base(f.Name) == "go.mod" {
					modules = append(modules, filepath.Join(dir, filepath.Dir(f.Name)))
				}
			}
			for _, module := range modules {
				pruned := outcome(module, load.Selected)
				whole := outcome(module, load.Everything)
				if pruned != whole {
					t.Errorf("pruned:\n%.3000s\nwhole:\n%.3000s", pruned, whole)
				}
			}
		})
	}
}

func outcome(dir string, extent load.Extent) string {
	result, err := Generate(Config{Dir: dir, extent: extent}, "./...")
	if err != nil {
		return err.Error()
	}
	var text strings.Builder
	fmt.Fprintln(&text, result.Problems, result.Orphans)
	for _, f := range result.Files {
		fmt.Fprintf(&text, "%s\n%s", f.Path, f.Content)
	}
	return text.String()
}

func TestAPanicIsAnError(t *testing.T) {
	err := func() (err error) {
		defer pipeline.BlameSelf(&err)
		panic("oops")
	}()
	if err == nil || !strings.HasPrefix(err.Error(), "internal error: oops") ||
		strings.Contains(err.Error(), "goroutine") {
		t.Error(err)
	}
}
