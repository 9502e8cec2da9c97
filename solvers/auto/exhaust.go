package auto

import (
	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers"
	"github.com/cloudsched/cloudsched/solvers/search"
)

// enumeration goes through every plan that could differ from the others.
type enumeration struct {
	in    *model.Instance
	meter *solvers.Meter
	judge *judge
	plan  model.Plan
	best  scored
	floor float64
	// coupled says that the order of tasks on different machines can matter, and anyOrder that none can.
	coupled, anyOrder bool
}

// newEnumeration returns nil unless half of the budget is enough to try all plans.
func newEnumeration(request *solvers.Request, w *weights) *enumeration {
	in, meter := request.Instance, request.Meter
	e := &enumeration{
		in: in, meter: meter, coupled: in.HasPrecedence() || in.Redirects(),
		anyOrder: in.Plain() && w.Only(model.Makespan, model.Cost, model.Energy),
	}
	const (
		byDefault, most = 1 << 20, 1 << 27 // plans
		perPlan         = 1500             // nanoseconds
	)
	allowed := float64(min(meter.Remaining()/2, most))
	if budget := meter.Budget(); budget.Time > 0 {
		allowed = min(allowed, float64(budget.Time)/2/perPlan)
	} else if budget.Evals == 0 {
		allowed = byDefault
	}
	if in.HasFailures() || e.size(allowed) > allowed {
		return nil
	}
	e.judge, e.plan = newJudge(request, judgeSeeds(request)), model.Plan{Machine: make([]int32, in.NumTasks())}
	return e
}

// size is the number of plans at most, or some number above limit.
func (e *enumeration) size(limit float64) float64 {
	plans, machines := 1.0, float64(e.in.NumMachines())
	for t := 0; t < e.in.NumTasks() && plans <= limit; t++ {
		switch {
		case e.anyOrder:
			plans *= max(machines, 2) // which also limits the depth on one machine
		case e.coupled:
			plans *= machines * float64(t+1)
		default:
			plans *= machines + float64(t)
		}
	}
	return plans
}

// run returns the best plan, and whether it got to prove that.
func (e *enumeration) run(start scored, floor float64) (best scored, proven bool) {
	e.best, e.floor = start, floor
	proven = e.extend() || !search.Better(floor, e.best.value)
	return e.best, proven
}

// extend puts the next task on each machine and in each place. It returns false if it stopped early.
func (e *enumeration) extend() bool {
	t := len(e.plan.Order)
	if t == e.in.NumTasks() {
		return e.try()
	}
	for k := range int32(e.in.NumMachines()) {
		if !e.in.CanRun(t, int(k)) {
			continue
		}
		e.plan.Machine[t], e.plan.Order = k, append(e.plan.Order, int32(t))
		if !e.extend() {
			return false
		}
		for at := t; at > 0; at-- {
			order := e.plan.Order
			passed := order[at-1]
			order[at-1], order[at] = order[at], passed
			if !e.anyOrder && (e.coupled || e.plan.Machine[passed] == k) && !e.extend() {
				return false
			}
		}
		e.plan.Order = append(e.plan.Order[:0], e.plan.Order[1:]...)
	}
	return true
}

func (e *enumeration) try() bool {
	if e.meter.Done() || !search.Better(e.floor, e.best.value) {
		return false
	}
	e.meter.Spend(1)
	if tried := e.judge.score(e.meter.Context(), answer{plan: e.plan}); tried.beats(e.best) {
		e.best, e.best.plan = tried, tried.plan.Clone()
		e.meter.Record(tried.value)
	}
	return true
}
