package timeline

import (
	"cmp"
	"math"
	"slices"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers"
)

// chain is one plan under annealing.
type chain struct {
	*problem
	guide
	ledger
	effort
	*coupling // nil unless the problem is coupled

	random   solvers.Rand
	lanes    []lane
	machine  []int32   // by task
	releases []float64 // by task
	changed  []bool    // by machine: since its lane was last kept
	focus    []spot
	drafts   [mostDrafts]draft
	traded   lane
	counts   []int32

	_ [64]byte // keeps the next chain off this one's cache line
}

func newChain(p *problem, random solvers.Rand) *chain {
	c := &chain{
		problem: p, guide: newGuide(p), ledger: ledger{bestValue: math.Inf(1), best: make([][]int32, p.Machines)}, random: random,
		lanes: make([]lane, p.Machines), machine: make([]int32, p.Tasks), changed: make([]bool, p.Machines), releases: p.Instance.Tasks.Arrival,
	}
	if c.releases == nil || p.coupled {
		c.releases = make([]float64, p.Tasks)
	}
	if p.coupled {
		c.coupling = newCoupling(p)
	}
	c.load(p.first)
	return c
}

// load makes a plan the current one. It is quick if each machine's tasks are in the order of their starts.
func (c *chain) load(plan model.Plan) {
	if c.coupled {
		c.loadByReplay(plan)
		return
	}
	const never = math.MaxFloat64 / 4 // so that no draft finds a task where it was
	copy(c.machine, plan.Machine)
	c.emptyLanes()
	for _, t := range plan.Order {
		k := plan.Machine[t]
		e := c.newEntry(t, k)
		e.start, e.finish = never, never
		c.lanes[k] = append(c.lanes[k], e)
	}
	for k, l := range c.lanes {
		k, d := int32(k), &c.drafts[0]
		if c.isRanked(k) {
			sortByTime(l)
		} else if c.kinds[k] == timeShared {
			sortByArrival(l)
		}
		c.link(k, 0, len(l))
		d.entries = slices.Grow(d.entries[:0], len(l))
		for c.begin(d, k, edit{}); !d.settled; {
			if c.advance(d, 1); c.expired {
				return
			}
		}
		copy(l, d.entries)
		c.link(k, 0, len(l))
		c.changed[k] = true
	}
	c.addUp()
	c.keepIfBest()
}

// emptyLanes leaves each lane with room for the tasks that c.machine gives it.
func (c *chain) emptyLanes() {
	c.counts = zeroed(c.counts, c.Machines)
	for _, k := range c.machine {
		c.counts[k]++
	}
	for k, count := range c.counts {
		if c.lanes[k] = c.lanes[k][:0]; cap(c.lanes[k]) < int(count) {
			c.lanes[k] = make(lane, 0, count+count/8+4)
		}
	}
}

func sortByArrival(l lane) {
	byArrival := func(a, b entry) int { return cmp.Compare(a.arrival, b.arrival) }
	if !slices.IsSortedFunc(l, byArrival) {
		slices.SortStableFunc(l, byArrival)
	}
}

func (c *chain) newEntry(t, k int32) entry {
	in := c.Instance
	return entry{task: t, cores: int32(in.Cores(int(t))), arrival: c.releases[t], time: in.RunTime(int(t), int(k))}
}

// sweep anneals until the stage's work is done or the chain's quota is spent.
func (c *chain) sweep(s stage) {
	if c.work, c.checked = 0, 0; c.expired {
		return
	}
	if c.coupled {
		c.sweepByReplays(s)
		return
	}
	c.refresh(s.blur)
	// A large plan is seldom much better between two sweeps than after the second.
	const fewTasks, fewMachines = 4096, 64
	watchful := c.jobs == nil && c.Tasks <= fewTasks && c.Machines <= fewMachines
	for ; c.spent < c.quota && c.hasTime(s.work); c.spent++ {
		if c.step(s.temperature) && watchful {
			c.keepIfBest()
		}
	}
	c.keepIfBest()
}

// step tries one move, and reports whether it made it.
func (c *chain) step(temperature float64) bool {
	c.work += proposalWork
	drafts := c.propose()
	if len(drafts) == 0 {
		return false
	}
	limit := c.tolerance(temperature)
	if weight := c.Objective[model.MAD]; weight > 0 {
		if !c.within(drafts, math.MaxFloat64) {
			return false
		}
		c.work += c.balance.note(drafts, c.lanes)
		if !c.within(drafts, limit-weight*c.balance.rise(drafts)) {
			return false
		}
		c.balance.adopt(drafts)
	} else if !c.within(drafts, limit) {
		return false
	}
	for i := range drafts {
		c.adopt(&drafts[i])
	}
	return true
}
