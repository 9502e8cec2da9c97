package timeline

import "github.com/cloudsched/cloudsched/model"

// AdmissionOrder sorts a plan's tasks by about when their machines have a slot for them, and keeps
// each machine's order. Where a task without a slot is redirected, that keeps most of a batch on plan.
func AdmissionOrder(in *model.Instance, plan model.Plan) []int32 {
	starts, free := make([][]float64, in.NumMachines()), make([]float64, in.NumMachines())
	admissions := make([]float64, len(plan.Order))
	for i, task := range plan.Order {
		t, k := int(task), int(plan.Machine[task])
		machine := &in.Machines[k]
		start := max(free[k], machine.Ready, in.Arrival(t))
		starts[k], free[k] = append(starts[k], start), start+in.RunTime(t, k)*float64(in.Cores(t))/float64(machine.Cores)
		if ahead := len(starts[k]) - in.Slots(k) - machine.Cores; ahead > 0 {
			admissions[i] = starts[k][ahead]
		}
	}
	return model.Reordered(plan.Order, admissions)
}

// admissions has, lane after lane, when the machine has a slot for each task.
func (c *chain) admissions() []float64 {
	times := c.finishes[:0]
	for k, l := range c.lanes {
		slots := min(c.Instance.Slots(k), len(l))
		times = append(times, make([]float64, slots)...)
		for i := range l[slots:] {
			times = append(times, l[i].start)
		}
	}
	c.finishes = times
	return times
}
