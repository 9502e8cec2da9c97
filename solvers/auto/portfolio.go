package auto

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers"
	"github.com/cloudsched/cloudsched/solvers/list"
	"github.com/cloudsched/cloudsched/solvers/search"
)

// portfolio builds plans by many rules and keeps the best.
type portfolio struct {
	*workload
	request *solvers.Request
	seeds   []uint64 // of the draws that judges score on
	judges  chan *judge
	best    scored
	tuned   terms // of the best rule
	reacts  bool  // it seeks a policy, not a plan
	floor   float64
	// span is mct's makespan, the scale for rules that aim at one.
	span       float64
	share      float64 // of the budget, at which the rules end
	replayTime time.Duration
	// spentBefore and usedBefore are the evaluations and the share of the budget that earlier stages took.
	spentBefore int64
	usedBefore  float64
}

const usualShare = 0.25

func newPortfolio(request *solvers.Request, w *weights) *portfolio {
	return &portfolio{
		workload: &workload{in: request.Instance, w: w}, request: request, best: unscored, share: usualShare, judges: make(chan *judge, batchSize),
		seeds: judgeSeeds(request), spentBefore: request.Meter.Spent(), usedBefore: request.Meter.Fraction(),
	}
}

// survey returns mct's plan, and takes the scales of the rules from it.
func (p *portfolio) survey() model.Plan {
	planner := list.NewPlanner(p.request.Meter.Context(), p.in)
	waiting, running := 0.0, math.SmallestNonzeroFloat32
	plan := planner.Assign(p.in.ArrivalOrder(), func(t int) int {
		k := planner.Earliest(t)
		waiting += max(planner.FreeAt(k, p.in.Cores(t))-planner.Release(t), 0)
		running += p.in.RunTime(t, k)
		return k
	})
	p.span, p.queueDepth = planner.Makespan(), min(waiting/running, float64(p.in.NumTasks()))
	return plan
}

// begin scores the first answers, so that there is one whatever the budget.
func (p *portfolio) begin(first ...answer) {
	meter, j := p.request.Meter, newJudge(p.request, p.seeds)
	p.best.answer = first[0]
	for _, a := range first {
		if began := time.Now(); !meter.Done() {
			p.keep(j.score(meter.Context(), a))
			p.replayTime = time.Since(began)
		}
	}
	p.judges <- j
	p.findFloor()
}

func (p *portfolio) findFloor() {
	meter := p.request.Meter
	ctx := meter.Context()
	if limit := meter.Budget().Time; limit > 0 {
		var release context.CancelFunc
		ctx, release = context.WithTimeout(ctx, limit/10)
		defer release()
	}
	if !meter.Expired() {
		p.floor = lowerBound(ctx, p.in, p.w)
	}
}

func (p *portfolio) keep(candidate scored) {
	p.request.Meter.Spend(1)
	if candidate.beats(p.best) {
		p.best = candidate
		p.request.Meter.Record(candidate.value)
	}
}

func (p *portfolio) atFloor() bool { return !search.Better(p.floor, p.best.value) }

// batchSize is the most plans that are built at once.
const batchSize = 4

// tryRules tries each rule on the likeliest terms, tunes the two best, and tries the other solvers.
func (p *portfolio) tryRules() {
	if p.finished() {
		return
	}
	p.measure()
	rules, others := p.rules(), p.borrowed()
	p.try(others.foremost)
	values := p.tryAmidTolls(append(buildersOf(rules), others.likely...))
	if p.in.HasPrecedence() { // Min-Min often beats our rules there, and a search has few replays to catch up
		p.share = 0.5
	}
	p.try(others.minMin)
	p.share = usualShare
	p.tuneBest(rules, values)
	p.try(others.rest)
}

// tuneBest is given the values of the rules on their likeliest terms, and perhaps others after them.
func (p *portfolio) tuneBest(rules []recipe, values []float64) {
	best := tuning{value: unscored.value}
	if len(p.doubtfulMachines()) > 0 {
		p.share = 0.15 // to leave them unused may gain more than any tuning
	}
	for rank, i := range model.SortedBy(values[:len(rules)])[:min(len(rules), 2)] {
		tuned := tuning{rules[i], values[i]}
		if p.tune(&tuned, 3); rank == 0 || tuned.value < best.value {
			best = tuned
		}
	}
	p.share = 0.3
	p.aim(&best)
	p.leaveUnused(&best)
	if p.request.Meter.Budget().Time > 0 {
		p.share = 0.1 // what follows seldom gains
	}
	p.tune(&best, 1.5)
	p.tuned = best.terms
}

