package gen

import (
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// keepers holds the //fsm:diagram directives of whole modules, from every package and every build. A run sees
// only some packages, so it looks here before it changes or removes a diagram.
type keepers map[string]map[string][]token.Position // by module, and then by file

// other returns a directive that asks for the file, apart from the one given.
func (k keepers) other(module, file string, own token.Position) (token.Position, bool) {
	if k[module] == nil {
		k[module] = findKeepers(module)
	}
	all := k[module][file]
	i := slices.IndexFunc(all, func(pos token.Position) bool {
		return pos.Filename != own.Filename || pos.Line != own.Line
	})
	if i >= 0 {
		return all[i], true
	}
	return token.Position{}, false
}

func findKeepers(module string) map[string][]token.Position {
	found := map[string][]token.Position{}
	for path, source := range load.Overlay(nil).Annotated(module) {
		fset := token.NewFileSet()
		file, _ := parser.ParseFile(fset, path, source, parser.ParseComments|parser.SkipObjectResolution)
		for _, decl := range parse.Directives(fset, file).Decls {
			for _, d := range decl.All("diagram") {
				named := filepath.Join(filepath.Dir(path), filepath.FromSlash(d.Path))
				found[named] = append(found[named], fset.PositionFor(d.Pos, false))
			}
		}
	}
	return found
}
