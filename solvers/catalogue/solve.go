package catalogue

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/rqcsa"
	"github.com/cloudsched/cloudsched/solvers"
	"github.com/cloudsched/cloudsched/solvers/bounds"
)

// Solve runs a solver and scores its answer with the replay.
// If ctx is cancelled it returns the best plan so far, with Stopped set to interrupted.
func Solve(ctx context.Context, problem model.Problem, options Options) (*model.Result, error) {
	if problem.Services != nil {
		return solveServices(ctx, problem.Services, options)
	}
	if problem.Tasks == nil {
		return nil, errors.New("the problem has neither tasks nor services")
	}
	solver, params, err := options.solver("auto")
	if err != nil {
		return nil, err
	}
	return solveTasks(ctx, problem.Tasks, solver, params, options)
}

// Check scores anyone's plan. Of the options it reads Objective, Order, Seed, Bound and History.
func Check(ctx context.Context, in *model.Instance, plan model.Plan, options Options) (*model.Result, error) {
	return solveTasks(ctx, in, givenPlan{plan}, nil, options)
}

type givenPlan struct{ plan model.Plan }

func (givenPlan) Info() solvers.Info { return solvers.Info{Name: "check", Kind: solvers.Heuristic} }

func (g givenPlan) Solve(context.Context, *solvers.Request) (solvers.Solution, error) {
	return solvers.Solution{Plan: g.plan}, nil
}

// run is one solver's work on one task instance.
type run struct {
	Options
	in        *model.Instance
	objective model.Objective
}

func solveTasks(ctx context.Context, in *model.Instance, solver solvers.Solver, params solvers.Params, options Options) (*model.Result, error) {
	r, info := run{Options: options, in: in}, solver.Info()
	if err := options.checkFor(in, info, params); err != nil {
		return nil, err
	}
	if err := r.chooseObjective(ctx); err != nil {
		return nil, err
	}

	meter := solvers.NewMeter(ctx, options.Budget, options.Threads, options.Progress)
	defer meter.Close()
	solution, err := solver.Solve(ctx, &solvers.Request{
		Instance: in, Objective: r.objective, Params: params, Seed: options.Seed, From: options.From, Meter: meter,
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", info.Name, err)
	}
	result := &model.Result{
		Instance: in, Algo: info.Name, Online: solution.Policy != nil && solution.PolicyName == "", Policy: solution.PolicyName,
		Seed: options.Seed, Threads: meter.Threads(),
		Objective: r.objective.String(), Stopped: stopReason(ctx, info.Kind, meter),
		Evaluations: meter.Spent(), Seconds: meter.Elapsed().Seconds(), Trace: meter.Trace(),
	}
	// An interrupted search still has its plan scored.
	if result.Schedule, err = r.replay(context.WithoutCancel(ctx), solution); err != nil {
		return nil, err
	}
	if result.Online {
		result.Seconds = meter.Elapsed().Seconds() // a policy does its work in the replay
	}
	result.Value = r.objective.Value(&result.Schedule.Metrics)
	r.addBound(ctx, result, solution)
	return result, nil
}

func (r *run) makespanBound(ctx context.Context) float64 {
	if r.Bound == 0 {
		r.Bound = bounds.Makespan(ctx, r.in)
	}
	return r.Bound
}

func (r *run) chooseObjective(ctx context.Context) (err error) {
	if r.Objective != "" {
		if r.objective, err = model.ParseObjective(r.Objective); err != nil {
			return &OptionError{err}
		}
		return nil
	}
	// When tasks keep arriving until nearly the end, makespan cannot tell plans apart.
	const lateArrivals = 0.9
	r.objective = model.Objective{model.Makespan: 1}
	if r.in.HasArrivals() && r.in.LastArrival() > lateArrivals*r.makespanBound(ctx) {
		r.objective = model.Objective{model.Flowtime: 1}
	}
	return nil
}

func stopReason(ctx context.Context, kind solvers.Kind, meter *solvers.Meter) model.Stop {
	if ctx.Err() == nil && (kind == solvers.Heuristic || kind == solvers.Online) {
		return model.StopDone
	}
	return meter.Stop()
}

func (r *run) replay(ctx context.Context, solution solvers.Solution) (*model.Schedule, error) {
	options := rqcsa.Options{Seed: r.Seed, Overflow: solution.Overflow, History: r.History}
	if solution.Policy != nil {
		return rqcsa.Run(ctx, r.in, solution.Policy, options)
	}
	plan := solution.Plan
	if r.Order != "" {
		if err := plan.Check(r.in); err != nil {
			return nil, err
		}
		plan.Order = orderRules[model.FoldName(r.Order)](r.in, plan.Machine)
	}
	return rqcsa.Replay(ctx, r.in, plan, options)
}

func (r *run) addBound(ctx context.Context, result *model.Result, solution solvers.Solution) {
	if result.Schedule.Metrics.Dropped > 0 {
		return // a bound holds only for doing all the work
	}
	if solution.Optimal && r.Order == "" {
		result.Bound, result.Stopped = result.Value, model.StopOptimal
		return
	}
	result.Bound = solution.Bound
	if r.objective.Only(model.Makespan) && (result.Bound == 0 || r.Bound > 0) {
		result.Bound = max(result.Bound, r.objective[model.Makespan]*r.makespanBound(ctx))
	}
	// The bound and the replay add the same times in different orders.
	const rounding = 1e-9
	if math.Abs(result.Value-result.Bound) <= rounding*result.Value {
		result.Bound = result.Value
	}
}
