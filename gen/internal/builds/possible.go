package builds

import (
	"go/build"
	"go/version"
	"slices"
)

// maxFreeTags limits the number of tags for which every combination is tried. With more tags, any set counts
// as possible.
const maxFreeTags = 12

// standIns holds a few systems that represent all those that a constraint does not name. They are the systems
// that imply another one, one plain Unix, and one that is neither.
var standIns = []string{"android", "illumos", "ios", "aix", "netbsd", ""}

// possible reports whether the set has any build in it.
func (s Set) possible() bool {
	x := s.expression()
	if x == nil {
		return true
	}
	systems := slices.Clone(standIns)
	archs := []string{""}
	releases := []string{s.Since}
	var free []string
	x.Eval(func(tag string) bool { // Eval visits every tag, so this lists them.
		switch {
		case tag == "ignore" || tag == "unix" || tag == "gc":
		case version.IsValid(tag):
			releases = append(releases, tag)
		case isOS(tag):
			systems = append(systems, tag)
		case isArch(tag):
			archs = append(archs, tag)
		case !slices.Contains(free, tag):
			free = append(free, tag)
		}
		return false
	})
	if len(free) > maxFreeTags {
		return true
	}
	for _, system := range systems {
		for _, arch := range archs {
			context := build.Context{GOOS: system, GOARCH: arch, Compiler: "gc"}
			has := map[string]bool{}
			x.Eval(func(tag string) bool {
				has[tag] = matches(context, "x.go", "//go:build "+tag)
				return false
			})
			for _, release := range releases {
				for mix := range 1 << len(free) {
					if x.Eval(func(tag string) bool {
						if i := slices.Index(free, tag); i >= 0 {
							return mix>>i&1 == 1
						}
						if has[tag] {
							return true
						}
						return version.IsValid(tag) &&
							(version.Compare(tag, release) <= 0 || version.Compare(tag, s.Since) <= 0)
					}) {
						return true
					}
				}
			}
		}
	}
	return false
}
