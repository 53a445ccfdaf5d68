// Package support is the code that all generated machines share: the queue, the buffer, the clock's arithmetic and the
// text of saves. No game imports it. The emitter copies the declarations that a package needs into its support file,
// and puts a prefix before each top-level name, so that Add becomes fsmAdd. It does the same to the first word of each
// doc comment, and to each name that a comment has in square brackets. The simulator does import the package, so that
// it keeps time exactly as generated code does.
//
// The copies must compile in the user's package, which sets these limits:
//
//   - They keep to Go 1.21, and import only the standard library, without fmt, reflect, runtime or unsafe.
//   - They use only the predeclared names that fsmgen stops users from redeclaring. So they have no any, copy, max or min.
//   - They have no package-level variables, and allocate only to save, to load and to report an error.
//
// The package is no stable API.
package support
