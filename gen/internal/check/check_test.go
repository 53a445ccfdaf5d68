package check

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/bind"
	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/oracle"
	"github.com/fsmgen/fsmgen/gen/internal/plan"
)

var (
	firstSeed = flag.Int("seed", 0, "the seed of the first random machine")
	machines  = flag.Int("machines", 100, "how many random machines to try")
)

// bindFiles returns the machines in a package made of the files.
func bindFiles(t testing.TB, files map[string]string) []*machine.Machine {
	t.Helper()
	dir := t.TempDir()
	files["go.mod"] = "module game\n\ngo 1.26\n"
	for name, content := range files {
		err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666)
		if err != nil {
			t.Fatal(err)
		}
	}
	prog, err := load.Load(load.Config{Dir: dir}, []string{"."})
	if err != nil {
		t.Fatal(err)
	}
	bound := bind.New(prog).Package(prog.Roots[0])
	if len(bound.Problems) > 0 {
		t.Fatal(bound.Problems)
	}
	return bound.Machines
}

const world = `package game

type World struct{ Sum int }

func (*World) Hook(int, int)
func (*World) Cond(int, int) bool
func (*World) Draw(int) int
func (*World) Pick(int, int) int
`

func TestAgainstBruteForce(t *testing.T) {
	files := map[string]string{"world.go": world}
	charts := map[string]*oracle.Chart{}
	for seed := *firstSeed; seed < *firstSeed+*machines; seed++ {
		chart := oracle.Random(seed, 10)
		charts[chart.Name] = chart
		files[chart.Name+".go"], _ = chart.Source(true)
	}
	seen := map[diag.Code]int{}
	ruledOut := 0
	for _, m := range bindFiles(t, files) {
		chart := charts[m.Name]
		lowered := plan.New(m)
		report := Machine(t.Context(), lowered)
		if slices.ContainsFunc(report.Problems, func(d *diag.Diagnostic) bool { return d.Code == diag.Structure }) {
			seen[diag.Structure]++ // its done rules never end
			continue
		}
		never := chart.Overruns()
		truths := oracle.BruteForce(chart, never)
		fail := func(format string, args ...any) {
			t.Fatalf("%s\n%s\n%v", files[m.Name+".go"], fmt.Sprintf(format, args...), report.Problems)
		}
		if len(never) > 0 { // time must rule out no rule that a run takes, at any frame rate
			ruledOut += len(never)
			for r := range oracle.BruteForceInTime(chart).Taken {
				if never[r] {
					fail("rule %d of %s can be taken in time", r.ID, r.Owner.Name)
				}
			}
		}
		leaks := slices.ContainsFunc(report.Problems, isLeakReport)
		switch {
		case truths.StackDepth > oracle.MaxDepth && !leaks && report.Stack.Size <= oracle.MaxDepth:
			fail("the stack gets deeper than %d", report.Stack.Size)
		case !truths.Complete:
			continue
		case leaks || m.StackRegion != nil && report.Stack.Size != max(1, truths.StackDepth):
			fail("the stack gets %d deep, not %d", truths.StackDepth, report.Stack.Size)
		}
		want := expected(chart, truths, never)
		if got := found(chart, report); !maps.Equal(got, want) {
			fail("found %v\nwant %v", got, want)
		}
		for _, problem := range report.Problems {
			seen[problem.Code]++
		}

		// Without claims the explorer may stop early, and with no budget it leaves all to the survey.
		m.Claims = nil
		maps.DeleteFunc(want, func(fault string, _ bool) bool { return strings.HasPrefix(fault, "claim") })
		report = Machine(t.Context(), lowered)
		if !maps.Equal(found(chart, report), want) {
			fail("without claims, found %v\nwant %v", found(chart, report), want)
		}
		report = validate(t.Context(), lowered, 0)
		if slices.ContainsFunc(report.Problems, isLeakReport) ||
			m.StackRegion != nil && report.Stack.Size < truths.StackDepth {
			fail("the survey is wrong about a stack of %d", truths.StackDepth)
		}
		for fault := range found(chart, report) {
			if !want[fault] && !isExcused(chart, truths, fault) {
				fail("the survey invents %q", fault)
			}
		}
	}
	for _, code := range []diag.Code{
		diag.Unreachable, diag.Missing, diag.DeadEnd, diag.Shadowed, diag.Stack, diag.Never, diag.Home, diag.Structure,
	} {
		if seen[code] == 0 {
			t.Errorf("no random machine had a fault of kind %s", code)
		}
	}
	if ruledOut == 0 {
		t.Error("time ruled out no rule of any random machine")
	}
}

func isLeakReport(d *diag.Diagnostic) bool { return strings.HasPrefix(d.Message, "push") }

