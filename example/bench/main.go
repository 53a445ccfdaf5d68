// Bench measures fsmgen beside hand-written code, other libraries and other tools,
// and prints the tables of docs/performance.md. From the top of the repository:
//
//	go run -C example/bench . [-v] [section ...]
package main

import (
	"flag"
	"fmt"
	"slices"
)

var verbose = flag.Bool("v", false, "show each pattern of events as well as their mean")

func main() {
	flag.Parse()
	for _, section := range []struct {
		name string
		run  func()
	}{
		{"libraries", libraries}, {"dispatch", dispatch}, {"crowds", crowds}, {"waiting", waits},
		{"operations", inWorkshop(workshop.operations)},
		{"sizes", inWorkshop(workshop.sizes)},
		{"tool", inWorkshop(workshop.tool)},
	} {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), section.name) {
			section.run()
			fmt.Println()
		}
	}
}
