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

// loans are other solvers' plans, in the order of their turns. The foremost go before our own rules, none of which aims at mad.
type loans struct{ foremost, likely, minMin, rest []builder }

// borrowed lists the other solvers' plans, so that none of them is better than ours.
func (p *portfolio) borrowed() (l loans) {
	const fewTasks = 4096 // for methods whose time may be quadratic
	few := p.in.NumTasks() <= fewTasks
	ranked := p.w.perWait > 0 && delaysGoByRank(p.in)
	if ranked && !p.w.linear && (p.in.Uniform() || p.in.NumTasks() <= fewTasks/8) {
		l.likely = append(l.likely, func(context.Context) answer {
			plan, _ := leastFlowtime(p.request.Meter, p.in, p.w)
			return answer{plan: plan}
		})
	}
	if ranked && !p.in.Uniform() {
		l.likely = append(l.likely, func(ctx context.Context) answer { return answer{plan: p.fillSlots(ctx)} })
	}
	waits, charges := p.w.Objective[model.Wait] > 0, p.w.Objective[model.Cost]+p.w.Objective[model.Energy] > 0
	likely := map[string]bool{"olb": waits, "fpltf": waits, "met": few || charges, "abc": charges, "greedy": charges}
	for _, solver := range slices.Concat(online.Solvers(), list.Solvers(), costing.Solvers()) {
		switch info := solver.Info(); {
		case info.Name == "mct" || (!few && (info.Name == "maxmin" || info.Name == "sufferage")):
		case p.resendsOften(info):
		case info.Name == "minmin":
			l.minMin = append(l.minMin, p.borrow(solver))
		case info.Name == "fsqsm" && p.w.Objective[model.MAD] > 0:
			l.foremost = append(l.foremost, p.borrow(solver))
		case likely[info.Name] || (info.Kind == solvers.Online && p.w.Objective[model.MAD] > 0):
			l.likely = append(l.likely, p.borrow(solver))
		default:
			l.rest = append(l.rest, p.borrow(solver))
		}
	}
	return l
}

// resendsOften reports whether a policy would lose tasks again and again, at full queues or in long ones that fail.
func (p *portfolio) resendsOften(info solvers.Info) bool {
	const longQueue = 50 // tasks
	if p.in.HasQueueLimits() {
		return info.Name == "random" || info.Name == "round-robin"
	}
	return p.in.HasFailures() && p.queueDepth > longQueue && info.Kind == solvers.Online && info.Name != "reliable" && info.Name != "auction"
}

// borrow makes a builder of a solver. A policy's plan has the machines of its run, and the order that best repeats it.
func (p *portfolio) borrow(solver solvers.Solver) builder {
	return func(ctx context.Context) answer {
		solution := solveByDefault(ctx, solver, *p.request)
		if solution.Policy == nil {
			return answer{plan: solution.Plan}
		}
		schedule, err := play(ctx, p.in, solution, p.seeds[0])
		if err != nil || schedule.Metrics.Dropped > 0 {
			return answer{}
		}
		if p.in.HasQueueLimits() && !p.in.HasFailures() && !defers(solution.Policy) {
			return answer{plan: model.Plan{Machine: schedule.Machine, Order: slices.Clone(schedule.Plan.Order)}}
		}
		return answer{plan: model.Plan{Machine: schedule.Machine, Order: model.SortedBy(schedule.Start)}}
	}
}

// defers reports whether a policy may keep a task from a queue that has room. If not, only its own
// order repeats its run under queue limits, since that decides who gets a slot.
func defers(policy rqcsa.Policy) bool {
	_, manages := policy.(rqcsa.Manager)
	return manages || rqcsa.TraitsOf(policy).NoQueues
}

// solveByDefault runs another solver with its default parameters. The solution is empty if that fails.
func solveByDefault(ctx context.Context, solver solvers.Solver, request solvers.Request) (solution solvers.Solution) {
	var err error
	if request.Params, err = solver.Info().ParseParams(nil); err == nil {
		solution, _ = solver.Solve(ctx, &request)
	}
	return solution
}
