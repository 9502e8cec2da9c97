package search

import "github.com/cloudsched/cloudsched/model"

// Weights is an objective, but for its mad, as what each further second adds to it.
type Weights struct {
	PerWait, PerRun float64 // of one task
	PerLateness     float64 // of a task of priority 1
	// PerJobtime weighs the mean over jobs. It is 0 where PerWait and PerRun count it.
	PerJobtime     float64
	PerCoreSecond  []float64 // by machine
	PerAwakeSecond []float64 // by machine, up to the makespan
}

// NewWeights counts jobtime as the mean flowtime where each task is a job of its own.
func NewWeights(in *model.Instance, objective model.Objective) Weights {
	tasks := float64(in.NumTasks())
	w := Weights{PerRun: objective[model.Flowtime]}
	if in.NumJobs() < in.NumTasks() {
		w.PerJobtime = objective[model.Jobtime]
	} else {
		w.PerRun += objective[model.Jobtime] / tasks
	}
	w.PerWait = w.PerRun + objective[model.Wait]/tasks
	if in.Tasks.Deadline != nil {
		w.PerLateness = objective[model.Tardiness]
	}
	for _, machine := range in.Machines {
		extraPower := (machine.Power.Busy - machine.Power.Idle) / float64(machine.Cores)
		w.PerCoreSecond = append(w.PerCoreSecond, objective[model.Cost]*machine.Price+objective[model.Energy]*extraPower)
		w.PerAwakeSecond = append(w.PerAwakeSecond, objective[model.Energy]*machine.Power.Idle)
	}
	return w
}

// firstArrivals is the sum over jobs of each one's first arrival.
func firstArrivals(in *model.Instance) (sum float64) {
	seen := make([]bool, in.NumJobs())
	for _, t := range in.ArrivalOrder() {
		if job := in.Job(int(t)); !seen[job] {
			seen[job] = true
			sum += in.Arrival(int(t))
		}
	}
	return sum
}
