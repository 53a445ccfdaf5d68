package bind

import (
	"go/ast"
	"go/types"
)

// A checker wraps go/types, and holds the two things that we rely on although its documentation does not
// promise them. We have it skip function bodies in some files but not in others, and we read the wording of
// its errors.
type checker struct {
	*types.Checker
	config *types.Config
}

// These are phrases from the errors of go/types. They decide which errors are reported, and which fix is
// offered.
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

// check type-checks the files, but not their function bodies. It also checks any scratch files that are
// waiting. If no files are given, it does check function bodies, because the only bodies are then those of
// directives.
func (p *pkgBinder) check(files []*ast.File) {
	p.checker.config.IgnoreFuncBodies = len(files) > 0
	for _, s := range p.scratch {
		if s.file == nil {
			files = append(files, s.parse())
		}
	}
	_ = p.checker.Files(files) // Every error has already gone to typeError.
	for _, hint := range p.hints {
		hint()
	}
	p.hints = nil
}
