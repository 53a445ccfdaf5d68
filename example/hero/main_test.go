package main

func Example() {
	main()
	// Output:
	// frame  5: Standing -> Ducking, playing "duck"
	// frame 10: Jump does nothing while Ducking
	// frame 15: Ducking -> Standing, playing "idle"
	// frame 20: Standing -> Jumping, playing "jump"
	// frame 22: Down does nothing while Jumping
	// frame 30: Jumping -> Diving, playing "dive"
	// frame 40: Diving -> Standing, playing "idle"
	// frame 45: Jump does nothing while Standing
	// frame 50: Standing -> Attacking, playing "slash"
	// frame 73: Attacking -> Standing, playing "idle"
}
