package rqcsa

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/cloudsched/cloudsched/model"
)

// stepsPerCheck is how many rounds and offers pass between looks at the context.
const stepsPerCheck = 1 << 14

func (e *Engine) playRounds(ctx context.Context) error {
	for steps := 0; e.left > 0 && e.err == nil; steps++ {
		if steps >= stepsPerCheck {
			if err := ctx.Err(); err != nil {
				return err
			}
			steps = 0
		}
		instant := e.nextInstant()
		if instant > math.MaxFloat64 {
			return fmt.Errorf("the run cannot end: %d tasks are held and no machine will take them", e.left)
		}
		e.beginRound(instant)
		// What a task of zero run time releases from here on belongs to a further round.
		e.offering, e.released = e.released, e.offering[:0]
		for _, k := range e.touched {
			e.startWaiting(k)
		}
		if e.holding > 0 {
			e.offerHeld()
		}
		e.offerInPlanOrder(e.returned)
		e.offerInPlanOrder(e.offering)
		if e.manager != nil {
			e.manage()
			steps += len(e.stations) // it may look at them all
		}
		steps += len(e.returned) + len(e.offering)
		e.endRound()
	}
	return e.err
}

func (e *Engine) nextInstant() float64 {
	if len(e.released) > 0 {
		return e.now
	}
	instant := e.events.next()
	if e.nextArrival < instant {
		instant = e.nextArrival
	}
	if e.lost.len() > 0 && e.lost.front().due < instant {
		instant = e.lost.front().due
	}
	return instant
}

// beginRound takes in all that happens at the instant. The clock goes to the latest of those
// times, so that nothing starts before what it waited for.
func (e *Engine) beginRound(instant float64) {
	last := instant * (1 + model.Tolerance)
	e.now = instant
	e.due = e.due[:0]
	for e.events.next() <= last {
		event := e.events.pop()
		e.due = append(e.due, event)
		e.catchUp(event.time)
	}
	if e.nextArrival <= last {
		e.takeArrivals(last)
	}
	if e.lost.len() > 0 {
		e.takeRetries(last)
	}
	for _, event := range e.due {
		e.handle(event)
	}
	if len(e.failing) > 0 {
		e.failMachines()
	}
}

func (e *Engine) catchUp(time float64) {
	if time > e.now {
		e.now = time
	}
}

func (e *Engine) handle(event event) {
	k := event.machine
	s := &e.stations[k]
	switch event.what {
	case opens:
		s.closed--
	case fails:
		e.failing = append(e.failing, k)
	case recovers:
		e.repair(k)
	case sharedWorkDue:
		e.advanceShared(k, event.time)
	default:
		if s.failure != nil && !e.stillRunning(event) {
			return
		}
		e.vacate(k, event.what)
	}
	e.touch(k)
}

func (e *Engine) touch(k int32) {
	if s := &e.stations[k]; !s.touched {
		s.touched = true
		e.touched = append(e.touched, k)
	}
}

func (e *Engine) offerInPlanOrder(ranks []int32) {
	if len(ranks) > 1 {
		slices.Sort(ranks)
	}
	for _, rank := range ranks {
		e.offer(rank)
	}
}

func (e *Engine) endRound() {
	for _, k := range e.touched {
		e.stations[k].touched = false
	}
	e.touched, e.returned = e.touched[:0], e.returned[:0]
	if len(e.replan) > 0 {
		e.replanShared()
	}
	if e.admitted {
		e.balance.sample()
		e.admitted = false
	}
}
