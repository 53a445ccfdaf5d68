package main

func Example() {
	main()
	// Output:
	// frame   0: Playing, Grounded and Exposed, health 5, score 0
	// frame  22: Playing, Coyote and Exposed, health 5, score 0
	// frame  25: Playing, Rising and Exposed, health 5, score 0
	// frame  40: Paused, Rising and Exposed, health 5, score 0
	// saved and loaded
	// frame  70: Playing, Rising and Exposed, health 5, score 0
	// frame  74: Playing, Falling and Exposed, health 5, score 0
	// frame  99: Playing, Grounded and Exposed, health 5, score 0
	// frame 113: Playing, Coyote and Exposed, health 5, score 0
	// frame 119: Playing, Falling and Exposed, health 5, score 0
	// frame 129: Playing, Grounded and Exposed, health 5, score 0
	// frame 140: rewinding
	// frame 200: Playing, Falling and Exposed, health 5, score 0
	// frame 225: Playing, Grounded and Exposed, health 5, score 0
	// frame 227: Playing, Grounded and Exposed, health 5, score 2
	// frame 242: Playing, Grounded and Exposed, health 5, score 3
	// frame 287: Playing, Grounded and Exposed, health 5, score 6
	// frame 302: Playing, Grounded and Exposed, health 5, score 7
	// frame 317: Playing, Grounded and Exposed, health 5, score 8
	// frame 332: Playing, Grounded and Exposed, health 5, score 10
	// frame 347: Playing, Grounded and Exposed, health 5, score 13
	// frame 377: Playing, Grounded and Exposed, health 5, score 14
	// frame 422: Playing, Grounded and Exposed, health 5, score 16
	// frame 437: Playing, Grounded and Exposed, health 5, score 17
	// frame 497: Playing, Grounded and Exposed, health 5, score 18
	// frame 542: Playing, Grounded and Exposed, health 5, score 20
	// frame 557: Playing, Grounded and Exposed, health 5, score 23
	// frame 572: Playing, Grounded and Exposed, health 5, score 24
	// frame 602: Playing, Grounded and Exposed, health 5, score 25
	// frame 617: Playing, Grounded and Exposed, health 5, score 27
	// frame 632: Playing, Grounded and Exposed, health 5, score 29
	// frame 1112: Won, Grounded and Exposed, health 5, score 30
}
