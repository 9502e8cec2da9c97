package timeline

import (
	"math"

	"github.com/cloudsched/cloudsched/model"
)

func (c *chain) sweepByReplays(s stage) {
	// A sweep starts with a refresh, so it is worth a few replays.
	limit := max(s.work, 8*c.replayWork())
	for c.keep(s.blur); c.spent < c.quota; {
		c.spent++
		if before := c.work; c.random.Float64() < c.blindShare() {
			const heat = 3 // units
			gain, _ := c.venture(1, heat*c.unit, s)
			c.blind.note(gain, c.work-before)
		} else {
			gain, kept := c.venture(int(c.stride+c.random.Float64()), s.temperature, s)
			c.guided.note(gain, c.work-before)
			c.adaptStride(kept)
		}
		if !c.hasTime(limit) {
			return
		}
	}
}

// yield is what ventures of one kind have lately gained and cost.
type yield struct{ gain, work float64 }

func (y *yield) note(gain float64, work int64) {
	const memory = 0.99
	y.gain, y.work = memory*y.gain+gain, memory*y.work+float64(work)
}

// blindShare is how often to replay a single move whatever its estimate, which may be blind to its worth.
func (c *coupling) blindShare() float64 {
	const least, most = 0.1, 0.97
	blind, guided := c.blind.gain*c.guided.work, c.guided.gain*c.blind.work
	if !(blind+guided > 0) {
		return 0.5
	}
	return min(max(blind/(blind+guided), least), most)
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
		return 0, false
	}
	schedule := c.replay()
	if schedule == nil {
		c.undo()
		return 0, false
	}
	gain = c.keptSmoothed - c.smoothed(c.Objective.Value(&schedule.Metrics), func(k int) float64 { return schedule.Loads[k].Finish })
	if kept = -gain <= c.tolerance(s.temperature); kept {
		c.follow(schedule)
		c.keep(s.blur)
	} else {
		c.undo()
	}
	const credit = 1e-3 // so that where nothing gains, the quicker kind is tried more
	return max(gain, 0) + credit*s.temperature, kept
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
