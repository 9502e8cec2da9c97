package model

import (
	"math"
	"slices"
	"strconv"

	"github.com/cloudsched/cloudsched/model/mg1"
)

// Problem is what a file holds: a task instance or a service instance. Exactly one is set.
type Problem struct {
	Tasks    *Instance
	Services *mg1.Instance
}

// Name is the title of the instance.
func (p Problem) Name() string {
	if p.Services != nil {
		return p.Services.Name
	}
	return p.Tasks.Name
}

// Instance is a checked Spec with its defaults filled in. It must not be changed, and is then
// safe for concurrent use. For a variant, copy its Spec, replace fields, and call New again.
type Instance struct {
	Spec

	tasks    int
	machines int
	matrix   []float64 // complete run times, where the tasks came as a full matrix
	speeds   []float64
	fastest  float64 // the highest speed
	uniform  bool
	anywhere bool

	taskSites, machineSites []int32 // see numberSites

	byArrival  []int32
	successors [][]int32
	topology   []int32
	job        []int32
	jobs       int
}

// New checks spec and returns its instance, which shares the task columns.
// A bad value is reported as a *FieldError.
func New(spec Spec) (*Instance, error) {
	in := &Instance{Spec: spec, machines: len(spec.Machines), tasks: len(spec.Tasks.Length)}
	if spec.Tasks.Length == nil && in.machines > 0 {
		in.tasks = len(spec.Tasks.Times) / in.machines
	}
	in.fillMachineDefaults()
	for _, step := range []func() error{
		in.checkShape, in.checkSettings, in.checkMachines, in.checkTasks, in.checkTaskIDs,
		in.deriveRunTimes, in.derivePrecedence,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	in.deriveArrivals()
	in.deriveJobs()
	return in, nil
}

func (in *Instance) fillMachineDefaults() {
	in.Machines = slices.Clone(in.Machines)
	for k := range in.Machines {
		machine := &in.Machines[k]
		if machine.ID == "" {
			machine.ID = "m" + strconv.Itoa(k)
		}
		if machine.Speed == 0 {
			machine.Speed = 1
		}
		if machine.Cores == 0 {
			machine.Cores = 1
		}
		machine.Ready = withoutMinusZero(machine.Ready)
	}
}

func (in *Instance) deriveArrivals() {
	if !slices.ContainsFunc(in.Tasks.Arrival, func(arrival float64) bool { return arrival > 0 }) {
		in.Tasks.Arrival = nil
		return
	}
	if slices.ContainsFunc(in.Tasks.Arrival, math.Signbit) {
		in.Tasks.Arrival = slices.Clone(in.Tasks.Arrival) // the column is the caller's
		for t, arrival := range in.Tasks.Arrival {
			in.Tasks.Arrival[t] = withoutMinusZero(arrival)
		}
	}
	in.byArrival = SortedBy(in.Tasks.Arrival)
}

// withoutMinusZero turns -0 into 0, since the replay and the solvers compare times by their bits.
func withoutMinusZero(time float64) float64 { return time + 0 }

func (in *Instance) deriveJobs() {
	in.jobs = in.tasks
	if in.Tasks.Job == nil {
		return
	}
	in.job = make([]int32, in.tasks)
	index := map[string]int32{}
	for t := range in.job {
		name := in.JobID(t)
		job, seen := index[name]
		if !seen {
			job = int32(len(index))
			index[name] = job
		}
		in.job[t] = job
	}
	in.jobs = len(index)
}

// NumTasks is the number of tasks.
func (in *Instance) NumTasks() int { return in.tasks }

// NumMachines is the number of machines.
func (in *Instance) NumMachines() int { return in.machines }

// NumJobs is the number of jobs; a task without one is a job of its own.
func (in *Instance) NumJobs() int { return in.jobs }

func orDefault[T int32 | float64](column []T, t int, fallback T) T {
	if column == nil {
		return fallback
	}
	return column[t]
}

// TaskID is the id of task t.
func (in *Instance) TaskID(t int) string {
	if in.Tasks.ID == nil || in.Tasks.ID[t] == "" {
		return "t" + strconv.Itoa(t)
	}
	return in.Tasks.ID[t]
}

// JobID is the name of task t's job.
func (in *Instance) JobID(t int) string {
	if in.Tasks.Job == nil || in.Tasks.Job[t] == "" {
		return in.TaskID(t)
	}
	return in.Tasks.Job[t]
}

// Job is the index of task t's job, below NumJobs.
func (in *Instance) Job(t int) int { return int(orDefault(in.job, t, int32(t))) }

// Cores is the number of cores that task t needs.
func (in *Instance) Cores(t int) int { return int(orDefault(in.Tasks.Cores, t, 1)) }

// Memory is the memory that task t needs.
func (in *Instance) Memory(t int) float64 { return orDefault(in.Tasks.Memory, t, 0) }

// Arrival is when task t arrives.
func (in *Instance) Arrival(t int) float64 { return orDefault(in.Tasks.Arrival, t, 0) }

// Deadline is when task t is due, or +Inf.
func (in *Instance) Deadline(t int) float64 { return orDefault(in.Tasks.Deadline, t, math.Inf(1)) }

// Priority is the weight of task t.
func (in *Instance) Priority(t int) float64 { return orDefault(in.Tasks.Priority, t, 1) }

// Profit is what task t earns.
func (in *Instance) Profit(t int) float64 { return orDefault(in.Tasks.Profit, t, 1) }

// HasArrivals reports whether any task arrives after time 0.
func (in *Instance) HasArrivals() bool { return in.byArrival != nil }

// ArrivalOrder lists the tasks by arrival, ties in file order. The caller must not change it.
func (in *Instance) ArrivalOrder() []int32 {
	if in.byArrival == nil {
		return Identity(in.tasks)
	}
	return in.byArrival
}

// LastArrival is the latest arrival of any task.
func (in *Instance) LastArrival() float64 {
	if in.byArrival == nil {
		return 0
	}
	return in.Tasks.Arrival[in.byArrival[in.tasks-1]]
}

// Slots is the number of waiting slots of machine k. An unlimited queue has one for each task.
func (in *Instance) Slots(k int) int {
	if queue := in.Machines[k].Queue; queue != nil {
		return *queue
	}
	return in.tasks
}

// HasQueueLimits reports whether some queue is too short to hold every task.
func (in *Instance) HasQueueLimits() bool {
	return slices.ContainsFunc(in.Machines, func(m Machine) bool { return m.Queue != nil && *m.Queue < in.tasks })
}

// HasFailures reports whether any machine can fail.
func (in *Instance) HasFailures() bool {
	return slices.ContainsFunc(in.Machines, func(m Machine) bool { return m.Failure != nil })
}

// Redirects reports whether a task may run on another machine than its plan gives it.
func (in *Instance) Redirects() bool {
	return in.Overflow != "" && in.Overflow != OverflowWait && (in.HasQueueLimits() || in.HasFailures())
}

// Plain reports whether each machine runs its tasks one after another, in plan order and without
// a pause, from its ready time. A machine that has tasks then finishes at that time plus a sum.
func (in *Instance) Plain() bool {
	return !in.HasArrivals() && !in.HasPrecedence() && !in.Redirects() &&
		!slices.ContainsFunc(in.Machines, func(m Machine) bool {
			return m.Cores != 1 || m.Wake != nil || m.Failure != nil || m.TimeShared
		})
}
