package auto

import (
	"slices"
	"testing"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/modeltest"
	"github.com/cloudsched/cloudsched/solvers"
)

func TestWokenBatchRunsAsTheSleepingOneDoes(t *testing.T) {
	restated := 0
	for seed := range uint64(3000) {
		features := modeltest.Mixed(seed, 20, 4)
		features.Arrivals, features.Precedence = seed%5 == 0, seed%7 == 0
		in := modeltest.Random(seed, features)
		r := modeltest.Must(wokenAtOnce(&solvers.Request{Instance: in, Objective: model.Objective{model.Wait: 1}}))
		if r == nil {
			continue
		}
		restated++
		random, plan := solvers.NewRand(seed, 0), model.Plan{}
		for len(plan.Machine) < in.NumTasks() {
			if k := random.IntN(in.NumMachines()); in.CanRun(len(plan.Machine), k) {
				plan.Machine = append(plan.Machine, int32(k))
			}
		}
		got, want := replay(t, r.instance, plan), replay(t, in, plan)
		if got.Metrics.Energy = want.Metrics.Energy; !slices.Equal(got.Finish, want.Finish) || got.Metrics != want.Metrics {
			t.Fatalf("seed %d: %+v, and asleep %+v", seed, got.Metrics, want.Metrics)
		}
	}
	if restated < 100 {
		t.Errorf("only %d instances were restated", restated)
	}
}
