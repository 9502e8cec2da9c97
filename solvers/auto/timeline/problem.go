package timeline

import (
	"slices"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/rqcsa"
	"github.com/cloudsched/cloudsched/solvers"
	"github.com/cloudsched/cloudsched/solvers/search"
)

// problem is what the chains share.
type problem struct {
	*search.Space
	meter *solvers.Meter
	seed  uint64
	first model.Plan // in the order of its starts, unless coupled: then that may change its value
	kinds []kind     // by machine
	slots []int      // by machine; see slotsOf

	// coupled says that the lanes are an estimate, and only a replay gives a plan's value.
	coupled    bool
	patches    bool // see patchedOrder
	staggered  bool // tasks are released over time
	spanCounts bool // the makespan is in the objective, by itself or through idle power

	shortlists []shortlist // by task, or nil

	jobs [][]int32 // the tasks of each; nil unless their last finishes count

	// Of the first plan.
	meanTime, meanWait, meanTardiness float64
	unit                              float64 // see measureUnit
	meanCores                         float64 // of the tasks' machines
	slowdown                          float64 // a task's stay over its run time, or 1 without time sharing
	spell                             float64 // the tasks in a task's spell, on average
}

// kind is the way in which a machine runs its lane.
type kind int8

const (
	oneCore kind = iota
	manyCores
	timeShared
)

func newProblem(meter *solvers.Meter, space *search.Space, seed uint64, plan model.Plan) (*problem, error) {
	in := space.Instance
	schedule, err := rqcsa.NewEngine(in, rqcsa.Options{Seed: seed}).Evaluate(meter.Context(), plan)
	if err != nil {
		return nil, err
	}
	p := &problem{
		Space: space, meter: meter, seed: seed, meanWait: schedule.Metrics.Wait, meanTardiness: schedule.Metrics.Tardiness / float64(space.Tasks),
		first:      schedule.Plan,
		coupled:    isCoupled(space),
		staggered:  in.HasArrivals() || in.HasPrecedence(),
		spanCounts: space.Objective[model.Makespan]+slices.Max(space.PerAwakeSecond) > 0,
	}
	if !p.coupled {
		p.first.Order = byStart(p.first.Order, schedule)
	}
	for k, machine := range in.Machines {
		p.kinds, p.slots = append(p.kinds, kindOf(&machine)), append(p.slots, slotsOf(space, k))
	}
	for t, k := range plan.Machine {
		p.meanCores += float64(in.Machines[k].Cores) / float64(space.Tasks)
		p.meanTime += in.RunTime(t, int(k)) / float64(space.Tasks)
	}
	if p.meanTime == 0 {
		p.meanTime = 1
	}
	if p.slowdown = 1; slices.Contains(p.kinds, timeShared) {
		p.slowdown += p.meanWait / p.meanTime
	}
	p.patches = in.Redirects() && (p.staggered || slices.Contains(p.kinds, timeShared))
	p.unit = p.measureUnit()
	p.makeShortlists()
	if space.PerJobtime > 0 {
		p.jobs = make([][]int32, in.NumJobs())
		for t := range space.Tasks {
			p.jobs[in.Job(t)] = append(p.jobs[in.Job(t)], int32(t))
		}
	}
	return p, nil
}

func isCoupled(space *search.Space) bool {
	in := space.Instance
	if space.Objective[model.MAD] > 0 || (!in.Plain() && !space.MachinesAreIndependent()) {
		return true
	}
	// On one core, lanes take a queue to be filled again between any two starts.
	for t := 0; t < space.Tasks && in.HasQueueLimits() && in.HasArrivals(); t++ {
		if in.ShortestRunTime(t) == 0 {
			return true
		}
	}
	return false
}

func kindOf(machine *model.Machine) kind {
	switch {
	case machine.TimeShared:
		return timeShared
	case machine.Cores > 1:
		return manyCores
	}
	return oneCore
}

// byStart sorts tasks by their starts, and keeps the order of those that start together.
func byStart(tasks []int32, schedule *model.Schedule) []int32 {
	return model.ReorderedBy(tasks, func(t int) float64 { return schedule.Start[t] })
}
