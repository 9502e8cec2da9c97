package catalogue

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers"
)

// Options are the settings of one run. Zero values are defaults.
type Options struct {
	// Algo names the solver; the default is auto, or mg1 for a service instance.
	Algo   string
	Params map[string]string
	// Objective is a metric, or weights such as "makespan=1,cost=0.5". The default is makespan,
	// or flowtime where the last arrival is past 90% of the makespan's bound.
	Objective string
	// Order replaces the plan's order with "shortest" or "arrival".
	Order  string
	Seed   uint64
	Budget solvers.Budget
	// Threads defaults to all cores. Without a time limit it does not change the plan.
	Threads int
	// From is a plan for a search to start from.
	From *model.Plan
	// Bound is the instance's bounds.Makespan, for a caller that makes many runs and has it already.
	Bound float64
	// Requests is the number of requests that a service instance is sampled into; the default is 200,000.
	Requests int
	// History keeps queue lengths and outages in the schedule.
	History bool
	// Progress is called a few times a second during a search.
	Progress func(solvers.Progress)
}

// OptionError is a mistake in the Options, as opposed to one in the instance or a failed run.
type OptionError struct{ Err error }

func (e *OptionError) Error() string { return e.Err.Error() }
func (e *OptionError) Unwrap() error { return e.Err }

var orderRules = map[string]func(in *model.Instance, machine []int32) []int32{
	"shortest": (*model.Instance).ShortestFirst,
	"arrival":  func(in *model.Instance, _ []int32) []int32 { return in.ArrivalOrder() },
}

// Check finds the mistakes that show without an instance, as an *OptionError.
func (o Options) Check() error {
	_, _, err := o.solver("")
	return err
}

// CheckFor finds the mistakes that Solve would find for a problem, without running a solver.
func (o Options) CheckFor(problem model.Problem) error {
	if problem.Services != nil {
		_, err := newServiceRun(problem.Services, o)
		return err
	}
	solver, params, err := o.solver("auto")
	if err != nil {
		return err
	}
	if _, err := model.ParseObjective(cmp.Or(o.Objective, "makespan")); err != nil {
		return &OptionError{err}
	}
	return o.checkFor(problem.Tasks, solver.Info(), params)
}

// solver finds the solver and checks its parameters. With no name and no fallback there is none yet.
func (o Options) solver(fallback string) (solvers.Solver, solvers.Params, error) {
	if o.Budget.Evals < 0 || o.Budget.Time < 0 || o.Threads < 0 {
		return nil, nil, &OptionError{errors.New("evals, time and threads must not be negative")}
	}
	name := cmp.Or(o.Algo, fallback)
	if name == "" {
		return nil, nil, nil
	}
	solver, err := Find(name)
	if err != nil {
		return nil, nil, &OptionError{err}
	}
	params, err := solver.Info().ParseParams(o.Params)
	if err != nil {
		return nil, nil, &OptionError{err}
	}
	return solver, params, nil
}

func (o Options) checkFor(in *model.Instance, info solvers.Info, params solvers.Params) error {
	switch {
	case o.Order != "" && orderRules[model.FoldName(o.Order)] == nil:
		return &OptionError{fmt.Errorf("unknown order %q: use shortest or arrival", o.Order)}
	case model.FoldName(o.Order) == "shortest" && info.Kind == solvers.Online:
		return &OptionError{fmt.Errorf("%s is an online policy: it takes tasks in arrival order, and has no plan to reorder", info.Name)}
	case o.Order != "" && params.Bool("react"):
		return &OptionError{fmt.Errorf("with react=true %s may answer with a policy, which has no plan to reorder", info.Name)}
	case o.From == nil:
		return nil
	case info.Kind != solvers.Search:
		return &OptionError{fmt.Errorf("%s is not a search, so it cannot start from a plan", info.Name)}
	}
	if err := o.From.Check(in); err != nil {
		return fmt.Errorf("warm start: %w", err)
	}
	return nil
}
