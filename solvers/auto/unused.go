package auto

import (
	"math"
	"slices"

	"github.com/cloudsched/cloudsched/model"
)

// leaveUnused tries a recipe without more and more of the machines that may cost more than they
// help. A search seldom empties one: that takes many moves, of which only the last may gain.
func (p *portfolio) leaveUnused(best recipe, value float64) {
	if p.buildWork() > affordableWork { // such a recipe has no terms
		return
	}
	doubtful := p.doubtfulMachines()
	// It starts with half of them, and halves the group after each failure.
	for group, failures := max(len(doubtful)/2, 1), 0; len(doubtful) > 0 && failures < 3 && !p.finished(); {
		size, trial := min(group, len(doubtful)), best
		trial.shunned = slices.Concat(best.shunned, doubtful[:size])
		switch tried := p.tryRecipes([]recipe{trial}, nil)[0]; {
		case tried < value:
			best, value, doubtful = trial, tried, doubtful[size:]
			group = max(min(group, len(doubtful)/2), 1)
		case group > 1:
			group /= 2
		default:
			doubtful, failures = doubtful[1:], failures+1
		}
	}
}

// doubtfulMachines lists those that start asleep, or whose cost is weighed against the makespan.
// The first does least work for its cost.
func (p *portfolio) doubtfulMachines() (doubtful []int32) {
	const sample = 256
	in, w, buffer := p.in, p.w, make([]float64, p.in.NumMachines())
	worths := make([]float64, in.NumMachines())
	for t := 0; t < in.NumTasks(); t += 1 + in.NumTasks()/sample {
		for k, time := range in.RunTimes(t, buffer) {
			if time > 0 {
				worths[k] += p.sizes[t] / time
			}
		}
	}
	for k, machine := range in.Machines {
		cost := w.perCoreSecond[k]
		if machine.Wake != nil {
			cost += w.Objective[model.Energy] * machine.Power.Idle / float64(machine.Cores)
		}
		worths[k] /= max(cost, math.SmallestNonzeroFloat32)
	}
	for _, k := range model.SortedBy(worths) {
		if in.Machines[k].Wake != nil || (w.perCoreSecond[k] > 0 && w.perMakespan > 0) {
			doubtful = append(doubtful, k)
		}
	}
	return doubtful
}
