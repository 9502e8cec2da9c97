package timeline

import (
	"math"
	"slices"

	"github.com/cloudsched/cloudsched/model"
)

// The ways to come to a trial.
const (
	byStride = iota // several moves that the estimate favours
	byLeap          // one move that it does not rule out
	byProbe
	ways
)

func (c *chain) sweepByReplays(s stage) {
	// A sweep starts with a refresh, so it is worth a few replays.
	limit := max(s.work, 8*c.replayWork())
	for c.keep(s.blur); c.spent < c.quota; {
		way, before, gain, kept := c.drawWay(), c.work, 0.0, false
		switch way {
		case byStride:
			gain, kept = c.venture(int(c.stride+c.random.Float64()), s.temperature, s)
			c.adaptStride(kept)
		case byLeap:
			const heat = 3 // units
			gain, _ = c.venture(1, heat*c.unit, s)
		case byProbe:
			gain = c.probe(s)
		}
		if c.yields[way].note(gain, c.work-before); !c.hasTime(limit) {
			return
		}
	}
}

// yield is what trials of one way have lately gained and cost.
type yield struct{ gain, work, tries float64 }

func (y *yield) note(gain float64, work int64) {
	const memory = 0.99
	y.gain, y.work, y.tries = memory*y.gain+gain, memory*y.work+float64(work), memory*y.tries+1
}

// drawWay shares the work among the ways by what each gains for it, and leaves none without.
func (c *chain) drawWay() int {
	const least = 0.05 // of the best one's share
	var odds [ways]float64
	for way, y := range c.yields {
		if y.tries == 0 {
			return way
		}
		odds[way] = y.gain/y.work + math.SmallestNonzeroFloat32
	}
	best, total := slices.Max(odds[:]), 0.0
	for way, y := range c.yields {
		odds[way] = max(odds[way]*odds[way]/(best*best), least) * y.tries / y.work
		total += odds[way]
	}
	way := 0
	for draw := total * c.random.Float64(); way < ways-1 && draw >= odds[way]; way++ {
		draw -= odds[way]
	}
	return way
}

func (c *chain) adaptStride(kept bool) {
	const success, pace = 0.2, 0.2 // the share of strides to keep, and how quickly the stride adapts
	change := -success
	if kept {
		change++
	}
	c.stride = min(max(c.stride*math.Exp(pace*change), 1), 1+float64(c.Tasks)/8)
}

// venture makes some moves at a temperature of their own, and lets a replay keep or undo them.
func (c *chain) venture(moves int, temperature float64, s stage) (gain float64, kept bool) {
	if !c.stray(moves, temperature) {
		c.spent++
		return 0, false
	}
	schedule, gain, kept := c.judge(c.affordable(s, moves))
	if kept {
		c.follow(schedule)
		c.keep(s.blur)
	} else {
		c.undo()
	}
	return gain, kept
}

// affordable lowers the temperature where the cycle has too few trials of so many moves to recover from it.
func (c *chain) affordable(s stage, moves int) float64 {
	const plenty = 500 // moves for each task
	return s.temperature * min(float64(moves)*s.replays/plenty, 1)
}

// judge replays the trial, and may make it the kept plan.
func (c *chain) judge(temperature float64) (schedule *model.Schedule, gain float64, kept bool) {
	c.spent++
	if schedule = c.replay(); schedule == nil {
		return nil, 0, false
	}
	smoothed := c.smoothed(c.Objective.Value(&schedule.Metrics), func(k int) float64 { return schedule.Loads[k].Finish })
	gain = c.keptSmoothed - smoothed
	if kept = -gain <= c.tolerance(temperature); kept {
		c.plan, c.trial, c.keptSmoothed = c.trial, c.plan, smoothed
	}
	const credit = 1e-3 // so that where nothing gains, the quicker way is tried more
	return schedule, max(gain, 0) + credit*c.unit/100, kept
}

// stray makes so many moves if it finds them soon enough, and reports whether that gave a new trial.
func (c *chain) stray(moves int, temperature float64) bool {
	made := 0
	for limit := c.work + movesPerReplay*c.replayWork(); made < moves && c.hasTime(limit); {
		if c.step(temperature) {
			made++
		}
	}
	if made == 0 {
		return false
	}
	copy(c.trial.Machine, c.machine)
	c.trial.Order = c.trial.Order[:0]
	for _, l := range c.lanes {
		c.trial.Order = l.appendTasks(c.trial.Order)
	}
	if c.Instance.Redirects() {
		c.trial.Order = model.Reordered(c.trial.Order, c.admissions())
	}
	return true
}
