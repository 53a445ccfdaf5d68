// Fsmgen generates typed state machines from //fsm: comments on enum constants.
// The result is plain switch statements, with no allocation and no reflection.
// A machine with an unreachable state, a dead end or an undecided event is rejected.
//
// Annotate a type and its constants, then run go generate:
//
//	//go:generate fsmgen
//
//	//fsm:machine Door
//	//fsm:events Event
//	type State uint8
//
//	const (
//		//fsm:initial
//		//fsm:on Push -> Open
//		Closed State = iota
//
//		//fsm:after 3s -> Closed
//		//fsm:ignore Push
//		Open
//	)
//
//	type Event uint8
//
//	const Push Event = 0
//
// That writes door_fsm.go. A zero Door is ready for door.Fire(Push) and door.Update(dt).
//
// # Usage
//
//	fsmgen [flags] [packages]         validate and write
//	fsmgen -check [packages]          validate and compare, for CI
//	fsmgen -fix [packages]            follow renames and fix slips, then write
//	fsmgen -diagram FORMAT [packages] print mermaid, dot, md or json
//
// The default package is the one in the current folder, and ./... works as it does for the go command.
// The other flags are:
//
//	-machine Name    with -diagram, draw only this machine
//	-tags a,b        build tags
//	-target js/wasm  read the build for this GOOS/GOARCH
//	-v               list the files written, removed or checked
//	-version         print the version
//
// # Directives
//
// On the state type:
//
//	machine Name          the type to generate
//	events T              the event type
//	context p *Player     parameters for conditions and actions
//	hook Draw s *Screen   a method that runs the during lines of the active states
//	clock T, observe STMTS, import "path", queue N, save, exact,
//	crowd Name []T, never A, B, home S, diagram PATH, was Old
//
// On a state constant:
//
//	initial, final, external, parallel, skip, in Parent, was Old
//	enter STMTS, exit STMTS, update STMTS, during Draw STMTS
//
// The tree, on either:
//
//	states A, B     its children; the first is initial
//	regions A, B    its children, all active at once
//
// Rules, on either:
//
//	on E1, E2 [if COND] [-> TARGET] [do STMTS]
//	when COND -> TARGET [do STMTS]
//	after TIME [if COND] [-> TARGET] [do STMTS]
//	every TIME [if COND] do STMTS
//	done [if COND] -> TARGET [do STMTS]
//	ignore E1, E2 | ignore * | partial | buffer E [for TIME]
//	TARGET = [push | clear] [history | deep history] (S | next | EXPR of S1, S2) | pop
//
// On an event constant:
//
//	params damage int, was Old
//
// # Exit status
//
// The status is 0 if all is well, 1 if problems were found, and 2 for a wrong
// call, a failure, or a pattern without any machine.
package main
