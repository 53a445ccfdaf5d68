package main

func Example() {
	main()
	// Output:
	//  0.8s 300 HP Strike+Calm+Unburnt: swipe
	//  2.4s 300 HP Strike+Calm+Unburnt: stomp
	//  3.9s 270 HP Strike+Calm+Unburnt: swipe
	//  5.5s 270 HP Strike+Calm+Unburnt: stomp
	//  7.0s 240 HP Strike+Calm+Unburnt: swipe
	//  8.6s 205 HP Strike+Calm+Burning: stomp
	// 10.2s 175 HP Strike+Angry+Burning: lunge
	// 11.3s 140 HP Stunned+Angry+Unburnt
	// 13.3s 140 HP Strike+Angry+Unburnt: boulder
	// 14.2s 110 HP Stunned+Angry+Unburnt
	// 15.6s 110 HP Strike+Angry+Unburnt: swipe
	// 16.9s 105 HP Strike+Angry+Burning: lunge
	// 17.0s  75 HP Stunned+Desperate+Burning
	// 19.3s  40 HP Strike+Desperate+Unburnt: quake
	// 21.4s  10 HP Strike+Desperate+Unburnt: lunge
	// 22.7s -20 HP Falling+Speaking
	// 24.2s -20 HP Fallen+Speaking
	// 24.7s -20 HP Dead
}
