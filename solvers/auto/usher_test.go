package auto

import (
	"slices"
	"testing"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/modeltest"
	"github.com/cloudsched/cloudsched/solvers"
	"github.com/cloudsched/cloudsched/solvers/online"
)

// limited has queue limits under the rule, and any other features but failures.
func limited(seed uint64, rule model.Overflow) *model.Instance {
	features := modeltest.Mixed(seed, 30, 4)
	features.Queues, features.Failures = true, false
	spec := modeltest.Random(seed, features).Spec
	spec.Overflow = rule
	return modeltest.Must(model.New(spec))
}

func TestNoTaskOfAnUshersPlanIsRedirected(t *testing.T) {
	for seed := range uint64(1000) {
		in := limited(seed, model.OverflowFSQSM)
		p := measured(t, in, model.Objective{model.Flowtime: 1, model.Cost: 1}, solvers.Budget{})
		rule := p.ushering(p.orders[0])
		rule.shunned = []int32{0}
		plan := rule.builder()(t.Context()).plan
		if got := replay(t, in, plan).Machine; !slices.Equal(got, plan.Machine) {
			t.Fatalf("seed %d: planned %v, and ran on %v", seed, plan.Machine, got)
		}
	}
}

func TestUsherTakesTheBestMachineWithRoom(t *testing.T) {
	// The second task finds its best machine busy. The fsqsm rule would send it to the first, which is the worst.
	machines := []model.Machine{{Queue: new(0)}, {Queue: new(0)}, {Queue: new(0)}}
	tasks := model.Tasks{Times: []float64{9, 1, 9, 9, 1, 2}}
	in := modeltest.Must(model.New(model.Spec{Machines: machines, Tasks: tasks, Overflow: model.OverflowFSQSM}))
	p := measured(t, in, model.Objective{model.Makespan: 1}, solvers.Budget{})
	if got, want := p.ushering(in.ArrivalOrder()).builder()(t.Context()).plan.Machine, []int32{1, 2}; !slices.Equal(got, want) {
		t.Errorf("the machines are %v, want %v", got, want)
	}
}

func TestBorrowedPlanRepeatsAPolicyThatDefersNoTask(t *testing.T) {
	for seed := range uint64(600) {
		in := limited(seed, []model.Overflow{model.OverflowFSQSM, model.OverflowWait}[seed%2])
		p := measured(t, in, model.Objective{model.MAD: 1}, solvers.Budget{})
		for _, solver := range online.Solvers() {
			solution := solveByDefault(t.Context(), solver, *p.request)
			if defers(solution.Policy) || !in.HasQueueLimits() {
				continue
			}
			want := modeltest.Must(play(t.Context(), in, solution, p.seeds[0]))
			if got := replay(t, in, p.borrow(solver)(t.Context()).plan); !slices.Equal(got.Finish, want.Finish) {
				t.Fatalf("seed %d: %s finishes at %v, and its plan at %v", seed, solver.Info().Name, want.Finish, got.Finish)
			}
		}
	}
}
