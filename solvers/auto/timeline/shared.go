package timeline

import (
	"math"

	"github.com/cloudsched/cloudsched/model"
)

// Under time sharing the order plays no part, and a lane is in order of arrival. A task also slows
// those that came before it, so a draft is run in one go, from one idle time to a later one.

// sharedPlace is the index at which tasks join machine k's lane.
func (c *chain) sharedPlace(coming lane, k int32) int {
	if c.isRanked(k) {
		return c.rankOn(k, coming[0].task)
	}
	return c.lanes[k].startedBy(coming.firstArrival())
}

// guessShared adds up what tasks take from each other, which in a batch is exact.
// Otherwise it leaves out what a delay leads to, so it errs on the low side.
func (c *chain) guessShared(d *draft, change *edit) {
	hope := 0.1
	if c.staggered { // the more crowded the machines, the more a delay leads to
		hope = min(0.2+0.04*c.slowdown, 0.6)
	}
	l, work := c.lanes[d.k], 0.0
	for i := change.cut; i < change.cut+change.count; i++ {
		_, harm := c.meet(&l[i], d.k, change)
		d.outlook -= l[i].cost + (1+hope)*harm
		work -= (1 + hope) * l[i].time * c.share(&l[i], d.k)
	}
	for i := range change.coming {
		e := c.newEntry(change.coming[i].task, d.k)
		wait, harm := c.meet(&e, d.k, change)
		e.finish = e.arrival + e.time + (1-hope)*wait
		d.outlook += c.cost(&e, d.k) + (1-hope)*harm
		work += (1 - hope) * e.time * c.share(&e, d.k)
	}
	if first := min(change.cut, change.put, len(l)-1); first >= 0 && l[first].since == l[len(l)-1].since {
		d.outlook += c.spans[d.k].cost(l.finish()+work) - c.spans[d.k].cost(l.finish())
	}
}

// meet estimates a task's wait among those that an edit leaves on machine k, and what it adds to their costs.
// On a full machine, each of two tasks holds up the other by the work that both do side by side.
func (c *chain) meet(e *entry, k int32, change *edit) (wait, harm float64) {
	l, perCore := c.lanes[k], 1/float64(c.Instance.Machines[k].Cores)
	first, busy := 0, e.time*float64(e.cores)*perCore
	if c.staggered {
		for first = l.startedBy(e.arrival); first > 0 && l[first-1].reach > e.arrival; {
			first--
		}
	}
	i := first
	for ; i < len(l) && l[i].arrival < e.arrival+max(e.time, busy); i++ {
		other := &l[i]
		if other.finish <= e.arrival || uint(i-change.cut) < uint(change.count) {
			continue
		}
		mine, theirs := e.time, other.time
		if other.arrival < e.arrival {
			theirs *= (other.finish - e.arrival) / (other.finish - other.arrival)
		} else if other.arrival > e.arrival {
			mine *= 1 - (other.arrival-e.arrival)/max(e.time, busy)
		}
		together := perCore * (mine - above(mine, theirs))
		if busy += together * float64(other.cores); other.wait() > model.Tolerance*other.finish || other.cores+e.cores > int32(c.Instance.Machines[k].Cores) {
			harm += together * c.weight(other)
		}
	}
	c.work += int64(4 * (i - first))
	return above(busy, e.time), harm * float64(e.cores)
}

func (c *chain) openShared(d *draft) {
	l, first := c.lanes[d.k], min(d.change.cut, d.change.put)
	if first > 0 {
		first = l.firstSpellAfter(first, math.Nextafter(l[first-1].since, -1))
	}
	c.open(d, &d.change, first)
	if d.first > 0 {
		d.now = l[d.first-1].reach
	}
	for i := range d.change.coming {
		d.extend(l, max(l.startedBy(d.change.coming[i].arrival)-d.rest, 0))
	}
	sortByArrival(d.entries)
	c.emptyCrowd(d)
}

func (c *chain) advanceShared(d *draft) {
	c.openShared(d)
	l, cores := c.lanes[d.k], float64(d.freeCores)
	done := 0.0 // the work that a task present all along would have had; running tasks end by it
	for {
		arrival, slowdown := max(d.now, d.nextArrival(l)), max(1, 1-float64(d.freeCores)/cores)
		if d.running.Len() == 0 {
			if done = 0; d.ran == len(d.entries) && c.endsIdle(d) {
				return
			}
		} else if finish := d.now + above(d.running.Top().Key, done)*slowdown; finish <= arrival {
			d.now, d.reach, done = finish, finish, max(d.running.Top().Key, done)
			e := &d.entries[d.running.Pop().Value]
			e.finish, d.freeCores = finish, d.freeCores+e.cores
			e.cost = c.cost(e, d.k)
			d.rise += e.cost
			continue
		} else {
			done += (arrival - d.now) / slowdown
		}
		if d.now = arrival; d.ran == len(d.entries) {
			d.extend(l, 1)
		}
		e := &d.entries[d.ran]
		e.start, d.freeCores = e.arrival, d.freeCores-e.cores
		d.running.Push(done+e.time, int32(d.ran))
		c.work += entryWork
		d.ran++
	}
}

func (d *draft) nextArrival(l lane) float64 {
	switch {
	case d.ran < len(d.entries):
		return d.entries[d.ran].arrival
	case d.rest < len(l):
		return l[d.rest].arrival
	}
	return math.Inf(1)
}

// endsIdle settles a draft whose tasks have all finished, if the rest of the lane finds the machine idle as it did.
func (c *chain) endsIdle(d *draft) bool {
	switch l := c.lanes[d.k]; {
	case d.rest == len(l):
		c.conclude(d, max(d.reach, l[:d.first].finish()))
	case d.rest > 0 && l[d.rest].since != l[d.rest-1].since && d.now <= l[d.rest].start:
		d.outlook, d.settled = d.rise, true
	}
	return d.settled
}
