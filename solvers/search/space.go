// Package search is what all searches share: candidates, moves and their incremental scoring,
// the start, the workers, the descent and annealing.
//
// A solver makes a Run, hands work to its Workers, and returns the Run's Solution:
//
//	run, err := search.Start(ctx, request, search.Needs{})
//	if err != nil {
//		return solvers.Solution{}, err
//	}
//	run.Anneal(search.DefaultCooling())
//	run.Descend()
//	return run.Solution(), nil
package search

import (
	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers"
)

// scoring is the cheapest method that gives what the replay would.
type scoring int

const (
	bySums     scoring = iota // each machine's load says all: constant time
	byStarts                  // also the sum of start times: a binary search
	byMachines                // the two machines touched are run again
	byReplay                  // the whole plan is replayed
)

// Space holds what a run's workers share and never change: the instance, the objective and
// how to score it.
type Space struct {
	Instance        *model.Instance
	Objective       model.Objective
	Tasks, Machines int
	Weights

	scoring scoring
	plain   bool
	// ordered says that the shared order may not be the best one, so the order is searched too.
	ordered bool
	// jobs says that jobtime is wanted and is more than the mean flowtime.
	jobs bool
	// forgetful says that a move is scored between the idle spells around it: see stretch.
	forgetful bool
	// stretchTasks estimates the tasks that are run again on a machine that a move touches.
	stretchTasks float64
	// assignable says that some task has a choice of machines.
	assignable bool

	ready         []float64
	FirstArrivals float64 // summed over jobs, where their last finishes count

	class     []int32 // rank by priority and deadline; nil where only run time orders tasks
	timeUnit  float64
	Handicaps []float64 // by machine; nil unless the run times are a matrix
	seeds     []uint64  // of the replays that score a plan
}

// NewSpace derives what a search needs to know. Failures are drawn from the seed.
func NewSpace(in *model.Instance, objective model.Objective, seed uint64, wantJobtime bool) *Space {
	s := &Space{Instance: in, Objective: objective, Tasks: in.NumTasks(), Machines: in.NumMachines(), plain: in.Plain()}
	wantJobtime = wantJobtime || objective[model.Jobtime] > 0
	s.jobs = wantJobtime && in.NumJobs() < s.Tasks
	s.Weights = NewWeights(in, objective)
	for _, machine := range in.Machines {
		s.ready = append(s.ready, machine.Ready)
	}
	if s.jobs {
		s.FirstArrivals = firstArrivals(in)
	}
	s.chooseScoring(wantJobtime)
	s.deriveOrder()
	s.deriveHandicaps()
	for t := 0; t < s.Tasks && !s.assignable; t++ {
		for k, options := 0, 0; k < s.Machines && !s.assignable; k++ {
			if in.CanRun(t, k) {
				options++
				s.assignable = options > 1
			}
		}
	}
	s.seeds = []uint64{seed}
	if in.HasFailures() {
		// A search must not see the failures that it is scored on, nor fit a single draw of its own.
		const stream = 1 << 32
		draws := min(max(4096/s.Tasks, 4), 16)
		random := solvers.NewRand(seed, stream)
		s.seeds = make([]uint64, draws)
		for i := range s.seeds {
			s.seeds[i] = random.Uint64()
		}
	}
	return s
}

func (s *Space) chooseScoring(wantJobtime bool) {
	in, weight := s.Instance, s.Objective
	costOnly := weight.Only(model.Cost) && !in.Redirects() && !in.HasFailures()
	switch {
	case costOnly && !wantJobtime:
		s.scoring = bySums
	case weight[model.MAD] > 0 || (!s.plain && !s.MachinesAreIndependent()):
		s.scoring = byReplay
	case !s.plain || s.jobs || s.PerLateness > 0:
		s.scoring = byMachines
	case wantJobtime || s.PerWait > 0:
		s.scoring = byStarts
	}
	s.forgetful = s.scoring == byMachines && in.HasArrivals() && !s.jobs
	s.stretchTasks = float64(s.Tasks) / float64(s.Machines)
	s.ordered = s.Tasks > 1 && !costOnly &&
		(!s.plain || s.PerLateness > 0 || weight[model.MAD] > 0 || (s.jobs && weight[model.Jobtime] > 0))
}

// MachinesAreIndependent reports whether each machine can be run alone.
func (s *Space) MachinesAreIndependent() bool {
	in := s.Instance
	if in.HasPrecedence() || in.Redirects() || in.HasFailures() {
		return false
	}
	for k, machine := range in.Machines {
		allAtOnce := machine.Quantum == 0 && in.Slots(k) >= s.Tasks && (machine.Memory == 0 || in.Tasks.Memory == nil)
		if (machine.TimeShared && !allAtOnce) || in.Slots(k) == 0 {
			return false
		}
	}
	if !in.HasArrivals() {
		return true
	}
	// Arrivals that differ only by rounding are one instant, and no sort by arrival orders them.
	byArrival := in.ArrivalOrder()
	for i, t := range byArrival[1:] {
		if earlier, later := in.Arrival(int(byArrival[i])), in.Arrival(int(t)); earlier != later && model.NotAfter(later, earlier) {
			return false
		}
	}
	return true
}

// Price is roughly what a second of one core of machine k adds to the objective. It is above 0.
func (s *Space) Price(k int) float64 { return s.priceAt(k, 1) }

// priceAt is Price for a machine that is in more or less demand than the mean, which is 1.
func (s *Space) priceAt(k int, demand float64) float64 {
	shared := s.Objective[model.Makespan] + s.Objective[model.Tardiness] + s.Objective[model.MAD] + s.PerJobtime
	delay := shared/float64(s.Machines) + s.PerWait*float64(s.Tasks)/float64(2*s.Machines) + s.PerAwakeSecond[k]
	return max(demand*delay+s.PerCoreSecond[k], 1e-100)
}

// Assignable reports whether any task has a choice of machines.
func (s *Space) Assignable() bool { return s.assignable }

// Ordered reports whether the order is searched as well as the machines. Where it is not,
// no order is better than the shared one.
func (s *Space) Ordered() bool { return s.ordered }

// RandomMachine draws one of the machines that can run task t.
func (s *Space) RandomMachine(t int32, random *solvers.Rand) int32 {
	for {
		if k := random.IntN(s.Machines); s.Instance.CanRun(int(t), k) {
			return int32(k)
		}
	}
}
