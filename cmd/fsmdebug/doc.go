// Fsmdebug shows fsmgen's machines at work. It adds no line to the game and changes no file:
// the go command compiles an instrumented copy of the generated code in its place.
//
//	fsmdebug trace go run .        print each step that matters, and why nothing happened
//	fsmdebug watch go run .        show the running game in a browser
//	fsmdebug open FILE             show a recording in the same page
//	fsmdebug sim [packages]        play a machine in the page, with no game
//	fsmdebug cover go test ./...   print the states never entered and the rules never taken
//
// Flags go between the verb and the rest:
//
//	-machine A,B     only these machines
//	-o FILE          trace, watch: record to a file
//	-q               trace: print no steps
//	-min 90          cover: fail if less than this percentage of the states or of the rules is covered
//	-port 8080       watch, open, sim: listen on this port of 127.0.0.1, and not on any free one
//	-no-browser      watch, open, sim: only print the address
//	-tags a,b        sim: build tags; the other verbs take them from the command or the recording
//	-target js/wasm  read the machines for this GOOS/GOARCH
//
// The command's input, output, signals and exit status pass through, and the trace goes to standard error.
// If the command succeeds, the status is 1 for too little coverage. It is 2 if fsmdebug itself fails.
package main
