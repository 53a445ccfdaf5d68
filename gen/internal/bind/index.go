package bind

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/fsmgen/fsmgen/gen/internal/load"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// An Index tells an editor what the names in a package's directives stand for. It includes faulty machines,
// as far as they could be bound.
type Index struct{ p *pkgBinder }

// A Ref is what a name in a directive stands for.
type Ref struct {
	types.Object
	Declared token.Pos     // its place in a file or a directive; token.NoPos if fsmgen declares it
	Given    machine.Given // its role, if it is a name that the directive is given
}

func (m *machineBinder) note(name parse.Name, obj types.Object) {
	if obj != nil {
		m.listed[name.Start()] = obj
	}
}

// Types returns the package, with what fsmgen generates for it.
func (x *Index) Types() *types.Package { return x.p.types }

// Refs returns what each name stands for. The key is the position at which the identifier starts.
func (x *Index) Refs() map[token.Pos]Ref {
	refs := map[token.Pos]Ref{}
	for pos, obj := range x.p.listed {
		refs[pos] = Ref{Object: obj, Declared: obj.Pos()}
	}
	for _, s := range x.p.scratch {
		for _, f := range s.fragments {
			for id := range f.identifiers {
				if obj := x.p.info.ObjectOf(id); obj != nil {
					refs[f.origin(id.Pos())] = x.Ref(obj)
				}
			}
		}
	}
	return refs
}

// identifiers yields the fragment's identifiers that come from directives, and not from the wrapping around
// them.
func (f *fragment) identifiers(yield func(*ast.Ident) bool) {
	if f.decl == nil {
		return
	}
	for n := range ast.Preorder(f.decl) {
		if id, ok := n.(*ast.Ident); ok && f.isWritten(id.Pos()) && !yield(id) {
			return
		}
	}
}

func (f *fragment) isWritten(pos token.Pos) bool {
	offset := f.scratch.file.Offset(pos)
	return slices.ContainsFunc(f.pieces, func(p piece) bool {
		return p.offset <= offset && offset < p.offset+len(p.Text)
	})
}

// Ref returns an object with the place where the user declared it.
func (x *Index) Ref(obj types.Object) Ref {
	home := x.p.homeOf(obj)
	f, inScratch := home.fragmentAt(obj.Pos())
	switch {
	case !inScratch:
		return Ref{Object: obj, Declared: obj.Pos()}
	case f == nil: // It is an import, or a machine's type.
		i := slices.IndexFunc(home.machines, func(m *machineBinder) bool { return m.Name == obj.Name() })
		if i >= 0 {
			return Ref{Object: obj, Declared: home.generated[obj.Name()]}
		}
	case f.isWritten(obj.Pos()):
		return Ref{Object: obj, Declared: f.origin(obj.Pos())}
	default:
		i := slices.IndexFunc(f.scope, func(v variable) bool { return v.name == obj.Name() })
		if i >= 0 {
			return Ref{obj, f.scope[i].pos, f.scope[i].role}
		}
	}
	return Ref{Object: obj}
}

// IdentAt returns the identifier that starts at pos in a directive's Go, and the declaration in which
// that Go has been type-checked. It returns nil if there is none.
func (x *Index) IdentAt(pos token.Pos) (*ast.Ident, ast.Node) {
	for _, s := range x.p.scratch {
		for _, f := range s.fragments {
			if !slices.ContainsFunc(f.pieces, func(p piece) bool { return p.Holds(pos) }) {
				continue
			}
			for id := range f.identifiers {
				if f.origin(id.Pos()) == pos {
					return id, f.decl
				}
			}
		}
	}
	return nil, nil
}

// Info returns what the type checker has recorded about the Go in directives.
func (x *Index) Info() *types.Info { return x.p.info }

// MembersOf returns the fields and methods that a directive can select from a value of the type.
func (x *Index) MembersOf(typ types.Type) []Ref {
	var refs []Ref
	for _, member := range x.p.membersOf(typ) {
		refs = append(refs, x.Ref(member))
	}
	return refs
}

// An Outline is a machine as far as it could be built, with the declarations that it comes from.
type Outline struct {
	*machine.Machine
	Decl      *parse.Decl
	File      *load.File
	Constants []Member // its states, and then its events
}

// A Member is a state or an event.
type Member struct {
	*types.Const
	State   *machine.State // nil for an event, and if the machine could not be read
	Event   *machine.Event
	Decl    *parse.Decl // nil if it has no directives
	Package *load.Package
}

// Outlines returns the package's machines.
func (x *Index) Outlines() []Outline {
	var all []Outline
	for _, m := range x.p.machines {
		outline := Outline{Machine: m.Machine, Decl: m.decl.Decl, File: m.decl.file}
		for _, e := range []*enum{m.states, m.events} {
			for i := 0; e != nil && i < len(e.members); i++ {
				c := e.members[i]
				decl, _ := e.declOf(c)
				outline.Constants = append(outline.Constants, Member{c, m.stateOf[c], m.eventOf[c], decl, e.source.pkg})
			}
		}
		all = append(all, outline)
	}
	return all
}
