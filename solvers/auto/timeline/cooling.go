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
}

// cooling divides the budget into cycles. A small instance gets several, of different heat,
// each from the best plan so far.
type cooling struct {
	meter         *solvers.Meter
	random        solvers.Rand
	began         float64 // the share of the budget that was used before
	cycles, cycle float64
	unit          float64
	hot, cold     float64 // in units
	blur          float64 // at the start of a cycle
	sweepWork     int64
}

func (p *problem) newCooling(chains int) *cooling {
	const movesInCycle, plenty = 2500, 12_000 // for each task
	tasks, work := float64(p.Tasks), p.workFor(chains)
	c := &cooling{meter: p.meter, random: solvers.NewRand(p.seed, 0), began: p.meter.Fraction(), unit: p.unit()}
	c.cycles = math.Ceil(work / p.moveWork() / (movesInCycle * tasks))
	work /= c.cycles

	// In a long spell tasks have near equals, so the last gains are smaller.
	c.cold = min(0.005, 0.03/p.spell)
	// With few moves, a chain could not find its way back from a hot start.
	const hottest, tooFew = 0.5, 1000 // times fewer than plenty
	heat := min(max(1+math.Log(work/p.moveWork()/(plenty*tasks))/math.Log(tooFew), 0), 1)
	c.hot, c.blur = c.cold*math.Pow(hottest/c.cold, heat), (1+heat)/2

	const sweeps, longest = 150, 5e5
	refresh := refreshWork * tasks
	c.sweepWork = int64(max(min(work/sweeps, max(16*refresh, longest)), 4*refresh))
	return c
}

// now is the stage that the budget has reached, and whether it begins a further cycle.
func (c *cooling) now() (s stage, restart bool) {
	cycle, done := math.Modf(c.cycles * min((c.meter.Fraction()-c.began)/(1-c.began), 1-1e-9))
	if restart = cycle > c.cycle; restart {
		const mildest, spread = 0.1, 15
		c.cycle, c.hot = cycle, mildest*math.Pow(spread, c.random.Float64())
	}
	const descent = 0.1 // the last share of a cycle, in which the temperature falls to 0
	left := 1 - done
	temperature := c.unit * c.cold * math.Pow(c.hot/c.cold, left) * min(left/descent, 1)
	return stage{temperature: temperature, blur: c.blur * left, work: c.sweepWork}, restart
}

// unit is roughly what a task of the mean run time adds to the objective.
func (p *problem) unit() float64 {
	const lateShare = 0.3 // of the tasks that a move puts off
	in, tasks, machines := p.Instance, float64(p.Tasks), float64(p.Machines)
	perSecond := p.PerWait + p.Objective[model.Makespan]/machines + p.PerJobtime/tasks
	for k := range p.Machines {
		perSecond += (p.PerCoreSecond[k] + p.PerAwakeSecond[k]) / machines
	}
	for t := range p.Tasks {
		perSecond += lateShare * p.PerLateness * in.Priority(t) / tasks
	}
	const queued = 3 // tasks that a move puts off
	perSecond += queued * p.Objective[model.MAD] / max(p.meanTime*tasks/machines, in.LastArrival())
	return perSecond * p.meanTime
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
