package gen

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/harness"
	"github.com/fsmgen/fsmgen/gen/internal/oracle"
)

// renameAsEditor renames, in all code and in no comment, what the module declares by hand. to gives the new
// name, or "".
func renameAsEditor(t *testing.T, dir string, to func(types.Object) string) {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.LoadSyntax}, "./...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("the module does not compile:", err)
	}
	edits := map[string][]diag.Edit{}
	for _, pkg := range loaded {
		rename := func(id *ast.Ident, obj types.Object) {
			if field, ok := obj.(*types.Var); ok && field.Embedded() {
				obj = types.Unalias(field.Type()).(*types.Named).Obj()
			}
			if obj == nil || obj.Pkg() == nil || obj.Parent() != nil && obj.Parent() != obj.Pkg().Scope() {
				return
			}
			file := pkg.Fset.Position(obj.Pos()).Filename
			at := pkg.Fset.Position(id.Pos())
			if strings.HasPrefix(file, dir) && !strings.HasSuffix(file, "_fsm.go") && to(obj) != "" {
				edits[at.Filename] = append(edits[at.Filename], diag.Replace(at, len(id.Name), to(obj)))
			}
		}
		for _, file := range pkg.Syntax {
			for n := range ast.Preorder(file) {
				if id, ok := n.(*ast.Ident); ok {
					rename(id, pkg.TypesInfo.ObjectOf(id))
				}
			}
		}
	}
	for path := range edits {
		writeFiles(t, "", map[string]string{path: diag.Apply(readFile(t, path), edits[path])})
	}
}

func fixAndWrite(t *testing.T, dir string) {
	t.Helper()
	result, err := Fix(Config{Dir: dir}, "./...")
	if err != nil {
		t.Fatal(err)
	}
	for _, problem := range result.Problems {
		if problem.Code != diag.Renamed {
			t.Error(problem)
		}
	}
	if len(result.Problems) > 0 {
		t.Fatal(result.Problems[0])
	}
	if _, err := result.Write(); err != nil {
		t.Fatal(err)
	}
}

var directiveLine = regexp.MustCompile(`(?m)//fsm:.*$`)

// directivesIn returns the directives of a folder, apart from was, without their comments.
func directivesIn(t *testing.T, dir string) (all []string) {
	paths, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	for _, path := range slices.DeleteFunc(paths, func(path string) bool {
		return strings.HasSuffix(path, "_fsm.go")
	}) {
		for _, line := range directiveLine.FindAllString(readFile(t, path), -1) {
			line, _, _ = strings.Cut(line, " // ")
			if !strings.HasPrefix(line, "//fsm:was") {
				all = append(all, line)
			}
		}
	}
	return all
}

// TestFixFollowsRenames renames about half of all that each example declares, and then renames it back.
func TestFixFollowsRenames(t *testing.T) {
	t.Parallel()
	folders := []string{"../example/boss", "../testdata/everything"}
	if testsAll() {
		folders = append(folders, "../example/arena", "../example/match", "../example/guard",
			"../example/turret", "../example/fighter", "../example/screens")
	}
	for _, folder := range folders {
		dir := t.TempDir()
		files := map[string]string{"go.mod": "module game\n\ngo 1.26\n"}
		paths, _ := filepath.Glob(folder + "/*.go")
		for _, path := range slices.DeleteFunc(paths, func(path string) bool {
			return strings.HasSuffix(path, "_test.go")
		}) {
			files[filepath.Base(path)] = readFile(t, path)
		}
		writeFiles(t, dir, files)
		before := directivesIn(t, dir)
		random := rand.New(rand.NewPCG(uint64(*firstSeed), 5))
		chosen := map[string]bool{"main": false, "String": false, "_": false}
		renameAsEditor(t, dir, func(obj types.Object) string {
			if _, known := chosen[obj.Name()]; !known {
				_, isConstant := obj.(*types.Const) // the game would have to call FireHitToo
				chosen[obj.Name()] = random.IntN(3) > 0 &&
					!(isConstant &&
						strings.Contains(strings.Join(slices.Collect(maps.Values(files)), ""), "Fire"+obj.Name()+"("))
			}
			if chosen[obj.Name()] {
				return obj.Name() + "Too"
			}
			return ""
		})
		fixAndWrite(t, dir)
		after := directivesIn(t, dir)
		if slices.Equal(after, before) ||
			strings.ReplaceAll(strings.Join(after, "\n"), "Too", "") != strings.Join(before, "\n") {
			t.Fatalf("%s has the directives %q", folder, after)
		}
		renameAsEditor(t, dir, func(obj types.Object) string { return strings.TrimSuffix(obj.Name(), "Too") })
		fixAndWrite(t, dir)
		if !slices.Equal(directivesIn(t, dir), before) {
			t.Errorf("%s has the directives %q", folder, directivesIn(t, dir))
		}
		goCommand(t, dir, "vet")
	}
}

