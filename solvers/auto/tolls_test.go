package auto

import (
	"context"
	"math"
	"testing"

	"github.com/cloudsched/cloudsched/instances/generate"
	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/modeltest"
	"github.com/cloudsched/cloudsched/solvers"
)

// bestSplit is the least flowtime of all plans that give one of two machines the tasks below some length.
func bestSplit(t *testing.T, in *model.Instance) float64 {
	least := math.Inf(1)
	for light := range int32(2) {
		plan := model.Plan{Machine: make([]int32, in.NumTasks()), Order: in.ArrivalOrder()}
		for task := range plan.Machine {
			plan.Machine[task] = 1 - light
		}
		for _, task := range model.SortedBy(in.Tasks.Length) {
			plan.Machine[task] = light
			least = min(least, replay(t, in, plan).Metrics.Flowtime)
		}
	}
	return least
}

func noPlan(context.Context) answer { return answer{} }

func TestTollsDoAsWellAsAnySplitByLengthOnOverloadedQueues(t *testing.T) {
	for seed := range uint64(5) {
		config := generate.CloudConfig{Seed: seed, Tasks: 400, Machines: 2, Load: 1.5, Lengths: generate.LogUniform, Queue: new(1)}
		in := modeltest.Must(generate.Cloud(config))
		p := measured(t, in, model.Objective{model.Flowtime: 1}, solvers.Budget{})
		p.begin(answer{plan: p.survey()})
		mct, split := p.best.value, bestSplit(t, in)
		if p.tryAmidTolls([]builder{noPlan}); p.best.value > split || split > mct {
			t.Errorf("seed %d: tolls have %v, the best split %v and mct %v", seed, p.best.value, split, mct)
		}
	}
}
