package auto

import (
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers/auto/timeline"
	"github.com/cloudsched/cloudsched/solvers/list"
)

// workload is what the rules know of an instance. Once measured, only looked changes.
type workload struct {
	in    *model.Instance
	w     *weights
	sizes []float64 // by task: its shortest run time
	// paces is by machine: the work that a core does in a second, over that of a mean task's cores.
	paces []float64
	// queueDepth is the seconds of waiting for each second of running, in mct's plan.
	queueDepth float64
	// orders are the priorities that suit the objective, the likeliest first.
	orders [][]int32
	// looked is the dispatchers' work so far, which the size of the instance does not tell.
	looked atomic.Int64
}

func (l *workload) measure() {
	l.sizes = shortestRunTimes(l.in)
	l.measurePaces()
	if l.w.jobs {
		l.orders = append(l.orders, l.smallestJobFirst())
	}
	if l.w.perLateness > 0 {
		l.orders = append(l.orders, l.mostUrgentFirst(), l.smallestFirst(l.in.Priority))
	}
	if l.densityCounts() {
		l.orders = append(l.orders, l.densestFirst(func(t int) float64 { return l.sizes[t] }))
	} else if l.w.perWait > 0 && !l.w.jobs {
		l.orders = append(l.orders, l.smallestFirst(func(int) float64 { return 1 }))
	}
	if l.w.Objective[model.Wait]+l.w.Objective[model.MAD] > 0 && l.in.HasPrecedence() && !l.densityCounts() {
		l.orders = append(l.orders, l.fewestSuccessorsFirst(0), l.fewestSuccessorsFirst(1), l.fewestSuccessorsFirst(0.3))
	}
	if l.w.perMakespan > 0 || len(l.orders) == 0 {
		l.orders = append(l.orders, l.longestChainFirst(func(int) float64 { return 1 }))
		if l.in.Tasks.Cores != nil || l.in.Tasks.Memory != nil {
			l.orders = append(l.orders, l.longestChainFirst(l.breadth()))
			if !l.in.HasPrecedence() {
				l.orders = append(l.orders, l.widestFirst())
			}
		}
	}
	if l.in.Redirects() && l.in.HasPrecedence() && !l.in.HasArrivals() {
		l.orders = slices.Insert(l.orders, 0, l.byGeneration(l.orders[0]))
	}
}

// byGeneration keeps an order within each generation of a workflow. The interface redirects
// the oldest task that it holds, so that is about how they go, whatever the plan.
func (l *workload) byGeneration(order []int32) []int32 {
	generations := make([]float64, len(order))
	for _, t := range l.in.TopologicalOrder() {
		for _, before := range l.in.After(int(t)) {
			generations[t] = max(generations[t], generations[before]+1)
		}
	}
	return model.ReorderedBy(order, func(t int) float64 { return generations[t] })
}

func (l *workload) measurePaces() {
	const sample = 256
	in, buffer := l.in, make([]float64, l.in.NumMachines())
	cores, tasks := 0.0, 0.0
	l.paces = make([]float64, in.NumMachines())
	for t := 0; t < in.NumTasks(); t += 1 + in.NumTasks()/sample {
		cores, tasks = cores+float64(in.Cores(t)), tasks+1
		for k, time := range in.RunTimes(t, buffer) {
			if time > 0 {
				l.paces[k] += l.sizes[t] / time
			}
		}
	}
	if total := floats.Sum(l.paces); total > 0 {
		floats.Scale(float64(len(l.paces))*tasks/cores/total, l.paces)
	}
}

// breadth gives the share of the largest machine that a task takes, in cores or memory.
func (l *workload) breadth() func(t int) float64 {
	cores, memory := 0.0, 0.0
	for _, machine := range l.in.Machines {
		cores, memory = max(cores, float64(machine.Cores)), max(memory, machine.Memory)
	}
	if memory == 0 {
		memory = math.Inf(1)
	}
	return func(t int) float64 { return max(float64(l.in.Cores(t))/cores, l.in.Memory(t)/memory) }
}

// backwards visits each task after all that come after it.
func (l *workload) backwards(visit func(t int, successors []int32)) {
	order := l.in.TopologicalOrder()
	for i := len(order) - 1; i >= 0; i-- {
		visit(int(order[i]), l.in.Successors(int(order[i])))
	}
}

