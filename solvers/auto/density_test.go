package auto

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/modeltest"
	"github.com/cloudsched/cloudsched/solvers"
	"github.com/cloudsched/cloudsched/solvers/list"
)

// inSequence is the objective if one machine runs the tasks back to back. The replay differs:
// it starts a waiting task before it admits one that is just released.
func inSequence(in *model.Instance, objective model.Objective, order []int32) float64 {
	var metrics model.Metrics
	now, finishes := 0.0, make([]float64, len(order))
	for _, task := range list.Feasible(in, order) {
		release := 0.0
		for _, before := range in.After(int(task)) {
			release = max(release, finishes[before])
		}
		metrics.Wait += (now - release) / float64(len(order))
		now += in.RunTime(int(task), 0)
		finishes[task], metrics.Flowtime = now, metrics.Flowtime+now
	}
	return objective.Value(&metrics)
}

func TestDensestFirstIsTheBestSequenceOfChains(t *testing.T) {
	const tasks = 6
	for seed := range uint64(1000) {
		random, spec := solvers.NewRand(seed, 0), model.Spec{Machines: make([]model.Machine, 1)}
		spec.Tasks.After = make([][]int32, tasks)
		for task := range int32(tasks) {
			spec.Tasks.Length = append(spec.Tasks.Length, 1+20*random.Float64())
			if task == 1 || (task > 0 && random.IntN(3) > 0) {
				spec.Tasks.After[task] = []int32{task - 1}
			}
		}
		in, objective := modeltest.Must(model.New(spec)), []model.Objective{{model.Flowtime: 1}, {model.Wait: 1}}[seed%2]
		want, order := math.Inf(1), make([]int32, tasks)
		for _, permutation := range combin.Permutations(tasks, tasks) {
			for i, task := range permutation {
				order[i] = int32(task)
			}
			want = min(want, inSequence(in, objective, order))
		}
		if got := inSequence(in, objective, measured(t, in, objective, solvers.Budget{}).orders[0]); !modeltest.Close(got, want) {
			t.Errorf("seed %d: %v, and the best sequence has %v", seed, got, want)
		}
	}
}
