package auto

import (
	"context"
	"time"

	"github.com/cloudsched/cloudsched/solvers"
	"github.com/cloudsched/cloudsched/solvers/auto/timeline"
	"github.com/cloudsched/cloudsched/solvers/search"
)

// buildAndImprove is the method for all that has none of its own.
func buildAndImprove(ctx context.Context, request *solvers.Request, w *weights) solvers.Solution {
	in, meter := request.Instance, request.Meter
	p := newPortfolio(request, w)
	if mct := (answer{plan: p.survey()}); request.From == nil {
		p.begin(mct)
	} else {
		p.begin(answer{plan: request.From.Clone()}, mct)
	}
	p.tryRules()
	if spent := p.trySteady(); meter.Budget() == (solvers.Budget{}) {
		defer meter.Spend(spent) // not out of the search's own default
	} else {
		meter.Spend(spent)
	}

	best, proven := p.best, p.atFloor()
	if e := newEnumeration(request, w); e != nil && !proven {
		best, proven = e.run(best, p.floor)
	} else if !proven && !meter.Done() {
		best, proven = p.improve(ctx)
	}
	return solvers.Solution{Plan: best.plan, Bound: p.floor, Optimal: proven && !in.HasFailures()}
}

// improve anneals the portfolio's best plan for the rest of the budget.
func (p *portfolio) improve(ctx context.Context) (best scored, proven bool) {
	meter := p.request.Meter
	if limit := meter.Budget().Time; limit > 0 && meter.Elapsed()+p.searchSetUp() > limit {
		meter.Reserve(limit)
		return p.best, false
	}
	const mostTasks = 1 << 18 // with more, the default budget has only a move or two for each
	if meter.Budget() == (solvers.Budget{}) && p.in.NumTasks() > mostTasks {
		return p.best, false
	}
	if space := search.NewSpace(p.in, p.w.Objective, p.request.Seed, false); timeline.Suits(space) {
		return p.annealTimeline(ctx, space)
	}
	return p.annealOnSharedMoves(ctx)
}

func (p *portfolio) annealTimeline(ctx context.Context, space *search.Space) (best scored, proven bool) {
	p.request.Meter.Reserve(2 * p.replayTime)
	plan := timeline.Anneal(p.request, space, p.best.plan, p.floor)
	// An interrupted search keeps its gains.
	if annealed := (<-p.judges).score(context.WithoutCancel(ctx), answer{plan: plan}); annealed.beats(p.best) {
		p.best = annealed
	}
	return p.best, p.atFloor()
}

func (p *portfolio) annealOnSharedMoves(ctx context.Context) (best scored, proven bool) {
	meter, warm := p.request.Meter, *p.request
	warm.From = &p.best.plan
	run, err := search.Start(ctx, &warm, search.Needs{})
	if err != nil {
		return p.best, false // too large to search, and the plan is good without
	}
	if p.in.HasFailures() {
		meter.Reserve(p.replayTime + time.Millisecond)
	}
	run.Floor = p.floor
	cooling := p.cooling(run.Ordered())
	run.Anneal(cooling)
	run.Descend()
	last := search.Cooling{Hot: cooling.Cold, Cold: cooling.Cold / 10, Smoothing: cooling.Smoothing / 10, Learning: cooling.Learning, Until: 1}
	if !run.Ordered() { // what is left is to make the last machines end together
		last.Cold, last.Smoothing = last.Cold/10, last.Smoothing/100
	}
	run.Anneal(last)

	solution := run.Solution()
	if p.in.HasFailures() && !newJudge(p.request, p.seeds).score(ctx, answer{plan: solution.Plan}).beats(p.best) {
		return p.best, false // it fitted the search's few draws
	}
	return scored{answer: answer{plan: solution.Plan}}, solution.Optimal
}

// searchSetUp estimates the time that the search takes to start, which cannot be cut short.
func (p *portfolio) searchSetUp() time.Duration {
	const replays = 6
	return replays * p.replayTime
}

// cooling leaves the end of the budget to a descent and a colder stage.
func (p *portfolio) cooling(ordered bool) search.Cooling {
	cooling := search.DefaultCooling()
	cooling.Until = 0.9
	if !ordered { // machines have many tasks each, so their prices say nearly all
		cooling.Until = 0.8
		cooling.Hot, cooling.Cold, cooling.Smoothing, cooling.Learning = cooling.Hot/5, cooling.Cold/5, 50, 0.2
		return cooling
	}
	cooling.Cold, cooling.Smoothing = 3*cooling.Cold, 3*cooling.Smoothing
	if p.w.perLateness > 0 {
		cooling.Cold *= 5 // few tasks are late, so the value for each task understates a step
	}
	return cooling
}
