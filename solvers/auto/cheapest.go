package auto

import (
	"context"
	"math"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers/list"
)

// cheapestPlan gives each task its cheapest machine, and of several the one where it finishes first.
// The plan is whole unless ctx ended.
func cheapestPlan(ctx context.Context, in *model.Instance) (plan model.Plan, whole bool) {
	p, buffer := list.NewPlanner(ctx, in), make([]float64, in.NumMachines())
	var cheapest []int32
	if in.Uniform() { // the same machines are cheapest for all
		cheapest = cheapestOf(in, unitRunTimes(in), nil)
	}
	plan = p.Assign(in.ArrivalOrder(), func(t int) int {
		if !in.Uniform() {
			cheapest = cheapestOf(in, in.RunTimes(t, buffer), cheapest[:0])
		}
		if len(cheapest) == in.NumMachines() {
			return p.Earliest(t)
		}
		best, earliest := 0, math.Inf(1)
		for _, k := range cheapest {
			if finish := p.Completion(t, int(k)); finish < earliest {
				best, earliest = int(k), finish
			}
		}
		return best
	})
	return plan, ctx.Err() == nil
}

// cheapestOf appends the machines on which those run times cost least.
func cheapestOf(in *model.Instance, runTimes []float64, cheapest []int32) []int32 {
	least := math.Inf(1)
	for k, time := range runTimes {
		cost := time * in.Machines[k].Price
		if time > math.MaxFloat64 || !model.NotAfter(cost, least) {
			continue
		}
		if !model.NotAfter(least, cost) {
			least, cheapest = cost, cheapest[:0]
		}
		cheapest = append(cheapest, int32(k))
	}
	return cheapest
}

// unitRunTimes is how long a length of 1 takes on each machine.
func unitRunTimes(in *model.Instance) []float64 {
	times := make([]float64, in.NumMachines())
	for k, machine := range in.Machines {
		times[k] = 1 / machine.Speed
	}
	return times
}

// costIsSeparable reports whether cost alone counts, and each task runs once and where it is sent.
func costIsSeparable(in *model.Instance, objective model.Objective) bool {
	return objective.Only(model.Cost) && !in.Redirects() && !in.HasFailures()
}
