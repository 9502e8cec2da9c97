package timeline

import (
	"slices"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/rqcsa"
	"github.com/cloudsched/cloudsched/solvers/search"
)

// coupling lets a chain anneal where its lanes are an estimate: they keep the releases of the last
// replay, and know of no redirection or quantum. After a stride of moves a replay keeps or undoes
// them all. The stride grows for as long as the estimate proves right, as a trust region does.
// Where it seldom does, probes take over.
type coupling struct {
	engine, spare *rqcsa.Engine // the spare holds the schedule of the last probe that was kept
	tactics       []tactic

	// For patchedOrder, or nil.
	placed []bool    // by task: a move of this stride has put it somewhere
	ranks  []float64 // by task

	trial    model.Plan
	replayed model.Plan // the best

	// Of the plan that was kept last.
	plan                    model.Plan
	kept                    []lane
	keptValue, keptSmoothed float64
	byStart                 []int32
	index                   []int32 // by task, in its lane

	weights []float64 // by task
	balance balance
}

func newCoupling(p *problem) *coupling {
	options := rqcsa.Options{Seed: p.seed}
	c := &coupling{
		engine: rqcsa.NewEngine(p.Instance, options), spare: rqcsa.NewEngine(p.Instance, options), tactics: p.newTactics(), kept: make([]lane, p.Machines),
		byStart: slices.Clone(p.first.Order), index: make([]int32, p.Tasks), weights: make([]float64, p.Tasks), balance: newBalance(p),
	}
	if p.patches {
		c.placed, c.ranks = make([]bool, p.Tasks), make([]float64, p.Tasks)
	}
	return c
}

func (c *chain) loadByReplay(plan model.Plan) {
	c.plan, c.trial = plan.Clone(), plan.Clone()
	if schedule := c.replay(); schedule != nil {
		c.follow(schedule)
	} else {
		c.expired = true // it has been replayed before, so only the time can be up
	}
}

// replay scores the trial. It returns nil once the time is up, or if the replay would never end.
func (c *chain) replay() *model.Schedule {
	c.work += c.replayWork()
	schedule, err := c.engine.Evaluate(c.meter.Context(), c.trial)
	if err != nil {
		return nil
	}
	if value := c.Objective.Value(&schedule.Metrics); search.Better(value, c.bestValue) {
		c.bestValue = value
		c.replayed.Machine = append(c.replayed.Machine[:0], c.trial.Machine...)
		c.replayed.Order = append(c.replayed.Order[:0], c.trial.Order...)
	}
	return schedule
}

// follow makes the lanes those of a replay.
func (c *chain) follow(schedule *model.Schedule) {
	c.keptValue = c.Objective.Value(&schedule.Metrics)
	c.sortByStart(schedule)
	copy(c.machine, schedule.Machine)
	copy(c.releases, schedule.Release)
	c.emptyLanes()
	for _, t := range c.byStart {
		k := c.machine[t]
		e := c.newEntry(t, k)
		e.start, e.finish = schedule.Start[t], schedule.Finish[t]
		c.index[t], c.lanes[k] = int32(len(c.lanes[k])), append(c.lanes[k], e)
	}
	for k, l := range c.lanes {
		c.link(int32(k), 0, len(l))
	}
}

// sortByStart is an insertion sort, unless the order has changed by more than is usual.
func (c *chain) sortByStart(schedule *model.Schedule) {
	order, steps := c.byStart, 16*len(c.byStart)
	for i := 1; i < len(order) && steps > 0; i++ {
		t, j := order[i], i
		for ; j > 0 && schedule.Start[order[j-1]] > schedule.Start[t]; j-- {
			order[j] = order[j-1]
		}
		order[j], steps = t, steps-(i-j)
	}
	if steps <= 0 {
		c.byStart = byStart(order, schedule)
	}
}

// keep fits the guide to the lanes of a replay, and saves them.
func (c *chain) keep(blur float64) {
	c.refresh(blur)
	for k, l := range c.lanes {
		c.kept[k] = append(c.kept[k][:0], l...)
	}
	clear(c.changed)
	c.sampleQueues()
	c.keptSmoothed = c.smoothed(c.keptValue, func(k int) float64 { return c.lanes[k].finish() })
}

func (c *chain) undo() {
	for k, l := range c.kept {
		if c.changed[k] {
			c.lanes[k], c.changed[k] = append(c.lanes[k][:0], l...), false
			for i := range l {
				c.machine[l[i].task] = int32(k)
			}
		}
	}
	c.sampleQueues()
}

func (c *chain) sampleQueues() {
	if c.Objective[model.MAD] > 0 {
		c.work += c.balance.reset(c.lanes, c.releases)
	}
}

// smoothed is a value with the machines' crests in the place of the makespan.
func (c *chain) smoothed(value float64, finish func(k int) float64) float64 {
	if !c.spanCounts {
		return value
	}
	makespan := 0.0
	for k, span := range c.spans {
		value, makespan = value+span.cost(finish(k)), max(makespan, finish(k))
	}
	return value - c.perMakespan*makespan
}
