package timeline

import (
	"testing"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/modeltest"
	"github.com/cloudsched/cloudsched/model/rqcsa"
)

func TestLanesFollowThePlanThatProbesKeep(t *testing.T) {
	changes := 0
	for seed := range uint64(600) {
		features := modeltest.Mixed(seed, 25, 4)
		features.Overflow, features.Failures = false, false
		spec := modeltest.Random(seed, features).Spec
		if spec.Overflow = model.OverflowWait; seed%2 == 0 {
			spec.Overflow = model.OverflowFSQSM
		}
		c := randomChain(t, modeltest.Must(model.New(spec)), "flowtime=1,mad=1", seed)
		c.keep(0)
		for c.quota = 40; c.spent < c.quota && c.work < 1e6; {
			before := c.keptValue
			if c.probe(stage{}); c.keptValue < before {
				changes++
			} else if !nearly(c.keptValue, before) {
				t.Fatalf("seed %d: without heat the value rose from %v to %v", seed, before, c.keptValue)
			}
			schedule := modeltest.Must(rqcsa.Replay(t.Context(), c.Instance, c.plan, rqcsa.Options{Seed: seed}))
			for k, l := range c.lanes {
				for _, e := range l {
					if schedule.Machine[e.task] != int32(k) || schedule.Finish[e.task] != e.finish {
						t.Fatalf("seed %d: task %d is not in its lane as the kept plan runs it", seed, e.task)
					}
				}
			}
		}
	}
	if changes < 1000 {
		t.Errorf("only %d probes gained", changes)
	}
}
