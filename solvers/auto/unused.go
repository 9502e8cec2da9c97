package auto

import (
	"math"
	"slices"

	"github.com/cloudsched/cloudsched/model"
)

// leaveUnused tries a recipe without more and more of the machines that may cost more than they
// help. A search seldom empties one: that takes many moves, of which only the last may gain.
func (p *portfolio) leaveUnused(best *tuning) {
	if !p.termsMatter() {
		return
	}
	doubtful := p.doubtfulMachines()
	// It starts with half of them, and halves the group after each failure.
	for group, failures := max(len(doubtful)/2, 1), 0; len(doubtful) > 0 && failures < 3 && !p.finished(); {
		size, trial := min(group, len(doubtful)), best.terms
		trial.shunned = slices.Concat(best.shunned, doubtful[:size])
		switch {
		case p.tryTerms(best, trial):
			doubtful = doubtful[size:]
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
	in, w, worths := p.in, p.w, slices.Clone(p.paces)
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
