package oracle

import (
	"slices"
	"strings"
)

// structure returns the directives that give a state its place in the tree, and its marks.
func (c *Chart) structure(s *State) []string {
	var directives []string
	add := func(has bool, directive string) {
		if has {
			directives = append(directives, directive)
		}
	}
	if c.Lists {
		var names []string
		for _, child := range s.listed() {
			names = append(names, child.Name)
		}
		add(s.Parallel, "regions "+strings.Join(names, ", "))
		for _, name := range names { // Several lines add up.
			add(!s.Parallel, "states "+name)
		}
	} else if s.Parent != nil {
		add(s.Parent.Initial == s, "initial")
		add(s.Parent != c.Root, "in "+s.Parent.Name)
	}
	add(s.Parallel && !c.Lists, "parallel")
	add(s.Final, "final")
	add(s.External, "external")
	add(s.Partial, "partial")
	return directives
}

// listed returns the state's children in the order of its list, which begins with the initial one.
func (s *State) listed() []*State {
	if s.Parallel || s.isLeaf() {
		return s.Children
	}
	others := slices.DeleteFunc(slices.Clone(s.Children), func(child *State) bool { return child == s.Initial })
	return append([]*State{s.Initial}, others...)
}

// next returns the state that the target next stands for in a chart with lists, or nil.
func (s *State) next() *State {
	if s.Parent == nil {
		return nil
	}
	siblings := s.Parent.listed()
	i := slices.Index(siblings, s)
	switch {
	case i == len(siblings)-1:
		return s.Parent.next()
	case s.Parent.Parallel:
		return nil
	}
	return siblings[i+1]
}
