package gen

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fsmgen/fsmgen/gen/diag"
)

// sized returns a partial machine. directives gives those of state i, which is called Si, or of the type for -1.
func sized(states, events int, directives func(i int) string) string {
	var source strings.Builder
	lines := func(i int) string {
		return strings.ReplaceAll(strings.TrimSuffix("\n"+directives(i), "\n"), "\n", "\n//fsm:")
	}
	fmt.Fprintf(&source,
		"package game\n\nvar ready bool\n\n//fsm:machine M\n//fsm:events "+
			"Event\n//fsm:partial%s\ntype State int\n\ntype Event int\n", lines(-1))
	for i := range states {
		fmt.Fprintf(&source, "%s\nconst S%d State = %[2]d\n", lines(i), i)
	}
	for i := range events {
		fmt.Fprintf(&source, "const E%d Event = %[1]d\n", i)
	}
	return source.String()
}

func when(holds bool, format string, args ...any) string {
	if !holds {
		return ""
	}
	return fmt.Sprintf(format+"\n", args...)
}

func ring(states, events int) string {
	return sized(states, events, func(i int) string {
		return when(i == 0, "initial") + when(i >= 0, "on E%d -> S%d", i%events, (i+1)%states)
	})
}

func nest(depth int) string {
	return sized(depth, 1, func(i int) string {
		return when(i >= 0, "initial") + when(i > 0, "in S%d", i-1) + when(i == depth-1, "external")
	})
}

func pushes(depth int) string {
	return sized(depth+1, 2, func(i int) string {
		return when(i == 0,
			"initial") + when(i >= 0 && i < depth, "on E0 -> push S%d", i+1) + when(i > 0, "on E1 -> pop")
	})
}

// regions returns n regions of three states that all take one event. The first can also get the given rules.
func regions(n int, claim, first, second string) string {
	return sized(4*n, 3, func(i int) string {
		region := i / 4 * 4
		return when(i < 0, "parallel") + when(i < 0 && claim != "", "%s",
			claim) + when(i%4 > 0, "in S%d", region) + when(i%4 == 1, "initial") +
			when(i == 1 && first != "", "%s", first) + when(i == 2 && second != "", "%s", second) +
			when(i%4 > 0, "on E0 if ready -> S%d", region+1+i%4%3)
	})
}

func TestLimits(t *testing.T) {
	for name, c := range map[string]struct {
		source string
		want   diag.Code
	}{
		"most states and events":     {ring(10_000, 1_000), ""},
		"too many states":            {ring(10_001, 1), diag.Limit},
		"too many events":            {ring(2, 1_001), diag.Limit},
		"deepest nesting":            {nest(32), ""},
		"too deep nesting":           {nest(33), diag.Limit},
		"deepest stack":              {pushes(32), ""},
		"too deep a stack":           {pushes(33), diag.Stack},
		"many regions":               {regions(200, "", "", ""), ""},
		"too many regions to prove":  {regions(30, "never S1, S2", "", ""), diag.Limit},
		"a false claim among many":   {regions(30, "never S2, S6", "", ""), diag.Never},
		"a shadow among many":        {regions(30, "", "on E1 -> S2\non E1 -> S3", ""), diag.Shadowed},
		"a leak among many":          {regions(30, "", "on E1 -> push S2", ""), diag.Stack},
		"a bounded stack among many": {regions(30, "", "on E1 -> push S2", "on E0 -> pop"), ""},
		"a stack that others bound": {
			regions(30, "", "on E1 -> push S2", "on E0 if fsm.In(S5) || !fsm.In(S5) -> pop"),
			diag.Limit,
		},
	} {
		t.Run(name, func(t *testing.T) {
			usesUpTheBudget := c.want == diag.Limit && strings.Contains(c.source, "parallel")
			if usesUpTheBudget && !testsAll() {
				t.Skip("it is slow, and left to CI")
			}
			dir := t.TempDir()
			writeFiles(t, dir, map[string]string{"go.mod": "module game\n\ngo 1.21\n", "m.go": c.source})
			result, err := Generate(Config{Dir: dir})
			if err != nil {
				t.Fatal(err)
			}
			if c.want == "" && len(result.Files) != 2 ||
				c.want != "" && (len(result.Problems) != 1 || result.Problems[0].Code != c.want) {
				t.Errorf("got %.500s, want %q", fmt.Sprint(result.Problems), c.want)
			}
		})
	}
}

// TestOutputIsLinear doubles the states and rules of shapes in which many leaves inherit many rules.
func TestOutputIsLinear(t *testing.T) {
	for name, shape := range map[string]func(n int) string{
		"wide": func(n int) string {
			return sized(n+1, n+1, func(i int) string {
				if i == 0 {
					var rules string
					for e := range n {
						rules += when(true, "on E%d if ready -> S%d do println()", e+1, e+1)
					}
					return "initial\n" + rules
				}
				return when(i > 0, "in S0\nexit println()\non E0 -> S%d", i%n+1) + when(i == 1, "initial")
			})
		},
		"deep": func(n int) string {
			depth := n / 10
			return sized(depth+n, 1, func(i int) string {
				return when(i >= 0 && i <= depth, "initial") + when(i > 0, "in S%d", min(i, depth)-1) +
					when(i >= 0,
						"enter println()\nupdate println()") + when(i >= depth, "on E0 -> S%d", depth+(i-depth+1)%n)
			})
		},
	} {
		var words [2]int
		for i, n := range []int{150, 300} {
			dir := t.TempDir()
			writeFiles(t, dir, map[string]string{"go.mod": "module game\n\ngo 1.21\n", "m.go": shape(n)})
			result, err := Generate(Config{Dir: dir})
			if err != nil || len(result.Problems) > 0 {
				t.Fatal(name, err, result.Problems)
			}
			for _, f := range result.Files {
				words[i] += len(strings.Fields(string(f.Content)))
			}
		}
		if words[1] > words[0]*23/10 {
			t.Errorf("%s: the output grows from %d to %d words", name, words[0], words[1])
		}
	}
}
