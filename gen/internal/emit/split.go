package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// split is the layout's Split. A method that has been split off already is not split again.
func (q *search) split(s *machine.State) (inPlace []*machine.State, runs [][]*machine.State) {
	if q.boundary != nil {
		return s.Children, nil
	}
	return q.Split(s)
}

// callPart gives a run of the children of s a method of its own, and returns the code that calls it and acts
// on its result.
func (q *search) callPart(s *machine.State, run []*machine.State) block {
	part := q.newSearch(q.effects, q.parts, s)
	verb := "can"
	if q.effects {
		verb = "offer"
	}
	var body block
	if s.Parallel {
		body = part.regions(s, run, false)
	} else {
		body = part.switchLeaf(s, part.childChoices(s, run, false))
	}
	name := q.newMember(verb, "From", run[0].Name)
	doc := comment("%s searches %s to %s. The number is 0 if the search goes on, and else the depth of "+
		"the outermost state that it is done with.",
		name, run[0].Name, run[len(run)-1].Name)
	body = slices.Concat(part.declarations(), body, block{part.result(carried, nil)})
	*q.parts = append(*q.parts, q.method(doc, name, q.eventParams()...).Params(jen.Bool(), jen.Int()).Block(body...))

	took := q.variable("took")
	depth := q.variable("depth")
	args := q.eventArgs(q.variable("e"), q.variable("args"))
	v := reported
	then := block(nil)
	if !q.effects {
		v = dropped
		then = onlyIf(took, block{jen.Return(jen.True())})
	}
	for _, left := range slices.Backward(slices.Collect(s.Outward())) {
		if q.effects && left.Parallel && q.isEscapedFrom(left, run) {
			then = append(then, onlyIf(jen.Add(depth).Op("==").Lit(left.Depth), q.end(left, q.Events, v, false))...)
		}
	}
	final := run[len(run)-1]
	then = append(then, q.end(final, q.Events, v, q.nextTurn(final, q.Events) == final)...)
	return block{
		jen.If(jen.List(took, depth).Op(":=").Add(fsm().Dot(name).Call(args...)), jen.Add(depth).Op(">").Lit(0)).
			Block(then...),
	}
}

func (g *generator) isEscapedFrom(parallel *machine.State, run []*machine.State) bool {
	for _, b := range g.Branches {
		owner := b.Rule.Owner
		if b.Escapes == parallel && b.Rule.Kind == machine.On && run[0].Index <= owner.Index &&
			(owner.Index < run[len(run)-1].Index || run[len(run)-1].Contains(owner)) {
			return true
		}
	}
	return false
}
