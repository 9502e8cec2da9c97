package auto

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/rqcsa"
	"github.com/cloudsched/cloudsched/solvers"
	"github.com/cloudsched/cloudsched/solvers/search"
)

// answer is a plan, a policy, or neither where none could be built.
type answer struct {
	plan   model.Plan
	policy func() solvers.Solution // a fresh one for each replay
}

// scored is an answer with its worth, which is +Inf if its replay was cut short or cannot end.
type scored struct {
	answer
	value, makespan float64
	draws           []float64 // the values of which value is the mean
}

var unscored = scored{value: math.Inf(1), makespan: math.Inf(1)}

// beats prefers the shorter of two plans that the objective cannot tell apart.
func (a scored) beats(b scored) bool {
	return search.Better(a.value, b.value) || (a.value <= b.value && a.makespan < b.makespan)
}

// judge scores whole answers with the replay. It belongs to one goroutine.
type judge struct {
	in        *model.Instance
	objective model.Objective
	seeds     []uint64
	engines   []*rqcsa.Engine // by seed
}

func newJudge(request *solvers.Request, seeds []uint64) *judge {
	j := &judge{in: request.Instance, objective: request.Objective, seeds: seeds}
	for _, seed := range j.seeds {
		j.engines = append(j.engines, rqcsa.NewEngine(j.in, rqcsa.Options{Seed: seed}))
	}
	return j
}

// judgeSeeds draws failures that are neither those that the plan is scored on, nor the search's.
func judgeSeeds(request *solvers.Request) []uint64 {
	if !request.Instance.HasFailures() {
		return []uint64{request.Seed}
	}
	const stream, mostDraws, mostTasks = 1 << 33, 96, 1 << 15
	random := solvers.NewRand(request.Seed, stream)
	seeds := make([]uint64, min(mostDraws, 1+mostTasks/request.Instance.NumTasks()))
	for i := range seeds {
		seeds[i] = random.Uint64()
	}
	return seeds
}

func (j *judge) score(ctx context.Context, a answer) scored { return j.race(ctx, a, unscored) }

// race gives up on an answer once the draws so far show it to be worse than the leader, and then estimates its value.
func (j *judge) race(ctx context.Context, a answer, leader scored) scored {
	result, share := scored{answer: a}, 1/float64(len(j.seeds))
	var behind []float64
	for draw := range j.seeds {
		schedule, err := j.replay(ctx, a, draw)
		if err != nil || schedule.Metrics.Dropped > 0 || (draw > 0 && ctx.Err() != nil) {
			return scored{answer: a, value: unscored.value, makespan: unscored.makespan}
		}
		value := j.objective.Value(&schedule.Metrics)
		result.value, result.draws = result.value+share*value, append(result.draws, value)
		result.makespan += share * schedule.Metrics.Makespan
		if draw+1 < len(leader.draws) {
			behind = append(behind, value-leader.draws[draw])
			if gap, beaten := clearlyPositive(behind); beaten {
				return scored{answer: a, value: leader.value + gap, makespan: unscored.makespan}
			}
		}
	}
	return result
}

// clearlyPositive reports whether a sample's mean is two standard errors above 0.
func clearlyPositive(sample []float64) (mean float64, clearly bool) {
	const fewest = 4
	if len(sample) < fewest {
		return 0, false
	}
	mean, deviation := stat.MeanStdDev(sample, nil)
	return mean, mean > 2*stat.StdErr(deviation, float64(len(sample)))
}

func (j *judge) replay(ctx context.Context, a answer, draw int) (*model.Schedule, error) {
	if a.policy == nil {
		return j.engines[draw].Evaluate(ctx, a.plan)
	}
	return play(ctx, j.in, a.policy(), j.seeds[draw])
}

func play(ctx context.Context, in *model.Instance, s solvers.Solution, seed uint64) (*model.Schedule, error) {
	return rqcsa.Run(ctx, in, s.Policy, rqcsa.Options{Seed: seed, Overflow: s.Overflow})
}
