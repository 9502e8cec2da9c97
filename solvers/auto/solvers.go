// Package auto holds the default solver. It solves exactly what can be, and otherwise builds
// several plans by rule and improves the best with the shared search.
package auto

import (
	"context"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers"
	"github.com/cloudsched/cloudsched/solvers/auto/makespan"
)

// Solvers lists the solvers of this package.
func Solvers() []solvers.Solver { return []solvers.Solver{auto{}} }

type auto struct{}

func (auto) Info() solvers.Info {
	return solvers.Info{
		Name: "auto", Kind: solvers.Search, Source: "ours", Seeded: true,
		Summary: "The best plan that we can find, with a bound on how good it is",
		Details: "The makespan of a plain instance has its own search. L-BFGS on a soft minimum finds a price for each machine's time, " +
			"which gives the LP bound and shows the few machines on which each task wastes little. " +
			"For a matrix of times, belief propagation over those pairs seeks a plan under a target: each machine counts its ways to end in time with a knapsack table, " +
			"and reinforcement hardens the tasks' odds into a plan. A near miss is repaired and annealed, and after a failure the next attempt asks for less. " +
			"For lengths and speeds, longest-first is followed by exact repacking of two or more machines at a time. " +
			"That exact search proves small instances optimal, to a relative 1e-9, and a knapsack relaxation proves optima above the LP bound where times are whole numbers. " +
			"Without a time limit this search uses at most two cores.\n\n" +
			"Cost alone is solved exactly unless tasks are redirected or machines fail. " +
			"So is any weighted sum of flowtime, wait and cost on a plain instance, and on a batch of one-core tasks that share machines by time, with no quantum and no limit of queue or memory: " +
			"at any size for lengths and speeds, " +
			"and otherwise as an assignment problem, unless that would outlast the time limit or, without one, a billion steps. Neither counts evaluations. " +
			"A batch of one-core tasks on machines of several cores is solved as a plain instance with a machine for each core, " +
			"and unless energy counts, a batch's sleeping machines as ones that are ready late. " +
			"Where all plans fit in the budget, it tries them all. " +
			"Otherwise it builds plans by the list heuristics, the online policies and dispatch rules that suit the objective, " +
			"scores them with the replay, and anneals the best over machines and order. It stops early at its lower bound. " +
			"Where long queues keep their order, as under queue limits or time sharing, one rule learns a toll for each machine's time, which parts light tasks from heavy ones. " +
			"Under the overflow rule fsqsm, another chooses inside the replay among the machines that have room, so that no task of its plan is redirected. " +
			"For flowtime and wait, a task of a workflow is ranked together with the short tasks that it releases.\n\n" +
			"That annealing holds each machine's tasks in the order of their starts, each with the cost of delaying it, and so refuses most moves from their neighbours alone. " +
			"It moves, swaps and exchanges runs of tasks, most often near those that are late, last or waiting. An evaluation is one move. " +
			"With precedence, redirected tasks, queues of no slots, time sharing with a quantum or a limit, or mad in the objective, those costs are estimates: " +
			"it then makes a number of moves, and one replay, which is the evaluation, keeps or undoes them all. " +
			"Where the estimates are poor it replays single random changes instead. " +
			"It turns to the moves of sa where machines fail, where the order of over 100 tasks needs no search, and mostly where machines have thousands of tasks each. " +
			"Past 262,144 tasks it anneals only if it is given a budget. " +
			"Where machines fail, it scores plans on draws of its own, and drops one as soon as it is clearly behind. " +
			"Before it anneals, it solves the instance once more without failures, with the times that the tasks should expect; there one evaluation for each draw counts as one. " +
			"It keeps the annealed plan only if that also wins on fresh draws. " +
			"It takes the tasks in order of id, so without a time limit the order of a file's rows does not change the plan.\n\n" +
			"A plan can neither react to a failure nor keep a task at the interface, and a policy can. With react=true, up to half of the budget goes to policies " +
			"where machines fail, sleep, share their cores by time or have queue limits, or where mad counts. " +
			"auto tries the online policies and its own, dispatch, in which the waiting tasks choose by priority, each the machine where it adds least to the objective, or wait for it. " +
			"The priorities and terms of dispatch are tuned on the instance, so it has seen later arrivals, but never the failures that it is scored on. " +
			"The result names the policy if one is the answer. Its schedule is then a record of one run, which check may score differently.",
		Params: []solvers.Param{
			solvers.Bool("react", false, "true lets auto answer with a policy in place of a plan"),
		},
	}
}

func (auto) Solve(ctx context.Context, request *solvers.Request) (solvers.Solution, error) {
	if request.Params.Bool("react") && policyMayGain(request.Instance, request.Objective) {
		return planOrReact(ctx, request)
	}
	return bestPlan(ctx, request)
}

func bestPlan(ctx context.Context, request *solvers.Request) (solvers.Solution, error) {
	return solveRestated(ctx, request, inOrderOfID, wokenAtOnce, coreByCore)
}

// restater returns nil where it does not apply.
type restater func(*solvers.Request) (*restatement, error)

// restatement is an instance with the same optimum as another, and the way between their plans.
type restatement struct {
	instance    *model.Instance
	there, back func(model.Plan) model.Plan
}

// solveRestated solves what is left of a request once each restater has had its turn.
func solveRestated(ctx context.Context, request *solvers.Request, restaters ...restater) (solvers.Solution, error) {
	if len(restaters) == 0 {
		return solve(ctx, request)
	}
	r, err := restaters[0](request)
	if err != nil {
		return solvers.Solution{}, err
	}
	if r == nil {
		return solveRestated(ctx, request, restaters[1:]...)
	}
	restated := *request
	restated.Instance = r.instance
	if request.From != nil {
		restated.From = new(r.there(withOrder(*request.From)))
	}
	solution, err := solveRestated(ctx, &restated, restaters[1:]...)
	if err == nil {
		solution.Plan = r.back(withOrder(solution.Plan))
	}
	return solution, err
}

func withOrder(plan model.Plan) model.Plan {
	if plan.Order == nil {
		plan.Order = model.Identity(len(plan.Machine))
	}
	return plan
}

func solve(ctx context.Context, request *solvers.Request) (solvers.Solution, error) {
	in, objective := request.Instance, request.Objective
	if in.Plain() && objective.Only(model.Makespan) {
		unweighted := *request
		unweighted.Objective = model.Objective{model.Makespan: 1}
		request.Meter.Weigh(objective[model.Makespan])
		solution, err := makespan.Solve(ctx, &unweighted)
		solution.Bound *= objective[model.Makespan]
		return solution, err
	}
	w := newWeights(in, objective)
	if costIsSeparable(in, objective) {
		plan, whole := cheapestPlan(request.Meter.Context(), in)
		if whole {
			return solvers.Solution{Plan: plan, Optimal: true}, nil
		}
	}
	if w.linear && delaysGoByRank(in) {
		if plan, solved := leastFlowtime(request.Meter, in, w); solved {
			return solvers.Solution{Plan: plan, Optimal: true}, nil
		}
	}
	return buildAndImprove(ctx, request, w), nil
}
