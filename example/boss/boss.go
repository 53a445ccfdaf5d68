package main

//go:generate go run github.com/fsmgen/fsmgen/cmd/fsmgen

// State is what the boss is doing. Its attacks are data, so windup, strike and recovery stand once.
//
//fsm:machine Brain
//fsm:events Event
//fsm:context b *Boss
//fsm:diagram boss.md
//fsm:states Fighting, Dying, Dead
type State uint8

const (
	//fsm:regions Moves, Temper, Skin
	//fsm:when b.HP <= 0 -> Dying
	//fsm:ignore Spoke
	Fighting State = iota

	//fsm:states Stalking, Stunned, Attacking
	//fsm:on Hit if !fsm.In(Attacking) || !b.attack.armoured -> Stunned
	Moves
	//fsm:after 500ms -> b.choose() of Attacking, Stalking
	Stalking
	//fsm:after 600ms -> Stalking
	Stunned
	//fsm:states Windup, Strike, Recovery, Recovered
	//fsm:done -> Stalking
	Attacking
	//fsm:after b.attack.windup -> next
	Windup
	//fsm:enter b.Dealt += b.attack.damage
	//fsm:after 200ms -> next
	Strike
	//fsm:after b.attack.recovery -> next
	Recovery
	//fsm:final
	Recovered

	//fsm:states Calm, Angry, Desperate
	Temper
	//fsm:when b.HP <= 200 -> Angry
	Calm
	//fsm:when b.HP <= 100 -> Desperate
	Angry
	//fsm:final
	Desperate

	//fsm:states Unburnt, Burning
	//fsm:on Hit do b.HP -= damage
	//fsm:on Ignite -> Burning
	Skin
	Unburnt
	//fsm:every 250ms do b.HP -= 5
	//fsm:after 2s -> Unburnt
	Burning

	//fsm:regions Animation, Speech
	//fsm:done -> Dead
	//fsm:ignore *
	Dying

	//fsm:states Falling, Fallen
	Animation
	//fsm:after 1.5s -> Fallen
	Falling
	//fsm:final
	Fallen

	//fsm:states Speaking, Silent
	Speech
	//fsm:on Spoke -> Silent
	Speaking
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
