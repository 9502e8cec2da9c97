// Package timeline anneals plans as each machine's tasks in the order in which they start.
//
// Every task knows what a delay to it would cost, so most moves are refused from the few tasks
// around them. The others are followed only until the machine runs as it did before. That is
// exact where machines do not affect each other. Elsewhere it proposes, and the replay decides.
package timeline

import (
	"math"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers"
	"github.com/cloudsched/cloudsched/solvers/search"
)

// Suits reports whether Anneal is the better search for the space.
// A move that it makes takes time in proportion to a lane. The shared moves take constant time
// where sums say all, and that of a busy spell in a stream.
func Suits(space *search.Space) bool {
	in, lane := space.Instance, space.Tasks/space.Machines
	switch {
	case in.HasFailures(): // a plan has no one timeline
		return false
	case space.Objective[model.MAD] > 0:
		return space.Tasks*space.Machines <= mostQueueLengths
	case !space.Ordered():
		return space.Tasks <= 100
	}
	return lane <= 2500 || (!in.Plain() && !space.MachinesAreIndependent())
}

// Anneal improves a plan until the budget ends or it reaches the floor.
// The caller should replay the answer before it trusts it.
func Anneal(request *solvers.Request, space *search.Space, plan model.Plan, floor float64) model.Plan {
	meter := request.Meter
	p, err := newProblem(meter, space, request.Seed, plan)
	if err != nil {
		return plan
	}
	chains := make([]*chain, p.countChains())
	meter.Parallel(len(chains), func(i int) { chains[i] = newChain(p, solvers.NewRand(request.Seed, uint64(1+i))) })
	p.spell = chains[0].meanSpell()

	best, cooling := chains[0], p.newCooling(len(chains))
	for !meter.Done() && cooling.progress() < 1 && search.Better(floor, best.bestValue) {
		stage, restart := cooling.now()
		var from model.Plan
		if restart {
			from = best.bestPlan()
		}
		remaining, count := meter.Remaining(), int64(len(chains))
		meter.Parallel(len(chains), func(i int) {
			c := chains[i]
			if c.spent, c.quota = 0, remaining/count; int64(i) < remaining%count {
				c.quota++
			}
			if restart {
				c.load(from)
			}
			c.sweep(stage)
		})
		for _, c := range chains {
			cooling.worked += float64(c.work)
			if meter.Spend(c.spent); c.bestValue < best.bestValue {
				best = c
			}
		}
		meter.Record(math.Max(best.bestValue, 0))
	}
	return best.bestPlan()
}
