package main

//go:generate go run github.com/fsmgen/fsmgen/cmd/fsmgen

// State is what the boss is doing. Its attacks are data, so windup, strike and recovery stand once.
//
//fsm:machine Brain
//fsm:events Event
//fsm:context b *Boss
//fsm:diagram boss.md
type State uint8

const (
	//fsm:initial
	//fsm:parallel
	//fsm:when b.HP <= 0 -> Dying
	//fsm:ignore Spoke
	Fighting State = iota

	//fsm:in Fighting
	//fsm:on Hit if !fsm.In(Attacking) || !b.attack.armoured -> Stunned
	Moves
	//fsm:in Moves
	//fsm:initial
	//fsm:after 500ms -> b.choose() of Attacking, Stalking
	Stalking
	//fsm:in Moves
	//fsm:after 600ms -> Stalking
	Stunned
	//fsm:in Moves
	//fsm:done -> Stalking
	Attacking
	//fsm:in Attacking
	//fsm:initial
	//fsm:after b.attack.windup -> Strike
	Windup
	//fsm:in Attacking
	//fsm:enter b.Dealt += b.attack.damage
	//fsm:after 200ms -> Recovery
	Strike
	//fsm:in Attacking
	//fsm:after b.attack.recovery -> Recovered
	Recovery
	//fsm:in Attacking
	//fsm:final
	Recovered

	//fsm:in Fighting
	Temper
	//fsm:in Temper
	//fsm:initial
	//fsm:when b.HP <= 200 -> Angry
	Calm
	//fsm:in Temper
	//fsm:when b.HP <= 100 -> Desperate
	Angry
	//fsm:in Temper
	//fsm:final
	Desperate

	//fsm:in Fighting
	//fsm:on Hit do b.HP -= damage
	//fsm:on Ignite -> Burning
	Skin
	//fsm:in Skin
	//fsm:initial
	Unburnt
	//fsm:in Skin
	//fsm:every 250ms do b.HP -= 5
	//fsm:after 2s -> Unburnt
	Burning

	//fsm:parallel
	//fsm:done -> Dead
	//fsm:ignore *
	Dying

	//fsm:in Dying
	Animation
	//fsm:in Animation
	//fsm:initial
	//fsm:after 1.5s -> Fallen
	Falling
	//fsm:in Animation
	//fsm:final
	Fallen

	//fsm:in Dying
	Speech
	//fsm:in Speech
	//fsm:initial
	//fsm:on Spoke -> Silent
	Speaking
	//fsm:in Speech
	//fsm:final
	Silent

	//fsm:final
	Dead
)

// An Event happens to the boss.
type Event uint8

const (
	//fsm:params damage int
	Hit Event = iota
	Ignite
	Spoke // the audio player has finished its last words
)

// A Boss has 300 hit points, and a new phase after each 100.
type Boss struct {
	Brain Brain
	Body
}

// NewBoss returns a boss that makes the same choices for the same seed.
func NewBoss(seed uint32) *Boss { return &Boss{Body: Body{HP: 300, seed: seed}} }

// choose returns Stalking if every attack of this phase is cooling down.
func (b *Boss) choose() State {
	if b.pickAttack(int(b.Brain.Leaf(Temper)-Calm), b.Brain.ElapsedIn(Fighting)) {
		return Attacking
	}
	return Stalking
}
