package auto

import (
	"slices"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers"
	"github.com/cloudsched/cloudsched/solvers/list"
)

// coreByCore restates a batch of one-core tasks as a plain instance with a machine for each core.
// A machine that takes its cores' tasks in order of start begins none of them later than they did.
func coreByCore(request *solvers.Request) (*restatement, error) {
	in := request.Instance
	if in.Plain() || !coresAreIndependent(in, request.Objective) {
		return nil, nil
	}
	spec := model.Spec{Tasks: in.Tasks}
	var owner []int32
	for k, machine := range in.Machines {
		cores := min(machine.Cores, in.NumTasks())
		if len(owner)+cores > model.MaxMachines {
			return nil, nil
		}
		// All cores draw their share of the idle power, also those left out for want of tasks.
		idle, extra := machine.Power.Idle/float64(cores), (machine.Power.Busy-machine.Power.Idle)/float64(machine.Cores)
		machine.ID, machine.Cores, machine.Queue, machine.TimeShared, machine.Quantum = "", 1, nil, false, 0
		machine.Power = model.Power{Idle: idle, Busy: idle + extra}
		for range cores {
			spec.Machines, owner = append(spec.Machines, machine), append(owner, int32(k))
		}
	}
	const mostTimes = 1 << 24
	if !in.Uniform() && in.NumTasks()*len(owner) > mostTimes {
		return nil, nil
	}
	spec.Tasks.Times = nil
	for row := range slices.Chunk(in.Tasks.Times, in.NumMachines()) {
		spec.Tasks.Times = append(spec.Tasks.Times, pick(row, owner)...)
	}
	spec.Tasks.ID, spec.Tasks.Job = nil, pick(in.Tasks.Job, model.Identity(len(in.Tasks.Job)))
	for t := range spec.Tasks.Job {
		spec.Tasks.Job[t] = in.JobID(t)
	}
	cores, err := model.New(spec)
	return &restatement{
		instance: cores,
		there:    func(plan model.Plan) model.Plan { return spreadOverCores(in, owner, plan) },
		back: func(plan model.Plan) model.Plan {
			return model.Plan{Machine: pick(owner, plan.Machine), Order: orderOfStart(cores, plan)}
		},
	}, err
}

// coresAreIndependent reports whether each core runs tasks one after another whatever the others do.
func coresAreIndependent(in *model.Instance, objective model.Objective) bool {
	if !isBatchOfOneCoreTasks(in) || objective[model.MAD] > 0 {
		return false
	}
	memory := mostMemory(in)
	// One core ends at the same time however it is shared.
	onlyEndsCount := objective.Only(model.Makespan, model.Cost, model.Energy)
	return !slices.ContainsFunc(in.Machines, func(m model.Machine) bool {
		return m.Wake != nil || m.Failure != nil || mayLackMemory(&m, m.Cores, memory) || (m.TimeShared && (m.Cores > 1 || !onlyEndsCount))
	})
}

// spreadOverCores gives each task the core of its machine that is free first.
func spreadOverCores(in *model.Instance, owner []int32, plan model.Plan) model.Plan {
	free := make([]list.Heap, in.NumMachines())
	for core, k := range owner {
		free[k].Push(0, int32(core))
	}
	spread := model.Plan{Machine: make([]int32, len(plan.Machine)), Order: plan.Order}
	for _, t := range plan.Order {
		k := plan.Machine[t]
		core := free[k].Pop()
		spread.Machine[t] = core.Value
		free[k].Push(core.Key+in.RunTime(int(t), int(k)), core.Value)
	}
	return spread
}

// orderOfStart sorts the tasks of a plain instance by start, ties in plan order.
func orderOfStart(in *model.Instance, plan model.Plan) []int32 {
	busy, starts := make([]float64, in.NumMachines()), make([]float64, len(plan.Order))
	for i, t := range plan.Order {
		k := plan.Machine[t]
		starts[i] = busy[k]
		if time := in.RunTime(int(t), int(k)); time > 0 {
			busy[k] += time
		} else {
			starts[i] = -1 // it holds nothing up, and must not find its core taken
		}
	}
	return pick(plan.Order, model.SortedBy(starts))
}