// found lists the faults in a report.
func found(chart *oracle.Chart, report Report) map[string]bool {
	faults := map[string]bool{}
	for s := range report.Unreachable {
		faults["unreachable "+s.Name] = true
	}
	for s := range report.DeadEnd {
		faults["dead-end "+s.Name] = true
	}
	for s, events := range report.Missing {
		faults[fmt.Sprint("missing ", s.Name, " ", machine.Spellings(events))] = true
	}
	_, ruleAt := chart.Source(true)
	for _, d := range report.Problems {
		switch d.Code {
		case diag.Shadowed, diag.Stack:
			faults[fmt.Sprint("untaken ", ruleAt[d.Pos.Line].ID)] = true
		case diag.Never, diag.Home:
			faults[fmt.Sprint("claim ", d.Code, " in ", len(d.Details)-1)] = true
		}
	}
	return faults
}

// expected lists the faults that the truths amount to.
func expected(chart *oracle.Chart, truths oracle.Truths, never map[*oracle.Rule]bool) map[string]bool {
	faults := map[string]bool{}
	note := func(holds bool, words ...any) {
		if holds {
			faults[strings.TrimSpace(fmt.Sprintln(words...))] = true
		}
	}
	for _, s := range chart.States {
		note(!truths.Entered[s], "unreachable", s.Name)
		note(truths.Entered[s] && !truths.Left[s] && s.NeedsExit(), "dead-end", s.Name)
		note(truths.Entered[s] && len(chart.Missing(s)) > 0, "missing", s.Name, chart.Missing(s))
	}
	pushIsUnreachable := chart.Has(func(r *oracle.Rule) bool { return r.Stack == "push" && !truths.Entered[r.Owner] })
	for _, r := range chart.Rules {
		findsNothing := r.Stack == "pop" && !truths.Stacked[r] && !pushIsUnreachable
		note(r.Verb != "ignore" && r.Verb != "buffer" && truths.Entered[r.Owner] && !truths.Taken[r] &&
			(truths.Enabled[r] || findsNothing || never[r]), "untaken", r.ID)
	}
	note(truths.NeverSteps >= 0, "claim never in", truths.NeverSteps)
	note(truths.HomeSteps >= 0 && truths.Entered[chart.Home], "claim home in", truths.HomeSteps)
	return faults
}

// isExcused reports whether a fault that only the survey finds is true all the same:
// the rule is never taken, or the state is faulty and unreachable besides.
func isExcused(chart *oracle.Chart, truths oracle.Truths, fault string) bool {
	words := strings.Fields(fault)
	if words[0] == "untaken" {
		return chart.Has(func(r *oracle.Rule) bool { return fmt.Sprint(r.ID) == words[1] && !truths.Taken[r] })
	}
	return slices.ContainsFunc(chart.States, func(s *oracle.State) bool {
		return s.Name == words[1] && !truths.Entered[s]
	})
}

// BenchmarkClaim proves a never and a home claim over about a million configurations, in four shapes.
func BenchmarkClaim(b *testing.B) {
	for _, shape := range []struct {
		name            string
		regions, states int
		rule            string // with the number of the region and of the next
	}{
		{"own events", 20, 2, "on E%[1]d"},
		{"one event", 13, 3, "on E0 if ready && !fsm.In(R%[2]dS2)"},
		{"timers", 10, 4, "after 1s"},
		{"long regions", 3, 100, "on E%[1]d"},
	} {
		var source strings.Builder
		source.WriteString("package game\nvar ready bool\n//fsm:machine M\n//fsm:events " +
			"Event\n//fsm:parallel\n//fsm:partial\n" +
			"//fsm:never R0S0, R0S1\n//fsm:home R1S1\ntype State int\ntype Event int\n")
		for r := range shape.regions {
			fmt.Fprintf(&source, "const E%[1]d Event = %[1]d\nconst R%[1]d State = -1-%[1]d\n//fsm:initial\n", r)
			for s := range shape.states {
				rule := shape.rule
				if strings.Contains(rule, "%") {
					rule = fmt.Sprintf(rule, r, (r+1)%shape.regions)
				}
				fmt.Fprintf(&source,
					"//fsm:in R%[1]d\n//fsm:%[4]s -> R%[1]dS%[3]d\nconst R%[1]dS%[2]d State = %[5]d\n",
					r, s, (s+1)%shape.states, rule, r*shape.states+s)
			}
		}
		b.Run(shape.name, func(b *testing.B) {
			m := bindFiles(b, map[string]string{"m.go": source.String()})[0]
			b.ReportAllocs()
			for b.Loop() {
				problems := Machine(b.Context(), plan.New(m)).Problems
				if slices.ContainsFunc(problems, func(d *diag.Diagnostic) bool { return d.Code != diag.Home }) {
					b.Fatal(problems)
				}
			}
		})
	}
}
