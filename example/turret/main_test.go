package main

func Example() {
	main()
	// Output:
	// tracking a drone
	// bang
	// bang
	// bang
	// venting
	// bang
	// bang
	// Scanning Safe Cool
}