// TestFixFindsEachNameInRandomMachines has the record of each directive read in every form that the emitter gives it.
func TestFixFindsEachNameInRandomMachines(t *testing.T) {
	t.Parallel()
	var charts []*oracle.Chart
	for seed := *firstSeed; seed < *firstSeed+*machines; seed++ {
		charts = append(charts, oracle.Random(seed, 16))
	}
	dir := filepath.Join(harness.Module(t, "package main\n\nfunc main() {}\n"), "game")
	harness.Generate(t, dir, charts, nil)
	// Each call gets a method of its own, so that no directive can borrow another's record.
	call := regexp.MustCompile(`\.(Cond|Hook|Draw|Pick)\((\d+)`)
	paths, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	methods := map[string]string{
		"Cond": "(a, b int) bool { return true }",
		"Hook": "(a, b int) {}",
		"Draw": "(a int) int { return 0 }",
		"Pick": "(a, b int) int { return 0 }",
	}
	declarations := map[string]bool{}
	for _, path := range paths {
		host := strings.ToUpper(strings.TrimSuffix(filepath.Base(path), "_fsm.go")) + "Host"
		var text strings.Builder
		for line := range strings.Lines(readFile(t, path)) {
			code, _, _ := strings.Cut(line, "//")
			for _, name := range call.FindAllStringSubmatch(code, -1) {
				declarations[fmt.Sprintf("func (*%s) New%s%s%s\n", host, name[1], name[2], methods[name[1]])] = true
			}
			text.WriteString(call.ReplaceAllString(code, ".New$1$2($2"))
			text.WriteString(call.ReplaceAllString(line[len(code):], ".Old$1$2($2"))
		}
		writeFiles(t, "", map[string]string{path: text.String()})
	}
	// A rule that no event comes to has no code, so its old methods stay.
	for _, chart := range charts {
		source, err := os.ReadFile(filepath.Join(dir, chart.Name+".go"))
		if err != nil {
			continue // Its done rules never end, so it was left out.
		}
		for _, name := range regexp.MustCompile(`\.Old(\D+)(\d+)`).FindAllStringSubmatch(string(source), -1) {
			declaration := fmt.Sprintf("func (*%sHost) New%s%s%s\n", chart.Name, name[1], name[2], methods[name[1]])
			if !declarations[declaration] {
				declarations[strings.Replace(declaration, "New", "Old", 1)] = true
			}
		}
	}
	writeFiles(t, dir,
		map[string]string{"methods.go": "package game\n" + strings.Join(slices.Sorted(maps.Keys(declarations)), "")})

	result, err := Fix(Config{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	for _, problem := range result.Problems {
		if problem.Code.IsAboutText() {
			t.Error(problem)
		}
	}
	if len(result.Sources) == 0 {
		t.Fatal("nothing was fixed:", result.Problems[0])
	}
	for _, s := range result.Sources {
		for line := range strings.Lines(s.After) {
			if !strings.Contains(s.Before, strings.ReplaceAll(line, ".New", ".Old")) &&
				!strings.HasPrefix(line, "//fsm:was") {
				t.Errorf("%s now has %s", filepath.Base(s.Path), line)
			}
		}
	}
}
