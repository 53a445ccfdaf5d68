package bind

import (
	"go/ast"
	"go/types"
)

// A checker is go/types, used in the two ways that its documentation does not promise:
// it skips function bodies for some files and not for others, and the wording of its errors is read.
type checker struct {
	*types.Checker
	config *types.Config
}

// These are the words of go/types that decide what is reported, and which mend is shown.
const (
	phraseContinues   = "\t" // the second half of an error
	phraseNoImport    = "could not import"
	phraseDeclaration = " in variable declaration"
	phraseUnused      = "is not used"
	phraseTruncated   = "as time.Duration value (truncated)"
	phraseUndefined   = "undefined"
)

func (p *pkgBinder) newChecker() *checker {
	context := p.prog.Context
	config := &types.Config{
		GoVersion: p.pkg.GoVersion(), Sizes: types.SizesFor(context.Compiler, context.GOARCH),
		Importer: p, Error: p.typeError, FakeImportC: true,
	}
	return &checker{types.NewChecker(config, p.prog.Fset, p.types, p.info), config}
}

// check type-checks the files, without their function bodies, together with the scratch files that are waiting.
// With no files it checks bodies, which then are all directives.
func (p *pkgBinder) check(files []*ast.File) {
	p.checker.config.IgnoreFuncBodies = len(files) > 0
	for _, s := range p.scratch {
		if s.file == nil {
			files = append(files, s.parse())
		}
	}
	_ = p.checker.Files(files) // every error has gone to typeError
	for _, hint := range p.hints {
		hint()
	}
	p.hints = nil
}
