package auto

import (
	"slices"
	"testing"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/modeltest"
	"github.com/cloudsched/cloudsched/solvers"
)

func TestWokenBatchRunsAsTheSleepingOneDoes(t *testing.T) {
	restated, allButEnergy := 0, modeltest.Must(model.ParseObjective("makespan=1,wait=1,mad=1,flowtime=1,jobtime=1,cost=1,tardiness=1"))
	for seed := range uint64(3000) {
		features := modeltest.Mixed(seed, 20, 4)
		features.Arrivals, features.Precedence = seed%5 == 0, seed%7 == 0
		in := modeltest.Random(seed, features)
		r := modeltest.Must(wokenAtOnce(&solvers.Request{Instance: in, Objective: allButEnergy}))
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
		if !slices.EqualFunc(got.Finish, want.Finish, modeltest.Close) || !modeltest.Close(allButEnergy.Value(&got.Metrics), allButEnergy.Value(&want.Metrics)) {
			t.Fatalf("seed %d: %+v, and asleep %+v", seed, got.Metrics, want.Metrics)
		}
	}
	if restated < 100 {
		t.Errorf("only %d instances were restated", restated)
	}
}
