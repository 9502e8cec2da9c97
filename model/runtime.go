package model

import (
	"math"
	"slices"
)

// RunTime is how long task t takes on machine k, transfers included. It is +Inf where the task
// cannot run: its time is null, or it needs more cores or memory than the machine has.
func (in *Instance) RunTime(t, k int) float64 {
	if in.matrix != nil {
		return in.matrix[t*in.machines+k]
	}
	return in.computeRunTime(t, k)
}

// CanRun reports whether task t can run on machine k.
func (in *Instance) CanRun(t, k int) bool {
	return in.anywhere || in.RunTime(t, k) <= math.MaxFloat64
}

// RunsAnywhere reports whether every task can run on every machine.
func (in *Instance) RunsAnywhere() bool { return in.anywhere }

// Matrix holds every RunTime, a row for each task. It is nil unless the tasks came as a full matrix.
func (in *Instance) Matrix() []float64 { return in.matrix }

// Uniform reports whether every RunTime is Tasks.Length[t] / Machines[k].Speed.
func (in *Instance) Uniform() bool { return in.uniform }

// RunTimes returns task t's run time on each machine. It fills buffer, which needs an entry for
// each machine, unless it can return the instance's own row; the caller must not change the result.
func (in *Instance) RunTimes(t int, buffer []float64) []float64 {
	if in.matrix != nil {
		return in.matrix[t*in.machines : (t+1)*in.machines]
	}
	buffer = buffer[:in.machines]
	if in.uniform {
		length := in.Tasks.Length[t]
		for k, speed := range in.speeds {
			buffer[k] = length / speed
		}
		return buffer
	}
	var n needs
	n.read(in, t)
	for k := range buffer {
		buffer[k] = n.runTime(&in.Machines[k], in.machineSites[k], in.WorkTime(t, k))
	}
	return buffer
}

// ShortestRunTime is task t's run time on the machine that suits it best.
func (in *Instance) ShortestRunTime(t int) float64 {
	if in.uniform {
		return in.Tasks.Length[t] / in.fastest
	}
	shortest := math.Inf(1)
	for k := range in.machines {
		if time := in.RunTime(t, k); time < shortest {
			shortest = time
		}
	}
	return shortest
}

// RetryDelay is Retry or its default: the mean of the tasks' shortest run times, else 1.
// The default takes a pass over all run times.
func (in *Instance) RetryDelay() float64 {
	if in.Retry > 0 {
		return in.Retry
	}
	total := 0.0
	for t := range in.tasks {
		total += in.ShortestRunTime(t)
	}
	if total == 0 {
		return 1
	}
	return total / float64(in.tasks)
}

func (in *Instance) computeRunTime(t, k int) float64 {
	if in.uniform {
		return in.Tasks.Length[t] / in.speeds[k]
	}
	var n needs
	n.read(in, t)
	return n.runTime(&in.Machines[k], in.machineSites[k], in.WorkTime(t, k))
}

// WorkTime is the time of task t on machine k as the instance states it: without transfers,
// and whether or not the machine is large enough.
func (in *Instance) WorkTime(t, k int) float64 {
	tasks := &in.Tasks
	if tasks.Length == nil {
		return tasks.Times[t*in.machines+k]
	}
	if tasks.Row == nil || tasks.Row[t] < 0 {
		return tasks.Length[t] / in.speeds[k]
	}
	unit := tasks.Times[int(tasks.Row[t])*in.machines+k]
	if math.IsInf(unit, 1) {
		return unit // 0 x Inf would be NaN
	}
	return tasks.Length[t] * unit
}

func (in *Instance) deriveRunTimes() error {
	in.speeds = make([]float64, in.machines)
	for k, machine := range in.Machines {
		in.speeds[k] = machine.Speed
	}
	in.fastest = slices.Max(in.speeds)
	in.numberSites()

	transfers := (in.Tasks.Input != nil || in.Tasks.Output != nil) &&
		slices.ContainsFunc(in.Machines, func(m Machine) bool { return m.Bandwidth > 0 })
	allFit := in.everyTaskFitsEveryMachine()
	in.anywhere = allFit && !slices.Contains(in.Tasks.Times, math.Inf(1))
	in.uniform = allFit && !transfers && in.Tasks.Times == nil
	if in.Tasks.Length == nil {
		matrix := in.Tasks.Times
		if transfers || !allFit {
			matrix = make([]float64, len(matrix))
			for t := range in.tasks {
				in.RunTimes(t, matrix[t*in.machines:])
			}
		}
		in.matrix = matrix
	}
	return in.checkEveryTaskCanRun()
}

func (in *Instance) everyTaskFitsEveryMachine() bool {
	cores, memory := 1, 0.0
	if in.Tasks.Cores != nil {
		cores = int(slices.Max(in.Tasks.Cores))
	}
	if in.Tasks.Memory != nil {
		memory = slices.Max(in.Tasks.Memory)
	}
	return !slices.ContainsFunc(in.Machines, func(m Machine) bool {
		return m.Cores < cores || (m.Memory > 0 && m.Memory < memory)
	})
}
