package header

import (
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/builds"
)

// supportWord is in the name of each generated Go file that is not a machine's own.
const supportWord = "fsmgen"

// ending returns how the name of a generated Go file ends, with suffixes such as _linux or _test.
func ending(set builds.Set) string { return "_fsm" + set.Suffix() + ".go" }

// stem returns how the name of a machine's file begins. The go command skips a file whose name begins with _.
func stem(machineName string) string { return strings.TrimLeft(strings.ToLower(machineName), "_") }

// MachineFile returns the name of a machine's own file, given the builds of its source.
func MachineFile(machineName string, set builds.Set) string { return stem(machineName) + ending(set) }

// SupportFile returns the name of a supporting file. Unless it is in every build, it is named for a machine
// and a topic.
func SupportFile(machineName, topic string, set builds.Set) string {
	name := supportWord + ending(set)
	if set.IsAll() {
		return name
	}
	return stem(machineName) + "_" + topic + name
}

// IsReserved reports whether a machine's own file could be mistaken for a supporting file.
func IsReserved(machineName string) bool {
	first, _, _ := strings.Cut(stem(machineName), "_fsm")
	return first == supportWord || strings.HasSuffix(strings.ToLower(machineName), "_"+supportWord)
}