// affordableWork is the rules' usual share of a run without a budget, in run times looked at.
const affordableWork = 1 << 29

func (p *portfolio) buildWork() int64 {
	const replay = 100 // for each task
	return int64(p.in.NumTasks()) * int64(p.in.NumMachines()+replay)
}

// finished reports whether the rules have had their share of the budget.
// The first gets its turn whatever the share, since it gains most.
func (p *portfolio) finished() bool {
	meter := p.request.Meter
	const toBegin = 2 // evaluations
	spent, used := meter.Spent()-p.spentBefore, p.used()
	switch budget := meter.Budget(); {
	case p.atFloor() || meter.Done():
		return true
	case spent <= toBegin:
		return false
	case p.reacts && budget != solvers.Budget{}:
		return used > reactingShare
	case budget.Time > 0:
		return used > p.timeShare() && p.searchPays(budget.Time)
	default:
		return budget.Evals == 0 && float64(spent*p.buildWork()+p.looked.Load()) > affordableWork*p.share/usualShare
	}
}

// used is the share that is gone of the budget that earlier stages left.
func (p *portfolio) used() float64 {
	return (p.request.Meter.Fraction() - p.usedBefore) / (1 - p.usedBefore)
}

// timeShare is larger where machines fail, since the search's evaluations are then as slow as the rules'.
// But mad is left to the search, as no rule aims at it.
func (p *portfolio) timeShare() float64 {
	if p.in.HasFailures() && p.w.Objective[model.MAD] == 0 {
		return 2 * p.share
	}
	return p.share
}

// searchPays reports whether the search makes better use of time than more rules would.
// It does not where it is slow to start, or needs many long replays.
func (p *portfolio) searchPays(limit time.Duration) bool {
	const manyTasks, fewReplays = 2000, 150
	switch in := p.in; {
	case in.HasFailures() && in.NumTasks() > manyTasks:
		return false
	case in.HasPrecedence() || in.Redirects() || p.w.Objective[model.MAD] > 0:
		return fewReplays*p.replayTime < limit
	}
	return p.searchSetUp() < limit/4
}

// try scores each builder's plan in its own order and in the one that suits the objective.
// It returns the better value of each, or +Inf where the budget did not reach.
func (p *portfolio) try(builders []builder) (values []float64) {
	meter := p.request.Meter
	values = slices.Repeat([]float64{unscored.value}, len(builders))
	size := batchSize // fixed where the run must repeat
	if meter.Budget().Time > 0 {
		size = min(size, meter.Threads())
	} else if p.buildWork()*8*batchSize > affordableWork {
		size = 2
	}
	for first := 0; first < len(builders) && !p.finished(); first += size {
		results, remaining := make([][]scored, min(size, len(builders)-first)), meter.Remaining()
		meter.Parallel(len(results), func(i int) { results[i] = p.build(builders[first+i], remaining-2*int64(i)) })
		for i, pair := range results {
			for _, result := range pair {
				p.keep(result)
				values[first+i] = min(values[first+i], result.value)
			}
		}
	}
	return values
}

// build is safe to call from batchSize goroutines at once.
func (p *portfolio) build(b builder, evaluations int64) (results []scored) {
	meter := p.request.Meter
	if evaluations <= 0 || meter.Expired() {
		return nil
	}
	built := b(meter.Context())
	if (built.plan.Machine == nil && built.policy == nil) || meter.Expired() {
		return nil
	}
	var j *judge
	select {
	case j = <-p.judges:
	default:
		j = newJudge(p.request, p.seeds)
	}
	results = append(results, j.race(meter.Context(), built, p.best))
	if built.policy == nil && evaluations > 1 && !meter.Expired() {
		built.plan.Order = p.otherOrder(built.plan)
		results = append(results, j.race(meter.Context(), built, p.best))
	}
	p.judges <- j
	return results
}
