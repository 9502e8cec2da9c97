package auto

import (
	"context"
	"slices"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/rqcsa"
	"github.com/cloudsched/cloudsched/solvers"
	"github.com/cloudsched/cloudsched/solvers/costing"
	"github.com/cloudsched/cloudsched/solvers/list"
	"github.com/cloudsched/cloudsched/solvers/online"
)

// builder makes a plan, or one with no machines if it cannot or ctx ends.
type builder func(ctx context.Context) model.Plan

// rule is one way to build a plan, with the terms that are worth a try, the likeliest first.
type rule struct {
	build  func(context.Context, terms) model.Plan
	ladder []terms
}

// recipe is a rule on certain terms.
type recipe struct {
	*rule
	terms
}

func (r recipe) builder() builder {
	return func(ctx context.Context) model.Plan {
		return r.build(ctx, r.terms)
	}
}

// rules lists ours, the likeliest to win first.
func (p *portfolio) rules() []rule {
	in := p.in
	// A tariff looks at every machine for every task, and mct need not.
	if p.buildWork() > affordableWork {
		order := p.orders[0]
		if in.HasArrivals() {
			order = in.ArrivalOrder()
		}
		return []rule{{func(ctx context.Context, _ terms) model.Plan { return list.MCTInOrder(ctx, in, order) }, []terms{{}}}}
	}
	var assigned, dispatched []rule
	orders := p.orders
	if in.HasArrivals() {
		assigned, orders = []rule{p.assigning(in.ArrivalOrder())}, append(slices.Clone(orders), in.ArrivalOrder())
	}
	for _, order := range orders {
		if dispatched = append(dispatched, p.dispatching(order)); !in.HasArrivals() {
			assigned = append(assigned, p.assigning(order))
		}
	}
	if in.Plain() {
		return assigned
	}
	if in.Redirects() { // only they heed the queues' room
		return append(assigned, dispatched...)
	}
	return append(dispatched, assigned...)
}

func (p *portfolio) assigning(order []int32) rule {
	return rule{func(ctx context.Context, t terms) model.Plan { return p.newTariff(t).assign(ctx, order) }, p.ladder(1, 0.5, 2, 0.2, 5, 16)}
}

// dispatching starts with little patience, since a task that waits is passed by others that the
// dispatcher does not foresee.
func (p *portfolio) dispatching(order []int32) rule {
	patiences := []float64{0.1, 0.03, 0.3, 1, 2, 6}
	if p.in.Tasks.Times != nil { // a machine that is slow for one task is fast for another
		patiences = []float64{1, 2, 0.3, 6, 20, 0.1}
	}
	build := func(ctx context.Context, t terms) model.Plan {
		return dispatch(ctx, p.newTariff(t), order, p.lookahead())
	}
	return rule{build, p.ladder(patiences...)}
}

func (p *portfolio) ladder(patiences ...float64) (all []terms) {
	if p.in.NumMachines() == 1 {
		return []terms{{patience: 1, haste: 1}}
	}
	if slices.Max(p.w.perCoreSecond) == 0 || p.w.perMakespan == 0 {
		for _, patience := range patiences {
			all = append(all, terms{patience: patience, haste: 1})
		}
		return all
	}
	for _, haste := range []float64{0.3, 1, 0.1, 0.03} {
		all = append(all, terms{patience: patiences[0], haste: haste}, terms{patience: patiences[1], haste: haste})
	}
	for _, slack := range []float64{1, 1.15, 0.9, 1.4, 2, 4} {
		all = append(all, terms{patience: 1, haste: 1, target: slack * p.span})
	}
	return all
}

// lookahead keeps a dispatcher to a small share of the time.
func (p *portfolio) lookahead() lookahead {
	n, m, affordable := p.in.NumTasks(), p.in.NumMachines(), 1<<27 // run times to look at
	if limit := p.request.Meter.Budget().Time; limit > 0 {
		affordable = int(min(int64(affordable), limit.Nanoseconds()/256))
	}
	window := 2 * m
	if p.in.Tasks.Cores != nil || p.in.Tasks.Memory != nil {
		window += 256 // a narrow task far back may fill a gap
	}
	const fewest = 2
	return lookahead{window: min(window, max(16*affordable/n, fewest)), meanRefusals: max(affordable/(n*(m+4)), fewest)}
}

// borrowed lists the other solvers' plans, so that none of them is better than ours.
func (p *portfolio) borrowed() (first, rest []builder) {
	const fewTasks = 4096 // for methods whose time may be quadratic
	few := p.in.NumTasks() <= fewTasks
	if p.in.Plain() && p.w.perWait > 0 && !p.w.linear && (p.in.Uniform() || p.in.NumTasks() <= fewTasks/8) {
		first = append(first, func(context.Context) model.Plan {
			plan, _ := leastFlowtime(p.request.Meter, p.in, p.w)
			return plan
		})
	}
	for _, solver := range slices.Concat(online.Solvers(), list.Solvers(), costing.Solvers()) {
		switch info := solver.Info(); {
		case info.Name == "mct" || (!few && (info.Name == "maxmin" || info.Name == "sufferage")):
		case (info.Name == "random" || info.Name == "round-robin") && p.in.HasQueueLimits(): // they resend lost tasks again and again
		case info.Name == "minmin" || (few && (info.Name == "met" || (info.Name == "abc" && p.w.Objective[model.Cost] > 0))) || (info.Kind == solvers.Online && p.w.Objective[model.MAD] > 0):
			first = append(first, p.borrow(solver))
		default:
			rest = append(rest, p.borrow(solver))
		}
	}
	return first, rest
}

// borrow makes a builder of a solver. A policy's plan is where and when it started the tasks.
func (p *portfolio) borrow(solver solvers.Solver) builder {
	return func(ctx context.Context) model.Plan {
		request := *p.request
		params, err := solver.Info().ParseParams(nil)
		if request.Params = params; err != nil {
			return model.Plan{}
		}
		solution, err := solver.Solve(ctx, &request)
		if err != nil || solution.Policy == nil {
			return solution.Plan
		}
		schedule, err := rqcsa.Run(ctx, p.in, solution.Policy, rqcsa.Options{Seed: judgeSeeds(&request)[0], Overflow: solution.Overflow})
		if err != nil || schedule.Metrics.Dropped > 0 {
			return model.Plan{}
		}
		return model.Plan{Machine: schedule.Machine, Order: model.SortedBy(schedule.Start)}
	}
}
