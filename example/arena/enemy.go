package arena

// EnemyState is what an enemy is doing.
//
//fsm:machine EnemyBrain
//fsm:events EnemyEvent
//fsm:context e *Enemy, w *World
//fsm:clock Frames
//fsm:crowd updateEnemies []Enemy
//fsm:queue 1
//fsm:save
//fsm:diagram enemy.md
//fsm:states Living, Dying, Gone
type EnemyState uint8

const (
	//fsm:states Wandering, Hunting, Rearing, Panting
	//fsm:on Struck -> Dying do w.Score++; e.Splitting = e.Big
	//fsm:ignore Alarm
	Living EnemyState = iota

	//fsm:update e.walk(4)
	//fsm:on Alarm -> Hunting
	//fsm:when e.near(&w.Hero, 700) -> Hunting do w.alarm(e)
	//fsm:after w.random(40, 160) -> Wandering do e.Facing = -e.Facing
	Wandering

	//fsm:update e.Facing = toward(e.X, w.Hero.X); e.walk(11)
	//fsm:when e.near(&w.Hero, 150) -> Rearing
	//fsm:after 180 -> Wandering
	Hunting

	//fsm:after 25 -> Panting do e.bite(w)
	Rearing

	//fsm:after 40 -> Hunting
	Panting

	//fsm:after 20 -> Gone
	//fsm:ignore *
	Dying

	//fsm:final
	Gone
)

// An EnemyEvent happens to an enemy.
type EnemyEvent uint8

const (
	Alarm EnemyEvent = iota
	Struck
)

// An Enemy walks on the ground.
type Enemy struct {
	Brain     EnemyBrain
	X, Facing int
	Big       bool // it splits in two when struck
	Splitting bool // its halves are still to be spawned
}

func (e *Enemy) walk(speed int) { e.X = min(max(e.X+e.Facing*speed, 0), Width) }

func (e *Enemy) near(h *Hero, reach int) bool { return distance(e.X, h.X) < reach && h.Y < 250 }

func (e *Enemy) bite(w *World) {
	if e.near(&w.Hero, 220) {
		w.Hero.Body.FireHurt(&w.Hero, w, e.X)
	}
}

// split spawns the halves of the big enemies that were struck. It runs after the loop and not in a hook,
// where a growing slice could move a machine in the middle of its step.
func (w *World) split() {
	for i := range w.Crowd() {
		if big := &w.Enemies[i]; big.Splitting {
			big.Splitting = false
			for _, facing := range [...]int{-1, 1} {
				half := &w.Enemies[len(w.Crowd())]
				half.X = big.X
				half.Facing = facing
				half.walk(400)
				half.Brain.StartIn(half, w, Panting)
				w.Spawned++
			}
		}
	}
}

// alarm rouses the enemies around one that has seen the hero.
func (w *World) alarm(caller *Enemy) {
	for i := range w.Crowd() {
		if e := &w.Enemies[i]; e != caller && distance(e.X, caller.X) < 500 {
			e.Brain.Fire(e, w, Alarm)
		}
	}
}
