package timeline

import (
	"slices"
	"testing"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/modeltest"
	"github.com/cloudsched/cloudsched/model/rqcsa"
)

func redirecting(seed uint64, features modeltest.Features) *model.Instance {
	spec := modeltest.Random(seed, features).Spec
	spec.Overflow = model.OverflowFSQSM
	return modeltest.Must(model.New(spec))
}

func (c *chain) replayTrial(t *testing.T) *model.Schedule {
	return modeltest.Must(rqcsa.Replay(t.Context(), c.Instance, c.trial, rqcsa.Options{}))
}

func TestTrialWithoutMovesRepeatsAWorkflowThatOverflows(t *testing.T) {
	checked := 0
	for seed := range uint64(300) {
		in := redirecting(seed, modeltest.Features{Tasks: 40, Machines: 3, Precedence: true, Queues: true, Cores: seed%2 == 0})
		c := randomChain(t, in, "flowtime", seed)
		if !c.patches { // no limit or precedence was drawn
			continue
		}
		checked++
		want := c.replayTrial(t).Finish
		copy(c.trial.Machine, c.machine)
		if c.trial.Order = c.patchedOrder(); !slices.Equal(c.replayTrial(t).Finish, want) {
			t.Fatalf("seed %d: the trial is not the plan that was kept", seed)
		}
	}
	if checked < 100 {
		t.Errorf("only %d orders were patched", checked)
	}
}

func TestPatchedOrderPutsAShiftedTaskWhereItsLaneHasIt(t *testing.T) {
	// The first task keeps the machine busy until all others wait.
	tasks := model.Tasks{Length: []float64{10, 1, 2, 3, 4, 5}, Arrival: []float64{0, 1, 2, 3, 4, 5}}
	in := modeltest.Must(model.New(model.Spec{Machines: []model.Machine{{Queue: new(5)}}, Tasks: tasks, Overflow: model.OverflowFSQSM}))
	for from := 1; from < 6; from++ {
		for put := 1; put <= 6; put++ {
			if put == from || put == from+1 {
				continue
			}
			c := randomChain(t, in, "flowtime", uint64(from))
			c.keep(0)
			c.begin(&c.drafts[0], 0, edit{cut: from, count: 1, coming: c.lanes[0][from : from+1], put: put})
			c.within(c.drafts[:1], 1e9)
			c.adopt(&c.drafts[0])
			c.trial.Order = c.patchedOrder()
			if got, want := model.SortedBy(c.replayTrial(t).Start), c.lanes[0].appendTasks(nil); !c.patches || !slices.Equal(got, want) {
				t.Errorf("from %d to %d: the tasks start in the order %v, want %v", from, put, got, want)
			}
		}
	}
}
