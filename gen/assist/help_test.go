package assist

import (
	"maps"
	"slices"
	"testing"

	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

func TestEveryVerbHasHelp(t *testing.T) {
	if explained := slices.Sorted(maps.Keys(help)); !slices.Equal(explained, parse.Verbs()) {
		t.Errorf("there is help for %v, but the verbs are %v", explained, parse.Verbs())
	}
}
