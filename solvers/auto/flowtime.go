package auto

import (
	"context"
	"math"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers"
	"github.com/cloudsched/cloudsched/solvers/list"
)

// leastFlowtime minimises the linear part of an objective where delays go by rank, if it can within the time.
// The cost of a task in a slot then does not depend on the other slots, and the job is to match tasks with slots.
func leastFlowtime(meter *solvers.Meter, in *model.Instance, w *weights) (plan model.Plan, solved bool) {
	match := matchTimes
	if in.Uniform() {
		match = matchSpeeds
	}
	if plan.Machine = match(meter, in, w); plan.Machine == nil {
		return plan, false
	}
	plan.Order = in.ShortestFirst(plan.Machine)
	return plan, true
}

// matchTimes returns each task's machine in the best matching. Its time is up to quadratic, and it
// returns nil as soon as that foretells the end of the time limit or, without one, about 20 seconds.
func matchTimes(meter *solvers.Meter, in *model.Instance, w *weights) []int32 {
	const mostTasks, mostWork = 1 << 18, 1 << 30
	n := in.NumTasks()
	if n > mostTasks {
		return nil
	}
	m, began := newMatching(in, w), meter.Elapsed()
	for i, t := range list.Descending(shortestRunTimes(in)) {
		used := float64(m.work) / mostWork
		if limit := meter.Budget().Time; limit > 0 {
			used = float64(meter.Elapsed()-began) / float64(limit-began)
		}
		const telling = 0.05 // of what is allowed
		if done := float64(i+1) / float64(n); meter.Expired() || used > max(telling, done*done) {
			return nil
		}
		m.add(t)
	}
	return m.machines()
}

// fillSlots gives each task, the longest first, the free slot that is cheapest for it.
// That is the best matching for lengths and speeds, and near it where times are nearly such.
func (l *workload) fillSlots(ctx context.Context) model.Plan {
	in, buffer := l.in, make([]float64, l.in.NumMachines())
	plan, rates := model.Plan{Machine: make([]int32, in.NumTasks())}, make([]float64, in.NumMachines())
	filled := make([]int, in.NumMachines())
	for k := range rates {
		rates[k] = l.w.slotRate(in, k, 0)
	}
	for _, t := range list.Descending(l.sizes) {
		if ctx.Err() != nil {
			return model.Plan{}
		}
		best, least := 0, math.Inf(1)
		for k, time := range in.RunTimes(int(t), buffer) {
			if pay := rates[k]*time + l.w.perWait*in.Machines[k].Ready; pay < least {
				best, least = k, pay
			}
		}
		plan.Machine[t] = int32(best)
		filled[best]++
		rates[best] = l.w.slotRate(in, best, filled[best])
	}
	plan.Order = in.ShortestFirst(plan.Machine)
	return plan
}

func shortestRunTimes(in *model.Instance) []float64 {
	times := make([]float64, in.NumTasks())
	for t := range times {
		times[t] = in.ShortestRunTime(t)
	}
	return times
}
