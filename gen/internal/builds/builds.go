// Package builds works out which builds a Go file is compiled in, and compares such sets of builds. It leaves
// it to go/build to know which names are systems, and which other names they imply.
package builds

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/token"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// A Set is the builds that include some file. The zero value is every build.
type Set struct {
	Tags   constraint.Expr // nil if there is no constraint
	System []string        // the GOOS and GOARCH in the file's name
	Test   bool
	Since  string // the module's Go version, which every build has at least
}

// OfName returns the builds that a file's name allows.
func OfName(path string) Set {
	name := filepath.Base(path)
	set := Set{Test: strings.HasSuffix(name, "_test.go")}
	stem, _, _ := strings.Cut(name, ".")
	parts := strings.Split(strings.TrimSuffix(stem, "_test"), "_")[1:]
	n := len(parts)
	switch {
	case n >= 2 && isOS(parts[n-2]) && isArch(parts[n-1]):
		set.System = parts[n-2:]
	case n >= 1 && isSystem(parts[n-1]):
		set.System = parts[n-1:]
	}
	return set
}

// Of returns the builds of a file that was parsed with its comments.
func Of(fset *token.FileSet, path string, file *ast.File) Set {
	set := OfName(path)
	// This collects the old "+build" lines. They count only if there is no //go:build line, and if a blank
	// line follows them.
	var old constraint.Expr
	for _, group := range file.Comments {
		if group.Pos() > file.Package {
			break
		}
		touchesPackage := fset.PositionFor(group.End(), false).Line+1 >= fset.PositionFor(file.Package, false).Line
		for _, comment := range group.List {
			x, err := constraint.Parse(comment.Text)
			switch {
			case err != nil:
			case constraint.IsGoBuild(comment.Text):
				set.Tags = x
			case !touchesPackage:
				old = and(old, x)
			}
		}
	}
	if set.Tags == nil {
		set.Tags = old
	}
	if slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` }) {
		set = set.With("cgo")
	}
	return set
}

// Suffix returns how a file's name must end, before ".go", to be in these builds.
func (s Set) Suffix() string {
	suffix := strings.Join(append([]string{""}, s.System...), "_")
	if s.Test {
		suffix += "_test"
	}
	return suffix
}

// Constraint returns the expression for a //go:build line, or "".
func (s Set) Constraint() string {
	if s.Tags == nil {
		return ""
	}
	return s.Tags.String()
}

// IsAll reports whether nothing restricts the set.
func (s Set) IsAll() bool { return s.expression() == nil && !s.Test }

// With narrows the set to the builds that have the tag.
func (s Set) With(tag string) Set {
	s.Tags = and(s.Tags, &constraint.TagExpr{Tag: tag})
	return s
}

// And returns the builds that are in other too.
func (s Set) And(other Set) Set {
	s.Tags = and(s.Tags, other.expression())
	s.Test = s.Test || other.Test
	return s
}

// Without narrows the set to the builds that do not meet the constraints of other. Other must have some
// constraints.
func (s Set) Without(other Set) Set {
	if not, ok := other.expression().(*constraint.NotExpr); ok {
		s.Tags = and(s.Tags, not.X) // a constraint cannot say !!
	} else {
		s.Tags = and(s.Tags, &constraint.NotExpr{X: other.expression()})
	}
	return s
}

// Overlaps reports whether some build is in both sets.
func (s Set) Overlaps(other Set) bool { return s.And(other).possible() }

// Within reports whether each of the builds is in one of the others.
func (s Set) Within(others ...Set) bool {
	for _, other := range others {
		switch {
		case other.Test && !s.Test:
		case other.expression() == nil:
			return true
		default:
			s = s.Without(other)
		}
	}
	return !s.possible()
}

func (s Set) expression() constraint.Expr {
	x := s.Tags
	for _, tag := range s.System {
		x = and(x, &constraint.TagExpr{Tag: tag})
	}
	return x
}

func and(x, y constraint.Expr) constraint.Expr {
	switch {
	case x == nil:
		return y
	case y == nil:
		return x
	}
	return &constraint.AndExpr{X: x, Y: y}
}

// matches reports whether the context compiles a file of that name, which starts with the given line.
func matches(context build.Context, name, line string) bool {
	context.OpenFile = func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(line + "\n\npackage p\n")), nil
	}
	match, _ := context.MatchFile("", name) // a bad line matches nothing
	return match
}

func isSystem(tag string) bool {
	return !strings.ContainsAny(tag, "._") && !matches(build.Context{}, "x_"+tag+".go", "")
}

func isOS(tag string) bool {
	return isSystem(tag) && !matches(build.Context{GOARCH: "amd64"}, "x_"+tag+"_amd64.go", "")
}

func isArch(tag string) bool { return isSystem(tag) && !isOS(tag) }

// IsTarget reports whether Go knows the two names as a GOOS and a GOARCH.
func IsTarget(system, arch string) bool { return isOS(system) && isArch(arch) }
