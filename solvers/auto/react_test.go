package auto_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/cloudsched/cloudsched/instances/generate"
	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/modeltest"
	"github.com/cloudsched/cloudsched/solvers"
	"github.com/cloudsched/cloudsched/solvers/catalogue"
)

var reacting = map[string]string{"react": "true"}

func worse(a, b float64) bool { return a > b && !modeltest.Close(a, b) }

// Three equal tasks on two machines. Under any plan one waits in a queue, so the queues are 1 and 0
// and each is a half from their mean. A policy can keep that task at the interface.
func TestOnlyAPolicyLeavesTheQueuesEmpty(t *testing.T) {
	in := modeltest.Must(model.New(model.Spec{Machines: make([]model.Machine, 2), Tasks: model.Tasks{Length: []float64{1, 1, 1}}}))
	optimum, planned := modeltest.Optimum(in, model.Objective{model.MAD: 1}), solve(t, in, catalogue.Options{Objective: "mad"})
	if optimum != 1 || planned.Value != 1 || planned.Policy != "" {
		t.Errorf("the best plan has %v, and auto's %v with policy %q; want 1, 1 and none", optimum, planned.Value, planned.Policy)
	}
	got := solve(t, in, catalogue.Options{Objective: "mad", Params: reacting})
	if got.Value != 0 || got.Policy != "dispatch" || got.Stopped != model.StopOptimal || got.Online {
		t.Errorf("got %v (%s) by policy %q, online %v; want 0, optimal, by dispatch, which has seen the tasks", got.Value, got.Stopped, got.Policy, got.Online)
	}
}

// On one shared core, tasks of 1, 2 and 3 s end at 3, 5 and 6 whatever the plan. One at a time, they end at 1, 3 and 6.
func TestReactingRunsSharingTasksShortestFirst(t *testing.T) {
	in := modeltest.Must(model.New(model.Spec{Machines: []model.Machine{{TimeShared: true}}, Tasks: model.Tasks{Length: []float64{3, 1, 2}}}))
	planned, got := solve(t, in, catalogue.Options{Objective: "flowtime"}), solve(t, in, catalogue.Options{Objective: "flowtime", Params: reacting})
	if !modeltest.Close(planned.Value, 14) || !modeltest.Close(got.Value, 10) {
		t.Errorf("the plan has %v and the policy %v, want 14 and 10", planned.Value, got.Value)
	}
}

// The fast machine takes a task in 1 s but may fail for 12 s, and the slow one takes 4 s. A task that
// goes on at once to the slow one is done within 5 s, where a plan must choose between 4 s and that risk.
func TestReactingTriesAFastMachineThatMayFail(t *testing.T) {
	machines := []model.Machine{{Speed: 4, Failure: &model.Failure{Shape: 1, Scale: 4, Repair: 12}}, {Speed: 1}}
	in := modeltest.Must(model.New(model.Spec{Machines: machines, Tasks: model.Tasks{Length: []float64{4}}}))
	moved := 0
	for seed := range uint64(100) {
		got := solve(t, in, catalogue.Options{Seed: seed, Params: reacting, Budget: solvers.Budget{Evals: 100}})
		if got.Policy == "" || got.Schedule.Restarts[0] == 0 {
			continue
		}
		if moved++; got.Schedule.Machine[0] != 1 || got.Value > 5 {
			t.Errorf("seed %d: after a failure the task ended at %v on machine %d", seed, got.Value, got.Schedule.Machine[0])
		}
	}
	if moved == 0 {
		t.Error("no task was ever cut short and moved")
	}
}

func TestReactingIsNoWorseThanTheBestPlan(t *testing.T) {
	for seed := range uint64(20 * len(objectives)) {
		features := modeltest.Mixed(seed, 4, 3)
		features.Failures = false
		in, objective := modeltest.Random(seed, features), objectives[seed%uint64(len(objectives))]
		optimum := modeltest.Optimum(in, modeltest.Must(model.ParseObjective(objective)))
		got := solve(t, in, catalogue.Options{Objective: objective, Params: reacting, Budget: solvers.Budget{Evals: 100_000}})
		if worse(got.Value, optimum) {
			t.Errorf("%s, %s: %v by policy %q, and the best plan has %v", in.Name, objective, got.Value, got.Policy, optimum)
		}
	}
}

