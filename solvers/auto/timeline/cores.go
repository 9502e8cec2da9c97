package timeline

import (
	"math"

	"github.com/cloudsched/cloudsched/model"
)

func (c *chain) advanceCores(d *draft, tasks int) {
	l := c.lanes[d.k]
	if d.guessed {
		c.openCores(d)
	}
	const fewest = 4 // by then the tasks have mostly found their new gaps, and the last one's delay stands for the rest
	d.extend(l, max(tasks, fewest))
	for ; d.ran < len(d.entries); d.ran++ {
		if !c.hasTime(math.MaxInt64) { // each start may look far for a task that many have passed
			d.outlook = math.Inf(1)
			return
		}
		if c.slots[d.k] == unlimited {
			d.bringForward(c.nextToStart(d))
		} else {
			d.bringForward(c.nextFromQueue(d))
		}
		e := &d.entries[d.ran]
		finish := d.now + e.time
		if finish != e.finish {
			d.horizon = max(d.horizon, finish, e.finish)
		}
		e.start, e.finish = d.now, finish
		e.cost = c.cost(e, d.k)
		d.rise, d.reach = d.rise+e.cost, max(d.reach, finish)
		c.occupy(d, e)
	}
	switch {
	case d.rest == len(l):
		c.conclude(d, d.reach)
	case d.now == l[d.rest-1].start && d.now >= d.horizon && (c.slots[d.k] == unlimited || d.endsInSameInstant(l)):
		d.outlook, d.settled = d.rise, true
	default:
		shift := d.now - l[d.rest-1].start
		d.outlook = d.rise + c.putOff(d.k, d.rest, shift-math.Abs(shift)/2) // gaps may take up a delay
	}
}

// openCores opens the draft, with the tasks that still run from before it.
func (c *chain) openCores(d *draft) {
	l := c.lanes[d.k]
	c.open(d, &d.change, c.firstAffected(d.k, &d.change))
	c.emptyCrowd(d)
	if d.horizon = 0; d.first > 0 {
		d.now, d.reach = l[d.first-1].start, l[d.first-1].reach
	}
	if c.slots[d.k] != unlimited {
		if d.first > 0 {
			d.now = l[d.first].start
		}
		c.fillQueue(d, d.now)
	}
	for i := d.change.cut; i < d.change.cut+d.change.count; i++ {
		d.horizon = max(d.horizon, l[i].finish)
	}
	for i := d.first - 1; i >= 0 && l[i].reach > d.now; i-- {
		if e := &l[i]; e.finish > d.now {
			c.occupy(d, e)
		}
		c.work += 2
	}
}

// nextToStart moves the clock on to the next start, and returns that task's index.
// The first in order of the tasks that have arrived blocks the others until it fits.
func (c *chain) nextToStart(d *draft) int {
	l := c.lanes[d.k]
	for {
		c.vacate(d)
		at, overtaken := d.ran, math.Inf(1)
		if !waits(d.entries[at].arrival, d.now) && c.staggered {
			earliest := c.earliest(d)
			if waits(earliest, d.now) {
				if at, _ = d.firstBy(l, max(justBefore(d.now), earliest)); c.fits(d, at) {
					return at
				}
			} else if earliest > d.now {
				d.now = earliest
				continue
			}
			at, overtaken = d.firstBy(l, d.now*(1+model.Tolerance))
		}
		if c.fits(d, at) {
			d.now = max(d.now, d.entries[at].arrival) // the same instant
			return at
		}
		d.now = min(overtaken, d.running.Top().Key)
	}
}

func (c *chain) occupy(d *draft, e *entry) {
	d.running.Push(e.finish, e.task)
	d.freeCores, d.usedMemory = d.freeCores-e.cores, d.usedMemory+c.Instance.Memory(int(e.task))
	c.work += entryWork
}

// vacate frees what the finished tasks held.
func (c *chain) vacate(d *draft) {
	for d.running.Len() > 0 && model.NotAfter(d.running.Top().Key, d.now) {
		t := int(d.running.Pop().Value)
		d.freeCores, d.usedMemory = d.freeCores+int32(c.Instance.Cores(t)), d.usedMemory-c.Instance.Memory(t)
	}
	if d.running.Len() == 0 {
		d.usedMemory = 0 // whatever rounding has left
	}
}

func (c *chain) fits(d *draft, at int) bool {
	e, memory := &d.entries[at], c.Instance.Machines[d.k].Memory
	return e.cores <= d.freeCores && (memory == 0 || model.NotAfter(d.usedMemory+c.Instance.Memory(int(e.task)), memory))
}
