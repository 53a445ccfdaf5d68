package main

func Example() {
	main()
	// Output:
	//  1.75s: Resting at x=2.00
	//  3.75s: Patrolling at x=2.00
	//  7.75s: Chasing at x=-1.75
	//  8.00s: Searching at x=-2.50
	// 11.00s: Patrolling at x=-6.50
	// 15.00s: Chasing at x=-2.75
	// 16.25s: Arresting at x=-6.50
}
