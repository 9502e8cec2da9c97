package timeline

import (
	"math"
	"slices"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers/search"
)

// ledger has the true value of a chain's plan, and the best plan that it has been.
type ledger struct {
	own, peak float64 // the sum of exactCost, and the most that it has been since it was added up
	finishOf  []float64

	best      [][]int32 // by machine
	bestValue float64
}

// exactCost is what some tasks of machine k add to the objective, but for the last finishes.
func (c *chain) exactCost(k int32, tasks lane) (cost float64) {
	for i := range tasks {
		e := &tasks[i]
		cost += c.PerWait*e.wait() + (c.PerRun+c.PerCoreSecond[k]*float64(e.cores))*e.time
		if c.PerLateness > 0 {
			if limit := &c.limits[e.task]; !model.NotAfter(e.finish, limit.due) {
				cost += limit.perLateness * (e.finish - limit.due)
			}
		}
	}
	return cost
}

// addUp clears the drift of rounding.
func (c *chain) addUp() {
	c.own = 0
	for k, l := range c.lanes {
		c.own += c.exactCost(int32(k), l)
	}
	c.peak = c.own
}

func (c *chain) makespan() (makespan float64) {
	for _, l := range c.lanes {
		makespan = max(makespan, l.finish())
	}
	return makespan
}

// makespanRate is what a second of makespan adds, with the idle power of the machines that wake.
func (c *chain) makespanRate() float64 {
	rate := c.Objective[model.Makespan]
	for k, l := range c.lanes {
		if len(l) > 0 || c.Instance.Machines[k].Wake == nil {
			rate += c.PerAwakeSecond[k]
		}
	}
	return rate
}

// value is the objective of the current plan. It takes a pass over all tasks where jobs count.
func (c *chain) value() float64 {
	const collapse = 1e-3 // a sum that falls this far keeps too much of the rounding error of what it was
	if c.own < collapse*c.peak {
		c.addUp()
	}
	value := c.own
	if c.spanCounts {
		value += c.makespanRate() * c.makespan()
		for k, l := range c.lanes {
			if len(l) > 0 && c.Instance.Machines[k].Wake != nil {
				value -= c.PerAwakeSecond[k] * l[0].earliest
			}
		}
	}
	if c.jobs != nil {
		c.noteFinishes()
		ends := 0.0
		for _, tasks := range c.jobs {
			ends += slices.Max(c.jobFinishes(tasks))
		}
		value += c.PerJobtime * (ends - c.FirstArrivals) / float64(len(c.jobs))
	}
	return value
}

func (c *chain) noteFinishes() {
	if c.finishOf == nil {
		c.finishOf = make([]float64, c.Tasks)
	}
	for _, l := range c.lanes {
		for i := range l {
			c.finishOf[l[i].task] = l[i].finish
		}
	}
}

// jobFinishes reads what noteFinishes left. The result lasts until the next call.
func (c *chain) jobFinishes(tasks []int32) []float64 {
	c.finishes = c.finishes[:0]
	for _, t := range tasks {
		c.finishes = append(c.finishes, c.finishOf[t])
	}
	return c.finishes
}

func (c *chain) keepIfBest() {
	value := c.value()
	if !search.Better(value, c.bestValue) {
		return
	}
	c.bestValue = value
	for k, l := range c.lanes {
		if c.changed[k] {
			c.best[k], c.changed[k] = l.appendTasks(c.best[k][:0]), false
		}
	}
}

// bestPlan is the first plan if none could be scored.
func (c *chain) bestPlan() model.Plan {
	switch {
	case c.coupled && c.replayed.Machine != nil:
		return c.replayed.Clone()
	case c.coupled || c.bestValue > math.MaxFloat64:
		return c.first
	}
	plan := model.Plan{Machine: make([]int32, c.Tasks), Order: slices.Concat(c.best...)}
	for k, tasks := range c.best {
		for _, t := range tasks {
			plan.Machine[t] = int32(k)
		}
	}
	return plan
}
