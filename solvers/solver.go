// Package solvers defines what a solver is: its interface, its parameters, its budget and its
// random numbers. The solvers live in the packages below it, and package catalogue runs them.
package solvers

import (
	"context"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/mg1"
	"github.com/cloudsched/cloudsched/model/rqcsa"
)

// Solver makes a plan, or a policy, for an instance. It keeps no state between calls.
type Solver interface {
	Info() Info
	// Solve returns a whole, valid solution even when the budget runs out or ctx is cancelled.
	Solve(ctx context.Context, request *Request) (Solution, error)
}

// Kind is the way in which a solver reaches its answer.
type Kind string

// The kinds of solver.
const (
	Heuristic Kind = "heuristic" // builds one plan and ignores the budget
	Search    Kind = "search"    // improves plans until the budget ends
	Online    Kind = "online"    // decides as tasks are released
	Routing   Kind = "routing"   // splits streams of requests
	External  Kind = "external"  // another program
)

// Info describes a solver to the help, the manual and the benchmark runner.
type Info struct {
	Name    string
	Aliases []string
	Kind    Kind
	Summary string // one line
	Source  string // the paper and section, or "ours"
	Details string // the rule, and where it fills a gap in its source or departs from it
	Params  []Param
	Seeded  bool // its answer depends on the seed
}

// Request is one run of a solver.
type Request struct {
	Instance *model.Instance
	// Services is set, for a routing solver, when the problem is a service instance.
	Services  *mg1.Instance
	Objective model.Objective
	Params    Params
	Seed      uint64
	// From is a checked plan to start from, or nil.
	From *model.Plan
	// Meter holds the budget, and takes the count of evaluations and the best values.
	Meter *Meter
}

// Solution is a solver's answer before it is scored: a plan or a policy.
type Solution struct {
	Plan   model.Plan
	Policy rqcsa.Policy
	// PolicyName is set by a search that chose a policy, after it had seen all tasks.
	PolicyName string
	// Overflow is the solver's own rule, for an instance that names none; empty means wait.
	Overflow model.Overflow
	// Bound is a lower bound on the objective that the solver proved on its way, or 0.
	Bound float64
	// Optimal says that no plan is better.
	Optimal bool
}
