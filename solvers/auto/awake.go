package auto

import (
	"slices"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers"
)

// wokenAtOnce restates the sleeping machines of a batch as ones that are ready late.
// Whichever has a task is woken at time 0, and only energy tells the others from idle ones.
func wokenAtOnce(request *solvers.Request) (*restatement, error) {
	in := request.Instance
	if in.HasArrivals() || in.HasPrecedence() || in.Redirects() || in.HasFailures() || request.Objective[model.Energy] > 0 ||
		!slices.ContainsFunc(in.Machines, func(m model.Machine) bool { return m.Wake != nil }) {
		return nil, nil
	}
	spec := in.Spec
	spec.Machines, spec.Tasks.ID = slices.Clone(in.Machines), nil
	for k := range spec.Machines {
		if machine := &spec.Machines[k]; machine.Wake != nil {
			if in.Slots(k) == 0 { // asleep it admits a task all the same
				return nil, nil
			}
			machine.Ready, machine.Wake = max(machine.Ready, *machine.Wake), nil
		}
	}
	awake, err := model.New(spec)
	same := func(plan model.Plan) model.Plan { return plan }
	return &restatement{instance: awake, there: same, back: same}, err
}
