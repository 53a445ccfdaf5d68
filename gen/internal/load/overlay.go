package load

import (
	"io"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// An Overlay holds texts that stand in for files, or for files that are not there, by absolute path.
type Overlay map[string]string

// Read returns the text of a file.
func (o Overlay) Read(path string) (string, error) {
	if text, found := o[filepath.Clean(path)]; found {
		return text, nil
	}
	content, err := os.ReadFile(path)
	return string(content), err
}

func (o Overlay) open(path string) (io.ReadCloser, error) {
	text, err := o.Read(path)
	return io.NopCloser(strings.NewReader(text)), err
}

// GoFilesIn returns the names of the Go files in a folder that some build can have.
func (o Overlay) GoFilesIn(dir string) []string {
	entries, _ := os.ReadDir(dir) // a missing folder has none
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	for path := range o {
		if filepath.Dir(path) == dir {
			names = append(names, filepath.Base(path))
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return !strings.HasSuffix(name, ".go") || strings.ContainsAny(name[:1], "._")
	})
}

// Annotated yields the path and text of each Go file under a folder that may have directives, whatever its build.
func (o Overlay) Annotated(root string) iter.Seq2[string, string] {
	return func(yield func(path, text string) bool) {
		// What cannot be read is in no build, so errors are passed over.
		_ = filepath.WalkDir(root, func(dir string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return nil
			}
			name := entry.Name()
			isHidden := strings.ContainsAny(name[:1], "._")
			if dir != root && (isHidden || slices.Contains([]string{"testdata", "vendor", "node_modules"}, name)) {
				return filepath.SkipDir
			}
			for _, name := range o.GoFilesIn(dir) {
				text, _ := o.Read(filepath.Join(dir, name))
				if parse.Likely(text) && !yield(filepath.Join(dir, name), text) {
					return filepath.SkipAll
				}
			}
			return nil
		})
	}
}

func (o Overlay) bytes() map[string][]byte {
	contents := map[string][]byte{}
	for path, text := range o {
		contents[path] = []byte(text)
	}
	return contents
}

// With returns a copy of the overlay in which the edits have been made to the texts that source gives.
func (o Overlay) With(edits []diag.Edit, source func(path string) string) Overlay {
	byFile := map[string][]diag.Edit{}
	edited := Overlay{}
	for _, e := range edits {
		byFile[e.Pos.Filename] = append(byFile[e.Pos.Filename], e)
	}
	maps.Copy(edited, o)
	for path, edits := range byFile {
		edited[path] = diag.Apply(source(path), edits)
	}
	return edited
}
