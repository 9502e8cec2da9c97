package auto_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/cloudsched/cloudsched/instances/generate"
	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/modeltest"
	"github.com/cloudsched/cloudsched/solvers"
	"github.com/cloudsched/cloudsched/solvers/catalogue"
)

func solve(tb testing.TB, in *model.Instance, options catalogue.Options) *model.Result {
	tb.Helper()
	result, err := catalogue.Solve(tb.Context(), model.Problem{Tasks: in}, options)
	if err != nil {
		tb.Fatalf("%s, %+v: %v", in.Name, options, err)
	}
	return result
}

var objectives = []string{
	"makespan", "wait", "mad", "flowtime", "jobtime", "cost", "energy", "tardiness",
	"makespan=0.5", "makespan=1,cost=0.5", "flowtime=1,cost=2,wait=3", "energy=0.1,tardiness=1,mad=2,jobtime=1",
}

func TestEqualsBruteForce(t *testing.T) {
	families := map[string]func(seed uint64) modeltest.Features{
		"any but failures": func(seed uint64) modeltest.Features {
			f := modeltest.Mixed(seed, 4, 3)
			f.Failures = false
			return f
		},
	}
	for _, arrivals := range []bool{false, true} {
		for _, queues := range []bool{false, true} {
			families[fmt.Sprintf("arrivals=%v,queues=%v", arrivals, queues)] = func(seed uint64) modeltest.Features {
				return modeltest.Features{
					Tasks: 5, Times: seed%2 == 0, Nulls: true, Ready: seed%3 == 0, Costs: true, Deadlines: true, Jobs: seed%5 < 3,
					Arrivals: arrivals, Queues: queues, Overflow: queues,
				}
			}
		}
	}
	for name, features := range families {
		t.Run(name, func(t *testing.T) {
			for i := range uint64(20 * len(objectives)) {
				in, objective := modeltest.Random(i, features(i/uint64(len(objectives)))), objectives[i%uint64(len(objectives))]
				want := modeltest.Optimum(in, modeltest.Must(model.ParseObjective(objective)))
				got := solve(t, in, catalogue.Options{Objective: objective, Budget: solvers.Budget{Evals: 100_000}})
				ownSearch := in.Plain() && modeltest.Must(model.ParseObjective(objective)).Only(model.Makespan) // which need not prove it
				if !modeltest.Close(got.Value, want) || got.Bound > got.Value || (got.Stopped != model.StopOptimal && !ownSearch) {
					t.Errorf("%s, %s: %v (%s), and the optimum is %v", in.Name, objective, got.Value, got.Stopped, want)
				}
			}
		})
	}
}

func TestBatchOnSeveralCoresEqualsBruteForce(t *testing.T) {
	for seed := range uint64(20 * len(objectives)) {
		features := modeltest.Mixed(seed, 5, 2).OnlyPlain()
		features.Cores, features.TimeSharing = seed%5 > 0, seed%5 == 0
		spec := modeltest.Random(seed, features).Spec
		spec.Tasks.Cores = nil
		in, objective := modeltest.Must(model.New(spec)), objectives[seed%uint64(len(objectives))]
		want := modeltest.Optimum(in, modeltest.Must(model.ParseObjective(objective)))
		if got := solve(t, in, catalogue.Options{Objective: objective, Budget: solvers.Budget{Evals: 100_000}}); !modeltest.Close(got.Value, want) {
			t.Errorf("%s, %s: %v, and the optimum is %v", in.Name, objective, got.Value, want)
		}
	}
}

func TestNeverWorseThanTheWarmStart(t *testing.T) {
	for seed := range uint64(300) {
		features := modeltest.Mixed(seed, 14, 4)
		features.Failures = false
		in := withIDs(modeltest.Random(seed, features), seed)
		options := catalogue.Options{Objective: objectives[seed%uint64(len(objectives))], Budget: solvers.Budget{Evals: 2000}}
		good := solve(t, in, options)
		options.From, options.Budget.Evals = &good.Schedule.Plan, 1+int64(seed%40)
		if warm := solve(t, in, options); worse(warm.Value, good.Value) {
			t.Errorf("%s, %s: %v from a plan of %v", in.Name, options.Objective, warm.Value, good.Value)
		}
	}
}

func TestNoHeuristicIsBetter(t *testing.T) {
	for _, c := range families() {
		c.config.Tasks = 120
		in := c.instance(11)
		if in.HasFailures() { // no plan is chosen on the failures that it is scored on
			continue
		}
		for _, objective := range contestObjectives {
			ours := solve(t, in, catalogue.Options{Objective: objective, Budget: solvers.Budget{Evals: 200}}).Value
			for _, solver := range catalogue.All() {
				if info := solver.Info(); info.Kind == solvers.Heuristic {
					if theirs := solve(t, in, catalogue.Options{Algo: info.Name, Objective: objective}).Value; worse(ours, theirs) {
						t.Errorf("%s, %s: %v against %s's %v", c.name, objective, ours, info.Name, theirs)
					}
				}
			}
		}
	}
}

func TestCostAloneIsExactAtSize(t *testing.T) {
	for _, config := range []generate.CloudConfig{{}, {Data: 100}, {Load: 0.8, TaskCores: 4, TimeShared: true}} {
		config.Tasks, config.Prices = 5000, true
		in := modeltest.Must(generate.Cloud(config))
		want := 0.0
		for task := range in.NumTasks() {
			least := in.RunTime(task, 0) * in.Machines[0].Price
			for k, machine := range in.Machines {
				least = min(least, in.RunTime(task, k)*machine.Price)
			}
			want += least * float64(in.Cores(task))
		}
		if got := solve(t, in, catalogue.Options{Objective: "cost"}); !modeltest.Close(got.Value, want) || got.Stopped != model.StopOptimal {
			t.Errorf("%+v: %v (%s), want %v", config, got.Value, got.Stopped, want)
		}
	}
}

func TestTraceEndsAtTheReplaysValue(t *testing.T) {
	for seed := range uint64(400) {
		features := modeltest.Mixed(seed, 40, 6)
		features.Failures = false
		in, objective := modeltest.Random(seed, features), objectives[seed%uint64(len(objectives))]
		got := solve(t, in, catalogue.Options{Objective: objective, Seed: seed, Budget: solvers.Budget{Evals: 300}})
		if last := len(got.Trace) - 1; last >= 0 && math.Abs(got.Trace[last].Value-got.Value) > 1e-9*max(got.Value, 1) {
			t.Errorf("seed %d, %s: the trace ends at %v, and the plan has %v", seed, objective, got.Trace[last].Value, got.Value)
		}
	}
}
