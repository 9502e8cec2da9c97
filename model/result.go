package model

import "github.com/cloudsched/cloudsched/model/mg1"

// Stop is the reason why a solver returned.
type Stop string

// The reasons for stopping.
const (
	StopDone        Stop = "done"
	StopOptimal     Stop = "optimal"
	StopEvals       Stop = "evals"
	StopTime        Stop = "time"
	StopInterrupted Stop = "interrupted"
)

// TracePoint is a search's best value after some effort.
type TracePoint struct {
	Evaluations int64
	Seconds     float64
	Value       float64
}

// Result is one solver's scored answer to one instance.
type Result struct {
	// Instance is what was replayed; for a service instance, its sampled requests.
	Instance *Instance
	Schedule *Schedule
	// Routing is set for a service instance.
	Routing *mg1.Answer

	Algo   string
	Online bool // the solver saw no task before its release
	// Policy names the online policy that a search answered with, in place of a plan.
	Policy    string
	Seed      uint64
	Threads   int
	Objective string
	Value     float64
	// Bound is a value that no plan can beat, or 0 where none is known.
	Bound       float64
	Stopped     Stop
	Evaluations int64
	Seconds     float64
	// Trace is a search's best value over time; its first point is the starting value.
	Trace []TracePoint
}

// Gap is Value / Bound - 1, if a bound is known.
func (r *Result) Gap() (gap float64, known bool) {
	if r.Bound <= 0 {
		return 0, false
	}
	return r.Value/r.Bound - 1, true
}

// Routed reports whether the result has a routing, which a task solver's on a service instance has not.
func (r *Result) Routed() bool { return r.Routing != nil && r.Routing.Routing != nil }

// BusyShare is the share of machine k's core time, up to the makespan, that went to tasks.
func (r *Result) BusyShare(k int) float64 {
	if r.Schedule.Metrics.Makespan == 0 {
		return 0
	}
	return min(1, r.Schedule.Loads[k].Busy/float64(r.Instance.Machines[k].Cores)/r.Schedule.Metrics.Makespan)
}
