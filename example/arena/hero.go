package arena

// HeroState is what the hero's legs, sword and skin are doing.
//
//fsm:machine HeroBody
//fsm:events HeroEvent
//fsm:context h *Hero, w *World
//fsm:clock Frames
//fsm:save
//fsm:home Grounded
//fsm:diagram hero.md
//fsm:hook Draw art Artist
//fsm:during Draw if fsm.ElapsedIn(Blinking)/4%2 == 0 { art.Body(h) }
//fsm:states Alive, Fallen
type HeroState uint8

const (
	//fsm:regions Legs, Sword, Skin
	//fsm:when h.Health <= 0 -> Fallen
	Alive HeroState = iota

	//fsm:states Grounded, Airborne, Reeling
	//fsm:update h.move()
	//fsm:on Hurt if fsm.In(Exposed) -> Reeling do h.suffer(from)
	Legs

	//fsm:update h.steer(w.Pad)
	//fsm:on Jump -> Rising
	//fsm:when !h.supported() -> Coyote
	Grounded

	// A jump pressed just before landing is kept.
	//
	//fsm:states Falling, Coyote, Rising
	//fsm:update h.steer(w.Pad)
	//fsm:when h.supported() -> Grounded
	//fsm:buffer Jump for 7
	Airborne

	// A jump pressed just after the edge still works.
	//
	//fsm:on Jump -> Rising
	//fsm:after 6 -> Falling
	Coyote

	//fsm:enter h.VY = jumpSpeed
	//fsm:when h.VY <= 0 -> Falling
	Rising

	Falling

	//fsm:after 15 -> Airborne
	//fsm:ignore Jump
	Reeling

	//fsm:states Sheathed, Slashing
	//fsm:buffer Slash for 8
	Sword

	//fsm:on Slash if !fsm.In(Reeling) -> Slashing
	Sheathed

	//fsm:during Draw art.Sword(h)
	//fsm:after 3 do w.slash()
	//fsm:after 14 -> Sheathed
	Slashing

	//fsm:states Exposed, Blinking
	Skin

	//fsm:on Hurt -> Blinking
	Exposed

	//fsm:after 60 -> Exposed
	//fsm:ignore Hurt
	Blinking

	//fsm:final
	Fallen
)

// An Artist draws the parts of the hero. It is an interface so that the game's logic imports no engine.
type Artist interface {
	Body(h *Hero)
	Sword(h *Hero)
}

// A HeroEvent happens to the hero.
type HeroEvent uint8

const (
	Jump HeroEvent = iota
	Slash
	//fsm:params from int
	Hurt
)

const (
	runSpeed  = 28
	jumpSpeed = 80
	gravity   = 4
)

// A Hero is the player's character.
type Hero struct {
	Body           HeroBody
	X, Y, VX, VY   int
	Facing, Health int
}

func (h *Hero) steer(pad Pad) {
	h.VX = pad.Move * runSpeed
	if pad.Move != 0 {
		h.Facing = pad.Move
	}
}

func (h *Hero) move() {
	h.X = min(max(h.X+h.VX, 0), Width)
	floor := floorBelow(h.X, h.Y)
	h.VY -= gravity
	h.Y += h.VY
	if h.Y <= floor {
		h.Y = floor
		h.VY = 0
	}
}

func (h *Hero) supported() bool { return h.VY <= 0 && h.Y == floorBelow(h.X, h.Y) }

// suffer takes a blow from an enemy at that x, and is thrown back by it.
func (h *Hero) suffer(from int) {
	h.Health--
	h.VX = toward(from, h.X) * runSpeed
	h.VY = jumpSpeed / 2
}
