// Turret fires at a drone until it overheats, cools down, and fires again.
package main

import "time"

func main() {
	const dt = 100 * time.Millisecond
	t := new(Turret)
	t.radar.FireSpotted(t, "a drone")
	for range 16 {
		t.gun.Update(t, dt)
		t.cooler.Update(t, dt)
	}
	t.radar.Fire(t, Lost)
	t.say(t.radar, t.gun, t.cooler)
}
