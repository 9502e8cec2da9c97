package auto

import (
	"slices"

	"github.com/cloudsched/cloudsched/model"
)

// delaysGoByRank reports whether all that a task adds to the total wait follows from its run time
// and from how many on its machine are longer, provided that the shortest go first.
func delaysGoByRank(in *model.Instance) bool {
	if !isBatchOfOneCoreTasks(in) {
		return false
	}
	memory := mostMemory(in)
	for k := range in.Machines {
		machine, together := &in.Machines[k], in.Machines[k].Cores
		if machine.TimeShared {
			if together = in.NumTasks(); machine.Quantum > 0 || in.Slots(k) < together {
				return false
			}
		}
		if machine.Wake != nil || machine.Failure != nil || mayLackMemory(machine, together, memory) {
			return false
		}
	}
	return true
}

// delay is the total wait for each second of a task with so many longer ones on its machine. It never falls as they grow.
func delay(machine *model.Machine, longer int) float64 {
	if !machine.TimeShared {
		return float64(longer / machine.Cores) // those after it on its core
	}
	// While j tasks remain, each second of their work takes them j x max(1, j / cores) seconds in all.
	if longer < machine.Cores {
		return 0
	}
	return float64(2*longer+1)/float64(machine.Cores) - 1
}

// slotRate is what each second of a task adds to the objective, on machine k after so many longer ones.
func (w *weights) slotRate(in *model.Instance, k, longer int) float64 {
	return w.perWait*delay(&in.Machines[k], longer) + w.perRun + w.perCoreSecond[k]
}

func isBatchOfOneCoreTasks(in *model.Instance) bool {
	return !in.HasArrivals() && !in.HasPrecedence() && !in.Redirects() &&
		!slices.ContainsFunc(in.Tasks.Cores, func(cores int32) bool { return cores > 1 })
}

func mostMemory(in *model.Instance) float64 {
	if in.Tasks.Memory == nil {
		return 0
	}
	return slices.Max(in.Tasks.Memory)
}

// mayLackMemory reports whether so many tasks of that size could keep each other from starting.
func mayLackMemory(machine *model.Machine, tasks int, each float64) bool {
	return tasks > 1 && machine.Memory > 0 && each*float64(tasks) > machine.Memory
}
