package timeline

import (
	"math"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers"
)

// stage is the setting of one sweep.
type stage struct {
	temperature float64
	blur        float64 // how far the guide may depart from the objective, from 1 down to 0
	work        int64
	replays     float64 // that the cycle has time for, for each task
}

// cooling divides the budget into cycles. A small instance gets several, of different heat,
// each from the best plan so far.
type cooling struct {
	meter            *solvers.Meter
	random           solvers.Rand
	began            float64 // the share of the budget that was used before
	worked, mostWork float64
	cycles, cycle    float64
	hot, cold        float64 // the cycle's first and last temperatures
	hottest          float64
	blur             float64 // at the start of a cycle
	sweepWork        int64
	replays          float64
}

func (p *problem) newCooling(chains int) *cooling {
	movesInCycle, plenty := 2500.0, 12_000.0 // for each task
	if p.coupled {
		movesInCycle = 700
	}
	c := &cooling{meter: p.meter, random: solvers.NewRand(p.seed, 0), mostWork: math.Inf(1)}
	if p.meter.Budget() == (solvers.Budget{}) {
		// The work of an evaluation is a guess, so the work has its own limit.
		c.mostWork = 2 * p.defaultWork()
		p.meter.DefaultEvals(p.meter.Spent() + 1 + int64(p.defaultWork()/p.evalWork()))
	}
	c.began = p.meter.Fraction()
	tasks, work := float64(p.Tasks), p.workFor(chains)
	c.cycles = math.Ceil(work / p.moveWork() / (movesInCycle * tasks))
	work /= c.cycles
	c.replays = work / float64(p.replayWork()) / tasks

	// In a long spell tasks have near equals, so the last gains are smaller.
	c.cold, c.hottest = p.unit*min(0.005, 0.03/p.spell), p.unit/2
	burden := p.PerLateness * p.meanTardiness
	if p.staggered { // who meets whom changes by leaps
		c.hottest += 4 * p.perDelay() * p.meanTime
		burden = p.streamHeat() * (burden + 2*p.PerWait*p.meanWait)
	}
	// In a long queue a move puts off many tasks.
	c.cold, c.hottest = c.cold+burden/60, c.hottest+20*burden
	// With few moves, a chain could not find its way back from a hot start.
	const tooFew = 1000 // times fewer than plenty
	heat := min(max(1+math.Log(work/p.moveWork()/(plenty*tasks))/math.Log(tooFew), 0), 1)
	// Among many cores a move touches little of a machine, which matters where moves are few.
	c.cold /= math.Pow(min(p.meanCores, 8), min(2*(1-heat), 1))
	c.hot, c.blur = c.cold*math.Pow(c.hottest/c.cold, heat), (1+heat)/2

	if p.Instance.HasArrivals() && p.Objective[model.Makespan] > 0 && p.Objective[model.Cost] > 0 {
		c.hot *= 4 // an earlier end pays only once all the last tasks have dearer machines
	}

	const sweeps, longest = 150, 5e5
	refresh := refreshWork * tasks
	c.sweepWork = int64(max(min(work/sweeps, max(16*refresh, longest)), 4*refresh))
	return c
}

// streamHeat scales what waiting adds to the temperature of a stream. Heat helps tasks to find the machines
// that suit them in a matrix. Where queues keep their order, it undoes the parting of light tasks from heavy ones.
func (p *problem) streamHeat() float64 {
	switch {
	case p.kinds[0] == timeShared || p.Instance.HasQueueLimits():
		return 0.02
	case p.Instance.Tasks.Times == nil:
		return 0.2
	}
	return 1
}

func (c *cooling) progress() float64 {
	return max((c.meter.Fraction()-c.began)/(1-c.began), c.worked/c.mostWork)
}

// now is the stage that the budget has reached, and whether it begins a further cycle.
func (c *cooling) now() (s stage, restart bool) {
	cycle, done := math.Modf(c.cycles * min(c.progress(), 1-1e-9))
	if restart = cycle > c.cycle; restart {
		const mildest, fiercest = 0.4, 1.2 // of the way from cold to hottest, on a log scale
		c.cycle, c.hot = cycle, c.cold*math.Pow(c.hottest/c.cold, mildest+(fiercest-mildest)*c.random.Float64())
	}
	const descent = 0.1 // the last share of a cycle, in which the temperature falls to 0
	left := 1 - done
	temperature := c.cold * math.Pow(c.hot/c.cold, left) * min(left/descent, 1)
	return stage{temperature: temperature, blur: c.blur * left, work: c.sweepWork, replays: c.replays}, restart
}

// perDelay is roughly what a second's delay to one task adds to the objective.
func (p *problem) perDelay() float64 {
	const lateShare, queued = 0.3, 3 // of the tasks that a move puts off; their number
	in, tasks := p.Instance, float64(p.Tasks)
	perSecond := p.PerWait + p.PerJobtime/tasks
	for t := range p.Tasks {
		perSecond += lateShare * p.PerLateness * in.Priority(t) / tasks
	}
	return perSecond + queued*p.Objective[model.MAD]/max(p.meanTime*tasks/float64(p.Machines), in.LastArrival())
}

// measureUnit is roughly what a task of the mean run time adds to the objective.
func (p *problem) measureUnit() float64 {
	perSecond := p.Objective[model.Makespan]
	for k := range p.Machines {
		perSecond += p.PerCoreSecond[k] + p.PerAwakeSecond[k]
	}
	return (perSecond/float64(p.Machines) + p.perDelay()) * p.meanTime
}

// meanSpell is the number of tasks in a task's spell, averaged over tasks.
func (c *chain) meanSpell() float64 {
	squares := 0.0
	for _, l := range c.lanes {
		for first, i := 0, 1; i <= len(l); i++ {
			if i == len(l) || l[i].since != l[first].since {
				squares += float64(i-first) * float64(i-first)
				first = i
			}
		}
	}
	return max(squares/float64(c.Tasks), 1)
}

// climbs are quantiles of the exponential distribution: the rises that Metropolis's rule accepts, in temperatures.
var climbs = func() (table [1024]float64) {
	for i := range table {
		table[i] = -math.Log((float64(i) + 0.5) / float64(len(table)))
	}
	return table
}()

// tolerance draws the largest rise that the next move may bring.
func (c *chain) tolerance(temperature float64) float64 {
	return temperature * climbs[c.random.IntN(len(climbs))]
}
