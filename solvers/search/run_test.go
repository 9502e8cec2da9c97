package search

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/modeltest"
	"github.com/cloudsched/cloudsched/solvers"
)

func anneal(run *Run) model.Plan {
	cooling := DefaultCooling()
	cooling.Until = 0.9
	run.Anneal(cooling)
	run.Descend()
	return run.Solution().Plan
}

func TestAnnealingReachesTheBruteForceOptimum(t *testing.T) {
	for seed := range uint64(240) {
		in, objective := instanceFor(seed, 4, 3), objectiveFor(seed)
		if in.HasFailures() {
			continue
		}
		run := startRun(t, solvers.Request{Instance: in, Objective: objective}, 6000, 1, Needs{})
		got, _ := replayed(t, run.Space, anneal(run))
		if want := modeltest.Optimum(in, objective); !modeltest.Close(got, want) {
			t.Errorf("seed %d, %v: got %v, and the optimum is %v", seed, objective, got, want)
		}
	}
}

func TestAnnealingClimbsByTheMetropolisRule(t *testing.T) {
	const draws, temperature = 100_000, 7
	w := Worker{Rand: solvers.NewRand(1, 0)}
	for _, x := range []float64{0.01, 0.5, 1, 4, 30} {
		climbs, want := 0.0, math.Exp(-x)
		for range draws {
			if w.climbs(x*temperature, temperature) {
				climbs++
			}
		}
		if math.Abs(climbs/draws-want) > 4*math.Sqrt(want*(1-want)/draws) {
			t.Errorf("a rise of %v temperatures is taken in %v of the draws, want %v", x, climbs/draws, want)
		}
	}
}

func TestRunKeepsItsBudgetAndIgnoresThreads(t *testing.T) {
	for seed := range uint64(120) {
		request := solvers.Request{Instance: instanceFor(seed, 25, 4), Objective: objectiveFor(seed), Seed: seed}
		evals := int64(1 + seed*seed%700)
		one, three := startRun(t, request, evals, 1, Needs{}), startRun(t, request, evals, 3, Needs{})
		if !reflect.DeepEqual(anneal(one), anneal(three)) {
			t.Errorf("seed %d: the plan depends on the threads", seed)
		}
		if spent := one.meter.Spent(); spent > evals {
			t.Errorf("seed %d: spent %d of %d evaluations", seed, spent, evals)
		}
	}
}

func TestWarmStartIsNeverMadeWorse(t *testing.T) {
	for seed := range uint64(300) {
		in := instanceFor(seed, 20, 4)
		from := modeltest.RandomPlan(seed, in)
		run := startRun(t, solvers.Request{Instance: in, Objective: objectiveFor(seed), From: &from}, int64(1+seed%7), 1, Needs{})
		before, _ := replayed(t, run.Space, from)
		if after, _ := replayed(t, run.Space, anneal(run)); after > before && !modeltest.Close(after, before) {
			t.Errorf("seed %d: from %v to %v", seed, before, after)
		}
	}
}

func TestSearchDrawsItsOwnFailures(t *testing.T) {
	in, err := model.New(model.Spec{
		Machines: []model.Machine{{Failure: &model.Failure{Shape: 1, Scale: 10}}},
		Tasks:    model.Tasks{Length: []float64{1, 2}},
	})
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(100) {
		if s := NewSpace(in, model.Objective{model.Makespan: 1}, seed, false); slices.Contains(s.seeds, seed) {
			t.Fatalf("the search replays seed %d, on which it is scored", seed)
		}
	}
}

func TestGainOnFailuresMustHoldOnFreshDraws(t *testing.T) {
	// The first machine is up for 1 s in 100, and the second never fails.
	in, err := model.New(model.Spec{
		Machines: []model.Machine{{Failure: &model.Failure{Shape: 1, Scale: 1, Repair: 99}}, {}},
		Tasks:    model.Tasks{Length: []float64{1, 1}},
	})
	if err != nil {
		t.Fatal(err)
	}
	risky, safe := []int32{0, 1}, []int32{1, 1}
	for _, plans := range [][2][]int32{{safe, risky}, {risky, safe}} {
		run := startRun(t, solvers.Request{Instance: in, Objective: objectiveFor(0), From: &model.Plan{Machine: plans[0]}}, 1000, 1, Needs{})
		run.meter.Spend(500)
		run.best, run.given = run.inSharedOrder(plans[1]), nil // as if its own draws had favoured the other plan
		if got := run.Solution().Plan.Machine; !slices.Equal(got, safe) {
			t.Errorf("from %v it returns %v", plans[0], got)
		}
	}
}

func TestStartRefusesTablesThatDoNotFit(t *testing.T) {
	meter := solvers.NewMeter(t.Context(), solvers.Budget{}, 1, nil)
	defer meter.Close()
	request := solvers.Request{Instance: instanceFor(0, 5, 2), Objective: objectiveFor(0), Meter: meter}
	if _, err := Start(t.Context(), &request, Needs{Bytes: 1e15}); err == nil || !strings.Contains(err.Error(), "GOMEMLIMIT") {
		t.Errorf("got %v, want a refusal that says what to do", err)
	}
}
