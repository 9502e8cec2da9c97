package auto

import (
	"context"
	"slices"
	"time"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers"
)

// trySteady solves the instance as if no machine failed, and each task took as long as it should expect.
// That search has no draws to fit, and makes thousands of moves in the time of one replay on all draws.
// It returns the search's evaluations, of which one for each draw counts as one.
func (p *portfolio) trySteady() (spent int64) {
	if !p.steadyPays() {
		return 0
	}
	in, objective, err := steady(p.newTariff(p.tuned), p.w.Objective, p.best.plan)
	if err != nil {
		return 0
	}
	const share, mostEvals = 0.4, 1 << 50 // of what is left
	meter, draws := p.request.Meter, int64(len(p.seeds))
	budget := meter.Budget()
	if budget.Time > 0 {
		budget.Time = max(time.Duration(share*float64(budget.Time-meter.Elapsed())), 1)
	}
	if budget.Evals > 0 {
		budget.Evals = max(int64(share*float64(min(meter.Remaining(), mostEvals)*draws)), 1)
	}
	own := solvers.NewMeter(meter.Context(), budget, meter.Threads(), nil)
	defer own.Close()
	solve := func(ctx context.Context) answer {
		solution, _ := bestPlan(ctx, &solvers.Request{Instance: in, Objective: objective, Seed: p.request.Seed, From: &p.best.plan, Meter: own})
		return answer{plan: solution.Plan}
	}
	for _, result := range p.build(solve, 1) {
		p.keep(result)
	}
	return own.Spent() / draws
}

// steadyPays is false where the failures themselves decide where tasks go or how many wait,
// and where the matrix of expected times is too large.
func (p *portfolio) steadyPays() bool {
	const mostTimes, perTime = 1 << 22, 40 * time.Nanosecond
	in, meter := p.in, p.request.Meter
	times := in.NumTasks() * in.NumMachines()
	if !in.HasFailures() || in.Redirects() || p.w.Objective[model.MAD] > 0 || times > mostTimes || p.atFloor() || meter.Done() {
		return false
	}
	limit := meter.Budget().Time
	return limit == 0 || time.Duration(times)*perTime+p.replayTime < (limit-meter.Elapsed())/2
}

// steady restates a tariff's instance with expected times for run times. Two things then change.
// Repairs are inside those times but are not charged for, so prices and power shrink by their share.
// And time lost to failures no longer counts as waiting, so it is priced, at its share under the given plan.
func steady(f *tariff, objective model.Objective, plan model.Plan) (*model.Instance, model.Objective, error) {
	n, m := f.in.NumTasks(), f.in.NumMachines()
	spec, buffer := f.in.Spec, make([]float64, m)
	spec.Machines, spec.Tasks = slices.Clone(spec.Machines), reorderTasks(f.in, model.Identity(n), model.Identity(n))
	tasks := &spec.Tasks
	tasks.ID, tasks.Length, tasks.Row, tasks.Input, tasks.Output, tasks.Times = nil, nil, nil, nil, nil, make([]float64, 0, n*m)
	lost, coreSeconds := make([]float64, m), make([]float64, m)
	for t, k := range plan.Machine {
		times := f.expectedTimes(t, buffer)
		tasks.Times = append(tasks.Times, times...)
		lost[k] += times[k] - f.in.RunTime(t, int(k))
		coreSeconds[k] += times[k] * float64(f.in.Cores(t))
	}
	for k := range spec.Machines {
		machine, upShare := &spec.Machines[k], 1/(1+f.failures[k].repair/f.failures[k].meanUpTime)
		lostShare := 1 - upShare
		if coreSeconds[k] > 0 {
			lostShare = lost[k] / coreSeconds[k]
		}
		machine.Failure, machine.Bandwidth = nil, 0
		machine.Price = machine.Price*upShare*objective[model.Cost] + lostShare*objective[model.Wait]/float64(n)
		machine.Power.Busy = machine.Power.Idle + upShare*(machine.Power.Busy-machine.Power.Idle)
	}
	if objective[model.Wait]+objective[model.Cost] > 0 {
		objective[model.Cost] = 1
	}
	in, err := model.New(spec)
	return in, objective, err
}
