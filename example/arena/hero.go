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
type HeroState uint8

const (
	//fsm:initial
	//fsm:parallel
	//fsm:when h.Health <= 0 -> Fallen
	Alive HeroState = iota

	//fsm:in Alive
	//fsm:update h.move()
	//fsm:on Hurt if fsm.In(Exposed) -> Reeling do h.suffer(from)
	Legs

	//fsm:in Legs
	//fsm:initial
	//fsm:update h.steer(w.Pad)
	//fsm:on Jump -> Rising
	//fsm:when !h.supported() -> Coyote
	Grounded

	// A jump pressed just before landing is kept.
	//
	//fsm:in Legs
	//fsm:update h.steer(w.Pad)
	//fsm:when h.supported() -> Grounded
	//fsm:buffer Jump for 7
	Airborne

	// A jump pressed just after the edge still works.
	//
	//fsm:in Airborne
	//fsm:on Jump -> Rising
	//fsm:after 6 -> Falling
	Coyote

	//fsm:in Airborne
	//fsm:enter h.VY = jumpSpeed
	//fsm:when h.VY <= 0 -> Falling
	Rising

	//fsm:in Airborne
	//fsm:initial
	Falling

	//fsm:in Legs
	//fsm:after 15 -> Airborne
	//fsm:ignore Jump
	Reeling

	//fsm:in Alive
	//fsm:buffer Slash for 8
	Sword

	//fsm:in Sword
	//fsm:initial
	//fsm:on Slash if !fsm.In(Reeling) -> Slashing
	Sheathed

	//fsm:in Sword
	//fsm:after 3 do w.slash()
	//fsm:after 14 -> Sheathed
	Slashing

	//fsm:in Alive
	Skin

	//fsm:in Skin
	//fsm:initial
	//fsm:on Hurt -> Blinking
	Exposed

	//fsm:in Skin
	//fsm:after 60 -> Exposed
	//fsm:ignore Hurt
	Blinking

	//fsm:final
	Fallen
)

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
