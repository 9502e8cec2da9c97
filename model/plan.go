package model

import (
	"fmt"
	"slices"
)

// Plan is a machine for each task and an order of all tasks. The order is a priority:
// a machine never idles for a task that has yet to come.
type Plan struct {
	Machine []int32 // by task
	Order   []int32 // the tasks, first to last; nil is file order
}

// Clone returns a copy that shares nothing with p.
func (p Plan) Clone() Plan {
	return Plan{Machine: slices.Clone(p.Machine), Order: slices.Clone(p.Order)}
}

// Check reports the first reason why p is not a plan for in.
func (p Plan) Check(in *Instance) error {
	if len(p.Machine) != in.tasks {
		return fmt.Errorf("the plan has %d tasks and the instance has %d", len(p.Machine), in.tasks)
	}
	for t, k := range p.Machine {
		if k < 0 || int(k) >= in.machines {
			return fmt.Errorf("the plan puts task %q on machine number %d; machines are 0 to %d", in.TaskID(t), k, in.machines-1)
		}
		if !in.CanRun(t, int(k)) {
			return fmt.Errorf("the plan puts task %q on machine %q, where it cannot run", in.TaskID(t), in.Machines[k].ID)
		}
	}
	return in.CheckOrder(p.Order)
}

// CheckOrder reports the first reason why a plan could not have this order.
func (in *Instance) CheckOrder(order []int32) error {
	if order == nil {
		return nil
	}
	seen := make([]bool, in.tasks)
	for _, t := range order {
		if t < 0 || int(t) >= in.tasks {
			return fmt.Errorf("the plan's order has task number %d; tasks are 0 to %d", t, in.tasks-1)
		}
		if seen[t] {
			return fmt.Errorf("the plan has task %q twice", in.TaskID(int(t)))
		}
		seen[t] = true
	}
	if t := slices.Index(seen, false); t >= 0 {
		return fmt.Errorf("the plan misses task %q", in.TaskID(t))
	}
	return nil
}

// ShortestFirst orders the tasks by their run time on the given machines.
func (in *Instance) ShortestFirst(machine []int32) []int32 {
	times := make([]float64, len(machine))
	for t, k := range machine {
		times[t] = in.RunTime(t, int(k))
	}
	return SortedBy(times)
}
