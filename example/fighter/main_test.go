package main

func Example() {
	main()
	// Output:
	// frame  0: Upright+Jab, 0 dealt
	// frame  9: Upright+Cross, 1 dealt
	// frame 12: Leaping+Cross, 1 dealt
	// frame 22: Leaping+Uppercut, 3 dealt
	// frame 41: Upright+Uppercut, 8 dealt
	// frame 51: Upright+Ready, 8 dealt
	// frame 60: Crouching+Ready, 8 dealt
}
