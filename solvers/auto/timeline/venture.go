package timeline

import "github.com/cloudsched/cloudsched/model"

func (c *chain) sweepByReplays(s stage) {
	// A sweep starts with a refresh, so it is worth a few replays.
	limit := max(s.work, 8*c.replayWork())
	for c.keep(s.blur); c.spent < c.quota; {
		before, gain := c.work, 0.0
		t := c.pickTactic()
		if t.order == nil {
			gain = c.probe(s)
		} else {
			var kept bool
			gain, kept = c.venture(int(t.stride+c.random.Float64()), t.order, s)
			t.adaptStride(kept, c.Tasks)
		}
		if c.note(t, gain, c.work-before); !c.hasTime(limit) {
			return
		}
	}
}

// venture makes some moves, and lets a replay keep or undo them.
func (c *chain) venture(moves int, order func(*chain) []int32, s stage) (gain float64, kept bool) {
	if !c.stray(moves, s.temperature) {
		c.spent++
		return 0, false
	}
	copy(c.trial.Machine, c.machine)
	c.trial.Order = order(c)
	clear(c.placed)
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
	const credit = 1e-5 // so that where nothing gains, the quicker kind is tried more
	return schedule, max(gain, 0) + credit*c.unit, kept
}

// stray makes so many moves if it finds them soon enough, and reports whether it made any.
func (c *chain) stray(moves int, temperature float64) bool {
	made := 0
	for limit := c.work + movesPerReplay*c.replayWork(); made < moves && c.hasTime(limit); {
		if c.step(temperature) {
			made++
		}
	}
	return made > 0
}
