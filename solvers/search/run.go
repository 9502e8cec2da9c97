package search

import (
	"context"
	"math"
	"time"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers"
	"github.com/cloudsched/cloudsched/solvers/list"
)

// Run is one search of one instance: its budget, its workers and the best plan so far.
// Its methods belong to one goroutine.
type Run struct {
	*Space
	// Rand is for the choices that are made between the workers' meetings.
	Rand solvers.Rand
	// Random and Polish are the parameters init=random and polish.
	Random, Polish bool
	// Floor is a value that no plan can beat. The run is done once it gets there.
	Floor float64

	meter   *solvers.Meter
	workers []*Worker
	best    *Candidate
	// given is the plan, as it came, that best stands for, until the search beats it.
	given *model.Plan
	// start is the last plan that was given, and wrapUp ends with the whole time limit.
	start  *model.Plan
	wrapUp context.Context
}

// Start begins a run from the request's warm start, or else from Min-Min's plan or a random one.
// It sets the default budget, and fails only if the search would not fit in memory.
func Start(ctx context.Context, request *solvers.Request, needs Needs) (*Run, error) {
	in, meter := request.Instance, request.Meter
	r := &Run{
		Space: NewSpace(in, request.Objective, request.Seed, needs.Jobtime),
		Rand:  solvers.NewRand(request.Seed, 0), meter: meter, wrapUp: meter.Context(),
		Random: request.Params["init"] == "random", Polish: request.Params.Bool("polish"),
	}
	workers, err := r.countWorkers(needs)
	if err != nil {
		return nil, err
	}
	for id := range workers {
		r.workers = append(r.workers, &Worker{ID: id, Rand: solvers.NewRand(request.Seed, uint64(id+1)), meter: meter})
	}
	r.best = r.NewCandidate()
	switch {
	case request.From != nil:
		r.begin(*request.From, true)
	case r.Random:
		r.Randomize(r.best, &r.Rand)
		r.begin(r.Plan(r.best), false)
	default:
		r.begin(list.MinMin(ctx, in), false)
	}
	if first := r.workers[0]; r.forgetful && first.best != nil {
		const spread = 3 // a move joins neighbouring stretches
		r.stretchTasks = min(r.stretchTasks, spread*first.meanStretch())
	}
	for _, w := range r.workers {
		w.moveCost, w.loadCost, w.tries = int64(r.moveCost()), int64(r.loadCost()), r.triesPerTask()
	}
	meter.DefaultEvals(r.defaultEvals(needs))
	return r, nil
}

func (r *Run) begin(plan model.Plan, warm bool) {
	began := time.Now()
	r.best.Copy(r.inSharedOrder(plan.Machine))
	r.given, r.start = &plan, &plan
	r.Offer(plan)
	if !warm && !r.ordered && r.best.Value <= math.MaxFloat64 {
		r.given = nil // the shared order is at least as good
	}
	// The last evaluation cannot always be cut short, and the answer has yet to be sorted.
	const sortCost = 60 * time.Nanosecond
	r.meter.Reserve(time.Since(began)/2 + time.Duration(r.Tasks)*sortCost)
	if r.Instance.HasFailures() {
		r.meter.Reserve(time.Duration(holdoutShare * float64(r.meter.Budget().Time)))
	}
}

// Offer scores a plan from elsewhere, in its own order and in the shared one, and keeps it if
// it is the best so far. That takes up to two evaluations, if the budget has them.
func (r *Run) Offer(plan model.Plan) {
	before := r.best.Value
	if r.ordered || r.PerWait > 0 {
		own := r.inOwnOrder(plan)
		r.alone(func(w *Worker) { w.Load(own) })
		if r.best.Value < before {
			r.given, r.start = &plan, &plan
		}
	}
	r.alone(func(w *Worker) { w.Load(r.inSharedOrder(plan.Machine)) })
	if r.best.Value < before && !r.ordered && r.PerWait == 0 {
		r.given, r.start = &plan, &plan
	}
}

// Best is the best plan so far. The caller must not change it.
func (r *Run) Best() *Candidate { return r.best }

// Found fills c as member i of a first population, and scores it. Under init=random all but
// member 0 are random; otherwise they are the starting plan with a blind change.
func (r *Run) Found(w *Worker, c *Candidate, i int) {
	c.Copy(r.best)
	switch {
	case i == 0:
	case r.Random:
		r.Randomize(c, &w.Rand)
	default:
		r.Mutate(c, &w.Rand)
	}
	w.Load(c)
}

// Workers is the number of logical workers.
func (r *Run) Workers() int { return len(r.workers) }

// Fraction is the share of the budget that is used.
func (r *Run) Fraction() float64 { return r.meter.Fraction() }

// Done reports whether the budget is used up, or there is nothing left to find.
func (r *Run) Done() bool {
	return r.meter.Done() || !Better(r.Floor, r.best.Value) || (!r.assignable && !r.ordered)
}

// Each calls work for items 0 to count-1, in parallel, and then collects the best plan. An item
// always goes to the same worker, which gets an equal share of what is left of the budget.
// Items are skipped once their worker has stopped.
func (r *Run) Each(count int, work func(w *Worker, item int)) {
	r.eachWithin(count, math.MaxInt64, work)
}

func (r *Run) alone(work func(w *Worker)) { r.Each(1, func(w *Worker, _ int) { work(w) }) }

// eachWithin is Each with a limit on every worker's evaluations.
func (r *Run) eachWithin(count int, limit int64, work func(w *Worker, item int)) {
	workers := r.workers[:min(count, len(r.workers))]
	if len(workers) == 0 {
		return
	}
	remaining, size := r.meter.Remaining(), int64(len(workers))
	r.meter.Parallel(len(workers), func(id int) {
		w := workers[id]
		w.spent, w.quota, w.bar = 0, remaining/size, r.best.Value
		if int64(id) < remaining%size {
			w.quota++
		}
		w.quota = min(w.quota, limit)
		w.checkClock()
		for item := id; item < count && !w.Stopped(); item += len(workers) {
			if w.best == nil {
				w.state, w.best = newState(r.meter.Context(), r.Space), r.NewCandidate()
				w.changed = make([]int32, r.Tasks/8+1)
			}
			work(w, item)
		}
	})
	r.meet(workers)
}

func (r *Run) meet(workers []*Worker) {
	winner, spent := workers[0], int64(0)
	for _, w := range workers {
		spent += w.spent
		if w.bar < winner.bar {
			winner = w
		}
	}
	r.meter.Spend(spent)
	if winner.bar < r.best.Value {
		r.best.Copy(winner.best)
		r.given = nil
		r.meter.Record(max(r.best.Value, 0))
	}
}

// Solution is the best plan of the run.
func (r *Run) Solution() solvers.Solution {
	solution := solvers.Solution{Optimal: !Better(r.Floor, r.best.Value) && !r.Instance.HasFailures()}
	if r.given != nil {
		solution.Plan = r.given.Clone()
	} else if solution.Plan = r.Plan(r.best); r.Instance.HasFailures() && !r.holdsUp(solution.Plan) {
		solution.Plan = r.start.Clone()
	}
	return solution
}
