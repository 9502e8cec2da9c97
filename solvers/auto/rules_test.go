package auto

import (
	"slices"
	"testing"
	"time"

	"github.com/cloudsched/cloudsched/instances/generate"
	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/modeltest"
	"github.com/cloudsched/cloudsched/model/rqcsa"
	"github.com/cloudsched/cloudsched/solvers"
)

// measured is a portfolio that has tried no rule.
func measured(t *testing.T, in *model.Instance, objective model.Objective, budget solvers.Budget) *portfolio {
	meter := solvers.NewMeter(t.Context(), budget, 1, nil)
	t.Cleanup(meter.Close)
	p := newPortfolio(&solvers.Request{Instance: in, Objective: objective, Meter: meter}, newWeights(in, objective))
	p.measure()
	return p
}

func replay(t *testing.T, in *model.Instance, plan model.Plan) *model.Schedule {
	return modeltest.Must(rqcsa.Replay(t.Context(), in, plan, rqcsa.Options{}))
}

func TestDispatcherFindsNarrowTasksBehindManyWideOnes(t *testing.T) {
	const pairs = 1000
	tasks := model.Tasks{Length: slices.Repeat([]float64{1}, 2*pairs), Cores: slices.Repeat([]int32{1, 3}, pairs)}
	in := modeltest.Must(model.New(model.Spec{Machines: []model.Machine{{Cores: 4}}, Tasks: tasks}))
	p := measured(t, in, model.Objective{model.Makespan: 1}, solvers.Budget{})
	// Only a wide and a narrow task side by side leave no core idle.
	if got := replay(t, in, p.dispatching(p.widestFirst()).builder()(t.Context()).plan).Metrics.Makespan; got != pairs {
		t.Errorf("the makespan is %v, want %v", got, pairs)
	}
}

func TestReplayRepeatsTheDispatchersMachinesWhereNoTaskCanWait(t *testing.T) {
	for seed := range uint64(20) {
		config := generate.CloudConfig{Seed: seed, Tasks: 100, Machines: 5, Data: 100, Queue: new(0), Overflow: model.OverflowFSQSM}
		in := modeltest.Must(generate.Cloud(config))
		p := measured(t, in, model.Objective{model.Makespan: 1}, solvers.Budget{})
		plan := p.dispatching(p.orders[0]).builder()(t.Context()).plan
		if got := replay(t, in, plan).Machine; !slices.Equal(got, plan.Machine) {
			t.Errorf("seed %d: planned %v, and ran on %v", seed, plan.Machine, got)
		}
	}
}

func TestDispatchersWorkFollowsTheTimeLimit(t *testing.T) {
	in := modeltest.Must(generate.Cloud(generate.CloudConfig{Tasks: 4000, Machines: 70, Cores: 16, TaskCores: 12}))
	const limit, nanosecondsForALook = 250 * time.Millisecond, 2
	p := measured(t, in, model.Objective{model.Flowtime: 1}, solvers.Budget{Time: limit})
	dispatch(t.Context(), p.newTariff(terms{patience: 100}), p.orders[0], p.lookahead())
	if work := time.Duration(nanosecondsForALook * p.looked.Load()); work > limit/10 {
		t.Errorf("one plan took the work of %v", work)
	}
}

func TestFillingSlotsIsOptimalForLengthsAndSpeeds(t *testing.T) {
	objective := model.Objective{model.Flowtime: 1}
	for seed := range uint64(50) {
		in := modeltest.Must(generate.Cloud(generate.CloudConfig{Seed: seed, Tasks: 5, Machines: 3}))
		got := replay(t, in, measured(t, in, objective, solvers.Budget{}).fillSlots(t.Context())).Metrics.Flowtime
		if want := modeltest.Optimum(in, objective); !modeltest.Close(got, want) {
			t.Errorf("seed %d: %v, and the optimum is %v", seed, got, want)
		}
	}
}

// On one machine Smith's rule is optimal if all are late, and earliest deadline first if none need be.
func TestDueDateOrderIsOptimalIfAllOrNoneMustBeLate(t *testing.T) {
	for seed := range uint64(100) {
		random, tasks, finish := solvers.NewRand(seed, 0), model.Tasks{}, 0.0
		for range 6 {
			length := 1 + 9*random.Float64()
			finish += length
			due, priority := finish+3*random.Float64(), 1.0
			if seed%2 == 0 {
				due, priority = 0.5, float64(1+random.IntN(5))
			}
			tasks.Length, tasks.Deadline = slices.Insert(tasks.Length, 0, length), slices.Insert(tasks.Deadline, 0, due)
			tasks.Priority = slices.Insert(tasks.Priority, 0, priority)
		}
		in, machines := modeltest.Must(model.New(model.Spec{Machines: make([]model.Machine, 1), Tasks: tasks})), make([]int32, 6)
		got := replay(t, in, model.Plan{Machine: machines, Order: dueDateOrder(in, machines)}).Metrics.Tardiness
		if want := modeltest.Optimum(in, model.Objective{model.Tardiness: 1}); !modeltest.Close(got, want) {
			t.Errorf("seed %d: %v, and the optimum is %v", seed, got, want)
		}
	}
}

func TestWorkflowUnderRedirectsIsPlannedByGeneration(t *testing.T) {
	tasks := model.Tasks{Length: []float64{5, 5, 5, 1, 2}, After: [][]int32{1: {0}, 2: {1}, 4: nil}}
	for overflow, want := range map[model.Overflow][]int32{model.OverflowWait: {0, 1, 2, 4, 3}, model.OverflowFSQSM: {0, 4, 3, 1, 2}} {
		in := modeltest.Must(model.New(model.Spec{Machines: []model.Machine{{Queue: new(1)}, {Queue: new(1)}}, Tasks: tasks, Overflow: overflow}))
		if got := measured(t, in, model.Objective{model.Makespan: 1}, solvers.Budget{}).orders[0]; !slices.Equal(got, want) {
			t.Errorf("under %v the first order is %v, want %v", overflow, got, want)
		}
	}
}
