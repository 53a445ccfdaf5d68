// Package debug tells what machines have done, for cmd/fsmdebug. It is not a stable API.
//
// Its input is records, which come from a game that package instrument has built, from a recording, or
// from package simulate. A [Story] turns records into lines of text and views for the page.
// A [Coverage] counts the states and rules that they mention, and a [Recorder] keeps them in a file.
package debug

import "github.com/fsmgen/fsmgen/gen/debug/internal/model"

// A Source says where machines are, and which of them are wanted.
type Source = model.Source
