package auto

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/cloudsched/cloudsched/instances/generate"
	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/modeltest"
	"github.com/cloudsched/cloudsched/model/rqcsa"
	"github.com/cloudsched/cloudsched/solvers"
)

func failingBatch(seed uint64) *model.Instance {
	return modeltest.Must(generate.Cloud(generate.CloudConfig{
		Seed: seed, Tasks: 20, Machines: 3, Prices: true, Data: 100, Failure: &model.Failure{Shape: 1, Scale: 300, Repair: 60}, FailureSpread: 3,
	}))
}

// Exponential up-times have no memory, so on a batch a sum over tasks has the mean that the expected times give.
func TestSteadyInstanceHasThePlansMeanValue(t *testing.T) {
	const draws = 3000
	for seed, text := range []string{"flowtime", "wait", "cost", "wait=1000,cost=0.5,flowtime=2"} {
		in, objective := failingBatch(uint64(seed)), modeltest.Must(model.ParseObjective(text))
		plan, p := modeltest.RandomPlan(1, in), measured(t, in, objective, solvers.Budget{})
		restated, weights, err := steady(p.newTariff(p.likelyTerms()), objective, plan)
		if err != nil {
			t.Fatal(err)
		}
		values := make([]float64, draws)
		for draw := range values {
			values[draw] = objective.Value(&modeltest.Must(rqcsa.Replay(t.Context(), in, plan, rqcsa.Options{Seed: uint64(draw)})).Metrics)
		}
		mean, deviation := stat.MeanStdDev(values, nil)
		if got, margin := weights.Value(&replay(t, restated, plan).Metrics), 4*stat.StdErr(deviation, draws); math.Abs(got-mean) > margin {
			t.Errorf("%s: %v without failures, and %v ± %v with them", text, got, mean, margin)
		}
	}
}
