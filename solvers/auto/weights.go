package auto

import (
	"gonum.org/v1/gonum/floats"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers/search"
)

// weights is an objective as what each further second adds to it.
type weights struct {
	model.Objective
	perWait, perRun float64   // of one task
	perLateness     float64   // of a task of priority 1
	perMakespan     float64   // the idle power included
	perCoreSecond   []float64 // by machine
	// jobs says that jobtime counts and is more than the mean flowtime.
	jobs bool
	// linear says that perWait, perRun and perCoreSecond are all there is, and that waiting counts.
	linear bool
}

func newWeights(in *model.Instance, objective model.Objective) *weights {
	exact := search.NewWeights(in, objective)
	perTask := exact.PerJobtime / float64(in.NumTasks()) // the rules take jobtime for the mean flowtime
	w := &weights{
		Objective: objective, perWait: exact.PerWait + perTask, perRun: exact.PerRun + perTask, perLateness: exact.PerLateness,
		perMakespan: objective[model.Makespan] + floats.Sum(exact.PerAwakeSecond), perCoreSecond: exact.PerCoreSecond, jobs: exact.PerJobtime > 0,
	}
	w.linear = w.perWait > 0 && !w.jobs && w.perLateness+w.perMakespan+objective[model.MAD] == 0
	return w
}
