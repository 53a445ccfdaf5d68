package bind

import (
	"go/build"
	"io"
	"path/filepath"
	"strings"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// outputName returns the name of the generated file, with the _linux or _test suffixes of its source.
func outputName(machineName, source string) string {
	base, _, _ := strings.Cut(filepath.Base(source), ".")
	base, test := strings.CutSuffix(base, "_test")
	parts := strings.Split(base, "_")[1:]
	suffix := ""
	for n := 1; n <= min(2, len(parts)); n++ {
		// The last n parts count if a build that satisfies all but the first of them leaves the file out.
		tail := parts[len(parts)-n:]
		context := build.Context{
			Compiler: "gc", BuildTags: tail[1:],
			OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("package p")), nil },
		}
		candidate := "_" + strings.Join(tail, "_")
		if match, _ := context.MatchFile("", "x"+candidate+".go"); match {
			break
		}
		suffix = candidate
	}
	if test {
		suffix += "_test"
	}
	return strings.TrimLeft(strings.ToLower(machineName), "_") + "_fsm" + suffix + ".go"
}

func (m *machineBinder) checkFileName(name parse.Name) {
	for _, other := range m.machines {
		if other.File == m.File {
			m.fail(name.Pos, diag.Name, "%s and %s would both be written to %s: rename one", other.Name, m.Name, m.File)
		}
	}
}
