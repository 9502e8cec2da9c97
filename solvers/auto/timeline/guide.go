package timeline

import (
	"math"

	"github.com/cloudsched/cloudsched/solvers/search"
)

// guide is the objective as a sum of convex costs, one for each task's finish and one for each
// machine's. The last finish of all, and that of a job, are no such sum: crests stand in for them.
type guide struct {
	perFinish              float64
	perRun                 float64 // beyond what perFinish counts
	perCoreSecond          []float64
	fees                   []float64 // by machine, for each task
	limits                 []limit   // by task; nil where all tasks' finishes cost the same
	jobCurvature, jobWidth float64
	spans                  []crest // by machine
	span, perMakespan      float64 // the makespan at the last refresh, and its rate

	machineShares, taskShares []float64 // for search.Levels; the latter job by job
	finishes                  []float64
}

// limit is what a task's finish costs beyond perFinish.
type limit struct {
	due, perLateness float64
	jobLevel         float64
	// For the tasks that come after it, each second costs pull, and perDelay more once they would have started.
	pull, needed, perDelay float64
}

// crest charges curvature x the square of what a finish is above the level. Further above than
// its width it is as steep as the objective, and no steeper.
type crest struct{ level, curvature, width float64 }

func above(time, level float64) float64 {
	over := time - level
	return (over + math.Abs(over)) / 2 // no branch to mispredict
}

func (c crest) cost(finish float64) float64 {
	over := above(finish, c.level)
	beyond := above(over, c.width)
	return c.curvature * (over - beyond) * (over + beyond)
}

func (c crest) slope(finish float64) float64 {
	over := above(finish, c.level)
	return 2 * c.curvature * (over - above(over, c.width))
}

// toLevels turns finishes into the levels of their crests. One that stands far above the others
// gains all the way down to the next.
func toLevels(finishes, shares []float64, width float64) {
	last, next := 0, 0.0
	for i, finish := range finishes[1:] {
		if next = max(next, min(finish, finishes[last])); finish > finishes[last] {
			last = i + 1
		}
	}
	search.Levels(finishes, shares, width, learning)
	finishes[last] = min(finishes[last], next)
}

func newGuide(p *problem) guide {
	in := p.Instance
	g := guide{
		perRun: p.PerRun - p.PerWait, perCoreSecond: p.PerCoreSecond, fees: make([]float64, p.Machines), spans: make([]crest, p.Machines),
		machineShares: make([]float64, p.Machines),
	}
	if p.jobs != nil {
		g.taskShares = make([]float64, p.Tasks)
	}
	if p.PerLateness+p.PerJobtime > 0 || in.HasPrecedence() {
		g.limits = make([]limit, p.Tasks)
		for t := range g.limits {
			if due := in.Deadline(t); due <= math.MaxFloat64 {
				g.limits[t] = limit{due: due, perLateness: p.PerLateness * in.Priority(t)}
			}
		}
	}
	return g
}

// cost is what a task adds to the guide on machine k.
func (g *guide) cost(e *entry, k int32) float64 {
	cost := g.fees[k] + g.perFinish*(e.finish-e.arrival) + (g.perRun+g.perCoreSecond[k]*float64(e.cores))*e.time
	if g.limits != nil {
		limit := &g.limits[e.task]
		cost += limit.perLateness*above(e.finish, limit.due) + crest{limit.jobLevel, g.jobCurvature, g.jobWidth}.cost(e.finish) +
			limit.pull*e.finish + limit.perDelay*above(e.finish, limit.needed)
	}
	return cost
}

// weight is the derivative of cost by the task's finish.
func (g *guide) weight(e *entry) float64 {
	if g.limits == nil {
		return g.perFinish
	}
	limit := &g.limits[e.task]
	weight := g.perFinish + limit.pull + crest{limit.jobLevel, g.jobCurvature, g.jobWidth}.slope(e.finish)
	if e.finish > limit.due {
		weight += limit.perLateness
	}
	return weight
}

// refresh fits the guide to the current plan, and costs every lane again under it.
func (c *chain) refresh(blur float64) {
	// width goes from the sharpest to the widest, in mean run times, as the blur goes from 0 to 1.
	width := func(sharpest, widest float64) float64 { return c.meanTime * sharpest * math.Pow(widest/sharpest, blur) }
	const room = 0.01 // finishing early leaves room for tasks that would be late
	c.perFinish = c.PerWait + blur*blur*room*c.PerLateness
	if c.spanCounts {
		c.levelMachines(width(0.02, c.spell/2) * float64(c.Machines))
	}
	if c.jobs != nil {
		c.levelJobs(c.slowdown * width(0.1, 3))
	}
	c.shareWakeTimes(3 * blur * blur)
	if c.Instance.HasPrecedence() {
		c.weighSuccessors()
	}
	for k, l := range c.lanes {
		for i := range l {
			l[i].cost = c.cost(&l[i], int32(k))
		}
		c.link(int32(k), 0, len(l))
	}
	if !c.coupled {
		c.addUp()
	}
	c.findFocus()
	c.work += refreshWork * int64(c.Tasks)
}

// shareWakeTimes charges the wait for a machine to wake to all its tasks. Otherwise no single
// move would gain by taking one away, and the machine would never be left asleep.
// Where run times count as much as waits, a machine mostly earns its wake, and the fee would only mislead.
func (c *chain) shareWakeTimes(weight float64) {
	for k, l := range c.lanes {
		if wake := c.Instance.Machines[k].Wake; wake != nil {
			c.fees[k] = weight * (c.PerWait - c.PerRun) * *wake / float64(max(len(l), 1))
		}
	}
}

const learning = 0.1 // of search.Levels

func (c *chain) levelMachines(width float64) {
	c.finishes = c.finishes[:0]
	for _, l := range c.lanes {
		c.finishes = append(c.finishes, l.finish())
	}
	c.span, c.perMakespan = c.makespan(), c.makespanRate()
	curvature := c.perMakespan / (2 * width)
	toLevels(c.finishes, c.machineShares, width)
	for k, level := range c.finishes {
		c.spans[k] = crest{level, curvature, width}
	}
}

func (c *chain) levelJobs(width float64) {
	c.noteFinishes()
	c.jobCurvature = c.PerJobtime / float64(len(c.jobs)) / (2 * width)
	c.jobWidth = width
	shares := c.taskShares
	for _, tasks := range c.jobs {
		levels := c.jobFinishes(tasks)
		toLevels(levels, shares, width)
		for i, level := range levels {
			c.limits[tasks[i]].jobLevel = level
		}
		shares = shares[len(tasks):]
	}
}
