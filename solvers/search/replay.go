package search

import (
	"context"
	"math"
	"slices"
	"sort"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/rqcsa"
)

// replayer scores whole plans, as the mean of a replay for each of the space's seeds.
type replayer struct {
	ctx      context.Context
	engines  []*rqcsa.Engine
	order    []int32
	finishes []float64 // by machine, in the last replay
}

func newReplayer(ctx context.Context, space *Space) *replayer {
	r := &replayer{ctx: ctx, finishes: make([]float64, space.Machines)}
	for _, seed := range space.seeds {
		r.engines = append(r.engines, rqcsa.NewEngine(space.Instance, rqcsa.Options{Seed: seed}))
	}
	return r
}

// replay scores the current plan. One that is cut short, or that never ends, is worth +Inf.
func (s *state) replay() totals {
	r := s.replayer
	clear(r.finishes)
	share := 1 / float64(len(r.engines))
	objective, result := s.Objective, totals{}
	if len(r.engines) == 1 { // a mean of makespans is not the last of the mean finishes
		result.rate, objective[model.Makespan] = objective[model.Makespan], 0
	}
	if s.jobs {
		objective[model.Jobtime] = 0 // scoreOf adds it
	}
	for _, engine := range r.engines {
		schedule, err := engine.Evaluate(r.ctx, model.Plan{Machine: s.machine, Order: r.order})
		if err != nil {
			return totals{own: math.Inf(1), jobtime: math.MaxFloat64}
		}
		result.own += share * objective.Value(&schedule.Metrics)
		result.jobtime += share * schedule.Metrics.Jobtime
		for k, load := range schedule.Loads {
			r.finishes[k] += share * load.Finish
		}
	}
	return result
}

func (s *state) takeFinishes() {
	for k, finish := range s.replayer.finishes {
		s.tallies[k].finish = finish
	}
}

func (s *state) tryReplay() Score {
	trial, move := &s.trial, s.trial.move
	undo := Move{task: move.task, to: s.machine[move.task], keys: keys{task: s.key[move.task]}, other: move.other}
	if move.other != none {
		undo.keys.other = s.key[move.other]
	}
	s.apply(move)
	trial.totals = s.replay()
	s.apply(undo)
	for k, finish := range s.replayer.finishes {
		trial.totals.excess += s.excess(int32(k), finish)
	}
	trial.score = s.scoreOf(&trial.totals, slices.Max(s.replayer.finishes))
	return trial.score
}

// sortOrder puts the whole order right. Only the first sort allocates.
func (s *state) sortOrder() {
	if s.replayer.order == nil {
		s.replayer.order = model.SortedBy(s.key)
		return
	}
	slices.SortFunc(s.replayer.order, func(t, u int32) int { return keyed{key: s.key[t], task: t}.compare(keyed{key: s.key[u], task: u}) })
}

// rank is the number of tasks that come before task t with the given key.
func (s *state) rank(order []int32, t int32, key float64) int {
	return sort.Search(len(order), func(i int) bool { return !s.precedes(order[i], t, key) })
}

// reorder moves task t to where its new key puts it.
func (s *state) reorder(t int32, key float64) {
	order := s.replayer.order
	from, to := s.rank(order, t, s.key[t]), s.rank(order, t, key)
	if to > from {
		to--
		copy(order[from:], order[from+1:to+1])
	} else {
		copy(order[to+1:], order[to:from])
	}
	order[to] = t
}