// smallestFirst is Smith's rule, where a task also bears its share of the weight of those that wait for it.
func (l *workload) smallestFirst(weight func(t int) float64) []int32 {
	borne, keys, breadth := make([]float64, len(l.sizes)), make([]float64, len(l.sizes)), l.breadth()
	l.backwards(func(t int, successors []int32) {
		borne[t] = max(weight(t), math.SmallestNonzeroFloat32)
		for _, next := range successors {
			borne[t] += borne[next] / float64(len(l.in.After(int(next))))
		}
		keys[t] = l.sizes[t] * breadth(t) / borne[t]
	})
	return model.SortedBy(keys)
}

// longestChainFirst ranks a task by the most work on any path from it.
func (l *workload) longestChainFirst(scale func(t int) float64) []int32 {
	chains := make([]float64, len(l.sizes))
	l.backwards(func(t int, successors []int32) {
		for _, next := range successors {
			chains[t] = max(chains[t], chains[next])
		}
		chains[t] += l.sizes[t] * scale(t)
	})
	return list.Descending(chains)
}

// widestFirst saves the narrow tasks for the gaps. Equally wide ones go longest first.
func (l *workload) widestFirst() []int32 {
	breadth := l.breadth()
	return model.ReorderedBy(list.Descending(l.sizes), func(t int) float64 { return -breadth(t) })
}

// fewestSuccessorsFirst drains the queues before it fills them, since a task that is not yet released does not wait.
// Heed is how much each further generation counts.
func (l *workload) fewestSuccessorsFirst(heed float64) []int32 {
	keys, mean := make([]float64, len(l.sizes)), 0.0
	for _, size := range l.sizes {
		mean += size / float64(len(l.sizes))
	}
	released := make([]float64, len(l.sizes))
	l.backwards(func(t int, successors []int32) {
		for _, next := range successors {
			released[t] += (1 + heed*released[next]) / float64(len(l.in.After(int(next))))
		}
		keys[t] = l.sizes[t] + 2*mean*released[t]
	})
	return model.SortedBy(keys)
}

// mostUrgentFirst ranks a task by when it must finish for it and those after it to be on time.
func (l *workload) mostUrgentFirst() []int32 {
	due := make([]float64, len(l.sizes))
	l.backwards(func(t int, successors []int32) {
		due[t] = l.in.Deadline(t)
		for _, next := range successors {
			due[t] = min(due[t], due[next]-l.sizes[next])
		}
	})
	return model.SortedBy(due)
}

// smallestJobFirst takes the jobs by their work, counted from their last arrival, and a job's longest task first.
func (l *workload) smallestJobFirst() []int32 {
	in := l.in
	work, last, cores := make([]float64, in.NumJobs()), make([]float64, in.NumJobs()), 0.0
	for t, size := range l.sizes {
		job := in.Job(t)
		work[job] += size * float64(in.Cores(t))
		last[job] = max(last[job], in.Arrival(t))
	}
	for _, machine := range in.Machines {
		cores += float64(machine.Cores)
	}
	for job := range work {
		work[job] = last[job] + work[job]/cores
	}
	rank, longestFirst := inverse(model.SortedBy(work)), l.longestChainFirst(func(int) float64 { return 1 })
	return model.ReorderedBy(longestFirst, func(t int) float64 { return float64(rank[in.Job(t)]) })
}

// otherOrder is the order that most often suits the objective, given a plan's machines.
func (l *workload) otherOrder(plan model.Plan) []int32 {
	const longQueue = 5 // tasks
	in := l.in
	switch plan.Order = l.orders[0]; {
	case l.densityCounts() && !in.Redirects():
		plan.Order = l.densestFirst(func(t int) float64 { return in.RunTime(t, int(plan.Machine[t])) })
	case in.HasPrecedence():
	case l.w.linear && in.Tasks.Cores == nil:
		plan.Order = in.ShortestFirst(plan.Machine)
	case l.w.perLateness > 0 && l.queueDepth > longQueue && !in.Redirects() && !in.HasFailures():
		plan.Order = dueDateOrder(in, plan.Machine)
	}
	if in.Redirects() && !in.HasArrivals() {
		return timeline.AdmissionOrder(in, plan)
	}
	return plan.Order
}
