package timeline

import "github.com/cloudsched/cloudsched/model"

// Work is counted in estimated nanoseconds. It reads no clock, so a run without a time limit repeats.
const (
	proposalWork = 150
	entryWork    = 20 // to run a task again
	instantWork  = 8  // to take a sample of mad again
	refreshWork  = 60 // for each task

	// movesPerReplay limits the moves between two replays to this many times a replay's work.
	movesPerReplay = 5
)

func (p *problem) replayWork() int64 { return 2000 + 250*int64(p.Tasks) }

// moveWork estimates the work of a move on average.
func (p *problem) moveWork() float64 {
	work := 250 + float64(p.Tasks)/float64(p.Machines)/4
	switch kind := p.kinds[0]; {
	case p.Objective[model.MAD] > 0:
		work += 1500 + entryWork*p.spell
	case kind == timeShared:
		work += 500 + 2*entryWork*p.spell
	case p.coupled:
		work += 1000
	case kind == manyCores:
		work += 400
	}
	return work
}

// evalWork is the work of an evaluation, which is a move, or a replay with the moves that led to it.
func (p *problem) evalWork() float64 {
	if !p.coupled {
		return p.moveWork()
	}
	if p.Objective[model.MAD] > 0 {
		return movesPerReplay * float64(p.replayWork())
	}
	return 3 * float64(p.replayWork())
}

// defaultWork is a little over a second of one core, or less where the instance is small.
func (p *problem) defaultWork() float64 {
	const most = 1.3e9
	tasks := float64(p.Tasks)
	return min(most, 20*tasks*tasks*float64(p.Machines+8)*p.moveWork())
}

// countChains depends on the number of threads only where time alone limits the run.
func (p *problem) countChains() int {
	const repeatable, comfortable = 2, 256 << 20 // chains; bytes
	if budget := p.meter.Budget(); budget.Evals > 0 || budget.Time == 0 {
		return repeatable
	}
	bytes := 160 * p.Tasks
	if p.coupled {
		bytes *= 2
	}
	if p.Objective[model.MAD] > 0 {
		bytes += 4 * p.Tasks * p.Machines
	}
	return min(p.meter.Threads(), max(comfortable/bytes, 1))
}

// workFor is what the rest of the budget gives each of so many chains.
func (p *problem) workFor(chains int) float64 {
	work := float64(p.meter.Remaining()) * p.evalWork() / float64(chains)
	if limit := p.meter.Budget().Time; limit > 0 {
		work = min(work, float64(limit-p.meter.Elapsed())*min(float64(p.meter.Threads())/float64(chains), 1))
	}
	return max(work, 1)
}

// effort is a chain's account of one sweep.
type effort struct {
	spent, quota  int64 // evaluations
	work, checked int64 // the latter when the clock was last read
	expired       bool
}

// hasTime reports whether the chain's work is below the limit, and the time is not up.
func (c *chain) hasTime(limit int64) bool {
	const readClockEvery = 30_000
	if c.work-c.checked > readClockEvery {
		c.checked, c.expired = c.work, c.meter.Expired()
	}
	return c.work < limit && !c.expired
}