func TestNoPolicyBeatsReacting(t *testing.T) {
	for _, c := range families() {
		c.config.Tasks = 120
		in := c.instance(11)
		if in.HasFailures() { // nothing is chosen on the failures that it is scored on
			continue
		}
		for _, objective := range contestObjectives {
			ours := solve(t, in, catalogue.Options{Objective: objective, Params: reacting, Budget: solvers.Budget{Evals: 200}}).Value
			for _, solver := range catalogue.All() {
				if info := solver.Info(); info.Kind == solvers.Online {
					if theirs := solve(t, in, catalogue.Options{Algo: info.Name, Objective: objective}).Value; worse(ours, theirs) {
						t.Errorf("%s, %s: %v against %s's %v", c.name, objective, ours, info.Name, theirs)
					}
				}
			}
		}
	}
}

func TestReactingGivesValidSchedulesThatRepeat(t *testing.T) {
	policies := 0
	for seed := range uint64(400) {
		in := modeltest.Random(seed, modeltest.Mixed(seed, 30, 5))
		options := catalogue.Options{
			Objective: objectives[seed%uint64(len(objectives))], Params: reacting, Seed: seed, Threads: 1, Budget: solvers.Budget{Evals: 1 + int64(seed%60)},
		}
		got := solve(t, in, options)
		if err := modeltest.CheckSchedule(in, got.Schedule); err != nil || worse(got.Bound, got.Value) || got.Evaluations > options.Budget.Evals {
			t.Errorf("seed %d: %v; value %v, bound %v, %d evaluations", seed, err, got.Value, got.Bound, got.Evaluations)
		}
		options.Threads = 3
		if again := solve(t, in, options); again.Policy != got.Policy || !slices.Equal(again.Schedule.Finish, got.Schedule.Finish) {
			t.Errorf("seed %d: three threads give another schedule than one", seed)
		}
		if got.Policy == "dispatch" {
			policies++
		}
	}
	if policies < 100 {
		t.Errorf("only %d of the answers were by dispatch", policies)
	}
}

func TestReactingKeepsAWarmStartThatIsBetter(t *testing.T) {
	for seed := range uint64(200) {
		features := modeltest.Mixed(seed, 14, 4)
		features.Failures = false
		in := modeltest.Random(seed, features)
		options := catalogue.Options{Objective: objectives[seed%uint64(len(objectives))], Budget: solvers.Budget{Evals: 2000}}
		good := solve(t, in, options)
		options.From, options.Params, options.Budget.Evals = &good.Schedule.Plan, reacting, 1+int64(seed%20)
		if warm := solve(t, in, options); worse(warm.Value, good.Value) {
			t.Errorf("%s, %s: %v from a plan of %v", in.Name, options.Objective, warm.Value, good.Value)
		}
	}
}

// Under any plan so many tasks share the cores that a machine fails before one of them ends.
func TestReactingEndsWhereNoPlanCan(t *testing.T) {
	in := modeltest.Must(generate.Cloud(generate.CloudConfig{
		Tasks: 200, Machines: 2, MinLength: 50_000, TimeShared: true, Failure: &model.Failure{Shape: 1, Scale: 100, Repair: 10},
	}))
	options := catalogue.Options{Budget: solvers.Budget{Evals: 20}}
	if _, err := catalogue.Solve(t.Context(), model.Problem{Tasks: in}, options); err == nil {
		t.Fatal("a plan ended")
	}
	options.Params = reacting
	if got := solve(t, in, options); got.Policy == "" || got.Schedule.Metrics.Completed != 200 {
		t.Errorf("policy %q completed %d tasks of 200", got.Policy, got.Schedule.Metrics.Completed)
	}
}

func TestReactingHasNoPlanToReorder(t *testing.T) {
	in := modeltest.Random(1, modeltest.Features{Tasks: 3})
	_, err := catalogue.Solve(t.Context(), model.Problem{Tasks: in}, catalogue.Options{Params: reacting, Order: "shortest"})
	if mistake := new(catalogue.OptionError); !errors.As(err, &mistake) {
		t.Errorf("got %v, want a mistake in the options", err)
	}
}
