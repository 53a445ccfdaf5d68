package main

func Example() {
	main()
	// Output:
	// Confirm -> Playing, 0s in, level 1
	// Menu    -> Paused, 0s in, level 1
	// Menu    -> Options, 0s in, level 1
	// {"Flow":"fsmgen 2 Flow; clock duration; active Options=10s; previous Paused; stack Playing=10s; stack Paused=10s; crc 31f46ab8","Level":1}
	// Back    -> Paused, 10s in, level 1
	// Back    -> Playing, 10s in, level 1
}
