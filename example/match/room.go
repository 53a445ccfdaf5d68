package main

//go:generate go run github.com/fsmgen/fsmgen/cmd/fsmgen

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// Stage is where a match stands.
//
//fsm:machine Flow
//fsm:context r *Room
//fsm:save
//fsm:diagram flow.md
type Stage uint8

const (
	//fsm:initial
	//fsm:was Gathering
	//fsm:when r.Joined == len(r.Players) -> Playing
	//fsm:after 5m -> Closed do r.say("nobody came")
	Lobby Stage = iota

	//fsm:done -> Closed do r.say("%s wins", r.winner().Name)
	Playing

	//fsm:in Playing
	//fsm:initial
	//fsm:enter p := r.current(); p.Seat.Fire(p, r, Prompt)
	//fsm:when !r.current().Seat.In(Thinking) -> r.afterTurn() of Turn, Decided do r.Turns++
	Turn

	//fsm:in Playing
	//fsm:final
	Decided

	//fsm:final
	Closed
)

// A Room holds one match: in turn the players take one to three stones, and the last stone wins.
// encoding/json saves it.
type Room struct {
	Flow          Flow
	Players       [2]Player
	Joined, Turns int
	Stones        int
	Opened, Now   time.Time

	news []string
}

// These tell a player why a command was refused.
var (
	ErrNotNow      = errors.New("not now")
	ErrNotYourTurn = errors.New("not your turn")
	ErrBadCount    = errors.New("take one to three stones, and no more than there are")
)

// NewRoom opens a lobby.
func NewRoom(now time.Time) *Room { return &Room{Stones: 7, Opened: now, Now: now} }

// Join seats a player.
func (r *Room) Join(name string) error {
	if !r.Flow.In(Lobby) || r.player(name) != nil {
		return ErrNotNow
	}
	r.Players[r.Joined].Name = name
	r.Joined++
	r.update(0)
	return nil
}

// Take makes a player's move. The machines say which error applies.
func (r *Room) Take(name string, stones int) error {
	p := r.player(name)
	switch {
	case !r.Flow.In(Playing):
		return ErrNotNow
	case p == nil || !p.Seat.In(Thinking):
		return ErrNotYourTurn
	case !p.Seat.FireTake(p, r, stones):
		return ErrBadCount
	}
	r.update(0)
	return nil
}

// Due returns how long the room can sleep, or false if only a command can change it.
func (r *Room) Due() (time.Duration, bool) {
	first, found := r.Flow.Due()
	for i := range r.Players {
		if left, ok := r.Players[i].Seat.Due(); ok && (!found || left < first) {
			first = left
			found = true
		}
	}
	return first, found
}

// CatchUp goes from one timeout to the next, so that an hour of downtime ends as an hour of running would.
func (r *Room) CatchUp(now time.Time) {
	for left, ok := r.Due(); ok && left <= now.Sub(r.Now); left, ok = r.Due() {
		r.update(left)
	}
	r.update(max(0, now.Sub(r.Now)))
}

// update moves the flow last: a turn that it begins must not be charged time that has gone by already.
func (r *Room) update(dt time.Duration) {
	r.Now = r.Now.Add(dt)
	for i := range r.Players {
		p := &r.Players[i]
		p.Seat.Update(p, r, dt)
	}
	r.Flow.Update(r, dt)
}

// News returns what has happened since the last call.
func (r *Room) News() []string {
	news := r.news
	r.news = nil
	return news
}

func (r *Room) say(format string, args ...any) {
	r.news = append(r.news, r.Now.Sub(r.Opened).Round(time.Second).String()+" "+fmt.Sprintf(format, args...))
}

func (r *Room) player(name string) *Player {
	i := slices.IndexFunc(r.Players[:r.Joined], func(p Player) bool { return p.Name == name })
	if i >= 0 {
		return &r.Players[i]
	}
	return nil
}

func (r *Room) current() *Player { return &r.Players[r.Turns%2] }

func (r *Room) afterTurn() Stage {
	if r.Stones == 0 || r.current().Seat.Done() {
		return Decided
	}
	return Turn
}

// winner is who took the last stone, or else who has not been thrown out.
func (r *Room) winner() *Player {
	if r.Stones == 0 {
		return &r.Players[(r.Turns-1)%2]
	}
	return r.current()
}
