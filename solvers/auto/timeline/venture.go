package timeline

import (
	"math"

	"github.com/cloudsched/cloudsched/model"
)

func (c *chain) sweepByReplays(s stage) {
	// A sweep starts with a refresh, so it is worth a few replays.
	limit := max(s.work, 8*c.replayWork())
	for c.keep(s.blur); c.spent < c.quota; {
		if before := c.work; c.random.Float64() < c.probeChance() {
			gain := c.probe(s)
			c.note(&c.probes, gain, c.work-before)
		} else {
			gain, kept := c.venture(int(c.stride+c.random.Float64()), s)
			c.note(&c.strides, gain, c.work-before)
			c.adaptStride(kept)
		}
		if !c.hasTime(limit) {
			return
		}
	}
}

// yield is what tries of one kind have lately gained and cost.
type yield struct{ gain, work, tries float64 }

func (y yield) times(factor float64) yield {
	return yield{factor * y.gain, factor * y.work, factor * y.tries}
}

// note lets both kinds forget alike, or one that is seldom tried would live on the easy gains of the start.
func (c *chain) note(y *yield, gain float64, work int64) {
	const memory = 200 // replays
	fading := max(1-float64(work)/(memory*float64(c.replayWork())), 0.5)
	c.probes, c.strides = c.probes.times(fading), c.strides.times(fading)
	y.gain, y.work, y.tries = y.gain+gain, y.work+float64(work), y.tries+1
}

// probeChance shares the work between probes and strides by what each gains for it, and leaves neither without.
func (c *coupling) probeChance() float64 {
	const least = 0.05
	probes, strides := c.probes, c.strides
	if !(probes.tries > 0 && strides.tries > 0) {
		return 1.0 / probeEdits
	}
	share := 0.5
	if ours, theirs := probes.gain/probes.work, strides.gain/strides.work; ours+theirs > 0 {
		ratio := theirs / ours
		share = min(max(1/(1+ratio*ratio), least), 1-least)
	}
	odds := share * probes.tries / probes.work
	return odds / (odds + (1-share)*strides.tries/strides.work)
}

func (c *chain) adaptStride(kept bool) {
	const success, pace = 0.2, 0.2 // the share of strides to keep, and how quickly the stride adapts
	change := -success
	if kept {
		change++
	}
	c.stride = min(max(c.stride*math.Exp(pace*change), 1), 1+float64(c.Tasks)/8)
}

// venture makes some moves, and lets a replay keep or undo them.
func (c *chain) venture(moves int, s stage) (gain float64, kept bool) {
	if !c.stray(moves, s.temperature) {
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
	const credit = 1e-5 // so that where nothing gains, the quicker kind is tried more
	return schedule, max(gain, 0) + credit*c.unit, kept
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
	c.orderTrial()
	return true
}
