package auto

import (
	"context"
	"math"
	"slices"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers/list"
)

// dispatcher plays the run forward with one queue for all machines. At each event the waiting
// tasks choose by priority: each starts where it fits, unless it would rather wait for a busy
// machine. Narrow tasks thus fill the gaps that wide ones leave. The plan's order is that of the
// starts, which makes the replay repeat them.
type dispatcher struct {
	desk
	plan     model.Plan
	pending  []int32 // by task: its arrival and the tasks before it that are still to come
	stations []station
	events   list.Heap // finishes by task, and openings by ^machine
	now      float64
}

type station struct {
	cores, allCores   int
	memory, allMemory float64 // in use and in all
	ends              list.Heap
}

func (s *station) fits(cores int, memory float64) bool {
	return cores <= s.cores && s.memory+memory <= s.allMemory
}

// dispatch returns a plan with no machines if ctx ends.
func dispatch(ctx context.Context, f *tariff, priority []int32, ahead lookahead) model.Plan {
	in := f.in
	n, m := in.NumTasks(), in.NumMachines()
	d := &dispatcher{
		desk: newDesk(f, priority, ahead), plan: model.Plan{Machine: make([]int32, n), Order: make([]int32, 0, n)},
		pending: make([]int32, n), stations: make([]station, m),
	}
	for t := range n {
		d.pending[t] = int32(1 + len(in.After(t)))
	}
	coming, eager := in.ArrivalOrder(), cannotWait(in)
	d.closeMachines(in.Arrival(int(coming[0])))
	for len(d.plan.Order) < n {
		if ctx.Err() != nil {
			return model.Plan{}
		}
		d.now = math.Inf(1)
		if len(coming) > 0 {
			d.now = in.Arrival(int(coming[0]))
		}
		if d.events.Len() > 0 {
			d.now = min(d.now, d.events.Top().Key)
		}
		for ; len(coming) > 0 && in.Arrival(int(coming[0])) <= d.now; coming = coming[1:] {
			d.satisfy(coming[0])
		}
		for d.events.Len() > 0 && d.events.Top().Key <= d.now {
			d.handle(d.events.Pop().Value)
		}
		if d.serve(d.tryToStart); eager {
			d.fillGaps()
		}
	}
	f.looked.Add(d.looked)
	return d.plan
}

func (d *dispatcher) closeMachines(firstArrival float64) {
	for k, machine := range d.in.Machines {
		s := &d.stations[k]
		if s.allCores, s.allMemory = machine.Cores, machine.Memory; machine.Memory == 0 {
			s.allMemory = math.Inf(1)
		}
		opens := machine.Ready
		if machine.Wake != nil {
			opens = max(opens, firstArrival+*machine.Wake)
		}
		d.events.Push(opens, ^int32(k))
		s.ends.Push(opens, 0)
	}
}

func (d *dispatcher) handle(event int32) {
	k := ^event
	if event >= 0 {
		k = d.plan.Machine[event]
	}
	s := &d.stations[k]
	cores := s.allCores
	if event >= 0 {
		cores = d.in.Cores(int(event))
		s.memory -= d.in.Memory(int(event))
		for _, next := range d.in.Successors(int(event)) {
			d.satisfy(next)
		}
	}
	s.cores += cores
	d.mostFree = max(d.mostFree, s.cores)
	if s.ends.Pop(); s.ends.Len() == 0 {
		s.memory = 0 // whatever rounding has left
	}
}

// satisfy notes one less thing for task t to wait for, and queues it after the last.
func (d *dispatcher) satisfy(t int32) {
	if d.pending[t]--; d.pending[t] == 0 {
		d.waiting.add(t, d.in.Cores(int(t)))
	}
}

// tryToStart breaks ties for a machine that is free now, and then for the one with fewest free cores.
func (d *dispatcher) tryToStart(t int) bool {
	need, cores, memory := d.demand(t), d.in.Cores(t), d.in.Memory(t)
	best, least, spare := 0, math.Inf(1), math.MaxInt
	runTimes := d.runTimes(t, d.buffer)
	d.looked += 2 * int64(len(runTimes)+4)
	for k, runTime := range runTimes {
		s, start, left := &d.stations[k], d.now, math.MaxInt
		switch {
		case runTime > math.MaxFloat64:
			continue
		case s.fits(cores, memory):
			left = s.cores
		default:
			start = s.ends.Top().Key + d.claims[k]
		}
		if charge := d.charge(need, k, runTime, start+runTime); charge < least || (charge == least && left < spare) {
			best, least, spare = k, charge, left
		}
	}
	runTime := runTimes[best]
	if spare == math.MaxInt {
		d.claim(best, runTime*need.cores)
		return false
	}
	d.start(t, best, runTime)
	return true
}

func (d *dispatcher) start(t, k int, runTime float64) {
	s, finish := &d.stations[k], d.now+runTime
	s.cores, s.memory, d.mostFree = s.cores-d.in.Cores(t), s.memory+d.in.Memory(t), 0
	for k := range d.stations {
		d.mostFree = max(d.mostFree, d.stations[k].cores)
	}
	s.ends.Push(finish, 0)
	d.events.Push(finish, int32(t))
	d.plan.Machine[t], d.plan.Order = int32(k), append(d.plan.Order, int32(t))
}

// cannotWait reports whether the replay starts a task wherever it fits, whatever the plan says.
func cannotWait(in *model.Instance) bool {
	return in.Overflow == model.OverflowFSQSM && !slices.ContainsFunc(in.Machines, func(m model.Machine) bool { return m.Queue == nil || *m.Queue > 0 })
}

// fillGaps starts tasks for as long as any fits, each time the one that loses least by it.
func (d *dispatcher) fillGaps() {
	for {
		var bestLine *line
		bestAt, best, least := 0, 0, math.Inf(1)
		d.waiting.rewind()
		for range d.window {
			l := d.waiting.first(d.mostFree)
			if l == nil {
				break
			}
			t := int(l.next())
			for k := range d.stations {
				if d.stations[k].fits(d.in.Cores(t), d.in.Memory(t)) {
					if loss := d.in.RunTime(t, k) - d.sizes[t]; loss < least {
						bestLine, bestAt, best, least = l, l.passed, k, loss
					}
				}
			}
			l.passed++
			d.looked += int64(len(d.stations))
		}
		if bestLine == nil {
			return
		}
		t := int(bestLine.front[bestAt])
		d.start(t, best, d.expectedTimes(t, d.buffer)[best])
		bestLine.remove(bestAt)
	}
}
