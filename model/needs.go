package model

import "math"

// needs is what a task's run time depends on beyond its work, read once for all machines.
type needs struct {
	cores  int
	memory float64
	site   int32
	data   [2]float64 // to transfer, away from its site and at it
}

func (n *needs) read(in *Instance, t int) {
	output := orDefault(in.Tasks.Output, t, 0)
	n.cores, n.memory, n.site = in.Cores(t), in.Memory(t), orDefault(in.taskSites, t, 0)
	n.data = [2]float64{output + orDefault(in.Tasks.Input, t, 0), output}
}

var infinity = math.Inf(1) // a call would keep runTime from being inlined

func (n *needs) runTime(machine *Machine, site int32, work float64) float64 {
	if n.cores > machine.Cores || (machine.Memory > 0 && n.memory > machine.Memory) {
		return infinity
	}
	if machine.Bandwidth == 0 {
		return work
	}
	home := 0 // an index, since a branch would often be mispredicted
	if n.site == site {
		home = 1
	}
	return work + n.data[home]/machine.Bandwidth
}

// numberSites gives each of the machines' sites a number above 0. A task has 0 unless all its input is at one of them.
func (in *Instance) numberSites() {
	numbers := map[string]int32{}
	in.machineSites = make([]int32, in.machines)
	for k, machine := range in.Machines {
		if numbers[machine.Site] == 0 {
			numbers[machine.Site] = int32(1 + k)
		}
		in.machineSites[k] = numbers[machine.Site]
	}
	if in.Tasks.Sites == nil {
		return
	}
	in.taskSites = make([]int32, in.tasks)
	for t, sites := range in.Tasks.Sites {
		if len(sites) == 1 {
			in.taskSites[t] = numbers[sites[0]]
		}
	}
}
